"""What a smoothing method is: a rule, at each level, for what the seen tokens keep and what passes down.

All methods are cases of one formula, which `formula.py` computes:

    P(w | h) = kept · (c(hw) − discount) / (c(h·) + added)  +  weight · P(w | h′)
"""

from abc import ABC, abstractmethod
from collections.abc import Callable
from dataclasses import dataclass
from enum import IntEnum
from fractions import Fraction
from functools import cached_property
from typing import TYPE_CHECKING, Any, ClassVar, NamedTuple

from explorer.core.settings import Settings

if TYPE_CHECKING:
    from explorer.core.counts.index import Index

# A float for speed, or a Fraction for an explanation.
Number = Any


class Rule(NamedTuple):
    """One level's rule. The defaults give the unsmoothed estimate."""

    discounts: tuple[Number, ...] = (0,) * 7
    """What is taken from a count of 0, 1, … 5, and from any higher count."""
    added: Number = 0
    """Added to the total, and passed down."""
    added_per_type: Number = 0
    """The same, for each different follower."""
    kept: Number = 1
    """The share of the level's estimate that it keeps."""
    kept_at_start: Number = 1
    """The same where the context reaches back to <s>."""
    continuation: bool = False
    """Whether the level uses Kneser-Ney counts."""


def discounting(*discounts: Number, continuation: bool = False) -> Rule:
    """Take these amounts from counts of 1, 2, …, and the last of them from all higher counts."""
    return Rule((0, *discounts, *discounts[-1:] * (6 - len(discounts))), continuation=continuation)


class Descent(IntEnum):
    """How a level uses the one below it."""

    NONE = 0
    """Only the whole context counts; below it lies the uniform distribution."""
    MIX = 1
    """Every token gets its part of the mass left over."""
    FILL = 2
    """The mass left over goes only to tokens that this level has not seen."""
    SCALE = 3
    """Tokens that this level has not seen get α times their score below."""


@dataclass(frozen=True)
class Facts:
    """What a method may base its rules on. `number` is `float`, or `exact` for an explanation."""

    settings: Settings
    vocabulary_size: int
    index: "Index"
    number: Callable[[float], Number] = float

    def counts_of_counts(self, level: int, continuation: bool = False) -> list[Number]:
        """t_r for r = 0 … 6."""
        return [self.number(t) for t in self.index.spectrum[int(continuation), level, :7].tolist()]

    @cached_property
    def weight_sums(self) -> list[Number]:
        """Running sums of the given interpolation weights, from the uniform distribution up to level n."""
        weights = (*self.settings.lambdas, 0)[: self.settings.n + 2]
        sums = [self.number(weights[-1])]
        for weight in weights[-2::-1]:
            sums.append(sums[-1] + self.number(weight))
        return sums


def exact(value: float) -> Fraction:
    """The number as it was typed: 0.1 is a tenth."""
    return Fraction(str(value))


class Method(ABC):
    name: ClassVar[str]
    title: ClassVar[str]
    summary: ClassVar[str]
    """One plain sentence on what the method does."""
    parameters: ClassVar[tuple[str, ...]] = ()
    """The fields of `Settings` that it reads."""
    advanced: ClassVar[bool] = False
    smooths: ClassVar[bool] = True
    descent: ClassVar[Descent] = Descent.MIX

    @abstractmethod
    def rule(self, level: int, facts: Facts) -> Rule:
        """The rule for contexts of `level` tokens."""

    def reaches_uniform(self, settings: Settings) -> bool:
        """Whether mass that passes below level 0 is spread over V. Otherwise it is lost."""
        return self.smooths

    def remark(self, level: int, facts: Facts) -> str:
        """Anything unusual about a level's rule, for the explanation."""
        return ""
