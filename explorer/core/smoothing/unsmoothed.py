"""Relative frequencies: P(w | h) = c(hw) / c(h·)."""

from explorer.core.smoothing.rule import Descent, Facts, Method, Rule


class MaximumLikelihood(Method):
    name = "mle"
    title = "No smoothing"
    summary = "Divides each count by the total, so whatever was never seen gets probability 0."
    smooths = False
    descent = Descent.NONE

    def rule(self, level: int, facts: Facts) -> Rule:
        return Rule()


class LongestMatch(Method):
    name = "longest-match"
    title = "Longest match"
    summary = "Uses the plain counts of the longest part of the context that the text contains."
    smooths = False
    advanced = True

    def rule(self, level: int, facts: Facts) -> Rule:
        return Rule()
