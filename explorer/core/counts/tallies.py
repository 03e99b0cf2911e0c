"""What follows each context, summed up in the few numbers that smoothing needs."""

from typing import NamedTuple

import numpy as np

from explorer.core.arrays import Ints, Longs
from explorer.core.counts.automaton import (
    BRANCH,
    COUNT,
    LONGEST,
    PRECEDED,
    SHORTEST,
    SLICE,
    START,
    TARGET,
    Automaton,
    edge_at,
    shorten,
)
from explorer.core.counts.prefetch import prefetch
from explorer.core.kernels import kernel, step, wide
from explorer.core.limits import MAX_N
from explorer.core.progress import slices

# The columns of a branching state's tally. Columns 1 to 5 count the followers seen that often. The two
# columns after CONTINUED, the total of Kneser-Ney counts, count those that are 1 and 2.
TOTAL, TYPES, CONTINUED = 0, 6, 7

# In a spectrum, this column gathers all higher counts.
OFTEN = 7


class Tally(NamedTuple):
    """The followers of one context: c(h·), T(h), and how many of them have each small count."""

    total: int
    types: int
    once: int
    twice: int
    thrice: int
    four_times: int
    five_times: int


def tally_branches(automaton: Automaton) -> Ints:
    """Number the branching states from 1, in their BRANCH column, and give each its row of sums."""
    states, edges = automaton
    branches = 0
    for low, high in slices("Finding branches", len(states), 32 * SLICE):
        branches = _number_branches(states, low, high, branches)
    return _sum_edges(states, edges, np.zeros((branches + 1, CONTINUED + 3), np.int32), False)


def tally_inherited(automaton: Automaton, branches: int) -> Ints:
    """For each branching state, sum up the counts that its followers have in the next shorter state."""
    return _sum_edges(*automaton, np.zeros((branches, TYPES + 1), np.int32), True)


def _sum_edges(states: Ints, edges: Ints, rows: Ints, inherited: bool) -> Ints:
    for low, high in slices("Summing followers", len(states) + len(edges), 8 * SLICE):
        _sum_slice(states, edges, rows, inherited, low, high)
    return rows


@kernel
def _number_branches(states: Ints, low: int, high: int, branches: int) -> int:
    for state in range(low, high):
        branching = states[state, BRANCH] != 0
        branches += branching
        states[state, BRANCH] = branches * branching
    return branches


@kernel
def _sum_slice(states: Ints, edges: Ints, rows: Ints, inherited: bool, low: int, high: int) -> None:
    for place in range(low, high):
        prefetch(rows, states[edge_at(states, edges, min(place + 16, high - 1))[0], BRANCH])
        state, _, target = edge_at(states, edges, place)
        row = states[state, BRANCH]
        if not row:
            continue
        if inherited:
            target = shorten(states, target, wide(states[state, SHORTEST]))
        else:
            continued = count_at(states, target, wide(states[state, LONGEST]), True)
            rows[row, CONTINUED] += continued
            rows[row, CONTINUED + min(continued, 2)] += continued <= 2
        count = states[target, COUNT]
        rows[row, TOTAL] += count
        rows[row, TYPES] += 1
        rows[row, min(count, 5)] += count <= 5


@step
def count_at(states: Ints, target: int, level: int, continuation: bool) -> int:
    """c(hw), or its Kneser-Ney count, where hw is in state `target` and h is `level` tokens long."""
    if not continuation:
        return wide(states[target, COUNT])
    # Any string but its state's longest is always preceded by the same token.
    return wide(states[target, PRECEDED]) if states[target, LONGEST] == level + 1 else 1


@step
def _single(count: int) -> Tally:
    return Tally(
        count, 1, wide(count == 1), wide(count == 2), wide(count == 3), wide(count == 4), wide(count == 5)
    )


@step
def _stored(rows: Ints, row: int) -> Tally:
    total, types = wide(rows[row, TOTAL]), wide(rows[row, TYPES])
    once, twice, thrice = wide(rows[row, 1]), wide(rows[row, 2]), wide(rows[row, 3])
    return Tally(total, types, once, twice, thrice, wide(rows[row, 4]), wide(rows[row, 5]))


@step
def tally_at(states: Ints, tallies: Ints, state: int, level: int, continuation: bool) -> Tally:
    """The followers of a seen context. Kneser-Ney counts of 3 and more are not told apart."""
    row = wide(states[state, BRANCH])
    if not row:
        return _single(count_at(states, wide(states[state, TARGET]), level, continuation))
    if not continuation:
        return _stored(tallies, row)
    types = wide(tallies[row, TYPES])
    if level < states[state, LONGEST]:
        return Tally(types, types, types, 0, 0, 0, 0)
    once, twice = wide(tallies[row, CONTINUED + 1]), wide(tallies[row, CONTINUED + 2])
    return Tally(wide(tallies[row, CONTINUED]), types, once, twice, 0, 0, 0)


@step
def inherited_at(states: Ints, tallies: Ints, inherited: Ints, state: int, level: int) -> Tally:
    """The followers of h, with the counts that they have after h′."""
    row = wide(states[state, BRANCH])
    if not row:
        return _single(wide(states[shorten(states, wide(states[state, TARGET]), level), COUNT]))
    return _stored(tallies, row) if level > states[state, SHORTEST] else _stored(inherited, row)


def count_spectrum(states: Ints, count_start: bool) -> Longs:
    """t_r as `spectrum[continuation, level, r]`, for plain counts (0) and Kneser-Ney counts (1)."""
    changes = np.zeros((2, MAX_N + 2, OFTEN + 1), np.int64)
    first = START if count_start else START + 1
    for low, high in slices("Counting counts", len(states), 32 * SLICE):
        _mark_ranges(states, changes, max(low, first), high)
    return changes.cumsum(axis=1)[:, :-1]


@kernel
def _mark_ranges(states: Ints, changes: Longs, low: int, high: int) -> None:
    """A state holds one n-gram at each of a range of levels. Mark where the range begins and ends."""
    beyond = changes.shape[1] - 1
    for state in range(low, high):
        first, last = min(states[state, SHORTEST] - 1, beyond), states[state, LONGEST] - 1
        last, after = min(last, beyond), min(last + 1, beyond)
        count, preceded = min(states[state, COUNT], OFTEN), min(states[state, PRECEDED], OFTEN)
        changes[0, first, count] += 1
        changes[0, after, count] -= 1
        changes[1, first, 1] += 1
        changes[1, last, 1] -= 1
        changes[1, last, preceded] += 1
        changes[1, after, preceded] -= 1
