"""BPE by its definition: recount every pair at every step."""

from collections import Counter
from itertools import pairwise


def replaced(piece, left, right):
    result = []
    for token in piece:
        if result and result[-1] == left and token == right:
            result[-1] += token
        else:
            result.append(token)
    return result


def naive_steps(pieces, min_frequency, choices=None):
    """Yield (tokens, ranking, merged pair or None) for each step. `choices` maps a step to a pair."""
    labels = sorted(set("".join(pieces)))
    pieces = [list(piece) for piece in pieces]
    for step in range(sum(map(len, pieces)) + 1):
        counts = Counter(pair for piece in pieces for pair in pairwise(piece))
        ranking = sorted(counts.items(), key=lambda row: (-row[1], *map(labels.index, row[0])))
        tokens = [token for piece in pieces for token in piece]
        if not ranking or ranking[0][1] < min_frequency:
            yield tokens, ranking, None
            return
        chosen = (choices or {}).get(step)
        pair = chosen if counts[chosen] == ranking[0][1] else ranking[0][0]
        yield tokens, ranking, pair
        labels.append("".join(pair))
        pieces = [replaced(piece, *pair) for piece in pieces]
