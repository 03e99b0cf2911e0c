"""Project Gutenberg wraps each book in a header and a licence, which are not the author's words."""

import re

_REACH = 60_000
_HEADER_END = re.compile(
    r"^ *(\*\*\* ?START OF TH(E|IS) PROJECT GUTENBERG[^*]{0,400}\*\*\*|\*END\*? ?THE SMALL PRINT).*\s*\n",
    re.IGNORECASE | re.MULTILINE,
)
_LICENCE_START = re.compile(
    r"^ *(\*\*\* ?)?END OF (THE |THIS )?PROJECT GUTENBERG", re.IGNORECASE | re.MULTILINE
)


def book_span(text: str) -> tuple[int, int]:
    """Where the book itself lies: all of `text`, if it has no such wrapping or nothing else."""
    header = _HEADER_END.search(text, 0, _REACH)
    start = header.end() if header else 0
    licence = _LICENCE_START.search(text, max(start, len(text) - _REACH))
    end = licence.start() if licence else len(text)
    while end > start and text[end - 1].isspace():
        end -= 1
    return (start, end) if start < end and (header or licence) else (0, len(text))
