"""One draw: where a random number lands on the line of a context, plain or reshaped."""

from typing import NamedTuple

import numpy as np

from explorer.core.arrays import Floats, Longs
from explorer.core.counts.automaton import BRANCH, COUNT, SHORTEST, START, TARGET, TOKEN
from explorer.core.counts.followers import FOLLOWER_TARGET, FOLLOWER_TOKEN, RUNNING, Followers, follower_count
from explorer.core.generation.copies import Guard, remove_copies
from explorer.core.generation.placing import first_above
from explorer.core.generation.shaping import Cut, Shaper, reshape
from explorer.core.generation.tail import Tail
from explorer.core.kernels import kernel, step, wide
from explorer.core.smoothing.line import Levels, Line, lay_followers, lay_levels, score_of
from explorer.core.smoothing.schemes import Schemes

# The cells of a cursor. The first four are those of a position in walk.py. COPY is the copied run so far.
# PENDING tokens remain to be placed, from SOURCE on.
STATE, SEEN, HISTORY, ANCHORED, COPY_STATE, COPY_LENGTH, SOURCE, PENDING = range(8)


class Tools(NamedTuple):
    """All that stays the same while one model and one shape draw.

    The line has an entry for every id, and beyond those one for each group of the tail.
    """

    schemes: Schemes
    followers: Followers
    line: Line
    tail: Tail
    shaper: Shaper
    guard: Guard
    scores_by_id: Floats
    """Those of the tokens before the tail, while a tie is being settled; otherwise 0."""


class Draw(NamedTuple):
    """`token` is -1 if there is none. `target` is the state that it leads to, or 0 if that is not known."""

    token: int
    target: int
    probability: float
    laid: int
    """How many entries of the line were filled in."""
    choices: int


class Shaped(NamedTuple):
    """A draw from the last `length` tokens. The line's widths sum to `width`, and its scores to `total`."""

    draw: Draw
    length: int
    width: float
    total: float
    altered: bool


@step
def draw_plain(tools: Tools, levels: Levels, number: float) -> Draw:
    """Lay out the line only as far as the number reaches."""
    schemes, followers, line = tools.schemes, tools.followers, tools.line
    if levels.total == 0:
        return Draw(-1, 0, 0.0, 0, 0)
    unknown, start = len(line.placed) - 2, len(line.placed) - 1
    meets_start = schemes.members[start] and levels.lowest == 0
    if levels.floor == 0 and levels.lowest == levels.top and not meets_start:
        return _draw_counted(tools, levels.state, number)
    width = levels.total - levels.floor * (schemes.members[unknown] and line.placed[unknown])
    if schemes.members[start]:
        width -= score_of(schemes, line, levels, wide(START), wide(0)) if meets_start else levels.floor
    point = number * width
    head, reached = lay_followers(schemes, followers, line, levels, max(levels.lowest, 1), point)
    entry, laid = head - 1, head
    if reached <= point and _has_tail(levels):
        _score_groups(tools, levels)
        token, passed = _cross_tail(tools, levels.lowest == 0, point - reached)
        laid += passed // 8
        if token >= 0:
            entry = head
            line.tokens[entry], line.scores[entry] = (
                token,
                line.scores[len(line.placed) + tools.tail.groups[token]],
            )
    _clear(line, head)
    # Rounding may leave the line just short of the number.
    while entry > 0 and line.scores[entry] == 0:
        entry -= 1
    return Draw(wide(line.tokens[entry]), 0, line.scores[entry] / levels.total, laid, _choices(tools, levels))


@step
def _cross_tail(tools: Tools, rooted: bool, distance: float) -> tuple[int, int]:
    """The token so far into the tail, or else its last with a score; and how many were passed."""
    line, tail, ids = tools.line, tools.tail, len(tools.line.placed)
    chosen, place, stop = -1, 0, len(tail.order) if rooted else ids
    while place < stop and distance >= 0:
        token = wide(tail.order[place]) if rooted else place
        score = line.scores[ids + tail.groups[token]]
        if score > 0 and not line.placed[token]:
            chosen, distance = token, distance - score
        place += 1
    return chosen, place


@step
def _draw_counted(tools: Tools, state: int, number: float) -> Draw:
    """Where a context passes nothing down, its running counts already are the line."""
    states, (offsets, entries) = tools.schemes.states, tools.followers
    row = states[state, BRANCH]
    if not row:
        return Draw(wide(states[state, TOKEN]), wide(states[state, TARGET]), 1.0, 0, 1)
    first, stop = wide(offsets[row]), wide(offsets[row + 1])
    total = entries[stop - 1, RUNNING]
    entry = first_above(entries[:, RUNNING], first, stop - 1, wide(number * total))
    target = wide(entries[entry, FOLLOWER_TARGET])
    return Draw(wide(entries[entry, FOLLOWER_TOKEN]), target, states[target, COUNT] / total, 0, stop - first)


