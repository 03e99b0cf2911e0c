"""Breaks tokens into lines from any place onwards, so that only what is in sight is ever laid out."""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import lru_cache
from typing import NamedTuple

from explorer.gui.theme import theme
from explorer.gui.widgets.chips import Chip, chip_width, text_width

Place = tuple[int, int]
"""A token's index, and which of its parts: running text may break inside a token."""

_PARTS = re.compile(r"[^\s]{1,24} ?|\s")
_LOOK_BACK = 400
"""In tokens, or in the parts of one token: a line start is never sought from much farther back."""
_LONG_TOKEN = 200
"""In characters. In running text a longer token ends its line."""


@lru_cache(maxsize=8)
def _split(label: str) -> list[str]:
    return _PARTS.findall(label) or [""]


class Box(NamedTuple):
    place: Place
    chip: Chip
    text: str
    left: float
    width: float


class Line(NamedTuple):
    start: Place
    boxes: list[Box]
    end: Place


@dataclass(frozen=True)
class LineBreaker:
    count: int
    chip: Callable[[int], Chip]
    width: float
    running: bool
    size: float

    def lines(self, start: Place) -> Iterator[Line]:
        while start[0] < self.count:
            line = self._line(start)
            yield line
            start = line.end

    def back(self, place: Place, lines: int) -> Place:
        """Where the line begins that lies `lines` above the one holding `place`."""
        starts: list[Place] = []
        until = (place[0], place[1] + 1)
        while len(starts) <= lines and until > (0, 0):
            anchor = self._anchor(*self._before(until))
            found = []
            for line in self.lines(anchor):
                if line.start >= until:
                    break
                found.append(line.start)
            starts, until = found + starts, anchor
        return starts[max(0, len(starts) - 1 - lines)] if starts else (0, 0)

    def _before(self, place: Place) -> Place:
        index, part = place
        if part:
            return index, part - 1
        return index - 1, len(_split(self.chip(index - 1).label)) - 1 if self.running else 0

    def _anchor(self, index: int, part: int) -> Place:
        """A line start at or before a place: the last line break or, far from any, a round index."""
        if part >= _LOOK_BACK:
            return index, part - part % _LOOK_BACK
        limit = max(0, (index // _LOOK_BACK - 1) * _LOOK_BACK)
        for earlier in range(min(index, self.count) - 1, limit - 1, -1):
            if self._ends_line(self.chip(earlier)):
                return (earlier + 1, 0)
        return (limit, 0)

    def _ends_line(self, chip: Chip) -> bool:
        if self.running:
            return chip.ends_line or chip.label.endswith("\n") or len(chip.label) > _LONG_TOKEN
        return chip.ends_line or "\n" in chip.label

    def _line(self, start: Place) -> Line:
        boxes: list[Box] = []
        left, last_break = 0.0, 0
        for place, chip, text, lead, width, ends in self._parts(start):
            if boxes and (not self.running or lead or boxes[-1].text[-1:].isspace()):
                last_break = len(boxes)
            if boxes and left + lead + width > self.width and not (self.running and text.isspace()):
                if 0 < last_break < len(boxes):
                    return Line(start, boxes[:last_break], boxes[last_break].place)
                return Line(start, boxes, place)
            left += lead if boxes or chip.mark else 0
            boxes.append(Box(place, chip, text, left, min(width, self.width)))
            left += width
            if ends:
                return Line(start, boxes, ends)
        return Line(start, boxes, (self.count, 0))

    def _parts(self, start: Place) -> Iterator[tuple[Place, Chip, str, float, float, Place | None]]:
        """Each part with the room before it, its width and, if it ends a line, where the next begins."""
        gap, space = theme.px(3), text_width(" ", self.size)
        for index in range(start[0], self.count):
            chip = self.chip(index)
            mark = text_width(chip.mark, self.size) + gap if chip.mark else 0
            following = (index + 1, 0)
            if not self.running:
                ends = following if self._ends_line(chip) else None
                yield (index, 0), chip, chip.label, gap + mark, chip_width(chip.label, self.size), ends
                continue
            parts = _split(chip.label)
            for part in range(start[1] if index == start[0] else 0, len(parts)):
                text, last = parts[part], part == len(parts) - 1
                breaks = text == "\n" or (last and self._ends_line(chip)) or (part + 1) % _LOOK_BACK == 0
                ends = (following if last else (index, part + 1)) if breaks else None
                width = space * (4 if text == "\t" else 1) if text.isspace() else text_width(text, self.size)
                yield (index, part), chip, text, 0 if part else mark + space * chip.spaced, width, ends
