"""The text of PDF, Word and EPUB files. Each reader is imported when it is first needed."""

import posixpath
from collections.abc import Iterator
from io import BytesIO
from threading import Lock
from urllib.parse import unquote
from xml.etree import ElementTree
from zipfile import ZipFile

from explorer.core import progress
from explorer.core.errors import InputError
from explorer.core.text.cleaning import clean_chunks
from explorer.core.text.decoding import decode

# Word stores a text box twice, and keeps moved text at its old place while changes are tracked.
_PARAGRAPHS = ".//w:p[not(ancestor::*[local-name() = 'Fallback'])]"
_RUNS = "(./w:r | ./*/w:r | ./*/*/w:r)[not(ancestor::w:moveFrom or ancestor::w:del)]"
# A paragraph of more characters than this is no line of verse or of a list.
_LINE = 100
# PDFium crashes if two callers use it at once.
_PDFIUM = Lock()


def pdf_text(name: str, data: bytes) -> str:
    import pypdfium2

    def pages(document: pypdfium2.PdfDocument) -> Iterator[str]:
        for number, _ in progress.slices("Reading pages", len(document), 1):
            page = document[number]
            # PDFium joins a word that was hyphenated at a line's end, and marks the place.
            yield page.get_textpage().get_text_range().replace("\ufffe", "").replace("\x02", "") + "\n"
            page.close()

    try:
        with _PDFIUM, pypdfium2.PdfDocument(data) as document:
            text = clean_chunks(pages(document))
    except pypdfium2.PdfiumError as error:
        if error.err_code in (pypdfium2.raw.FPDF_ERR_PASSWORD, pypdfium2.raw.FPDF_ERR_SECURITY):
            raise InputError(f"{name} is locked with a password. Save a copy without one.") from error
        raise damaged(name, "PDF") from error
    if not text:
        raise InputError(
            f"{name} has no text layer: its pages are scanned images or blank. "
            "Run text recognition (OCR) on it, and open the result."
        )
    return text


def word_text(data: bytes) -> str:
    """The paragraphs of the body, tables included, with tracked changes accepted.

    In prose, blank lines set them apart, so that they can be units. Otherwise each is a line.
    """
    import docx

    found = docx.Document(BytesIO(data)).element.body.xpath(_PARAGRAPHS)
    paragraphs = [
        "".join(run.text for run in found[number].xpath(_RUNS))
        for number, _ in progress.slices("Reading paragraphs", len(found), 1)
    ]
    lengths = list(map(len, paragraphs))
    if 2 * sum(length for length in lengths if length > _LINE) > sum(lengths):
        return clean_chunks(f"{paragraph}\n\n" for paragraph in paragraphs if paragraph.strip())
    return clean_chunks(f"{paragraph}\n" for paragraph in paragraphs)


def epub_text(name: str, archive: ZipFile) -> str:
    """The chapters in reading order. An EPUB is a ZIP of HTML files and a list of them."""
    from explorer.core.text.markup import html_text

    def listed(member: str, tag: str) -> list[dict[str, str]]:
        return [
            found.attrib for found in ElementTree.fromstring(archive.read(member)).iterfind(f".//{{*}}{tag}")
        ]

    package = listed("META-INF/container.xml", "rootfile")[0]["full-path"]
    files = {item["id"]: unquote(item["href"]) for item in listed(package, "item")}
    chapters = [
        posixpath.normpath(posixpath.join(posixpath.dirname(package), files[entry["idref"]]))
        for entry in listed(package, "itemref")
    ]
    if "META-INF/encryption.xml" in archive.namelist():
        locked = {unquote(entry["URI"]) for entry in listed("META-INF/encryption.xml", "CipherReference")}
        if locked.intersection(chapters):
            raise InputError(f"{name} is locked by its seller (DRM). Open an edition that is not.")
    texts = (html_text(decode(name, archive.read(chapter))[0]) for chapter in chapters)
    return "\n\n".join(filter(None, texts))


def damaged(name: str, kind: str) -> InputError:
    return InputError(f"{name} is a damaged {kind} file. Download it again, or save it again as plain text.")
