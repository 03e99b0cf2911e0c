"""Tokenizers that cut by a fixed rule and learn only a vocabulary: characters, words, and symbols."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np

from explorer.core.arrays import Ints
from explorer.core.settings import Settings, TokenizerKind, Units
from explorer.core.text.units import find_units
from explorer.core.tokenize.base import UNKNOWN, Tokenizer, Tokens
from explorer.core.tokenize.characters import points_of
from explorer.core.tokenize.lexicon import Lexicon, number_spans
from explorer.core.tokenize.rules import CHARACTERS, WORDS, WORDS_AND_SYMBOLS
from explorer.core.tokenize.spacing import natural_spaces, roles_of
from explorer.core.tokenize.splitting import Splitter

SPLITTERS = {
    TokenizerKind.CHAR: CHARACTERS,
    TokenizerKind.WORD: WORDS,
    TokenizerKind.WORD_PUNCT: WORDS_AND_SYMBOLS,
}


@dataclass(frozen=True, eq=False)
class RuleTokenizer(Tokenizer):
    """`entry_ids` gives the id of each entry of the lexicon, and last UNKNOWN, which so maps to itself."""

    labels: Sequence[str] = field(repr=False)
    splitter: Splitter
    lowercase: bool
    lexicon: Lexicon = field(repr=False)
    entry_ids: Ints = field(repr=False)

    def encode(self, text: str, units: Units = Units.NONE) -> Tokens:
        points = points_of(text, self.lowercase)
        spans = self.splitter.split(points, *find_units(text, units))
        return Tokens(self.entry_ids[self.lexicon.find(points, spans.starts, spans.ends)], *spans)

    def pieces(self, ids: Ints) -> list[str]:
        spaces = np.full(len(ids), self.splitter is WORDS)
        if self.splitter is WORDS_AND_SYMBOLS:
            spaces = natural_spaces(np.asarray(ids, np.int32), self.labels, self._roles)
        spaces[:1] = False
        spaced = zip(np.asarray(ids).tolist(), spaces.tolist(), strict=True)
        return [" " + self.labels[token] if space else self.labels[token] for token, space in spaced]

    @cached_property
    def _roles(self) -> Ints:
        return roles_of(self.labels)


def train_by_rule(text: str, settings: Settings) -> tuple[RuleTokenizer, Tokens]:
    splitter, points = SPLITTERS[settings.tokenizer], points_of(text, settings.lowercase)
    spans = splitter.split(points, *find_units(text, settings.units))
    lexicon, entries = number_spans(points, spans.starts, spans.ends)
    del points
    order = lexicon.sorted_entries()
    entry_ids = np.full(lexicon.size + 1, UNKNOWN, np.int32)
    entry_ids[order] = np.arange(lexicon.size)
    tokenizer = RuleTokenizer(lexicon.spellings(order), splitter, settings.lowercase, lexicon, entry_ids)
    return tokenizer, Tokens(entry_ids[entries], *spans)
