"""One moment of the animation. Each merge has three beats: count, light up, and join."""

from dataclasses import dataclass
from math import floor

# Shares of one merge's time. The picture rests between the second beat and the third.
_COUNTED, _LIT, _REST, _JOINED, _SETTLED = 0.2, 0.38, 0.5, 0.76, 0.97


@dataclass(frozen=True)
class Frame:
    """`step` merges are done. The properties rise smoothly from 0 to 1, one after the other."""

    step: int = 0
    phase: float = _REST

    def later(self, merges: float) -> "Frame":
        moment = self.phase + merges
        return Frame(self.step + floor(moment), moment % 1)

    @property
    def beat(self) -> int:
        return (self.phase > _COUNTED) + (self.phase > _REST)

    @property
    def counted(self) -> float:
        return self._eased(0, _COUNTED)

    @property
    def lit(self) -> float:
        return self._eased(_COUNTED, _LIT)

    @property
    def joined(self) -> float:
        return self._eased(_REST, _JOINED)

    @property
    def settled(self) -> float:
        return self._eased(_JOINED, _SETTLED)

    def _eased(self, start: float, stop: float) -> float:
        share = min(1.0, max(0.0, (self.phase - start) / (stop - start)))
        return share * share * (3 - 2 * share)
