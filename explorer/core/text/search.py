"""Where a phrase or a token occurs in a text, and how often each token does."""

import re
from dataclasses import dataclass

import numpy as np

from explorer.core import progress
from explorer.core.arrays import Ints, Longs
from explorer.core.text.cleaning import clean_typed
from explorer.core.text.points import SLICE
from explorer.core.tokenize.base import UNKNOWN, Tokens

_WIDEST_GAP = 40


@dataclass(frozen=True, eq=False)
class Matches:
    """Spans of a text, in order and without overlaps."""

    starts: Ints
    ends: Ints

    def __len__(self) -> int:
        return len(self.starts)

    def span(self, index: int) -> tuple[int, int]:
        return int(self.starts[index]), int(self.ends[index])

    def first_from(self, offset: int) -> int:
        """How many matches start before `offset`."""
        return int(self.starts.searchsorted(np.int32(offset)))

    def touching(self, start: int, end: int) -> range:
        return range(int(self.ends.searchsorted(np.int32(start), "right")), self.first_from(end))


@dataclass(frozen=True, eq=False)
class Frequencies:
    """The tokens that occur, the most frequent first, and among equals the lowest id."""

    tokens: Longs
    counts: Longs

    @property
    def seen_once(self) -> int:
        return int(np.count_nonzero(self.counts == 1))

    @property
    def covering_half(self) -> int:
        """How many of the most frequent types make up half of the tokens."""
        return int(self.counts.cumsum().searchsorted(self.counts.sum() / 2)) + 1


def find_phrase(text: str, phrase: str) -> Matches:
    """Case is ignored, and a space also stands for a line break or several spaces."""
    words = re.split(r"\s+", clean_typed(phrase))
    pattern = re.compile(rf"\s{{1,{_WIDEST_GAP}}}".join(map(re.escape, words)), re.IGNORECASE)
    reach = sum(map(len, words)) + _WIDEST_GAP * (len(words) - 1)
    found, done = [np.empty((0, 2), np.int32)], 0
    for start, stop in progress.slices(
        "Searching", len(text) if reach else 0, max(2000, SLICE // (8 + reach))
    ):
        nearby = pattern.finditer(text, max(start, done), stop + reach)
        if spans := [match.span() for match in nearby if match.start() < stop]:
            found.append(np.array(spans, np.int32))
            done = spans[-1][1]
    starts, ends = np.concatenate(found).T
    return Matches(starts.copy(), ends.copy())


def find_token(tokens: Tokens, token: int) -> Matches:
    places = np.flatnonzero(tokens.ids == token)
    return Matches(tokens.starts[places], tokens.ends[places])


def count_tokens(tokens: Tokens) -> Frequencies:
    counts = np.zeros(tokens.ids.max(initial=0) + 1, np.int64)
    for start, stop in progress.slices("Counting tokens", len(tokens), 1 << 21):
        ids = tokens.ids[start:stop]
        counts += np.bincount(ids[ids != UNKNOWN], minlength=len(counts))
    order = np.argsort(-counts, kind="stable")[: np.count_nonzero(counts)]
    return Frequencies(order, counts[order])
