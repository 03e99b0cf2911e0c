"""The loop that fills a run's steps: it draws, places fresh contexts, and follows the index along."""

import numpy as np

from explorer.core.arrays import Longs
from explorer.core.counts.automaton import ROOT, START, advance, shorten
from explorer.core.counts.walk import longest_seen
from explorer.core.generation.landing import (
    ANCHORED,
    COPY_LENGTH,
    COPY_STATE,
    HISTORY,
    PENDING,
    SEEN,
    SOURCE,
    STATE,
    Draw,
    Tools,
    draw_plain,
    draw_shaped,
)
from explorer.core.generation.placing import Pool, pick_context
from explorer.core.generation.run import Mark, Steps
from explorer.core.generation.shaping import is_neutral
from explorer.core.kernels import kernel, wide
from explorer.core.memorization.trace import extend_run
from explorer.core.smoothing.line import lay_levels

# One call returns after about this many levels and entries, and a few hundredths of a second.
_BUDGET = 1 << 20


@kernel
def draw_steps(tools: Tools, pool: Pool, cursor: Longs, steps: Steps, at: int, stop: int) -> tuple[int, bool]:
    """Fill steps from `at` towards `stop`. Give the step reached, and whether the run can go on."""
    schemes, guard = tools.schemes, tools.guard
    states, n, end = schemes.states, schemes.headers[0].n, guard.source.first_marker
    state, seen, history, anchored = cursor[STATE], cursor[SEEN], cursor[HISTORY], cursor[ANCHORED]
    plain, work = is_neutral(tools.shaper) and not guard.limit, 0
    if at == 0 and history == 0 and not guard.limit:
        cursor[SOURCE], cursor[PENDING] = pick_context(pool, steps.numbers[0]), pool.size
    while at < stop and work < _BUDGET:
        number = steps.numbers[at]
        if cursor[PENDING]:
            draw = Draw(wide(pool.sequence[cursor[SOURCE]]), 0, np.nan, 0, 0)
            cursor[SOURCE], cursor[PENDING] = cursor[SOURCE] + 1, cursor[PENDING] - 1
            steps.marks[at] |= Mark.PLACED.value
        elif plain:
            levels = lay_levels(schemes, tools.line, state, seen, history, history if anchored else -1)
            draw = draw_plain(tools, levels, number)
        else:
            cursor[STATE], cursor[SEEN], cursor[HISTORY], cursor[ANCHORED] = state, seen, history, anchored
            shaped = draw_shaped(tools, cursor, number)
            # It may also have scanned all of V, for ties or for copies.
            draw, work = shaped.draw, work + len(schemes.members) // 4
            steps.marks[at] |= Mark.ALTERED.value * shaped.altered
            steps.marks[at] |= Mark.SHORTENED.value * (shaped.length < min(n, history))
        work += 4 + seen + draw.laid
        if draw.token < 0:
            if guard.limit or steps.marks[at] & Mark.JUMP.value:
                return at, False
            steps.marks[at] |= Mark.JUMP.value
            cursor[SOURCE], cursor[PENDING] = pick_context(pool, number), pool.size
            state, seen, history, anchored = ROOT, 0, 0, 0
            continue
        steps.ids[at], steps.probabilities[at], steps.choices[at] = draw.token, draw.probability, draw.choices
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
