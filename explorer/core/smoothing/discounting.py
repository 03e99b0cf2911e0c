"""Take a little from every count: P(w | h) = (max(c(hw) − D, 0) + D·T(h)·P(w | h′)) / c(h·)."""

from explorer.core.smoothing.rule import Facts, Method, Number, Rule, discounting


class Absolute(Method):
    name = "absolute"
    title = "Absolute discounting"
    summary = "Takes D from every count, and shares it out as the shorter context would."
    parameters = ("discount",)
    advanced = True

    def rule(self, level: int, facts: Facts) -> Rule:
        return discounting(facts.number(facts.settings.discount))


class KneserNey(Method):
    name = "kneser-ney"
    title = "Kneser-Ney"
    summary = "Takes D from every count, and gives it to the tokens that follow many different contexts."
    parameters = ("discount",)

    def rule(self, level: int, facts: Facts) -> Rule:
        return discounting(facts.number(facts.settings.discount), continuation=level < facts.settings.n)


class ModifiedKneserNey(Method):
    name = "modified-kneser-ney"
    title = "Modified Kneser-Ney"
    summary = "Kneser-Ney with three discounts at each level, estimated from the text, as KenLM does it."
    advanced = True

    def rule(self, level: int, facts: Facts) -> Rule:
        continuation = level < facts.settings.n
        discounts = _estimated(facts.counts_of_counts(level, continuation))
        return discounting(*discounts or map(facts.number, (0.5, 1, 1.5)), continuation=continuation)

    def remark(self, level: int, facts: Facts) -> str:
        t = facts.counts_of_counts(level, level < facts.settings.n)
        counts = f"t₁ = {t[1]}, t₂ = {t[2]}, t₃ = {t[3]}, t₄ = {t[4]}"
        if not _estimated(t):
            cause = "a discount outside its range" if all(t[1:4]) else "a division by 0"
            return f"With {counts}, estimating gives {cause}, so this level uses 0.5, 1 and 1.5."
        if not t[4]:
            return f"No count at this level is 4 ({counts}), so D₃ = 3: a count of 3 keeps nothing."
        return ""


def _estimated(t: list[Number]) -> list[Number]:
    """D₁, D₂ and D₃, or none if the counts of counts `t` do not give usable ones."""
    if not all(t[1:4]):
        return []
    # D_r = r − (r+1)·Y·t_{r+1}/t_r with Y = t₁/(t₁ + 2t₂), as one division, so that an exact 0 stays 0.
    discounts = [r - (r + 1) * t[1] * t[r + 1] / ((t[1] + 2 * t[2]) * t[r]) for r in (1, 2, 3)]
    return discounts if min(discounts) > 0 else []
