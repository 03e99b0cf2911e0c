"""A suffix automaton: every n-gram of every length, in about one state and two edges for each token.

A state stands for the strings that end at the same places in the text. They are the suffixes of its
longest string, down to its shortest; dropping one more token leads along its link. Following a token's
edge appends that token.
"""

from typing import NamedTuple

import numpy as np

from explorer.core.arrays import Ints
from explorer.core.counts.prefetch import prefetch
from explorer.core.kernels import kernel, step, wide
from explorer.core.progress import slices

# The columns of a state. Its first edge is inline, as TOKEN and TARGET. BRANCH is 0 if it has no other;
# otherwise it heads the list of its other edges while building, and then numbers the branching states.
# PRECEDED is the Kneser-Ney count of its longest string.
LONGEST, SHORTEST, LINK, TOKEN, TARGET, BRANCH, COUNT, PRECEDED = range(8)

# The columns of the hash table that holds all other edges.
EDGE_SOURCE, EDGE_TOKEN, EDGE_TARGET, EDGE_NEXT = range(4)

# State 0 stands for no state. ROOT is the empty context, and START is <s>.
ROOT, START = 1, 2

SLICE = 1 << 17
_AHEAD = 48
# With fewer token types than this, all bigrams stay in the cache.
_FEW_TYPES = 500


class Automaton(NamedTuple):
    states: Ints
    edges: Ints


