"""Arithmetic as a tree that can be written with its symbols or with its numbers."""

from dataclasses import dataclass
from decimal import Decimal
from fractions import Fraction

from explorer.core.display import number, shortened, visible
from explorer.core.smoothing.rule import Number

PLUS, MINUS, TIMES = "+", "−", "×"

_SHORT = 100_000
_LOWERED = str.maketrans("0123456789", "₀₁₂₃₄₅₆₇₈₉")
_RAISED = str.maketrans("0123456789-", "⁰¹²³⁴⁵⁶⁷⁸⁹⁻")


@dataclass(frozen=True)
class Term:
    """A number, and its symbol if it has one. With `decimal` it is written as 0.75 and never as 3/4."""

    symbol: str
    value: Number
    decimal: bool = False


@dataclass(frozen=True)
class Ratio:
    top: "Expression"
    bottom: "Expression"


@dataclass(frozen=True)
class Chain:
    """A sum, difference or product. No brackets are written: only a product may stand in another chain."""

    operator: str
    parts: tuple["Expression", ...]


@dataclass(frozen=True)
class Floored:
    """max(inner, 0)"""

    inner: "Expression"


Expression = Term | Ratio | Chain | Floored


@dataclass(frozen=True)
class Name:
    """The left side of an equation: P(token | context), or a letter with only one of them, or neither."""

    letter: str
    token: str | None = None
    context: tuple[str | None, ...] = ()
    """None stands for tokens that are left out."""

    def __str__(self) -> str:
        context = " ".join("…" if label is None else brief(label) for label in self.context)
        inner = " | ".join(filter(None, [self.token and brief(self.token), context]))
        return f"{self.letter}({inner})" if inner else self.letter


@dataclass(frozen=True)
class Step:
    """One equation, name = expression = value, and a remark on it. With no name it is only the remark."""

    name: Name | None
    expression: Expression | None = None
    value: Number = 0
    note: str = ""

    def __str__(self) -> str:
        if self.name is None:
            return self.note
        sides = [written(self.expression, symbols) for symbols in (True, False) if self.expression]
        exact = [*sides, *filter(None, [as_fraction(self.value)])]
        equation = " = ".join(dict.fromkeys([str(self.name), *exact]))
        if self.value != int(self.value):
            equation += f" {relation(self.value)} {decimal(self.value)}"
        return f"{equation}\n    {self.note}" if self.note else equation


def plus(*parts: Expression) -> Expression:
    return Chain(PLUS, parts)


def minus(*parts: Expression) -> Expression:
    return Chain(MINUS, parts)


def times(*parts: Expression) -> Expression:
    return Chain(TIMES, parts)


def constant(value: int) -> Term:
    return Term("", value)


def brief(label: str) -> str:
    return visible(shortened(label, 16))


def lowered(index: int) -> str:
    return str(index).translate(_LOWERED)


def raised(exponent: int) -> str:
    return str(exponent).translate(_RAISED)


def as_fraction(value: Number) -> str:
    """ "3/14" or "207" if the value is whole, or exact and short. Otherwise nothing."""
    if value == int(value) and abs(value) < 10**12:
        return f"{int(value):,}"
    short = isinstance(value, Fraction) and max(value.denominator, value.numerator) < _SHORT
    return f"{value.numerator}/{value.denominator}" if short else ""


def decimal(value: Number, digits: int = 4) -> str:
    """Like `number`, also for values beyond the range of a float: 0.75, 0.1372, 4.2 × 10⁻⁷⁰⁰."""
    if not value or 1e-4 <= value < 1e12:
        text = number(float(value), digits)
        return text.rstrip("0").rstrip(".") if "." in text and relation(value, digits) == "=" else text
    mantissa, exponent = f"{_wide(value):.{digits - 1}e}".split("e")
    return f"{mantissa.rstrip('0').rstrip('.')} × 10{raised(int(exponent))}"


def relation(value: Number, digits: int = 4) -> str:
    """= if `decimal` writes the value exactly, and otherwise ≈."""
    return "=" if Decimal(f"{_wide(value):.{digits - 1}e}") == value else "≈"


def _wide(value: Number) -> Decimal:
    return Decimal(value.numerator) / value.denominator if isinstance(value, Fraction) else Decimal(value)


def figure(term: Term) -> str:
    """A term's number, exact while that is short."""
    return decimal(term.value, 5) if term.decimal else as_fraction(term.value) or decimal(term.value)


def written(expression: Expression, symbols: bool = False) -> str:
    """The expression on one line of plain text."""
    match expression:
        case Term():
            return expression.symbol if symbols and expression.symbol else figure(expression)
        case Floored(inner):
            return f"max({written(inner, symbols)}, 0)"
        case Chain(operator, parts):
            return f" {operator} ".join(written(part, symbols) for part in parts)
        case Ratio(top, bottom):
            return "/".join(_enclosed(part, symbols) for part in (top, bottom))


def _enclosed(part: Expression, symbols: bool) -> str:
    text = written(part, symbols)
    compound = isinstance(part, Chain | Ratio) or (isinstance(part, Term) and ("/" in text or TIMES in text))
    return f"({text})" if compound else text
