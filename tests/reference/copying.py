"""Copying measured by brute force, straight from the definitions. Units are lists of strings."""

from math import prod

from tests.reference.naive import UNK


def occurrences(units, run):
    """Each (unit, start) at which `run` stands."""
    places = [(u, i) for u, unit in enumerate(units) for i in range(len(unit) - len(run) + 1)]
    return [] if UNK in run else [(u, i) for u, i in places if units[u][i : i + len(run)] == run]


def copied_lengths(units, unit):
    return [
        max((m for m in range(1, stop + 1) if occurrences(units, unit[stop - m : stop])), default=0)
        for stop in range(1, len(unit) + 1)
    ]


def maximal_runs(units, unit, minimum):
    runs = [
        (start, stop)
        for start in range(len(unit))
        for stop in range(start + minimum, len(unit) + 1)
        if occurrences(units, unit[start:stop])
    ]
    return [(a, b) for a, b in runs if not any(c <= a and b <= d and (c, d) != (a, b) for c, d in runs)]


def novelty(units, passage, m):
    grams = [unit[i : i + m] for unit in passage for i in range(len(unit) - m + 1)]
    return sum(not occurrences(units, gram) for gram in grams) / len(grams) if grams else None


def windows(naive, units, prefix, suffix):
    """For the window whose suffix begins at each token: (probability, greedy), or None if it does not fit."""
    for unit in units:
        for first in range(len(unit)):
            if first < prefix or first + suffix > len(unit):
                yield None
                continue
            steps = [(naive.row(unit[first - prefix : at]), unit[at]) for at in range(first, first + suffix)]
            yield (
                prod(row[token] * (token != UNK) for row, token in steps),
                all(
                    token != UNK and all(p < row[token] for other, p in row.items() if other != token)
                    for row, token in steps
                ),
            )


def forced_share(naive):
    rows = [counts for context, counts in naive.counts.items() if len(context) == naive.n]
    return (
        sum(row.total() for row in rows if len(row) == 1) / sum(row.total() for row in rows) if rows else None
    )
