"""The arithmetic of one level. Kernels run it on floats, and the explanation on exact fractions."""

from typing import NamedTuple

from explorer.core.counts.tallies import Tally
from explorer.core.kernels import formula
from explorer.core.smoothing.rule import Descent, Number, Rule


class Division(NamedTuple):
    """How a seen context divides its probability."""

    kept: Number
    denominator: Number
    discounted: bool
    left_over: Number


@formula
def taken(rule: Rule, tally: Tally) -> Number:
    """The sum of the discounts of these followers."""
    d = rule.discounts
    rare = tally.once + tally.twice + tally.thrice + tally.four_times + tally.five_times
    small = d[1] * tally.once + d[2] * tally.twice + d[3] * tally.thrice
    return small + d[4] * tally.four_times + d[5] * tally.five_times + d[6] * (tally.types - rare)


@formula
def divide(rule: Rule, tally: Tally, descent: int, vocabulary_size: int, at_start: bool) -> Division:
    # Katz has nobody to give to when all of V was seen, and needs one more count when nothing was taken.
    discounted = not (descent == Descent.FILL and tally.types == vocabulary_size)
    freed = taken(rule, tally) * discounted
    reserve = descent == Descent.FILL and discounted and freed == 0
    added = rule.added + rule.added_per_type * tally.types + reserve
    kept = rule.kept_at_start if at_start else rule.kept
    denominator = tally.total + added
    return Division(kept, denominator, discounted, 1 - kept + kept * (freed + added) / denominator)


@formula
def own_share(rule: Rule, division: Division, count: int) -> Number:
    """What a token gets from its own count at this level."""
    discount = rule.discounts[min(count, 6)] * division.discounted
    return division.kept * (count - discount) / division.denominator


@formula
def covered_share(rule: Rule, division: Division, inherited: Tally) -> Number:
    """The sum of the own shares, at this level, of the tokens that the level above has seen."""
    return (inherited.total - taken(rule, inherited) * division.discounted) / division.denominator


@formula
def passed_weight(division: Division, descent: int, alpha: Number, covered: Number) -> Number:
    """The factor of P(w | h′). `covered` is what h′ gives to the tokens seen after h."""
    if descent == Descent.SCALE:
        return alpha
    if descent == Descent.FILL and division.discounted:
        return division.left_over / (1 - covered)
    return division.left_over
