"""Methods' rules packed for the kernels, and the step that applies one to a context in the index."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from explorer.core.arrays import Flags, Ints
from explorer.core.counts.automaton import shorten
from explorer.core.counts.index import Index
from explorer.core.counts.tallies import inherited_at, tally_at
from explorer.core.kernels import step
from explorer.core.progress import report
from explorer.core.settings import Settings
from explorer.core.smoothing import method_named
from explorer.core.smoothing.formula import Division, covered_share, divide, passed_weight
from explorer.core.smoothing.rule import Descent, Facts, Rule

Records = NDArray[np.void]
# One row of `Schemes.headers`.
Scheme = Any

_RULE = np.dtype([("discounts", "f8", 7), *((name, "f8") for name in Rule._fields[1:])])
_HEADER = np.dtype([("n", "i8"), ("first", "i8"), ("descent", "i8"), ("alpha", "f8"), ("uniform", "f8")])


class Schemes(NamedTuple):
    """One or more models over one index. A scheme's rule for a level is `rules[scheme.first + level]`."""

    headers: Records
    rules: Records
    states: Ints
    tallies: Ints
    inherited: Ints
    members: Flags
    vocabulary_size: int


def pack_schemes(index: Index, members: Flags, models: Sequence[Settings]) -> Schemes:
    """`members` marks the ids that belong to V."""
    size = int(np.count_nonzero(members))
    headers, rules, first = [], [], 0
    for number, settings in enumerate(models):
        report("Smoothing", number / len(models))
        method, facts = method_named(settings.smoothing), Facts(settings, size, index)
        uniform = method.reaches_uniform(settings) / size
        headers.append((settings.n, first, method.descent, settings.alpha, uniform))
        rules.append(np.array([method.rule(level, facts) for level in range(settings.n + 1)], _RULE))
        first += settings.n + 1
    backs_off = any(header[2] >= Descent.FILL for header in headers)
    inherited = index.inherited if backs_off else index.tallies[:0]
    states = index.automaton.states
    return Schemes(
        np.array(headers, _HEADER), np.concatenate(rules), states, index.tallies, inherited, members, size
    )


@step
def division_at(schemes: Schemes, scheme: Scheme, state: int, level: int, anchor: int) -> Division:
    rule = schemes.rules[scheme.first + level]
    tally = tally_at(schemes.states, schemes.tallies, state, level, rule.continuation != 0)
    return divide(rule, tally, scheme.descent, schemes.vocabulary_size, level == anchor)


@step
def weigh(
    schemes: Schemes, scheme: Scheme, state: int, level: int, anchor: int
) -> tuple[Division, float, float]:
    """A seen context's division, the factor of the level below, and what it adds to the sum of scores.

    The last is 0 except in stupid backoff, whose scores sum to more than 1.
    """
    division = division_at(schemes, scheme, state, level, anchor)
    if scheme.descent < Descent.FILL:
        return division, division.left_over, 0.0
    inherited = inherited_at(schemes.states, schemes.tallies, schemes.inherited, state, level)
    covered = inherited.types * scheme.uniform
    if level:
        below = division_at(schemes, scheme, shorten(schemes.states, state, level - 1), level - 1, anchor)
        covered = covered_share(schemes.rules[scheme.first + level - 1], below, inherited)
    weight = passed_weight(division, scheme.descent, scheme.alpha, covered)
    return division, weight, weight * (1 - covered) if scheme.descent == Descent.SCALE else 0.0
