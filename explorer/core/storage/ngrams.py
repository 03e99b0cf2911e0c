"""Any model as a backoff table: each seen n-gram with its probability, and with its weight as a context.

P(w | h) = the probability listed for hw, or else backoff(h) · P(w | h′), with 1 for an unlisted h
"""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from explorer.core.arrays import Flags, Floats, Ints
from explorer.core.counts.automaton import COUNT, LINK, ROOT, SHORTEST, START, TARGET
from explorer.core.counts.followers import Followers, follower, follower_count
from explorer.core.counts.tallies import count_at
from explorer.core.display import byte_size
from explorer.core.errors import InputError
from explorer.core.kernels import kernel, wide
from explorer.core.model import Model
from explorer.core.progress import slices
from explorer.core.settings import describe_context
from explorer.core.smoothing.formula import own_share
from explorer.core.smoothing.rule import Descent
from explorer.core.smoothing.schemes import Schemes, weigh
from explorer.core.storage.words import Hashes, Words, prepend

# Two numbers with their tabs, on a line of an ARPA file.
_NUMBER_BYTES = 20


@dataclass(frozen=True, eq=False)
class Level:
    """The n-grams hw of one length, in the order of their words. Level 0 has every word.

    `context` and `suffix` are the rows of h and of h′w in the level below. The last two are in log₂.
    """

    oldest: Ints
    word: Ints
    context: Ints
    suffix: Ints
    count: Ints
    probability: Floats
    backoff: Floats

    def __len__(self) -> int:
        return len(self.word)


@dataclass(frozen=True, eq=False)
class Ngrams:
    words: Words
    levels: list[Level]

    def __len__(self) -> int:
        return sum(map(len, self.levels))

    def count(self, ngram: Ints) -> int:
        """How often the text has these words in a row."""
        row = 0
        for level, word in zip(self.levels, ngram, strict=False):
            low, high = level.context.searchsorted(np.array([row, row + 1], np.int32))
            row = int(low + level.word[low:high].searchsorted(word))
            if row == high or level.word[row] != word:
                return 0
        return int(level.count[row])

    def spelled_out(self, level: int, low: int, high: int) -> Ints:
        """The words of some rows of a level, one n-gram to a row."""
        words, rows = np.empty((high - low, level + 1), np.int32), np.arange(low, high, dtype=np.int32)
        for column in range(level, -1, -1):
            words[:, column], rows = self.levels[column].word[rows], self.levels[column].context[rows]
        return words

    def keys(self) -> Iterator[Hashes]:
        """The 64-bit hashes of the n-grams, level by level."""
        keys = hashes = self.words.hashes
        yield keys
        for level in self.levels[1:]:
            keys = prepend(keys[level.suffix], hashes[level.oldest])
            yield keys


class _Listing(NamedTuple):
    """What the index says about a level. The last two have a row for each context, the rest for each hw."""

    token: Ints
    state: Ints
    context: Ints
    own: Floats
    passed: Floats
    surplus: Floats


def needs_units(model: Model) -> bool:
    """Whether the model can be written as a backoff table only if its text is cut into units."""
    alone = model.method.descent is Descent.NONE
    return alone and model.settings.n > 0 and not model.corpus.vocabulary.has_units


