"""Read a sequence against the index, and note for each token how much of its context the text has."""

from collections.abc import Iterator

import numpy as np

from explorer.core.arrays import Ints, Longs
from explorer.core.counts.automaton import (
    LINK,
    ROOT,
    SHORTEST,
    START,
    TARGET,
    Automaton,
    advance,
    shorten,
)
from explorer.core.kernels import kernel, step, wide
from explorer.core.progress import slices

# The columns of a position.
#   HISTORY      how many tokens stand before it in its unit, <s> included
#   ANCHOR       the same if they begin with <s>, and otherwise -1
#   SEEN         the level of its longest seen context, and SEEN_STATE that context's state
#   MATCH        the length of the longest run ending with its token that the text has, and MATCH_STATE
#                that run's state; the token was seen at every level below MATCH
#   READ         its token
HISTORY, ANCHOR, SEEN, SEEN_STATE, MATCH, MATCH_STATE, READ = range(7)


def walk(
    automaton: Automaton, sequence: Ints, start: int, depth: int, size: int, stage: str
) -> Iterator[Ints]:
    """Yield the positions of `sequence`, `size` at a time, looking at contexts of up to `depth` tokens."""
    cursor = np.array([ROOT, 0, 0, 0], np.int64)
    for low, high in slices(stage, len(sequence), size):
        positions = np.empty((high - low, READ + 1), np.int32)
        _walk(automaton, sequence[low:high], start, depth, cursor, positions)
        yield positions


@step
def longest_seen(states: Ints, state: int, length: int) -> tuple[int, int]:
    """Shorten a string of the text until something follows it: it may only have ended the text."""
    while not states[state, TARGET]:
        length = states[state, SHORTEST] - 1
        state = wide(states[state, LINK])
    return state, length


@kernel
def _walk(automaton: Automaton, tokens: Ints, start: int, depth: int, cursor: Longs, positions: Ints) -> None:
    states, edges = automaton
    state, length, history, anchored = cursor[0], cursor[1], cursor[2], cursor[3]
    for at in range(len(tokens)):
        token = wide(tokens[at])
        length = min(length, depth)
        state, length = longest_seen(states, shorten(states, state, length), length)
        positions[at, HISTORY], positions[at, ANCHOR] = history, history if anchored else -1
        positions[at, SEEN], positions[at, SEEN_STATE] = length, state
        if token == start:
            state, length, history, anchored = START, 1, 0, 1
        else:
            state, length = advance(states, edges, state, length, token)
        positions[at, MATCH], positions[at, MATCH_STATE], positions[at, READ] = length, state, token
        history += 1
    cursor[0], cursor[1], cursor[2], cursor[3] = state, length, history, anchored
