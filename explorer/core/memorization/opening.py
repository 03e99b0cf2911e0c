"""The opening of every window's suffix, where the prefix and the suffix so far are still shorter than n.

There each token has a context length of its own. One climb through a position's levels gives its
probability after every such length, and so its part in all the windows that it lies in.
"""

from typing import NamedTuple

import numpy as np

from explorer.core.arrays import Flags, Floats, Ints
from explorer.core.counts.automaton import BRANCH, shorten
from explorer.core.counts.followers import Followers
from explorer.core.counts.tallies import count_at
from explorer.core.counts.walk import ANCHOR, HISTORY, MATCH_STATE, READ, SEEN_STATE
from explorer.core.kernels import kernel, step, wide
from explorer.core.memorization.greedy import TIE, has_rival
from explorer.core.memorization.trace import Source, source_of
from explorer.core.model import Model
from explorer.core.smoothing.formula import own_share
from explorer.core.smoothing.line import Line, empty_line, lay_levels
from explorer.core.smoothing.rule import Descent
from explorer.core.smoothing.schemes import Schemes, weigh

_OWN, _PASSED, _SURPLUS = range(3)


class _Opening(NamedTuple):
    """`states` and `terms` are room for the levels of one position."""

    prefix: int
    states: Ints
    terms: Floats
    product: Floats
    always: Flags


def judge_opening(model: Model, prefix: int, length: int) -> tuple[Floats, Flags]:
    """By a suffix's first token: the probability of `length` tokens, and whether each is the favourite."""
    corpus, schemes, depth = model.corpus, model.schemes, prefix + length - 1
    product, always = np.ones(len(corpus.tokens)), np.ones(len(corpus.tokens), np.bool_)
    if length:
        opening = _Opening(prefix, np.empty(depth + 1, np.int32), np.empty((depth + 1, 3)), product, always)
        source, line, at = source_of(corpus), empty_line(schemes), 0
        for positions in corpus.index.walk(corpus.sequence, depth, (1 << 19) // (depth + 4), "Extracting"):
            at = _judge(schemes, corpus.index.followers, line, source, positions, at, opening)
    return product, always


@kernel
def _judge(
    schemes: Schemes,
    followers: Followers,
    line: Line,
    source: Source,
    positions: Ints,
    at: int,
    opening: _Opening,
) -> int:
    """`at` numbers the tokens. After `level` tokens, one lies in the window `at + prefix - level`."""
    scheme, terms = schemes.headers[0], opening.terms
    for row in range(len(positions)):
        token = wide(positions[row, READ])
        known = token < source.first_marker
        if not known and token != source.first_marker + 1:
            continue
        top = min(len(terms) - 1, positions[row, HISTORY] - (positions[row, ANCHOR] >= 0))
        lowest = opening.prefix if scheme.descent in (Descent.NONE, Descent.FILL) else 0
        _gather(
            schemes, opening, wide(positions[row, SEEN_STATE]), wide(positions[row, MATCH_STATE]), top, lowest
        )
        score, surplus, ahead = scheme.uniform, 0.0, False
        for level in range(lowest, top + 1):
            below = (
                score if scheme.descent == Descent.MIX else scheme.uniform * (scheme.descent == Descent.NONE)
            )
            score = terms[level, _OWN] + terms[level, _PASSED] * below
            surplus = terms[level, _SURPLUS] + terms[level, _PASSED] * surplus
            if level < opening.prefix:
                continue
            window, state = at + opening.prefix - level, wide(opening.states[level])
            opening.product[window] *= known * score / (1 + surplus)
            # In a mixture, the only follower of a longer context stays ahead.
            ahead &= scheme.descent == Descent.MIX and not schemes.states[state, BRANCH]
            ahead |= 2 * score * TIE > 1 + surplus
            if opening.always[window] and score > 0 and not ahead:
                levels = lay_levels(schemes, line, state, level, level, wide(-1))
                ahead = not has_rival(schemes, followers, line, source.edges, levels, token, score)
            opening.always[window] &= known and ahead
        at += 1
    return at


@step
def _gather(schemes: Schemes, opening: _Opening, state: int, target: int, top: int, lowest: int) -> None:
    scheme, states, terms = schemes.headers[0], schemes.states, opening.terms
    for level in range(top, lowest - 1, -1):
        state, target, rule = (
            shorten(states, state, level),
            shorten(states, target, level + 1),
            schemes.rules[level],
        )
        division, terms[level, _PASSED], terms[level, _SURPLUS] = weigh(
            schemes, scheme, state, level, wide(-1)
        )
        terms[level, _OWN] = own_share(
            rule, division, count_at(states, target, level, rule.continuation != 0)
        )
        opening.states[level] = state
