"""Temperature, top-k and top-p change the widths on a line, and never its order."""

from typing import NamedTuple

import numpy as np

from explorer.core.arrays import Floats, Ints
from explorer.core.generation.sampling import Shape
from explorer.core.kernels import step, wide
from explorer.core.smoothing.line import Line

# Nine tokens of 0.1 reach a top-p of 0.9, whatever rounding says.
_ALMOST = 1 - 1e-12


class Shaper(NamedTuple):
    """`widths` has an entry for each of the line's. A `top_k` of 0 keeps all."""

    power: float
    top_k: int
    top_p: float
    widths: Floats
    heap: Ints


def shaper_of(shape: Shape, ids: int) -> Shaper:
    power, top_k = (1 / shape.temperature, shape.top_k or 0) if shape.temperature else (1.0, 1)
    return Shaper(float(power), int(top_k), float(shape.top_p), np.empty(ids), np.empty(ids, np.int32))


@step
def is_neutral(shaper: Shaper) -> bool:
    return shaper.power == 1 and shaper.top_k == 0 and shaper.top_p == 1


@step
def reshape(shaper: Shaper, line: Line, count: int) -> float:
    """Set the widths of the first `count` entries, and give their sum."""
    best = 0.0
    for entry in range(count):
        best = max(best, line.scores[entry])
    if best == 0:
        return 0.0
    total, score, width = 0.0, 0.0, 0.0
    for entry in range(count):
        # Neighbours mostly share a score. Dividing by the best keeps a low temperature from underflowing.
        if line.scores[entry] != score:
            score = line.scores[entry]
            width = score if shaper.power == 1 else (score / best) ** shaper.power
        shaper.widths[entry] = width
        total += width
    return _cut(shaper, line, count, total) if shaper.top_k or shaper.top_p < 1 else total


@step
def _cut(shaper: Shaper, line: Line, count: int, total: float) -> float:
    """Take the best entries off a heap, which gathers them at its end. All others lose their width."""
    heap, widths = shaper.heap, shaper.widths
    for entry in range(count):
        heap[entry] = entry
    for parent in range(count // 2 - 1, -1, -1):
        _sink(heap, line, parent, count)
    size, kept = count, 0.0
    while size and (count - size < shaper.top_k if shaper.top_k else kept < _ALMOST * shaper.top_p * total):
        size -= 1
        kept += widths[heap[0]]
        heap[0], heap[size] = heap[size], heap[0]
        _sink(heap, line, wide(0), size)
    # Top-p takes its share of what top-k has left.
    wanted = _ALMOST * shaper.top_p * kept if shaper.top_k and shaper.top_p < 1 else np.inf
    kept = 0.0
    for place in range(count - 1, -1, -1):
        if place < size or kept >= wanted:
            widths[heap[place]] = 0
        kept += widths[heap[place]]
    return kept


@step
def _sink(heap: Ints, line: Line, parent: int, size: int) -> None:
    while 2 * parent + 1 < size:
        child = 2 * parent + 1
        if child + 1 < size and _ranks_before(line, heap[child + 1], heap[child]):
            child += 1
        if not _ranks_before(line, heap[child], heap[parent]):
            break
        heap[parent], heap[child] = heap[child], heap[parent]
        parent = child


@step
def _ranks_before(line: Line, one: int, other: int) -> bool:
    if line.scores[one] != line.scores[other]:
        return bool(line.scores[one] > line.scores[other])
    return bool(line.tokens[one] < line.tokens[other])


@step
def land(widths: Floats, count: int, point: float) -> int:
    """The entry that covers `point`; or the last with any width, if rounding has left the line short."""
    last, reached = -1, 0.0
    for entry in range(count):
        if widths[entry] > 0:
            last, reached = entry, reached + widths[entry]
            if reached > point:
                break
    return last
