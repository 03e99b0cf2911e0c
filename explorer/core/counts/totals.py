"""Plain counts of contexts and n-grams, read off the index."""

import numpy as np

from explorer.core.arrays import Ints
from explorer.core.counts.automaton import BRANCH, COUNT, TARGET
from explorer.core.counts.index import Index
from explorer.core.counts.tallies import TOTAL, TYPES
from explorer.core.counts.walk import HISTORY, MATCH, MATCH_STATE, SEEN, SEEN_STATE


def totals_and_types(index: Index, seen: Ints) -> tuple[Ints, Ints]:
    """c(h·) and T(h) for the states of seen contexts."""
    states = index.automaton.states
    rows = states[seen, BRANCH]
    totals = np.where(rows, index.tallies[rows, TOTAL], states[states[seen, TARGET], COUNT])
    return totals, np.maximum(index.tallies[rows, TYPES], 1)


def counts_and_totals(index: Index, positions: Ints, n: int) -> tuple[Ints, Ints]:
    """c(hw) and c(h·) for the whole context at each position of a walk of depth n."""
    lengths = np.minimum(positions[:, HISTORY], n)
    counts = index.automaton.states[positions[:, MATCH_STATE], COUNT] * (positions[:, MATCH] > lengths)
    return counts, totals_and_types(index, positions[:, SEEN_STATE])[0] * (positions[:, SEEN] == lengths)


def total_after(index: Index, context: Ints) -> int:
    """c(h·), however long h is."""
    position = index.position_after(context, len(context))
    return int(counts_and_totals(index, position[None], len(context))[1][0])
