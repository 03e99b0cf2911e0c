"""Number the distinct spans of a text. Words and BPE pieces share this."""

from typing import NamedTuple

import numpy as np

from explorer.core import progress
from explorer.core.arrays import Ints, Longs
from explorer.core.kernels import kernel, step
from explorer.core.text.points import Points
from explorer.core.tokenize.base import UNKNOWN

_SLICE = 1 << 17


class Lexicon(NamedTuple):
    """Entry e is spelled `pool[offsets[e]:offsets[e + 1]]`. A used slot holds a hash, and an entry + 1."""

    pool: Points
    offsets: Ints
    slots: Longs

    @property
    def size(self) -> int:
        return len(self.offsets) - 1

    def find(self, points: Points, starts: Ints, ends: Ints) -> Ints:
        """The entry of each span, or UNKNOWN."""
        entries = np.empty(len(starts), np.int32)
        for start, stop in progress.slices("Looking up tokens", len(starts), _SLICE):
            _number(points, starts[start:stop], ends[start:stop], entries[start:stop], self, UNKNOWN)
        return entries

    def spellings(self, entries: Ints) -> list[str]:
        text = str(self.pool.data, "utf-32-le", "replace")
        spelled: list[str] = []
        for start, stop in progress.slices("Listing tokens", len(entries), _SLICE):
            part = entries[start:stop]
            spans = zip(self.offsets[part].tolist(), self.offsets[part + 1].tolist(), strict=True)
            spelled += [text[first:last] for first, last in spans]
        return spelled

    def sorted_entries(self) -> Ints:
        """The entries in the order in which Python sorts their spellings."""
        order = np.arange(self.size, dtype=np.int32)
        spare = np.empty_like(order)
        for doubling in range(self.size.bit_length()):
            progress.report("Sorting tokens")
            _merge_runs(self, order, spare, 1 << doubling)
            order, spare = spare, order
        return order


def number_spans(points: Points, starts: Ints, ends: Ints) -> tuple[Lexicon, Ints]:
    """The distinct spans in order of first occurrence, and the entry of each span."""
    pool, offsets = np.empty(int(ends.sum() - starts.sum()), np.uint32), np.zeros(len(starts) + 1, np.int32)
    lexicon, entries, size = Lexicon(pool, offsets, np.zeros(1, np.int64)), np.empty(len(starts), np.int32), 0
    for start, stop in progress.slices("Numbering tokens", len(starts), _SLICE):
        most = size + stop - start
        if 3 * most > 2 * len(lexicon.slots):
            lexicon = Lexicon(pool, offsets, np.zeros(1 << (3 * most).bit_length(), np.int64))
            # Numbering the pool's own entries again fills the new slots and changes nothing else.
            _number(pool, offsets[:size], offsets[1 : size + 1], np.empty(size, np.int32), lexicon, 0)
        size = _number(points, starts[start:stop], ends[start:stop], entries[start:stop], lexicon, size)
    return Lexicon(pool[: offsets[size]].copy(), offsets[: size + 1].copy(), lexicon.slots), entries


@kernel
def _number(points: Points, starts: Ints, ends: Ints, entries: Ints, lexicon: Lexicon, size: int) -> int:
    """Look up each span, and add new ones from entry `size` on unless that is UNKNOWN. Returns the size."""
    pool, offsets, slots = lexicon
    mask = len(slots) - 1
    # All hashes come first, so that the cache misses of the look-ups can overlap.
    for span in range(len(starts)):
        mixed = np.uint64(ends[span] - starts[span])
        for position in range(starts[span], ends[span]):
            mixed = (mixed ^ np.uint64(points[np.uint64(position)])) * np.uint64(0x9E3779B97F4A7C15)
        entries[span] = mixed >> np.uint64(33)
    for span in range(len(starts)):
        start, length, code = starts[span], ends[span] - starts[span], np.int64(entries[span])
        slot, entry = code & mask, np.int64(UNKNOWN)
        while slots[slot]:
            if slots[slot] >> 32 == code:
                candidate = (slots[slot] & 0xFFFFFFFF) - 1
                first = offsets[candidate]
                if offsets[candidate + 1] - first == length and _equal(points, start, pool, first, length):
                    entry = candidate
                    break
            slot = (slot + 1) & mask
        if entry == UNKNOWN and size != UNKNOWN:
            entry, first = np.int64(size), offsets[size]
            for index in range(length):
                pool[first + index] = points[start + index]
            size += 1
            offsets[size] = first + length
            slots[slot] = code << 32 | size
        entries[span] = entry
    return size


@step
def _equal(points: Points, start: int, pool: Points, first: int, length: int) -> bool:
    index = 0
    while index < length and points[np.uint64(start + index)] == pool[np.uint64(first + index)]:
        index += 1
    return index == length


@kernel
def _merge_runs(lexicon: Lexicon, order: Ints, merged: Ints, width: int) -> None:
    """One round of a merge sort: sorted runs of `width` entries become runs of twice that."""
    for start in range(0, len(order), 2 * width):
        middle, stop = min(start + width, len(order)), min(start + 2 * width, len(order))
        left, right = start, middle
        for place in range(start, stop):
            if right == stop or (left < middle and _precedes(lexicon, order[left], order[right])):
                merged[place] = order[left]
                left += 1
            else:
                merged[place] = order[right]
                right += 1


@step
def _precedes(lexicon: Lexicon, one: int, other: int) -> bool:
    pool, offsets, _ = lexicon
    here, here_end, there, there_end = offsets[one], offsets[one + 1], offsets[other], offsets[other + 1]
    while here < here_end and there < there_end and pool[here] == pool[there]:
        here += 1
        there += 1
    return bool(there < there_end and (here == here_end or pool[here] < pool[there]))
