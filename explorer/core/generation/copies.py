"""The copy filter: which tokens would complete a copied run."""

from typing import NamedTuple

import numpy as np

from explorer.core.arrays import Flags, Ints
from explorer.core.corpus import Corpus
from explorer.core.counts.automaton import LINK, ROOT, SHORTEST, TARGET, follow
from explorer.core.counts.followers import Followers, follower, follower_count
from explorer.core.kernels import step, wide
from explorer.core.memorization.trace import Length, Source, run_size, source_of


class Guard(NamedTuple):
    """`limit` is 0 without a filter."""

    source: Source
    limit: int
    in_tokens: bool
    long_ranks: Ints
    """The followers of the empty context that may reach the limit on their own. It has too many to try."""
    removed: Ints


def guard_of(corpus: Corpus, limit: Length | None) -> Guard:
    removed = np.empty(len(corpus.vocabulary.members), np.int32)
    if not limit:
        nothing = removed[:0]
        source = Source(*corpus.index.automaton, nothing, nothing, nothing, corpus.vocabulary.end)
        return Guard(source, 0, False, nothing, removed)
    source = source_of(corpus)
    firsts = source.first_stops[corpus.index.followers_of(ROOT)[1]] - 1
    long = (source.ends[firsts] - source.starts[firsts] >= limit.size) | (limit.size == 1)
    return Guard(source, limit.size, limit.in_tokens, np.flatnonzero(long).astype(np.int32), removed)


@step
def remove_copies(guard: Guard, followers: Followers, left_out: Flags, state: int, length: int) -> int:
    """Mark the tokens that would bring the copied run in `state` to the limit, list them, and say how many.

    A token extends the longest end of the run that it has followed, and only that one is measured.
    """
    source, states = guard.source, guard.source.states
    count, longer = 0, 0
    while not guard.in_tokens or length + 1 >= guard.limit:
        tried = follower_count(states, followers, state) if states[state, TARGET] else 0
        for place in range(len(guard.long_ranks) if state == ROOT else tried):
            rank = wide(guard.long_ranks[place]) if state == ROOT else place
            token, target = follower(states, followers, state, rank)
            if (
                token < source.first_marker
                and run_size(source, target, length + 1, guard.in_tokens) >= guard.limit
                and not (longer and follow(states, source.edges, longer, token))
            ):
                left_out[token], guard.removed[count] = True, token
                count += 1
        if state == ROOT:
            break
        longer, state, length = state, wide(states[state, LINK]), states[state, SHORTEST] - 1
    return count
