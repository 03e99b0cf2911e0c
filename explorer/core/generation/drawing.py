"""The loop that draws tokens: at each step, one random number lands on the line of the context."""

from typing import NamedTuple

import numpy as np

from explorer.core.arrays import Longs
from explorer.core.counts.automaton import (
    BRANCH,
    COUNT,
    ROOT,
    SHORTEST,
    START,
    TARGET,
    TOKEN,
    advance,
    shorten,
)
from explorer.core.counts.followers import FOLLOWER_TARGET, FOLLOWER_TOKEN, RUNNING, Followers, follower_count
from explorer.core.counts.walk import longest_seen
from explorer.core.generation.copies import Guard, remove_copies
from explorer.core.generation.placing import Pool, first_above, pick_context
from explorer.core.generation.run import Mark, Steps
from explorer.core.generation.shaping import Shaper, is_neutral, land, reshape
from explorer.core.kernels import kernel, step, wide
from explorer.core.memorization.trace import extend_run
from explorer.core.smoothing.line import Levels, Line, lay_levels, lay_tokens, score_of
from explorer.core.smoothing.schemes import Schemes

# The cells of a cursor. The first four are those of a position in walk.py. COPY is the copied run so far.
# PENDING tokens remain to be placed, from SOURCE on.
STATE, SEEN, HISTORY, ANCHORED, COPY_STATE, COPY_LENGTH, SOURCE, PENDING = range(8)

# How many tokens one call may lay out before it returns.
_BUDGET = 1 << 20


class Tools(NamedTuple):
    """All that stays the same while one model and one shape draw."""

    schemes: Schemes
    followers: Followers
    line: Line
    shaper: Shaper
    guard: Guard
    pool: Pool


class Draw(NamedTuple):
    """`token` is -1 if there is none. `target` is the state that it leads to, or 0 if that is not known."""

    token: int
    target: int
    probability: float
    laid: int


class Layout(NamedTuple):
    """A reshaped line of `count` entries, whose widths sum to `width`, from the last `length` tokens."""

    count: int
    width: float
    total: float
    length: int
    choices: int
    altered: bool


@kernel
def draw_steps(tools: Tools, cursor: Longs, steps: Steps, at: int, stop: int) -> tuple[int, bool]:
    """Fill steps from `at` towards `stop`. Give the step reached, and whether the run can go on."""
    schemes, followers, line, shaper, guard, pool = tools
    states, n, end = schemes.states, schemes.headers[0].n, guard.source.first_marker
    state, seen, history, anchored = cursor[STATE], cursor[SEEN], cursor[HISTORY], cursor[ANCHORED]
    plain, work = is_neutral(shaper) and not guard.limit, 0
    if at == 0 and history == 0 and not guard.limit:
        cursor[SOURCE], cursor[PENDING] = pick_context(pool, steps.numbers[0]), pool.size
    while at < stop and work < _BUDGET:
        number, choices = steps.numbers[at], 0
        if cursor[PENDING]:
            draw = Draw(wide(pool.sequence[cursor[SOURCE]]), 0, np.nan, 0)
            cursor[SOURCE], cursor[PENDING] = cursor[SOURCE] + 1, cursor[PENDING] - 1
            steps.marks[at] |= Mark.PLACED.value
        elif plain:
            levels = lay_levels(schemes, line, state, seen, history, history if anchored else -1)
            draw, choices = _draw_plain(tools, levels, number), _choices(tools, levels)
        else:
            cursor[STATE], cursor[SEEN], cursor[HISTORY], cursor[ANCHORED] = state, seen, history, anchored
            layout = lay_shaped(tools, cursor, number)
            draw, choices = _draw_shaped(tools, layout, number), layout.choices
            steps.marks[at] |= Mark.ALTERED.value * layout.altered
            steps.marks[at] |= Mark.SHORTENED.value * (layout.length < min(n, history))
        work += 4 + min(n, 16) + draw.laid
        if draw.token < 0:
            if guard.limit or steps.marks[at] & Mark.JUMP.value:
                return at, False
            steps.marks[at] |= Mark.JUMP.value
            cursor[SOURCE], cursor[PENDING] = pick_context(pool, number), pool.size
            state, seen, history, anchored = ROOT, 0, 0, 0
            continue
        steps.ids[at], steps.probabilities[at], steps.choices[at] = draw.token, draw.probability, choices
        at += 1
        if guard.limit:
            copy = extend_run(guard.source, cursor[COPY_STATE], cursor[COPY_LENGTH], draw.token)
            cursor[COPY_STATE], cursor[COPY_LENGTH] = copy
        if draw.token == end:
            state, seen, history, anchored = START, 1, 0, 1
        elif draw.target:
            state, seen = draw.target, seen + 1
        else:
            state, seen = advance(states, guard.source.edges, state, seen, draw.token)
        seen, history = min(seen, n), history + 1
        state, seen = longest_seen(states, shorten(states, state, seen), seen)
    cursor[STATE], cursor[SEEN], cursor[HISTORY], cursor[ANCHORED] = state, seen, history, anchored
    return at, True


