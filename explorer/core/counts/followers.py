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
            _put(entries, offsets[row], (token, target, states[target, COUNT]))


@kernel
def _rank(followers: Followers, low: int, high: int) -> None:
    """Shell sort, since most lists are tiny; then turn the counts into running sums."""
    offsets, entries = followers
    for row in range(low, high):
        first, stop = offsets[row], offsets[row + 1]
        gap = stop - first
        while gap > 1:
            gap = gap * 4 // 13 | 1
            for entry in range(first + gap, stop):
                moved = _entry(entries, entry)
                while entry - gap >= first and _order(moved) < _order(_entry(entries, entry - gap)):
                    _put(entries, entry, _entry(entries, entry - gap))
                    entry -= gap
                _put(entries, entry, moved)
        for entry in range(first + 1, stop):
            entries[entry, RUNNING] += entries[entry - 1, RUNNING]


@step
def _entry(entries: Ints, at: int) -> tuple[int, int, int]:
    return entries[at, FOLLOWER_TOKEN], entries[at, FOLLOWER_TARGET], entries[at, RUNNING]


@step
def _put(entries: Ints, at: int, entry: tuple[int, int, int]) -> None:
    entries[at, FOLLOWER_TOKEN], entries[at, FOLLOWER_TARGET], entries[at, RUNNING] = entry


@step
def _order(entry: tuple[int, int, int]) -> int:
    token, _, count = entry
    return token - (wide(count) << 32)
