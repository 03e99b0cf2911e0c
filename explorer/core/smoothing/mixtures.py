"""Weighted means of the relative frequencies of a context and of its shorter forms."""

from explorer.core.settings import Settings
from explorer.core.smoothing.rule import Facts, Method, Rule


class Interpolation(Method):
    """Each level keeps its weight's share of the weights from there down, so unseen levels drop out."""

    name = "interpolation"
    title = "Interpolation"
    summary = "Takes a weighted mean of the estimates from the whole context and from each shorter one."
    parameters = ("lambdas",)

    def rule(self, level: int, facts: Facts) -> Rule:
        # At <s> the longer levels have the same history, so their weights join this level's.
        if not facts.settings.lambdas:
            half = facts.number(0.5)
            return Rule(kept=half, kept_at_start=1 - half ** (facts.settings.n - level + 1))
        below, through, whole = facts.weight_sums[level], facts.weight_sums[level + 1], facts.weight_sums[-1]
        return Rule(kept=1 - below / through if through else 0, kept_at_start=1 - below / whole)

    def reaches_uniform(self, settings: Settings) -> bool:
        return not settings.lambdas or any(settings.lambdas[settings.n + 1 :])


class WittenBell(Method):
    """P(w | h) = (c(hw) + T(h)·P(w | h′)) / (c(h·) + T(h))"""

    name = "witten-bell"
    title = "Witten-Bell"
    summary = "Trusts the shorter context more, the more different tokens have followed this one."
    advanced = True

    def rule(self, level: int, facts: Facts) -> Rule:
        return Rule(added_per_type=1)
