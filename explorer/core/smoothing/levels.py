"""One token's probability worked out level by level in exact numbers, by the kernels' own formulas."""

from dataclasses import dataclass
from decimal import Decimal

import numpy as np

from explorer.core.arrays import Ints, Longs
from explorer.core.counts.automaton import shorten
from explorer.core.counts.tallies import Tally, count_at, inherited_at, tally_at
from explorer.core.counts.walk import ANCHOR, MATCH, MATCH_STATE, SEEN, SEEN_STATE
from explorer.core.kernels import kernel, wide
from explorer.core.model import Model
from explorer.core.smoothing.formula import Division, covered_share, divide, own_share, passed_weight
from explorer.core.smoothing.rule import Descent, Facts, Number, Rule, exact
from explorer.core.smoothing.schemes import Schemes

# Fractions grow with every level. Deeper contexts use decimals, which unlike floats do not underflow.
_EXACT_LEVELS = 20
_FIELDS = len(Tally._fields)


@dataclass(frozen=True, slots=True)
class Level:
    """A seen context of `length` tokens. `count` and `tally` are of the kind that its rule asks for."""

    length: int
    rule: Rule
    count: int
    tally: Tally
    division: Division
    covered: Number
    """In backoff, what the level below gives to the tokens seen at this one."""
    weight: Number
    """The factor of `below`."""
    below: Number
    value: Number
    """The token's probability, or stupid backoff's score, from this level down."""


@dataclass(frozen=True)
class Working:
    """`levels` are those that take part, the longest first. `floor` is what lies below the last."""

    facts: Facts
    levels: list[Level]
    floor: Number
    total: Number
    """The sum of the values over V at the first level: 1, except in stupid backoff."""
    matched: int
    """The length of the longest run ending in the token that the text has."""

    @property
    def value(self) -> Number:
        return self.levels[0].value if self.levels else self.floor


def work_out(model: Model, context: Ints, token: int) -> Working:
    """`context` holds only the tokens that count."""
    index, size, method = model.corpus.index, model.corpus.vocabulary.size, model.method
    position = next(index.walk(np.append(context, token), model.settings.n))[-1]
    seen, anchor, descent = int(position[SEEN]), int(position[ANCHOR]), method.descent
    facts = Facts(model.settings, size, index, exact if seen <= _EXACT_LEVELS else _decimal)
    rows = np.zeros((seen + 1, 1 + 2 * _FIELDS), np.int64)
    _gather(model.schemes, position, rows)

    levels: list[Level] = []
    alpha, total = facts.number(model.settings.alpha), facts.number(1)
    floor = value = facts.number(int(method.reaches_uniform(model.settings))) / size
    for length in range(len(context) if descent is Descent.NONE else 0, seen + 1):
        count, counted, *numbers = rows[length].tolist()
        tally, inherited = Tally(facts.number(counted), *numbers[: _FIELDS - 1]), Tally(*numbers[-_FIELDS:])
        rule = method.rule(length, facts)
        division = divide(rule, tally, descent, size, length == anchor)
        covered = inherited.types * floor
        if levels and descent >= Descent.FILL:
            covered = covered_share(levels[-1].rule, levels[-1].division, inherited)
        weight = passed_weight(division, descent, alpha, covered)
        below, value = value, own_share(rule, division, count)
        if not count or descent < Descent.FILL:
            value += weight * below
        if descent is Descent.SCALE:
            total = 1 + weight * (total - covered)
        levels.append(Level(length, rule, count, tally, division, covered, weight, below, value))
    return Working(facts, levels[::-1], floor, total, int(position[MATCH]))


def _decimal(value: float) -> Decimal:
    return Decimal(str(value))


@kernel
def _gather(schemes: Schemes, position: Ints, rows: Longs) -> None:
    """For each seen level: the token's count, the tally and, in backoff, the inherited tally."""
    states, state, target = schemes.states, wide(position[SEEN_STATE]), wide(position[MATCH_STATE])
    for level in range(len(rows) - 1, -1, -1):
        state, continuation = shorten(states, state, level), schemes.rules[level].continuation != 0
        if level < position[MATCH]:
            target = shorten(states, target, level + 1)
            rows[level, 0] = count_at(states, target, level, continuation)
        tally = tally_at(states, schemes.tallies, state, level, continuation)
        for field in range(_FIELDS):
            rows[level, 1 + field] = tally[field]
        if schemes.headers[0].descent >= Descent.FILL:
            tally = inherited_at(states, schemes.tallies, schemes.inherited, state, level)
            for field in range(_FIELDS):
                rows[level, 1 + _FIELDS + field] = tally[field]