@kernel
def draw_shaped(tools: Tools, cursor: Longs, number: float) -> Shaped:
    """Filter and reshape the line, and land on it. An infinite number lays all of it out.

    If the filter leaves nothing, the context is shortened.
    """
    schemes, line, guard = tools.schemes, tools.line, tools.guard
    state, seen, history = cursor[STATE], cursor[SEEN], cursor[HISTORY]
    length, anchor = min(history, schemes.headers[0].n), history if cursor[ANCHORED] else -1
    levels = lay_levels(schemes, line, state, seen, length, anchor)
    removed, altered = 0, False
    if guard.limit:
        unfiltered = draw_plain(tools, levels, number).token if number < 1 else -1
        removed = remove_copies(guard, tools.followers, line.placed, cursor[COPY_STATE], cursor[COPY_LENGTH])
        altered = unfiltered >= 0 and line.placed[unfiltered]
    while True:
        head = lay_followers(schemes, tools.followers, line, levels, max(levels.lowest, 1), np.inf)[0]
        cut = reshape(tools.shaper, line.scores, _enter(tools, levels, head, removed))
        draw = _land(tools, levels, head, cut, number * cut.width)
        _clear(line, head)
        if cut.width > 0 or not guard.limit or length == 0:
            break
        # The other levels of a state have the same followers.
        length = seen if seen < length else max(0, schemes.states[levels.state, SHORTEST] - 1)
        levels = lay_levels(schemes, line, state, seen, length, anchor)
    for entry in range(removed):
        line.placed[guard.removed[entry]] = False
    return Shaped(draw, length, cut.width, levels.total, altered)


@step
def _enter(tools: Tools, levels: Levels, head: int, removed: int) -> int:
    """Put the `head` laid entries and the tail's groups in play, if they have a score. Say how many."""
    line, tail, shaper = tools.line, tools.tail, tools.shaper
    first, count = len(line.placed), 0
    for entry in range(head):
        shaper.entries[count] = entry
        count += line.scores[entry] > 0
    if not _has_tail(levels):
        return count
    for group in range(len(tail.sizes)):
        shaper.sizes[first + group] = tail.sizes[group]
    for entry in range(head + removed):
        token = line.tokens[entry] if entry < head else tools.guard.removed[entry - head]
        shaper.sizes[first + tail.groups[token]] -= 1
    _score_groups(tools, levels)
    for entry in range(first, first + len(tail.sizes)):
        shaper.entries[count] = entry
        count += line.scores[entry] > 0 and shaper.sizes[entry] > 0
    return count


@step
def _score_groups(tools: Tools, levels: Levels) -> None:
    line, targets = tools.line, tools.tail.targets
    for group in range(len(targets)):
        score = levels.floor
        if targets[group] and levels.lowest == 0:
            score = score_of(tools.schemes, line, levels, wide(targets[group]), wide(0))
        line.scores[len(line.placed) + group] = score


@step
def _clear(line: Line, head: int) -> None:
    for entry in range(head):
        line.placed[line.tokens[entry]] = False


@step
def _land(tools: Tools, levels: Levels, head: int, cut: Cut, point: float) -> Draw:
    """Go along the line, giving each token an entry of its own, until the widths pass `point`."""
    line, tail, widths = tools.line, tools.tail, tools.shaper.widths
    ids, rooted = len(line.placed), levels.lowest == 0
    last_tied = _last_tied(tools, levels, head, cut) if cut.kept < cut.tied else ids
    count, chosen, reached = 0, -1, 0.0
    for place in range(head + (len(tail.order) if rooted else ids) * _has_tail(levels)):
        if place >= head:
            token = wide(tail.order[place - head]) if rooted else place - head
            if line.placed[token]:
                continue
            group = ids + tail.groups[token]
            line.tokens[count], line.scores[count], widths[count] = token, line.scores[group], widths[group]
        score = line.scores[count]
        if score == 0 or score < cut.score or (score == cut.score and line.tokens[count] > last_tied):
            widths[count] = 0
        chosen, reached = count if widths[count] > 0 else chosen, reached + widths[count]
        count += 1
        if reached > point:
            break
    if chosen < 0:
        return Draw(-1, 0, 0.0, 0, 0)
    probability = line.scores[chosen] / levels.total
    return Draw(wide(line.tokens[chosen]), 0, probability, max(count, head), _choices(tools, levels))


@step
def _last_tied(tools: Tools, levels: Levels, head: int, cut: Cut) -> int:
    """Among tokens that are tied at the cut, the lowest ids stay. Give the last of those."""
    line, scores, ids = tools.line, tools.scores_by_id, len(tools.line.placed)
    for entry in range(head):
        scores[line.tokens[entry]] = line.scores[entry]
    token, wanted, has_tail = -1, cut.kept, _has_tail(levels)
    while wanted:
        token += 1
        in_tail = has_tail and not line.placed[token]
        wanted -= (line.scores[ids + tools.tail.groups[token]] if in_tail else scores[token]) == cut.score
    for entry in range(head):
        scores[line.tokens[entry]] = 0
    return token


@step
def _has_tail(levels: Levels) -> bool:
    return levels.lowest == 0 or levels.floor > 0


@step
def _choices(tools: Tools, levels: Levels) -> int:
    return follower_count(tools.schemes.states, tools.followers, levels.state) * (levels.top >= levels.lowest)
