"""The probability of each token of a sequence, under many models at once."""

import math

import numpy as np

from explorer.core.arrays import Floats, Ints
from explorer.core.counts.automaton import shorten
from explorer.core.counts.tallies import count_at
from explorer.core.counts.walk import ANCHOR, HISTORY, MATCH, MATCH_STATE, READ, SEEN, SEEN_STATE
from explorer.core.kernels import kernel, step, wide
from explorer.core.smoothing.formula import own_share
from explorer.core.smoothing.rule import Descent
from explorer.core.smoothing.schemes import Scheme, Schemes, weigh

# A weight this much smaller than the sum that it would add to cannot change a float.
_NEGLIGIBLE = 1e-17
_SHIFT = 600


def score_positions(schemes: Schemes, positions: Ints) -> Floats:
    """log₂ P as `result[scheme, position]`. The walk must be as deep as the largest n."""
    result = np.empty((len(schemes.headers), len(positions)))
    _score(schemes, positions, result)
    return result


def chunk_size(schemes: Schemes) -> int:
    """How many positions can be scored between two reports of progress."""
    return max(16, min(1 << 16, (1 << 21) // len(schemes.rules)))


@kernel
def _score(schemes: Schemes, positions: Ints, result: Floats) -> None:
    """Sweeps list n rising. Going through them backwards, each goes on from the states of the one before."""
    for at in range(len(positions)):
        state = target = last = wide(-1)
        for number in range(len(schemes.headers) - 1, -1, -1):
            scheme = schemes.headers[number]
            if scheme.n > last:
                state, target = wide(positions[at, SEEN_STATE]), wide(positions[at, MATCH_STATE])
            last = scheme.n
            state, target = shorten(schemes.states, state, last), shorten(schemes.states, target, last + 1)
            result[number, at] = _log_probability(schemes, scheme, positions, at, state, target)


@step
def _log_probability(
    schemes: Schemes, scheme: Scheme, positions: Ints, at: int, state: int, target: int
) -> float:
    """Go down from the longest seen context. `weight` is the factor of the current level's estimate."""
    states = schemes.states
    if not schemes.members[positions[at, READ]]:
        return -math.inf
    top = min(scheme.n, positions[at, HISTORY])
    level = min(top, positions[at, SEEN])
    lowest = top if scheme.descent == Descent.NONE else 0
    # `share` is the token's own weight, kept 2**shift times too large so that it cannot underflow.
    probability, share, shift, weight, total = 0.0, 1.0, 0, 1.0, 1.0
    while level >= lowest:
        state = shorten(states, state, level)
        division, passed, surplus = weigh(schemes, scheme, state, level, wide(positions[at, ANCHOR]))
        if level < positions[at, MATCH]:
            rule = schemes.rules[scheme.first + level]
            target = shorten(states, target, level + 1)
            probability += share * own_share(
                rule, division, count_at(states, target, level, rule.continuation != 0)
            )
            share *= scheme.descent < Descent.FILL
        share *= passed
        total += weight * surplus
        weight *= passed * (scheme.descent == Descent.SCALE)
        if share <= _NEGLIGIBLE * probability and weight < _NEGLIGIBLE:
            share = 0.0
            break
        if share < 2.0**-_SHIFT and probability == 0:
            share, shift = share * 2.0**_SHIFT, shift + _SHIFT
        level -= 1
    return float(np.log2((probability + share * scheme.uniform) / total) - shift)