def list_ngrams(model: Model, limit: int) -> Ngrams:
    """Refuses a model whose ARPA file would have more than about `limit` bytes."""
    if needs_units(model):
        raise InputError(
            f"{model.method.title} without units cannot be stored as a list of n-grams: the first tokens "
            "of a text need the shorter contexts' counts, and all later ones must ignore them. Choose lines, "
            "sentences or paragraphs as units, or a method that backs off, such as Kneser-Ney."
        )
    words = Words.of(model.corpus.vocabulary)
    _require_room(model, words, limit)
    states = model.corpus.index.automaton.states
    uniform = model.schemes.headers["uniform"][0]
    mixes = model.method.descent < Descent.FILL

    root = _list_level(model, words, 0, np.array([ROOT], np.int32), np.zeros(1, np.bool_))
    seen, numbers = words.numbers[root.token], np.arange(len(words), dtype=np.int32)
    state = np.zeros(len(words), np.int32)
    state[seen], state[words.start] = root.state, START
    score = root.passed * uniform * words.members
    score[seen] = root.own + mixes * score[seen]
    # The sum of the scores after each context. It is 1, except in stupid backoff.
    total = 1 + root.surplus
    nowhere = np.zeros_like(numbers)
    probability, backoff = log2(score / total).clip(max=0), np.zeros(len(words))
    levels = [Level(numbers, numbers, nowhere, nowhere, states[state, COUNT], probability, backoff)]

    row_of = np.empty(len(states), np.int32)
    for length in range(1, model.settings.n + 1):
        below = levels[-1]
        listed = _list_level(model, words, length, state, below.oldest == words.start)
        # A state holds at most one string of each length, so it names a row.
        row_of[state] = np.arange(len(state))
        state, context = listed.state, listed.context
        suffix = row_of[np.where(states[state, SHORTEST] > length, states[state, LINK], state)]
        shorter = total[below.suffix]
        total = 1 + listed.surplus + listed.passed * (shorter - 1)
        below.backoff[:] = log2(listed.passed * shorter / total)
        score = listed.own + listed.passed[context] * score[suffix] if mixes else listed.own
        probability, backoff = log2(score / total[context]).clip(max=0), np.zeros(len(state))
        oldest, word, count = below.oldest[context], words.numbers[listed.token], states[state, COUNT]
        levels.append(Level(oldest, word, context, suffix, count, probability, backoff))
    return Ngrams(words, levels)


def log2(values: Floats) -> Floats:
    """With −∞ for 0."""
    with np.errstate(divide="ignore"):
        return np.log2(values)


def _require_room(model: Model, words: Words, limit: int) -> None:
    corpus, n = model.corpus, model.settings.n
    lengths = np.diff(words.offsets)
    frequencies = np.bincount(corpus.sequence, minlength=len(words.numbers))[words.ids]
    width = max(lengths.mean(), np.average(lengths, weights=frequencies))
    counts = np.array([len(words), *map(corpus.index.ngrams, range(1, n + 1))])
    sizes = np.cumsum(counts * (_NUMBER_BYTES + width * np.arange(1, n + 2)))
    if sizes[-1] > limit:
        fitting = int(np.count_nonzero(sizes <= limit)) - 1
        remedy = f"The largest n that fits is {fitting}." if fitting >= 0 else "Use a shorter text."
        raise InputError(
            f"With {describe_context(n)} the model has {counts.sum():,} n-grams, about "
            f"{byte_size(sizes[-1])} as ARPA text, and the limit is {byte_size(limit)}. {remedy}"
        )


def _list_level(model: Model, words: Words, level: int, contexts: Ints, anchored: Flags) -> _Listing:
    index, row = model.corpus.index, 0
    token, state, context = np.empty((3, index.ngrams(level)), np.int32)
    own = np.zeros(len(token))
    listing = _Listing(token, state, context, own, np.ones(len(contexts)), np.zeros(len(contexts)))
    for low, high in slices(f"Listing {level + 1}-grams", len(contexts), 1 << 15):
        first = row
        row = _list(model.schemes, index.followers, level, contexts, anchored, low, high, row, listing)
        order = np.argsort(context[first:row].astype(np.int64) << 32 | words.numbers[token[first:row]])
        for column in (token, state, own):
            column[first:row] = column[first:row][order]
    return listing


@kernel
def _list(
    schemes: Schemes,
    followers: Followers,
    level: int,
    contexts: Ints,
    anchored: Flags,
    low: int,
    high: int,
    row: int,
    listing: _Listing,
) -> int:
    """List the followers of some contexts from `row` on, and give the next free row."""
    states, scheme, rule = schemes.states, schemes.headers[0], schemes.rules[level]
    for context in range(low, high):
        state = wide(contexts[context])
        if not states[state, TARGET]:
            continue
        division, passed, surplus = weigh(schemes, scheme, state, level, level if anchored[context] else -1)
        # Where only the whole context counts, the shorter ones hand on the uniform distribution.
        counts = scheme.descent != Descent.NONE or level == scheme.n or anchored[context]
        if counts:
            listing.passed[context], listing.surplus[context] = passed, surplus
        for rank in range(follower_count(states, followers, state)):
            token, target = follower(states, followers, state, rank)
            listing.token[row], listing.state[row], listing.context[row] = token, target, context
            count = count_at(states, target, level, rule.continuation != 0)
            listing.own[row] = own_share(rule, division, count) * counts
            row += 1
    return row
