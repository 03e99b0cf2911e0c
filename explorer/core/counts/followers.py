"""The followers of each branching state in a list, the most frequent first."""

from typing import NamedTuple

import numpy as np

from explorer.core.arrays import Ints
from explorer.core.counts.automaton import (
    BRANCH,
    COUNT,
    SLICE,
    TARGET,
    TOKEN,
    Automaton,
    edge_at,
)
from explorer.core.counts.tallies import TYPES
from explorer.core.kernels import kernel, step, wide
from explorer.core.progress import slices

# The columns of an entry. RUNNING is the sum of the counts of the list up to and with this entry.
FOLLOWER_TOKEN, FOLLOWER_TARGET, RUNNING = range(3)


class Followers(NamedTuple):
    """Branch b has `entries[offsets[b]:offsets[b + 1]]`. Equal counts go by token id."""

    offsets: Ints
    entries: Ints


def list_followers(automaton: Automaton, tallies: Ints) -> Followers:
    states, edges = automaton
    offsets = np.zeros(len(tallies) + 1, np.int32)
    np.cumsum(tallies[:, TYPES], out=offsets[:-1])
    offsets[-1] = offsets[-2]
    followers = Followers(offsets, np.empty((offsets[-1], 3), np.int32))
    for low, high in slices("Listing followers", len(states) + len(edges), 4 * SLICE):
        _scatter(automaton, followers, low, high)
    for low, high in slices("Ranking followers", len(tallies), SLICE // 8):
        _rank(followers, low, high)
    return followers


@step
def follower_count(states: Ints, followers: Followers, state: int) -> int:
    """T(h) for a seen context."""
    row = states[state, BRANCH]
    return wide(followers.offsets[row + 1] - followers.offsets[row]) if row else 1


@step
def follower(states: Ints, followers: Followers, state: int, rank: int) -> tuple[int, int]:
    """The token of this rank after a seen context, and the state that it leads to."""
    row = states[state, BRANCH]
    if not row:
        return wide(states[state, TOKEN]), wide(states[state, TARGET])
    entry = followers.offsets[row] + rank
    return wide(followers.entries[entry, FOLLOWER_TOKEN]), wide(followers.entries[entry, FOLLOWER_TARGET])


@kernel
def _scatter(automaton: Automaton, followers: Followers, low: int, high: int) -> None:
    """Fill each list from its end, which moves its offset to its start."""
    (states, edges), (offsets, entries) = automaton, followers
    for place in range(low, high):
        state, token, target = edge_at(states, edges, place)
        row = states[state, BRANCH]
        if row:
            offsets[row] -= 1
            entry = offsets[row]
            entries[entry, FOLLOWER_TOKEN], entries[entry, FOLLOWER_TARGET] = token, target
            entries[entry, RUNNING] = states[target, COUNT]


@kernel
def _rank(followers: Followers, low: int, high: int) -> None:
    """Shell sort, since most lists are tiny; then turn the counts into running sums."""
    offsets, entries = followers
    for row in range(low, high):
        first, stop = offsets[row], offsets[row + 1]
        gap = stop - first
        while gap > 1:
            gap = gap * 4 // 11 | 1
            for entry in range(first + gap, stop):
                while entry - gap >= first and _ranks_before(entries, entry, entry - gap):
                    for column in range(3):
                        moved = entries[entry, column]
                        entries[entry, column], entries[entry - gap, column] = (
                            entries[entry - gap, column],
                            moved,
                        )
                    entry -= gap
        for entry in range(first + 1, stop):
            entries[entry, RUNNING] += entries[entry - 1, RUNNING]


@step
def _ranks_before(entries: Ints, one: int, other: int) -> bool:
    if entries[one, RUNNING] != entries[other, RUNNING]:
        return bool(entries[one, RUNNING] > entries[other, RUNNING])
    return bool(entries[one, FOLLOWER_TOKEN] < entries[other, FOLLOWER_TOKEN])
