"""What it takes to use `tokenizers` without losing anything."""

from collections.abc import Sequence

import numpy as np
from tokenizers import CompiledTokenizer

from explorer.core import progress
from explorer.core.arrays import Ints

PORTABLE_BYTES = 65_535


def encode_each(compiled: CompiledTokenizer, texts: Sequence[str]) -> tuple[Ints, Ints]:
    """The ids of all the texts, and the bounds of each text among them."""
    ids, bounds = [np.empty(0, np.int32)], np.zeros(len(texts) + 1, np.int32)
    for start, stop in progress.slices("Encoding", len(texts), 1000):
        encoded = [own_ids(compiled, text) for text in texts[start:stop]]
        ids.append(np.concatenate(encoded))
        bounds[start + 1 : stop + 1] = bounds[start] + np.cumsum(list(map(len, encoded)))
    return np.concatenate(ids), bounds


def own_ids(compiled: CompiledTokenizer, text: str) -> Ints:
    """The text's own tokens: none added, none cut off, and none read as a command."""
    encoding = compiled.encode(
        text, add_special_tokens=False, encode_special_tokens=True, padding=None, truncation=None
    )
    return np.from_dlpack(encoding.ids_dlpack).astype(np.int32)


def with_unknown(labels: Sequence[str]) -> tuple[dict[str, int], str]:
    """Ids by label, and one more label for what is unknown: `tokenizers` would otherwise drop it."""
    vocabulary = {label: token for token, label in enumerate(labels)}
    unknown = "<unk>"
    while unknown in vocabulary:
        unknown = f"<{unknown}>"
    return vocabulary | {unknown: len(labels)}, unknown


def is_portable(label: str) -> bool:
    """Whether `tokenizers` can hold a token this long."""
    return len(label.encode()) <= PORTABLE_BYTES
