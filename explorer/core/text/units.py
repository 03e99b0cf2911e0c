"""Where the lines, sentences and paragraphs of a text lie."""

import re
from collections.abc import Iterator

import numpy as np

from explorer.core import progress
from explorer.core.arrays import Flags, Ints
from explorer.core.settings import Units
from explorer.core.text.points import SLICE

_OPENING = re.compile(r"\s*<s>[ \t]*")
_CLOSINGS = ("</s>", "<\\s>")
# The splitter's time grows faster than its input.
_SENTENCE_WINDOW = 4000


def find_units(text: str, units: Units) -> tuple[Ints, Ints]:
    """The start and end of each unit that is not blank.

    A line written `<s> … </s>` is always a unit of its own, and its span leaves the markers out.
    """
    if units == Units.NONE:
        return np.zeros(1, np.int32), np.full(1, len(text), np.int32)
    starts, ends, marked = _lines(text)
    if units == Units.LINE or not len(starts):
        return starts, ends
    opens = np.append(True, (starts[1:] > ends[:-1] + 1) | marked[1:] | marked[:-1])
    starts, ends, marked = starts[opens], ends[np.roll(opens, -1)], marked[opens]
    if units == Units.PARAGRAPH:
        return starts, ends
    edges = np.fromiter(_sentence_edges(text, starts, ends, marked), np.int32)
    return edges[0::2].copy(), edges[1::2].copy()


def all_lines_marked(text: str) -> bool:
    """Whether every line that is not blank is written `<s> … </s>`."""
    if not _OPENING.match(text):
        return False
    marked = _lines(text)[2]
    return bool(len(marked) and marked.all())


def _lines(text: str) -> tuple[Ints, Ints, Flags]:
    breaks, unusual = [], []
    for start, stop in progress.slices("Finding lines", len(text) + 1, SLICE):
        # One byte a character, and "?" beyond ASCII. The byte before the slice comes along.
        piece = (text[start - 1 : stop] if start else "\n" + text[:stop]) + "\n" * (stop > len(text))
        outline = np.frombuffer(piece.encode("ascii", "replace"), np.uint8)
        found = np.flatnonzero(outline[1:] == ord("\n"))
        last = outline[found]
        breaks.append(found + start)
        unusual.append((last <= ord(" ")) | (last == ord(">")) | (last == ord("?")))
    ends = np.concatenate(breaks, dtype=np.int32)
    starts = np.append(np.int32(0), ends[:-1] + 1)
    marked = np.zeros(len(ends), np.bool_)
    # Only a line's last character can hint that it is blank or marked.
    suspects = np.flatnonzero(np.concatenate(unusual) & (starts < ends))
    for low, high in progress.slices("Finding lines", len(suspects), 10_000):
        for line in suspects[low:high].tolist():
            content = text[starts[line] : ends[line]].rstrip()
            if not content:
                ends[line] = starts[line]
            elif content.endswith(_CLOSINGS) and (opening := _OPENING.match(content)):
                inside = content[opening.end() : -len("</s>")].rstrip()
                starts[line] += opening.end()
                ends[line] = starts[line] + len(inside)
                marked[line] = True
    kept = starts < ends
    return starts[kept], ends[kept], marked[kept]


def _sentence_edges(text: str, starts: Ints, ends: Ints, marked: Flags) -> Iterator[int]:
    """Each sentence's start and end in turn. The white space between two sentences is in neither."""
    for start, end, whole in zip(map(int, starts), map(int, ends), marked, strict=True):
        yield start
        if not whole:
            for gap in _sentence_gaps(text, start, end):
                yield from gap
        yield end


def _sentence_gaps(text: str, start: int, end: int) -> Iterator[tuple[int, int]]:
    from sentencex import get_sentence_boundaries

    previous_end = None
    while start < end:
        progress.report("Finding sentences", start / len(text))
        stop = min(start + _SENTENCE_WINDOW, end)
        # Where a line happens to be wrapped must not decide where a sentence ends.
        window = text[start:stop].replace("\n", " ")
        cuts = [0, *(found["start_index"] for found in get_sentence_boundaries("en", window)[1:])]
        resume = stop
        for low, high in zip(cuts, [*cuts[1:], len(window)], strict=True):
            sentence = window[low:high]
            if not sentence.strip():
                continue
            first = start + high - len(sentence.lstrip())
            if low and previous_end is not None:
                yield previous_end, first
                resume = first
            previous_end = start + low + len(sentence.rstrip())
        # The window may have cut its last sentence short, so that one is read again.
        if stop == end:
            return
        start = resume if resume < stop else stop - _SENTENCE_WINDOW // 10
