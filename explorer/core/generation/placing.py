"""Fresh contexts, for the start of a run and for dead ends."""

from typing import NamedTuple

import numpy as np

from explorer.core.arrays import Ints
from explorer.core.corpus import Corpus
from explorer.core.kernels import step, wide
from explorer.core.vocabulary import unit_starts


class Pool(NamedTuple):
    """Every run of `size` tokens that something follows, so that a context comes up in proportion to c(h·).

    Those of unit u start from `sequence[firsts[u]]` on, and are numbered from `before[u]`.
    """

    sequence: Ints
    size: int
    firsts: Ints
    before: Ints


def pool_of(corpus: Corpus, n: int) -> Pool:
    """Contexts of n tokens or, if the text has none so long, the longest that it has."""
    has_units = corpus.vocabulary.has_units
    followed = np.diff(corpus.tokens.bounds) - (not has_units)
    size = int(min(n, followed.max()))
    before = np.append(0, (followed - size + 1).clip(0).cumsum()).astype(np.int32)
    return Pool(corpus.sequence, size, unit_starts(corpus.tokens) + np.int32(has_units), before)


@step
def pick_context(pool: Pool, number: float) -> int:
    """Where in the sequence the context that `number` picks starts."""
    chosen = wide(number * pool.before[-1])
    unit = first_above(pool.before, wide(0), len(pool.before) - 1, chosen) - 1
    return wide(pool.firsts[unit] + chosen - pool.before[unit])


@step
def first_above(running: Ints, low: int, high: int, value: int) -> int:
    """The first place from `low` whose running sum exceeds `value`. That at `high` does."""
    while low < high:
        middle = (low + high) >> 1
        if running[middle] > value:
            high = middle
        else:
            low = middle + 1
    return low