def build_automaton(sequence: Ints, start: int, count_start: bool) -> Automaton:
    """Count `sequence`, in which the token `start` begins each unit."""
    # There are fewer than two states for each token, and fewer than one edge that is not a state's first.
    automaton = Automaton(
        _aligned_rows(2 * len(sequence) + 3, 8), _aligned_rows(4 * len(sequence) // 3 + 8, 4)
    )
    states = automaton.states
    # The first slice of tokens would touch every page of the hash table at once, and hold up Cancel.
    for low, high in slices("Making room", len(automaton.edges), 8 * SLICE):
        automaton.edges[low:high] = 0
    states[START, [LONGEST, LINK]] = 1, ROOT
    states[ROOT, SHORTEST] = -1
    if count_start:
        states[ROOT, [TOKEN, TARGET]] = start, START
    last, used = ROOT, START + 1
    for low, high in slices("Counting", len(sequence), SLICE):
        last, used = _extend(automaton, sequence, low, high, start, last, used)
    for low, high in slices("Adding up counts", used, 8 * SLICE):
        _add_up(states, low, high)
    return Automaton(states[:used], automaton.edges)


def _aligned_rows(rows: int, columns: int) -> Ints:
    """Zeros, placed so that no row straddles two cache lines."""
    cells = np.zeros(rows * columns + 16, np.int32)
    skip = -cells.ctypes.data % 64 // 4
    return cells[skip : skip + rows * columns].reshape(rows, columns)


@step
def _home(edges: Ints, state: int, token: int) -> int:
    """The first slot to try for an edge. Slot 0 stays empty, to end lists."""
    mixed = (np.uint64(state) << np.uint64(32) | np.uint64(token)) * np.uint64(0x9E3779B97F4A7C15)
    mixed = (mixed ^ mixed >> np.uint64(32)) * np.uint64(0xD6E8FEB86659FD93)
    return 1 + wide((mixed >> np.uint64(32)) * np.uint64(len(edges) - 1) >> np.uint64(32))


@step
def _expect(states: Ints, edges: Ints, state: int, token: int) -> None:
    """Fetch a state and the likely slot of its edge together, so that the two waits overlap."""
    prefetch(states, state)
    prefetch(edges, _home(edges, state, token))


@step
def _slot(edges: Ints, state: int, token: int) -> int:
    """Where the edge is, or else the free slot where it belongs."""
    slot = _home(edges, state, token)
    while edges[slot, EDGE_SOURCE] and (
        edges[slot, EDGE_SOURCE] != state or edges[slot, EDGE_TOKEN] != token
    ):
        slot = slot + 1 if slot + 1 < len(edges) else wide(1)
    return slot


@step
def follow(states: Ints, edges: Ints, state: int, token: int) -> int:
    """The state of this state's strings with `token` appended, or 0 if it never follows them."""
    if states[state, TOKEN] == token:
        return wide(states[state, TARGET])
    if not states[state, BRANCH]:
        return 0
    return wide(edges[_slot(edges, state, token), EDGE_TARGET])


@step
def edge_at(states: Ints, edges: Ints, place: int) -> tuple[int, int, int]:
    """The source, token and target of an edge, or zeros. The inline edges come first, then the hash table.

    It fetches the states of an edge further on, so it is meant for going through the places in order.
    """
    slot = place - len(states)
    if slot < 0:
        prefetch(states, states[min(place + _AHEAD, len(states) - 1), TARGET])
        return place, wide(states[place, TOKEN]), wide(states[place, TARGET])
    ahead = min(slot + _AHEAD, len(edges) - 1)
    prefetch(states, edges[ahead, EDGE_SOURCE])
    prefetch(states, edges[ahead, EDGE_TARGET])
    return wide(edges[slot, EDGE_SOURCE]), wide(edges[slot, EDGE_TOKEN]), wide(edges[slot, EDGE_TARGET])


@step
def shorten(states: Ints, state: int, length: int) -> int:
    """The state of the last `length` tokens of this state's strings."""
    while states[state, SHORTEST] > length:
        state = wide(states[state, LINK])
    return state


@step
def advance(states: Ints, edges: Ints, state: int, length: int, token: int) -> tuple[int, int]:
    """Append `token` to a string of this state and length. Give the longest suffix that the text has."""
    while True:
        target = follow(states, edges, state, token)
        if target:
            return target, length + 1
        if state == ROOT:
            return state, 0
        length = states[state, SHORTEST] - 1
        state = wide(states[state, LINK])


@step
def _connect(states: Ints, edges: Ints, state: int, token: int, target: int, replaced: int) -> int:
    """Point an edge at `target` if it now leads to `replaced` (0: is missing). Say where it led."""
    if not states[state, TARGET] or states[state, TOKEN] == token:
        found = states[state, TARGET]
        if found == replaced:
            states[state, TOKEN], states[state, TARGET] = token, target
        return wide(found)
    slot = _slot(edges, state, token)
    found = edges[slot, EDGE_TARGET]
    if found == replaced:
        edges[slot, EDGE_TARGET] = target
        if not found:
            edges[slot, EDGE_SOURCE], edges[slot, EDGE_TOKEN] = state, token
            edges[slot, EDGE_NEXT], states[state, BRANCH] = states[state, BRANCH], slot
    return wide(found)


@step
def _look_ahead(states: Ints, edges: Ints, sequence: Ints, position: int) -> None:
    """Guess the states of the coming unigram and bigram from their home slots, and fetch their edges."""
    for length in (1, 2):
        stop, state = min(position + 8 - 3 * length, len(sequence) - 1), wide(ROOT)
        for at in range(max(stop - length, 0), stop):
            state = wide(edges[_home(edges, state, wide(sequence[at])), EDGE_TARGET])
        _expect(states, edges, state, wide(sequence[stop]))


@kernel
def _extend(
    automaton: Automaton, sequence: Ints, low: int, high: int, start: int, last: int, used: int
) -> tuple[int, int]:
    """Add tokens one by one. `last` is the state of the whole unit so far, and `used` counts states.

    Until `_add_up` has run, COUNT counts only the places where a state is the whole unit so far, and
    SHORTEST is minus the number of states that link to it.
    """
    states, edges = automaton
    for position in range(low, high):
        if start > _FEW_TYPES:
            _look_ahead(states, edges, sequence, position)
        token = wide(sequence[position])
        state = last
        last = START if token == start else _connect(states, edges, state, token, used, wide(0))
        if not last:
            last, used = used, used + 1
            states[last, LONGEST] = states[state, LONGEST] + 1
            parent = wide(0)
            while state != ROOT and not parent:
                state = wide(states[state, LINK])
                _expect(states, edges, wide(states[state, LINK]), token)
                parent = _connect(states, edges, state, token, last, wide(0))
            coming = wide(sequence[min(position + 1, high - 1)])
            _expect(states, edges, parent, coming)
            _expect(states, edges, wide(states[parent, LINK]), coming)
            if not parent:
                parent = ROOT
            elif states[parent, LONGEST] > states[state, LONGEST] + 1:
                _split(states, edges, state, token, parent, used)
                parent, used = used, used + 1
            states[last, LINK] = parent
            states[parent, SHORTEST] -= 1
            states[parent, PRECEDED] += 1
        states[last, COUNT] += 1
        states[last, PRECEDED] += 1
    return last, used


@step
def _split(states: Ints, edges: Ints, state: int, token: int, old: int, new: int) -> None:
    """The shorter strings of `old` now end in one more place than the longer: move them to `new`."""
    states[new, LONGEST] = states[state, LONGEST] + 1
    states[new, LINK], states[old, LINK] = states[old, LINK], new
    states[new, TOKEN], states[new, TARGET] = states[old, TOKEN], states[old, TARGET]
    states[new, SHORTEST], states[new, PRECEDED] = -1, 1
    slot = states[old, BRANCH]
    while slot:
        copy = _slot(edges, new, wide(edges[slot, EDGE_TOKEN]))
        edges[copy, EDGE_SOURCE], edges[copy, EDGE_TOKEN] = new, edges[slot, EDGE_TOKEN]
        edges[copy, EDGE_TARGET] = edges[slot, EDGE_TARGET]
        edges[copy, EDGE_NEXT], states[new, BRANCH] = states[new, BRANCH], copy
        slot = edges[slot, EDGE_NEXT]
    while state and _connect(states, edges, state, token, new, old) == old:
        state = wide(states[state, LINK])


@kernel
def _add_up(states: Ints, low: int, high: int) -> None:
    """Pass each count along its link, once all the states that link to it have passed theirs."""
    for first in range(low, high):
        prefetch(states, states[min(first + _AHEAD, high - 1), LINK])
        state = first
        while state > ROOT and states[state, SHORTEST] == 0:
            parent = states[state, LINK]
            states[state, SHORTEST] = states[parent, LONGEST] + 1
            states[parent, COUNT] += states[state, COUNT]
            states[parent, SHORTEST] += 1
            state = parent
