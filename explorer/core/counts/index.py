"""One index for every n: counted once, and never changed."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from explorer.core.arrays import Ints, Longs
from explorer.core.counts.automaton import BRANCH, SLICE, TARGET, TOKEN, Automaton, build_automaton
from explorer.core.counts.followers import FOLLOWER_TARGET, FOLLOWER_TOKEN, Followers, list_followers
from explorer.core.counts.tallies import count_spectrum, tally_branches, tally_inherited
from explorer.core.counts.walk import walk


@dataclass(frozen=True, eq=False)
class Index:
    """What only some work needs is derived on first use."""

    automaton: Automaton
    tallies: Ints
    start: int
    count_start: bool

    @classmethod
    def build(cls, sequence: Ints, start: int, count_start: bool = False) -> "Index":
        automaton = build_automaton(sequence, start, count_start)
        return cls(automaton, tally_branches(automaton), start, count_start)

    @cached_property
    def followers(self) -> Followers:
        return list_followers(self.automaton, self.tallies)

    @cached_property
    def inherited(self) -> Ints:
        return tally_inherited(self.automaton, len(self.tallies))

    @cached_property
    def spectrum(self) -> Longs:
        """t_r as `spectrum[continuation, level, r]`; the last column gathers the counts above 6."""
        return count_spectrum(self.automaton.states, self.count_start)

    def ngrams(self, level: int) -> int:
        """How many different n-grams the text has with a context of `level` tokens."""
        return int(self.spectrum[0, level].sum())

    def followers_of(self, state: int) -> tuple[Ints, Ints]:
        """The tokens after a seen context, the most frequent first, and the states that they lead to."""
        row = self.automaton.states[state]
        if not row[BRANCH]:
            return row[[TOKEN]], row[[TARGET]]
        offsets, entries = self.followers
        own = entries[offsets[row[BRANCH]] : offsets[row[BRANCH] + 1]]
        return own[:, FOLLOWER_TOKEN], own[:, FOLLOWER_TARGET]

    def walk(self, sequence: Ints, depth: int, size: int = SLICE, stage: str = "Reading") -> Iterator[Ints]:
        """The positions of `sequence` in chunks, one row for each token; see `walk.py` for the columns."""
        return walk(self.automaton, np.ascontiguousarray(sequence, np.int32), self.start, depth, size, stage)

    def position_after(self, sequence: Ints, depth: int) -> Ints:
        """The position of whatever token comes after `sequence`."""
        # One token more than `depth` shows whether the history goes on beyond it.
        tail = np.append(sequence[-depth - 1 :], self.start)
        position: Ints = next(self.walk(tail, depth))[-1]
        return position
