"""How much of a text is new to the counts, by context length."""

from dataclasses import dataclass

import numpy as np

from explorer.core.arrays import Longs
from explorer.core.corpus import Corpus, Passage
from explorer.core.counts.walk import HISTORY, MATCH, READ, SEEN


@dataclass(frozen=True, eq=False)
class Unseen:
    """At index n: how many of the scored `tokens` end an n-gram, or follow a context, that training lacks."""

    tokens: int
    ngrams: Longs
    contexts: Longs


def count_unseen(corpus: Corpus, passage: Passage, depth: int) -> Unseen:
    """For every n up to `depth`. As in scoring, a context is as long as the history allows."""
    tokens, firsts = 0, np.zeros((2, depth + 2), np.int64)
    for positions in corpus.index.walk(passage.sequence, depth):
        scored = positions[positions[:, READ] != corpus.vocabulary.start]
        tokens += len(scored)
        # The shortest context with which each was never seen; it counts only if the history is that long.
        for row, levels in enumerate((scored[:, MATCH], scored[:, SEEN] + 1)):
            firsts[row] += np.bincount(levels[levels <= scored[:, HISTORY]], minlength=depth + 2)
    return Unseen(tokens, *np.cumsum(firsts, axis=1)[:, :-1])