@kernel
def lay_shaped(tools: Tools, cursor: Longs, number: float) -> Layout:
    """Lay out the whole line, filtered and reshaped. If the filter leaves nothing, shorten the context."""
    schemes, followers, line, shaper, guard, _ = tools
    state, seen, history = cursor[STATE], cursor[SEEN], cursor[HISTORY]
    length, anchor = min(history, schemes.headers[0].n), history if cursor[ANCHORED] else -1
    levels = lay_levels(schemes, line, state, seen, length, anchor)
    removed, altered = 0, False
    if guard.limit:
        unfiltered = _draw_plain(tools, levels, number).token
        removed = remove_copies(guard, followers, line.placed, cursor[COPY_STATE], cursor[COPY_LENGTH])
        altered = unfiltered >= 0 and line.placed[unfiltered]
    while True:
        count = lay_tokens(schemes, followers, line, levels, np.inf)
        width = reshape(shaper, line, count)
        if width > 0 or not guard.limit or length == 0:
            break
        # The other levels of a state have the same followers.
        length = seen if seen < length else max(0, schemes.states[levels.state, SHORTEST] - 1)
        levels = lay_levels(schemes, line, state, seen, length, anchor)
    for entry in range(removed):
        line.placed[guard.removed[entry]] = False
    return Layout(count, width, levels.total, length, _choices(tools, levels), altered)


@step
def _draw_shaped(tools: Tools, layout: Layout, number: float) -> Draw:
    if layout.width == 0:
        return Draw(-1, 0, 0.0, layout.count)
    entry = land(tools.shaper.widths, layout.count, number * layout.width)
    return Draw(wide(tools.line.tokens[entry]), 0, tools.line.scores[entry] / layout.total, layout.count)


@step
def _draw_plain(tools: Tools, levels: Levels, number: float) -> Draw:
    """Lay out the line only as far as the number reaches."""
    schemes, followers, line = tools.schemes, tools.followers, tools.line
    if levels.total == 0:
        return Draw(-1, 0, 0.0, 0)
    unknown, start = len(line.placed) - 2, len(line.placed) - 1
    meets_start = schemes.members[start] and levels.lowest == 0
    if levels.floor == 0 and levels.lowest == levels.top and not meets_start:
        return _draw_counted(tools, levels.state, number)
    width = levels.total - levels.floor * (schemes.members[unknown] and line.placed[unknown])
    if schemes.members[start]:
        width -= score_of(schemes, line, levels, wide(START), wide(0)) if meets_start else levels.floor
    count = lay_tokens(schemes, followers, line, levels, number * width)
    entry = count - 1
    while entry > 0 and line.scores[entry] == 0:
        entry -= 1
    return Draw(wide(line.tokens[entry]), 0, line.scores[entry] / levels.total, count)


@step
def _draw_counted(tools: Tools, state: int, number: float) -> Draw:
    """Where a context passes nothing down, its running counts already are the line."""
    states, (offsets, entries) = tools.schemes.states, tools.followers
    row = states[state, BRANCH]
    if not row:
        return Draw(wide(states[state, TOKEN]), wide(states[state, TARGET]), 1.0, 0)
    first, last = wide(offsets[row]), wide(offsets[row + 1] - 1)
    total = entries[last, RUNNING]
    entry = first_above(entries[:, RUNNING], first, last, wide(number * total))
    target = wide(entries[entry, FOLLOWER_TARGET])
    return Draw(wide(entries[entry, FOLLOWER_TOKEN]), target, states[target, COUNT] / total, 0)


@step
def _choices(tools: Tools, levels: Levels) -> int:
    return follower_count(tools.schemes.states, tools.followers, levels.state) * (levels.top >= levels.lowest)
