"""Byte-pair encoding over code points: we learn the merges, and `tokenizers` applies them to new text."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import chain

import numpy as np
import tokenizers

from explorer.core import progress
from explorer.core.arrays import Ints
from explorer.core.errors import InputError
from explorer.core.limits import MAX_TOKENS
from explorer.core.settings import Settings, TokenizerKind, Units
from explorer.core.tokenize.base import UNKNOWN, Tokenizer, Tokens, with_unknown
from explorer.core.tokenize.merging import COUNT, Learned, learn_merges
from explorer.core.tokenize.pieces import Pieces, cut_pieces
from explorer.core.tokenize.rules import PIECES, WHOLE_UNITS
from explorer.core.tokenize.splitting import Splitter

SPLITTERS = {TokenizerKind.BPE: WHOLE_UNITS, TokenizerKind.BPE_WORDS: PIECES}


@dataclass(frozen=True, eq=False)
class BpeTokenizer(Tokenizer):
    """`merges` has a row (left id, right id) for each merge, in the order learned."""

    labels: Sequence[str] = field(repr=False)
    splitter: Splitter
    lowercase: bool
    merges: Ints = field(repr=False)

    def encode(self, text: str, units: Units = Units.NONE) -> Tokens:
        pieces = cut_pieces(text, self.splitter, units, self.lowercase)
        spellings = pieces.lexicon.spellings(np.arange(pieces.lexicon.size, dtype=np.int32))
        cut: list[list[int]] = []
        for start, stop in progress.slices("Encoding", len(spellings), 2000):
            cut += [self._encoder.encode(spelling).ids for spelling in spellings[start:stop]]
        ids = np.fromiter(chain.from_iterable(cut), np.int32)
        ids[ids == len(self.labels)] = UNKNOWN
        return pieces.spread(ids, np.cumsum([0, *map(len, cut)], dtype=np.int32), self.lengths)

    def pieces(self, ids: Ints) -> list[str]:
        return [self.labels[token] for token in np.asarray(ids).tolist()]

    def model(self) -> tokenizers.models.Model:
        vocabulary, unknown = with_unknown(self.labels)
        merges = [(self.labels[left], self.labels[right]) for left, right in self.merges.tolist()]
        return tokenizers.models.BPE(vocabulary, merges, unk_token=unknown)

    @cached_property
    def lengths(self) -> Ints:
        """Each token's characters and, last, the one character that UNKNOWN stands for."""
        return np.array([*map(len, self.labels), 1], np.int32)

    @cached_property
    def _encoder(self) -> tokenizers.CompiledTokenizer:
        return tokenizers.Tokenizer(self.model()).compile()


def learn_bpe(text: str, settings: Settings) -> tuple[Pieces, Learned]:
    pieces = cut_pieces(text, SPLITTERS[settings.tokenizer], settings.units, settings.lowercase)
    if len(pieces.lexicon.pool) > MAX_TOKENS:
        raise InputError(
            f"BPE would start from more than {MAX_TOKENS:,} tokens, which is the limit. "
            "Use a shorter text, or a tokenizer that cuts at words."
        )
    limits = settings.min_frequency, settings.merges
    return pieces, learn_merges(pieces.lexicon, pieces.weights, *limits, settings.tie_choices)


def train_bpe(text: str, settings: Settings) -> tuple[BpeTokenizer, Tokens]:
    pieces, learned = learn_bpe(text, settings)
    splitter, merges = SPLITTERS[settings.tokenizer], learned.merges[:, :COUNT].copy()
    tokenizer = BpeTokenizer(learned.labels, splitter, settings.lowercase, merges)
    return tokenizer, pieces.spread(learned.ids, learned.bounds, tokenizer.lengths)
