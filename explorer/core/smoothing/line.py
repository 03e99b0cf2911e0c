"""The whole distribution after one context, laid out along a line from 0 to 1.

First come the followers of the longest seen context, the most frequent first; then the tokens that each
shorter context adds; then the rest of V, by id. Likely tokens come early, so a draw can stop early.
"""

from typing import NamedTuple

import numpy as np

from explorer.core.arrays import Flags, Floats, Ints
from explorer.core.counts.automaton import LINK, SHORTEST, shorten
from explorer.core.counts.followers import Followers, follower, follower_count
from explorer.core.counts.tallies import count_at
from explorer.core.counts.walk import ANCHOR, HISTORY, SEEN, SEEN_STATE
from explorer.core.kernels import kernel, step, wide
from explorer.core.smoothing.formula import Division, own_share
from explorer.core.smoothing.rule import Descent
from explorer.core.smoothing.schemes import Schemes, weigh

# The columns of a level: its division, and the factor by which its own shares count.
_KEPT, _DENOMINATOR, _DISCOUNTED, WEIGHT = range(4)


class Line(NamedTuple):
    """Room for one distribution. `placed` is false between calls, except for tokens to be left out."""

    tokens: Ints
    scores: Floats
    placed: Flags
    levels: Floats


class Levels(NamedTuple):
    """The levels that take part, from `top` (in `state`) down to `lowest`; none if top < lowest.

    `floor` is the score of a token that none of them has seen, and `total` the sum of all scores: 1,
    except in stupid backoff, and 0 where an unsmoothed model has nothing to say.
    """

    state: int
    top: int
    lowest: int
    floor: float
    total: float


def empty_line(schemes: Schemes) -> Line:
    """Room for the distributions of the first scheme."""
    ids, levels = len(schemes.members), schemes.headers["n"][0] + 1
    return Line(np.empty(ids, np.int32), np.empty(ids), np.zeros(ids, np.bool_), np.zeros((levels, 4)))


@step
def lay_levels(schemes: Schemes, line: Line, state: int, seen: int, history: int, anchor: int) -> Levels:
    """Work out all that does not depend on the token. The last four arguments are of a position."""
    scheme = schemes.headers[0]
    length = min(scheme.n, history)
    top = min(length, seen)
    lowest = length if scheme.descent == Descent.NONE else 0
    first = state = shorten(schemes.states, state, top)
    level, weight, total, owned = top, 1.0, 1.0, False
    while level >= lowest and weight > 0:
        state = shorten(schemes.states, state, level)
        division, passed, surplus = weigh(schemes, scheme, state, level, anchor)
        line.levels[level, _KEPT], line.levels[level, _DENOMINATOR] = division.kept, division.denominator
        line.levels[level, _DISCOUNTED], line.levels[level, WEIGHT] = division.discounted, weight
        owned |= division.kept > 0
        total += weight * surplus
        weight *= passed
        level -= 1
    floor = weight * scheme.uniform
    return Levels(first, top, level + 1, floor, total if owned or floor > 0 else 0.0)


@step
def own_score(schemes: Schemes, line: Line, target: int, level: int) -> float:
    """What one level adds to the score of a token that it has seen. hw is in state `target`."""
    rule, levels = schemes.rules[level], line.levels
    division = Division(
        levels[level, _KEPT], levels[level, _DENOMINATOR], levels[level, _DISCOUNTED] != 0, 0.0
    )
    count = count_at(schemes.states, target, level, rule.continuation != 0)
    return float(levels[level, WEIGHT] * own_share(rule, division, count))


@step
def most_per_count(schemes: Schemes, line: Line, level: int) -> float:
    """A level adds at most this, times a token's plain count, to its score: the share without a discount."""
    levels = line.levels
    division = Division(levels[level, _KEPT], levels[level, _DENOMINATOR], False, 0.0)
    return float(levels[level, WEIGHT] * own_share(schemes.rules[level], division, 1))


@step
def score_of(schemes: Schemes, line: Line, levels: Levels, target: int, level: int) -> float:
    """The score of a token first seen at `level`, where hw is in state `target`."""
    score = own_score(schemes, line, target, level)
    if schemes.headers[0].descent >= Descent.FILL:
        return score
    for lower in range(level - 1, levels.lowest - 1, -1):
        target = shorten(schemes.states, target, lower + 1)
        score += own_score(schemes, line, target, lower)
    return score + levels.floor


@step
def lay_followers(
    schemes: Schemes, followers: Followers, line: Line, levels: Levels, lowest: int, until: float
) -> tuple[int, float]:
    """Lay out what the levels down to `lowest` have seen, and leave it placed. Give its number and sum."""
    states = schemes.states
    state, level, count, reached = levels.state, levels.top, 0, 0.0
    while level >= lowest and reached <= until:
        for rank in range(follower_count(states, followers, state)):
            token, target = follower(states, followers, state, rank)
            if not line.placed[token]:
                score = score_of(schemes, line, levels, shorten(states, target, level + 1), level)
                line.placed[token], line.tokens[count], line.scores[count] = True, token, score
                count, reached = count + 1, reached + score
                if reached > until:
                    break
        # The other levels of a state have the same followers.
        state, level = wide(states[state, LINK]), states[state, SHORTEST] - 1
    return count, reached


@step
def lay_tokens(schemes: Schemes, followers: Followers, line: Line, levels: Levels, until: float) -> int:
    """Lay out tokens until their scores pass `until`, or none with a score is left. Say how many."""
    count, reached = lay_followers(schemes, followers, line, levels, levels.lowest, until)
    token = 0
    while token < len(line.placed) and reached <= until and levels.floor > 0:
        if schemes.members[token] and not line.placed[token]:
            line.tokens[count], line.scores[count] = token, levels.floor
            count, reached = count + 1, reached + levels.floor
        token += 1
    for entry in range(count):
        line.placed[line.tokens[entry]] = False
    return count


@kernel
def lay_line(
    schemes: Schemes, followers: Followers, line: Line, position: Ints, own: Floats
) -> tuple[int, float]:
    """Lay out all of V that has a score, and give the number of tokens and the sum of their scores.

    `own` gets, by id, the part of each score that comes from the longest seen context.
    """
    state, seen = wide(position[SEEN_STATE]), wide(position[SEEN])
    levels = lay_levels(schemes, line, state, seen, wide(position[HISTORY]), wide(position[ANCHOR]))
    if levels.top >= levels.lowest:
        for rank in range(follower_count(schemes.states, followers, levels.state)):
            token, target = follower(schemes.states, followers, levels.state, rank)
            own[token] = own_score(schemes, line, shorten(schemes.states, target, levels.top + 1), levels.top)
    return lay_tokens(schemes, followers, line, levels, np.inf), levels.total
