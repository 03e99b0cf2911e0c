"""Joining lines that were broken only to fit a page."""

from collections.abc import Iterator

import numpy as np
import regex

from explorer.core import progress
from explorer.core.settings import Units
from explorer.core.text.cleaning import clean_chunks
from explorer.core.text.units import find_units

# Wrapping is often ragged, so a line counts as full somewhat before the margin.
_FULL = 0.8
_UNSPACED = regex.compile(r"(\w[-—]|[\p{Han}\p{Hiragana}\p{Katakana}、。，])$")


def join_wrapped_lines(text: str) -> str:
    """Join each full line to the next. Blank, short and marked lines, and new indents, keep their breaks."""
    return clean_chunks(_joined(text))


def _joined(text: str) -> Iterator[str]:
    starts, ends = find_units(text, Units.LINE)
    full = _FULL * float(np.percentile(ends - starts, 90)) if len(starts) else 0
    done = 0
    for low, high in progress.slices("Joining lines", len(starts) - 1, 2000):
        parts = []
        for index in range(low, high):
            line, following = text[starts[index] : ends[index]], text[starts[index + 1] : ends[index + 1]]
            adjacent = starts[index + 1] == ends[index] + 1
            overflows = len(line) + 1 + len(following.split(maxsplit=1)[0]) > full
            if adjacent and overflows and _indent(following) <= _indent(line):
                parts += [text[done : ends[index]], "" if _UNSPACED.search(line[-2:]) else " "]
                done = int(starts[index + 1]) + _indent(following)
        yield "".join(parts)
    yield text[done:]


def _indent(line: str) -> int:
    return len(line) - len(line.lstrip())
