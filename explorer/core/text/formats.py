"""Which kind of file some bytes are, and the text in them."""

import re
from collections.abc import Iterable
from io import BytesIO
from pathlib import PurePath

from explorer.core import progress
from explorer.core.errors import InputError
from explorer.core.limits import MAX_BYTES
from explorer.core.text.decoding import decode
from explorer.core.text.text import Original

_MARKDOWN = (".md", ".markdown", ".qmd")
_HTML = (".html", ".htm", ".xhtml")
_PACKAGED = {".docx": "Word", ".epub": "EPUB"}
SUFFIXES = (".txt", ".text", *_MARKDOWN, *_HTML, ".pdf", *_PACKAGED)

_PAGE = re.compile(r"\s*(<\?xml[^>]*>\s*)?<(!doctype html|html[\s>])", re.IGNORECASE)
_SAVE_AGAIN = "Save it as .docx or plain text, and open that."


def extract(name: str, data: bytes, media_type: str = "") -> Original:
    """The cleaned text of one file. Its first bytes count for more than its name or a server's word."""
    suffix = PurePath(name).suffix.lower()
    if data.startswith(b"%PDF-") or (suffix == ".pdf" and b"%PDF-" in data[:1024]):
        from explorer.core.text.documents import pdf_text

        return _one(name, pdf_text(name, data), "Read the text layer of a PDF.")
    if data.startswith(b"\xd0\xcf\x11\xe0"):
        raise InputError(f"{name} is an old Office file, or is locked with a password. {_SAVE_AGAIN}")
    if data.startswith(b"{\\rtf"):
        raise InputError(f"{name} is in Rich Text Format, which cannot be read here. {_SAVE_AGAIN}")
    if data.startswith(b"PK\x03\x04") or (data and suffix in _PACKAGED):
        return _unpack(name, data, _PACKAGED.get(suffix, "ZIP"))
    text, encoding = decode(name, data)
    notes = [f"Read as {encoding}."]
    if unreadable := text.count("\ufffd"):
        notes.append(f"Unreadable characters, shown as \ufffd: {unreadable:,}.")
    if "html" in media_type or suffix in _HTML or (suffix != ".txt" and _PAGE.match(text, 0, 1000)):
        from explorer.core.text.markup import html_text

        return _one(name, html_text(text), *notes, "Removed HTML tags, scripts and menus.")
    if media_type == "text/markdown" or suffix in _MARKDOWN:
        from explorer.core.text.markup import markdown_text

        return _one(name, markdown_text(text), *notes, "Removed Markdown markup.")
    return _one(name, text, *notes)


def combine(originals: Iterable[Original]) -> Original:
    """Several files as one text, refused as soon as they pass the limit together."""
    parts: list[str] = []
    notes: list[str] = []
    size = 0
    for original in originals:
        parts += original.parts
        notes += original.notes
        size += sum(map(len, original.parts))
        require_size("The text of these files", size)
    joined = [f"Joined {len(parts):,} files, with a blank line between them."] if len(parts) > 1 else []
    return Original(tuple(parts), (*joined, *dict.fromkeys(notes)))


def text_files(paths: Iterable[str]) -> list[str]:
    """Those of a folder's or an archive's files that hold text, with chapter 2 before chapter 10."""

    def wanted(path: PurePath) -> bool:
        return path.suffix.lower() in SUFFIXES and not any(
            part.startswith((".", "~$")) for part in path.parts
        )

    def order(path: str) -> tuple[str, str]:
        return re.sub(r"\d+", lambda digits: digits[0].zfill(20), path.casefold()), path

    return sorted((path for path in paths if wanted(PurePath(path))), key=order)


def no_text_files(name: str) -> InputError:
    return InputError(f"{name} holds no text files. Choose one with {', '.join(SUFFIXES)} files in it.")


def require_size(subject: str, size: int) -> None:
    if size > MAX_BYTES:
        raise InputError(
            f"{subject} is larger than the limit of {MAX_BYTES / 1e6:g} MB. Open a smaller part of it."
        )


def require_words(name: str, text: str) -> str:
    if not text:
        raise InputError(f"{name} is empty: there is no text in it. Choose a text with some words.")
    return text


def _one(name: str, text: str, *notes: str) -> Original:
    return Original((require_words(name, text),), notes)


def _unpack(name: str, data: bytes, kind: str) -> Original:
    import zlib
    from zipfile import BadZipFile, ZipFile

    from explorer.core.text.documents import damaged, epub_text, word_text

    try:
        with ZipFile(BytesIO(data)) as archive:
            members = archive.namelist()
            require_size(f"Unpacked, {name}", sum(member.file_size for member in archive.infolist()))
            # A member may understate its size. Read in slices, it fails its checksum before it fills memory.
            for member in archive.infolist():
                if member.flag_bits & 1:
                    raise InputError(f"{name} is locked with a password. Unpack it, and open the files.")
                with archive.open(member) as stream:
                    while stream.read(1 << 20):
                        progress.report("Unpacking")
            if kind == "EPUB" or "META-INF/container.xml" in members:
                return _one(name, epub_text(name, archive), "Read the chapters of an EPUB.")
            if kind == "Word" or any(member.startswith("word/") for member in members):
                return _one(name, word_text(data), "Read the body of a Word file, without notes and headers.")
            if "mimetype" in members or "[Content_Types].xml" in members:
                raise InputError(
                    f"{name} is a kind of office document that cannot be read here. {_SAVE_AGAIN}"
                )
            if not (wanted := text_files(members)):
                raise no_text_files(name)
            return combine(extract(member, archive.read(member)) for member in wanted)
    except (
        BadZipFile,
        zlib.error,
        EOFError,
        LookupError,
        NotImplementedError,
        SyntaxError,
        ValueError,
    ) as error:
        raise damaged(name, kind) from error
