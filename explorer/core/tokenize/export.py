"""Write a tokenizer as a tokenizer.json that `tokenizers` loads and that encodes the same."""

import copy
from pathlib import Path

import tokenizers
from tokenizers import Regex, decoders, models, normalizers, pre_tokenizers

from explorer.core.errors import InputError
from explorer.core.files import replacing
from explorer.core.tokenize.base import Tokenizer
from explorer.core.tokenize.bpe import BpeTokenizer
from explorer.core.tokenize.characters import CASE_EXCEPTIONS
from explorer.core.tokenize.library import PORTABLE_BYTES, is_portable, with_unknown
from explorer.core.tokenize.pretrained import PretrainedTokenizer
from explorer.core.tokenize.rules import WHOLE_UNITS, WORDS, WORDS_AND_SYMBOLS
from explorer.core.tokenize.words import RuleTokenizer


def save_tokenizer_json(tokenizer: Tokenizer, path: Path) -> None:
    content = tokenizer_json(tokenizer)
    with replacing(path) as draft:
        draft.write_bytes(content)


def tokenizer_json(tokenizer: Tokenizer) -> bytes:
    """Tokens keep their ids. One of ours gains a last token, `<unk>`, for all that it never saw."""
    if not all(map(is_portable, tokenizer.labels)):
        raise InputError(
            f"A tokenizer.json cannot hold a token of more than {PORTABLE_BYTES:,} bytes, and this tokenizer "
            "has one. Use fewer merges, or another tokenizer."
        )
    assert isinstance(tokenizer, PretrainedTokenizer | BpeTokenizer | RuleTokenizer)
    exported = copy.copy(tokenizer.source) if isinstance(tokenizer, PretrainedTokenizer) else _ours(tokenizer)
    if tokenizer.lowercase:
        exceptions = [normalizers.Replace(Regex(pattern), small) for pattern, small in CASE_EXCEPTIONS]
        own = [exported.normalizer] if exported.normalizer else []
        exported.normalizer = normalizers.Sequence([*exceptions, normalizers.Lowercase(), *own])
    return exported.to_str(pretty=True).encode()


def _ours(tokenizer: BpeTokenizer | RuleTokenizer) -> tokenizers.Tokenizer:
    merging = isinstance(tokenizer, BpeTokenizer)
    exported = tokenizers.Tokenizer(
        tokenizer.model()
        if isinstance(tokenizer, BpeTokenizer)
        else models.WordLevel(*with_unknown(tokenizer.labels))
    )
    if tokenizer.splitter is not WHOLE_UNITS:
        pattern = Regex(tokenizer.splitter.pattern)
        exported.pre_tokenizer = pre_tokenizers.Split(
            pattern, "isolated" if merging else "removed", not merging
        )
    if tokenizer.splitter not in (WORDS, WORDS_AND_SYMBOLS):
        exported.decoder = decoders.Fuse()
    return exported
