"""The far end of a line: the tokens that no context but the empty one has seen.

They are most of V, yet all with the same count share a score. So they are reshaped as a few groups, and
laid out one by one only as far as the random number reaches.
"""

from typing import NamedTuple

import numpy as np

from explorer.core.arrays import Flags, Ints
from explorer.core.counts.automaton import ROOT
from explorer.core.counts.tallies import count_at
from explorer.core.kernels import kernel, wide
from explorer.core.model import Model


class Tail(NamedTuple):
    order: Ints
    """The tokens that may be drawn, as level 0 lays them out."""
    groups: Ints
    """Each token's group, by id."""
    targets: Ints
    """For each group, the state of one of its tokens; 0 for those that the text lacks."""
    sizes: Ints


def tail_of(model: Model, left_out: Flags) -> Tail:
    tokens, targets = model.corpus.index.followers_of(ROOT)
    unseen = ~left_out
    unseen[tokens] = False
    kept, rest = ~left_out[tokens], np.flatnonzero(unseen).astype(np.int32)
    order, targets = np.append(tokens[kept], rest), np.append(targets[kept], np.zeros_like(rest))
    counts = np.zeros_like(targets)
    _count(model.schemes.states, targets, bool(model.schemes.rules[0]["continuation"]), counts)
    _, firsts, numbers, sizes = np.unique(counts, return_index=True, return_inverse=True, return_counts=True)
    groups = np.zeros(len(left_out), np.int32)
    groups[order] = numbers
    return Tail(order, groups, targets[firsts], sizes.astype(np.int32))


@kernel
def _count(states: Ints, targets: Ints, continuation: bool, counts: Ints) -> None:
    for entry in range(len(targets)):
        if targets[entry]:
            counts[entry] = count_at(states, wide(targets[entry]), wide(0), continuation)
