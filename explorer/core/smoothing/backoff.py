"""Use the count if there is one, and only otherwise turn to the shorter context."""

from explorer.core.smoothing.rule import Descent, Facts, Method, Number, Rule, discounting

_DISCOUNTED = range(1, 6)


class Katz(Method):
    name = "backoff"
    title = "Backoff (Katz)"
    summary = "Lowers small counts by Good-Turing, and gives what is left to the tokens not seen here."
    descent = Descent.FILL

    def rule(self, level: int, facts: Facts) -> Rule:
        t = facts.counts_of_counts(level)
        return discounting(*(_good_turing(t, r) or facts.number(0.5) for r in _DISCOUNTED), 0)

    def remark(self, level: int, facts: Facts) -> str:
        t = facts.counts_of_counts(level)
        failed = ", ".join(str(r) for r in _DISCOUNTED if t[r] and not _good_turing(t, r))
        return failed and f"Good-Turing gives no usable estimate here for counts of {failed}; they lose 0.5."


class StupidBackoff(Method):
    name = "stupid-backoff"
    title = "Stupid backoff"
    summary = "Uses the plain counts, and multiplies by α each time that it must shorten the context."
    parameters = ("alpha",)
    descent = Descent.SCALE

    def rule(self, level: int, facts: Facts) -> Rule:
        return Rule()


def _good_turing(t: list[Number], r: int) -> Number:
    """r − c*, the amount taken from a count of r, or 0 if the counts of counts `t` give no usable one."""
    if not t[r] or 6 * t[6] >= t[1]:
        return 0
    # r·(1 − d_r) with A = 6·t₆/t₁, as one division, so that a d_r of exactly 0 or 1 is recognised.
    taken = t[1] * (r * t[r] - (r + 1) * t[r + 1]) / (t[r] * (t[1] - 6 * t[6]))
    return taken if 0 < taken < r else 0
