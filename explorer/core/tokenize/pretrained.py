"""Tokenizers that others trained, from a tokenizer.json or by their Hugging Face name."""

import json
import re
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import lru_cache, partial

import numpy as np
import tokenizers

from explorer.core import progress
from explorer.core.arrays import Ints
from explorer.core.errors import InputError
from explorer.core.files import user_path
from explorer.core.settings import Units
from explorer.core.text.units import find_units
from explorer.core.tokenize.alignment import Alignment, loosely
from explorer.core.tokenize.base import UNKNOWN, Tokenizer, Tokens, require_within_limit
from explorer.core.tokenize.characters import lowercased
from explorer.core.tokenize.library import encode_each, own_ids

# Byte-level vocabularies write printable bytes as themselves, and the others as U+0100 onwards.
_PRINTABLE = [*range(0x21, 0x7F), *range(0xA1, 0xAD), *range(0xAE, 0x100)]
_BYTES = dict(enumerate((byte for byte in range(256) if byte not in _PRINTABLE), 0x100))
_FALLBACK = re.compile(r"<0x([0-9A-F]{2})>")
_STRAY_BYTES = {0xDC00 + byte: f"⟨{byte:02X}⟩" for byte in range(0x80, 0x100)}
_MODEL_NAME = re.compile(r"\w[\w.-]*(/\w[\w.-]*)?")


@dataclass(frozen=True, eq=False)
class PretrainedTokenizer(Tokenizer):
    """`exact` tokenizers spell out every byte. `spellings` holds None for the unknown token."""

    labels: Sequence[str] = field(repr=False)
    source: tokenizers.Tokenizer = field(repr=False)
    compiled: tokenizers.CompiledTokenizer = field(repr=False)
    spellings: Sequence[bytes | None] = field(repr=False)
    exact: bool
    accents: bool
    lowercase: bool = False

    def encode(self, text: str, units: Units = Units.NONE) -> Tokens:
        unit_starts, unit_ends = find_units(text, units)
        text = lowercased(text) if self.lowercase else text
        contents = [text[start:end] for start, end in zip(unit_starts, unit_ends, strict=True)]
        ids, bounds = encode_each(self.compiled, contents)
        require_within_limit(len(ids))
        fold = str if self.exact else partial(loosely, accents=self.accents)
        starts, ends = Alignment(text, fold, self.spellings).spans(ids, bounds, unit_starts, unit_ends)
        if None in self.spellings:
            ids[ids == self.spellings.index(None)] = UNKNOWN
        return Tokens(ids, starts, ends, bounds)

    def pieces(self, ids: Ints) -> list[str]:
        """A character that is split across tokens comes with the last of them."""
        stream = self.compiled.decode_stream()
        return [stream.step(token) or "" for token in np.asarray(ids).tolist()]


def load_pretrained(name: str, lowercase: bool = False) -> PretrainedTokenizer:
    """`name` is a tokenizer.json, a folder that holds one, or a model name such as openai-community/gpt2."""
    path = user_path(name)
    progress.report(f"Loading {name}")
    try:
        path = path / "tokenizer.json" if path.is_dir() else path
        if path.exists() or name.endswith(".json") or not _MODEL_NAME.fullmatch(name):
            return replace(_from_json(path.read_text("utf-8")), lowercase=lowercase)
        return replace(_from_hub(name), lowercase=lowercase)
    except OSError as error:
        raise InputError(
            f"Cannot read {path}: {error.strerror}. Give a tokenizer.json, or a model name such as "
            "openai-community/gpt2."
        ) from error
    except ValueError as error:
        raise InputError(
            f"{name} is not a tokenizer.json that can be used ({error}). Choose another."
        ) from error


@lru_cache(maxsize=2)
def _from_json(content: str) -> PretrainedTokenizer:
    return _describe(tokenizers.Tokenizer.from_str(content))


@lru_cache(maxsize=2)
def _from_hub(name: str) -> PretrainedTokenizer:
    try:
        source = tokenizers.Tokenizer.from_pretrained(name)
    except Exception as error:  # the hub's client and its HTTP library share no narrower base
        raise InputError(
            f"Cannot download the tokenizer of “{name}”. Check the name and your connection: it is needed "
            "only the first time. Offline, give the path of a tokenizer.json instead."
        ) from error
    return _describe(source)


def _describe(source: tokenizers.Tokenizer) -> PretrainedTokenizer:
    compiled, model = source.compile(), json.loads(source.to_str())["model"]
    names = {token: name for name, token in compiled.get_vocab().items()}
    byte_level, fallback = bool(model.get("byte_level")), bool(model.get("byte_fallback"))
    prefix, suffix = model.get("continuing_subword_prefix") or "", model.get("end_of_word_suffix") or ""
    exact, accents = (
        (byte_level or fallback) and not suffix,
        not np.array_equal(own_ids(compiled, "é"), own_ids(compiled, "e")),
    )
    added = compiled.added_tokens
    labels: list[str] = []
    spellings: list[bytes | None] = []
    for start, stop in progress.slices("Reading the vocabulary", max(names, default=-1) + 1, 5000):
        for token in range(start, stop):
            name = names.get(token, f"⟨unused {token}⟩")
            if fallback and (byte := _FALLBACK.fullmatch(name)):
                label, spelling = f"⟨{byte[1]}⟩", bytes.fromhex(byte[1])
            elif byte_level and token in names and token not in added:
                spelling = name.translate(_BYTES).encode("latin-1", "replace")
                label = spelling.decode("utf-8", "surrogateescape").translate(_STRAY_BYTES)
            else:
                label = name.replace("▁", " ")
                spelling = label.encode()
            if not exact:
                spelling = loosely(label.removeprefix(prefix).removesuffix(suffix), accents).encode()
            labels.append(label)
            spellings.append(
                None if name == model.get("unk_token") or token == model.get("unk_id") else spelling
            )
    if not labels:
        raise ValueError("it has no tokens")
    return PretrainedTokenizer(labels, source, compiled, spellings, exact, accents)
