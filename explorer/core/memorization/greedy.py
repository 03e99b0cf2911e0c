"""Each training token's probability after a context of a given length, and whether it is the favourite."""

import numpy as np

from explorer.core.arrays import Flags, Floats, Ints
from explorer.core.counts.automaton import COUNT, LINK, SHORTEST, follow, shorten
from explorer.core.counts.followers import Followers, follower, follower_count
from explorer.core.counts.walk import ANCHOR, HISTORY, MATCH_STATE, READ, SEEN_STATE
from explorer.core.kernels import kernel, step, wide
from explorer.core.memorization.trace import Source, source_of
from explorer.core.model import Model
from explorer.core.smoothing.line import Levels, Line, empty_line, lay_levels, most_per_count, score_of
from explorer.core.smoothing.schemes import Schemes

# Scores that agree this closely differ only by rounding, and are a tie.
TIE = 1 - 1e-12


def judge_tokens(model: Model, depth: int) -> tuple[Floats, Flags]:
    """Each token's probability after only the `depth` tokens before it, and whether all others have less.

    The arrays leave markers out. A token with fewer before it in its unit gets 1 and False; <unk>, which
    stands for no word of the text, gets 0 and False.
    """
    corpus, schemes = model.corpus, model.schemes
    source, followers, line = source_of(corpus), corpus.index.followers, empty_line(schemes)
    probabilities, favourite = np.ones(len(corpus.tokens)), np.zeros(len(corpus.tokens), np.bool_)
    at = 0
    for positions in corpus.index.walk(corpus.sequence, depth, (1 << 18) // (depth + 4), "Extracting"):
        at = _judge(schemes, followers, line, source, positions, depth, at, probabilities, favourite)
    return probabilities, favourite


@kernel
def _judge(
    schemes: Schemes,
    followers: Followers,
    line: Line,
    source: Source,
    positions: Ints,
    depth: int,
    at: int,
    probabilities: Floats,
    favourite: Flags,
) -> int:
    """`at` numbers the tokens. An n-gram is judged where it first occurs, and looked up after that."""
    unknown = source.first_marker + 1
    for row in range(len(positions)):
        token, target = wide(positions[row, READ]), wide(positions[row, MATCH_STATE])
        if token == unknown:
            probabilities[at] = 0
        elif token >= source.first_marker:
            continue
        elif positions[row, HISTORY] - (positions[row, ANCHOR] >= 0) >= depth:
            first = source.first_stops[target] - 1
            if first < at:
                probabilities[at], favourite[at] = probabilities[first], favourite[first]
            else:
                levels = lay_levels(schemes, line, wide(positions[row, SEEN_STATE]), depth, depth, wide(-1))
                score = score_of(schemes, line, levels, target, depth)
                if score > 0:
                    probabilities[at] = score / levels.total
                    favourite[at] = not has_rival(
                        schemes, followers, line, source.edges, levels, token, score
                    )
                else:
                    probabilities[at] = 0
        at += 1
    return at


@step
def has_rival(
    schemes: Schemes, followers: Followers, line: Line, edges: Ints, levels: Levels, token: int, score: float
) -> bool:
    """Whether another token reaches the `score` of `token`.

    Followers come most frequent first, so each list is left once a count is too small to reach the bar even
    with `below`, the most that all shorter contexts could add.
    """
    states, bar = schemes.states, score * TIE
    if 2 * bar > levels.total:
        return False
    state, below = levels.state, levels.floor
    for level in range(levels.top, levels.lowest - 1, -1):
        state = shorten(states, state, level)
        below += most_per_count(schemes, line, level) * _top_count(states, followers, state)
    bar_of_bounds = bar - below * (1 - TIE)
    state, level, longer = levels.state, levels.top, wide(0)
    while level >= levels.lowest:
        if below < bar_of_bounds:
            return False
        per_count = 0.0
        for own in range(max(levels.lowest, wide(states[state, SHORTEST])), level + 1):
            per_count += most_per_count(schemes, line, own)
        below -= per_count * _top_count(states, followers, state)
        for rank in range(follower_count(states, followers, state)):
            rival, target = follower(states, followers, state, rank)
            if per_count * states[target, COUNT] + below < bar_of_bounds:
                break
            met = rival == token or (longer and follow(states, edges, longer, rival))
            if not met and score_of(schemes, line, levels, shorten(states, target, level + 1), level) >= bar:
                return True
        longer, state, level = state, wide(states[state, LINK]), wide(states[state, SHORTEST] - 1)
    return levels.floor >= bar and follower_count(states, followers, longer) < schemes.vocabulary_size


@step
def _top_count(states: Ints, followers: Followers, state: int) -> int:
    return wide(states[follower(states, followers, state, wide(0))[1], COUNT])
