"""From bytes to cleaned characters."""

import codecs
from contextlib import suppress

from explorer.core import progress
from explorer.core.errors import InputError
from explorer.core.text.cleaning import clean_chunks
from explorer.core.text.points import SLICE


def decode(name: str, data: bytes) -> tuple[str, str]:
    """The cleaned text in `data`, and the name of its encoding."""
    # Detection takes longer than all the rest of reading, and valid UTF-8 needs none. UTF-16, ISO 2022 and
    # some binary files pass as UTF-8 too, but hold NUL or ESC $.
    if b"\0" not in data and not (b"\x1b" in data and b"\x1b$" in data):
        with suppress(UnicodeDecodeError):
            return _decoded(data, "utf-8", "strict"), "UTF-8"
    import chardet

    found = chardet.detect(data, max_bytes=len(data), prefer_superset=True)
    if encoding := found["encoding"]:
        return _decoded(data, encoding, "replace"), encoding.replace("utf", "UTF").removesuffix("-SIG")
    if (found["mime_type"] or "").startswith("image/"):
        raise InputError(
            f"{name} is an image, not text. Run text recognition (OCR) on it, and open the result."
        )
    raise InputError(
        f"{name} is a binary file, not text. Open plain text, Markdown, HTML, Word, PDF or EPUB; "
        "if it is compressed, unpack it first."
    )


def _decoded(data: bytes, encoding: str, errors: str) -> str:
    chunks = (data[start:stop] for start, stop in progress.slices("Reading", len(data), SLICE))
    return clean_chunks(codecs.iterdecode(chunks, encoding, errors))
