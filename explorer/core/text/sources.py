"""From whatever names a text to the text itself."""

import sys
from collections.abc import Sequence
from pathlib import Path

from explorer.core.errors import InputError
from explorer.core.settings import Settings
from explorer.core.text.cleaning import clean
from explorer.core.text.samples import HOMEWORK, read_sample
from explorer.core.text.text import Text
from explorer.core.text.units import all_lines_marked


def read_text(source: str | Path) -> Text:
    """Read a file, a folder, an http(s) address, `-` for standard input, or `sample:NAME`."""
    if isinstance(source, str) and source.startswith("sample:"):
        return read_sample(source.removeprefix("sample:"))
    try:
        data = sys.stdin.buffer.read() if source == "-" else Path(source).read_bytes()
    except OSError as error:
        raise InputError(f"Cannot read {source}: {error.strerror}. Check the name.") from error
    try:
        return text_from(Path(source).name, data.decode())
    except UnicodeDecodeError:
        import chardet

        encoding = chardet.detect(data, max_bytes=len(data), prefer_superset=True)["encoding"]
        if encoding is None:
            raise InputError(f"{source} is not text. Choose a text file.") from None
        return text_from(Path(source).name, data.decode(encoding))


def read_texts(sources: Sequence[str | Path]) -> Text:
    """Several sources as one text, with a blank line between them."""
    texts = [read_text(source) for source in sources]
    if len(texts) == 1:
        return texts[0]
    return text_from(f"{len(texts)} texts", "\n\n".join(text.content for text in texts))


def text_from(name: str, string: str) -> Text:
    """A text that was pasted or typed."""
    content = clean(string)
    if not content:
        raise InputError(f"{name} is empty. Choose a text with some words in it.")
    return Text(name, content, HOMEWORK if all_lines_marked(content) else Settings())
