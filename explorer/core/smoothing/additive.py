"""Pretend that every token was seen k more times: P(w | h) = (c(hw) + k) / (c(h·) + k·|V|)."""

from explorer.core.smoothing.rule import Descent, Facts, Method, Rule


class Laplace(Method):
    name = "laplace"
    title = "Laplace (add 1)"
    summary = "Adds 1 to the count of every token, seen or not."
    descent = Descent.NONE

    def rule(self, level: int, facts: Facts) -> Rule:
        return Rule(added=facts.number(facts.vocabulary_size))


class AddK(Method):
    name = "add-k"
    title = "Add-k"
    summary = "Adds a small amount k to the count of every token, seen or not."
    parameters = ("k",)
    descent = Descent.NONE

    def rule(self, level: int, facts: Facts) -> Rule:
        return Rule(added=facts.number(facts.settings.k) * facts.vocabulary_size)
