"""From bytes to cleaned characters."""

import codecs

from explorer.core import progress
from explorer.core.errors import InputError
from explorer.core.text.cleaning import clean_chunks
from explorer.core.text.points import SLICE


def decode(name: str, data: bytes) -> tuple[str, str]:
    """The cleaned text in `data`, and the name of its encoding."""
    import chardet

    found = chardet.detect(data, max_bytes=len(data) or 1, prefer_superset=True)
    if encoding := found["encoding"]:
        chunks = (data[start:stop] for start, stop in progress.slices("Reading", len(data), SLICE))
        content = clean_chunks(codecs.iterdecode(chunks, encoding, "replace"))
        # Plain ASCII is reported as Windows-1252, but is UTF-8 just as much.
        plain = encoding == "Windows-1252" and content.isascii()
        return content, "UTF-8" if plain else encoding.replace("utf", "UTF").removesuffix("-SIG")
    if (found["mime_type"] or "").startswith("image/"):
        raise InputError(
            f"{name} is an image, not text. Run text recognition (OCR) on it, and open the result."
        )
    raise InputError(
        f"{name} is a binary file, not text. Open plain text, Markdown, HTML, Word, PDF or EPUB; "
        "if it is compressed, unpack it first."
    )
