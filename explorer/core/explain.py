"""Why a token has its probability: each method as a textbook writes it, with the numbers filled in.

Every value comes from `smoothing/levels.py`. This module only chooses how to write it, from the shape of
each level's rule.
"""

from collections.abc import Iterator
from dataclasses import dataclass

from explorer.core.arrays import Ints
from explorer.core.display import counted
from explorer.core.expression import (
    Expression,
    Floored,
    Name,
    Ratio,
    Step,
    Term,
    constant,
    decimal,
    lowered,
    minus,
    plus,
    raised,
    times,
)
from explorer.core.model import Model
from explorer.core.smoothing.levels import Level, Working, work_out
from explorer.core.smoothing.rule import Descent, Number

# Of more levels than these, the middle ones are computed but not written out.
_FIRST, _LAST = 16, 5
_ONE = constant(1)


@dataclass(frozen=True)
class Explanation:
    """The first step gives the probability, and each later one a number that an earlier one used."""

    method: str
    steps: tuple[Step, ...]
    ngram: tuple[int, ...]
    """The context that counts, and the token."""
    matched: int
    """How many tokens at the end of `ngram` occur together in the text."""

    @property
    def probability(self) -> Number:
        """A Fraction or, after a very long context, a Decimal."""
        return self.steps[0].value

    def __str__(self) -> str:
        return "\n".join(map(str, self.steps))


def explain(model: Model, context: str | Ints, token: int) -> Explanation:
    """P(token | context). The context is typed or given as ids, and only its last n tokens count."""
    ids = model.context_of(context)
    working = work_out(model, ids, token)
    steps = tuple(_Writer(model, ids, token, working).steps())
    return Explanation(model.method.title, steps, (*ids.tolist(), int(token)), working.matched)


class _Writer:
    def __init__(self, model: Model, context: Ints, token: int, working: Working) -> None:
        self.method, self.vocabulary = model.method, model.corpus.vocabulary
        self.context, self.token, self.working, self.facts = context, token, working, working.facts
        self.letter = "S" if self.method.descent is Descent.SCALE else "P"
        self.size = Term("|V|", self.vocabulary.size)
        self.whole = self.name("P", len(context))
        self.unseen = len(context) - working.levels[0].length if working.levels else 0

    def steps(self) -> Iterator[Step]:
        if not self.vocabulary.members[self.token]:
            yield Step(self.whole, note="This token is not in the vocabulary V, so it gets nothing.")
        elif self.method.descent is Descent.NONE:
            yield self.additive()
        elif "lambdas" in self.method.parameters:
            yield self.weighted_mean()
        else:
            yield from self.opening()
            yield from self.descend()

    def name(self, letter: str, length: int, token: bool = True) -> Name:
        ids = self.context[len(self.context) - length :].tolist()
        shown = ids if length <= 4 else [ids[0], None, *ids[-2:]]
        context = tuple(None if one is None else self.vocabulary.label(one) for one in shown)
        return Name(letter, self.vocabulary.label(self.token) if token else None, context)

    def additive(self) -> Step:
        levels, value = self.working.levels, self.working.value
        count, total = _counts(levels[0]) if levels else (Term("c(hw)", 0), Term("c(h·)", 0))
        k = self.facts.number(1) * self.method.rule(len(self.context), self.facts).added / self.size.value
        if not k and not levels:
            return Step(self.whole, note="The context was never seen, so there is no total to divide by.")
        if not k:
            return Step(self.whole, Ratio(count, total), value)
        added = Term("k", k, decimal=True) if self.method.parameters else _ONE
        spread = times(added, self.size) if self.method.parameters else self.size
        adjusted = f"Adjusted count c* = P × c(h·) = {decimal(value * total.value)}." if levels else ""
        return Step(self.whole, Ratio(plus(count, added), plus(total, spread)), value, adjusted)

    def weighted_mean(self) -> Step:
        terms: list[Expression] = []
        left, hidden, levels = self.facts.number(1), self.facts.number(0), self.working.levels
        for place, level in enumerate(levels):
            if _FIRST <= place < len(levels) - _LAST:
                hidden += left * level.division.kept * level.count / level.tally.total
                if place == len(levels) - _LAST - 1:
                    terms.append(Term("⋯", hidden))
            else:
                count, total = _counts(level, f"h{lowered(level.length)}")
                weight = Term(f"λ{lowered(level.length)}", left * level.division.kept)
                terms.append(times(weight, Ratio(count, total)))
            left *= level.weight
        if self.working.floor:
            terms.append(times(Term("λᵤ", left), Ratio(_ONE, self.size)))
        elif left == 1:
            return Step(self.whole, note="Every level that has a weight is unseen, so no weight is left.")
        note = "hₘ is the last m tokens of the context." if levels[0].length else ""
        if dropped := self.facts.settings.n - levels[0].length:
            padded = not self.unseen and len(self.context) and self.context[0] == self.vocabulary.start
            fate = "joins this level's, as with padding by <s>" if padded else "is shared among the others"
            note += f" The weight of {counted(dropped, 'longer level')} with no counts {fate}."
        return Step(self.whole, plus(*terms), self.working.value, note.strip())

    def opening(self) -> Iterator[Step]:
        """Stupid backoff's normaliser, and the way down to the longest seen context."""
        working, length = self.working, len(self.context)
        shorter = Term(f"{self.letter}(w | h{'′' * min(self.unseen, 3)})", working.value)
        note = f"The context was never seen, so it is shortened by {counted(self.unseen, 'token')}."
        if self.method.descent is Descent.SCALE:
            alpha = self.facts.number(self.facts.settings.alpha)
            factor = Term(f"α{raised(self.unseen) * (self.unseen > 1)}", alpha**self.unseen, decimal=True)
            score = Term("S(w | h)", factor.value * working.value)
            share = Ratio(score, Term("Σ S(v | h)", factor.value * working.total))
            scaled = "Scores do not sum to 1, so each is divided by their sum over V."
            yield Step(self.whole, share, working.value / working.total, scaled)
            if self.unseen:
                yield Step(self.name("S", length), times(factor, shorter), score.value, note)
        elif self.unseen:
            yield Step(self.whole, shorter, working.value, note)

    def descend(self) -> Iterator[Step]:
        backs_off, used = self.method.descent >= Descent.FILL, []
        for level in self.working.levels:
            used.append(level)
            if ends := not level.weight or (backs_off and level.count):
                break
        for place, level in enumerate(used):
            if not _FIRST <= place < len(used) - _LAST:
                yield from self.backed_off(level) if backs_off else self.mixed(level)
            elif place == _FIRST:
                yield Step(
                    None, note=f"… and so on, through {counted(len(used) - _FIRST - _LAST, 'level')} …"
                )
        if not ends:
            note = "Below the unigrams, every token of V is as likely as any other."
            yield Step(Name(f"{self.letter}ᵤ"), Ratio(_ONE, self.size), self.working.floor, note)

    def below(self, level: Level) -> Term:
        return Term(f"{self.letter}(w | h′)" if level.length else f"{self.letter}ᵤ", level.below)

    def mixed(self, level: Level) -> Iterator[Step]:
        name, rule, tally = self.name("P", level.length), level.rule, level.tally
        (count, total), types = _counts(level), Term("T(h)" if level.length else "T", tally.types)
        note = self.method.remark(level.length, self.facts)
        if rule.continuation and name.context[:1] != ("<s>",):
            ending = "hw" if level.length else "w"
            note = f"c′ counts the different tokens before {ending}: here {level.count:,}. {note}".strip()
        if not any(rule.discounts):
            borrowed = Ratio(plus(count, times(types, self.below(level))), plus(total, types))
            yield Step(name, borrowed if rule.added_per_type else Ratio(count, total), level.value, note)
        elif len(set(rule.discounts[1:])) == 1:
            discount = Term("D", rule.discounts[1], decimal=True)
            passed = times(Ratio(times(discount, types), total), self.below(level))
            yield Step(name, plus(Ratio(Floored(minus(count, discount)), total), passed), level.value, note)
        else:
            discounts = [Term(f"D{lowered(r)}", rule.discounts[r], decimal=True) for r in (1, 2, 3)]
            own = minus(count, discounts[min(level.count, 3) - 1]) if level.count else count
            passed = times(Term("γ(h)" if level.length else "γ", level.weight), self.below(level))
            yield Step(name, plus(Ratio(own, total), passed), level.value, note)
            often = tally.types - tally.once - tally.twice
            followers = Term("N₁", tally.once), Term("N₂", tally.twice), Term("N₃₊", often)
            taken = Ratio(plus(*map(times, discounts, followers)), total)
            legend = "N₁, N₂ and N₃₊ followers have a count of 1, 2, and 3 or more."
            first = level is self.working.levels[0]
            yield Step(self.name("γ", level.length, False), taken, level.weight, legend * first)

    def backed_off(self, level: Level) -> Iterator[Step]:
        name, (count, total) = self.name(self.letter, level.length), _counts(level)
        katz = self.method.descent is Descent.FILL
        if not level.count:
            weight = Term("α(h)" if katz and level.length else "α", level.weight, decimal=not katz)
            yield Step(name, times(weight, self.below(level)), level.value, "Not seen here, so back off.")
            if katz:
                kept = Term("Σ P(v | h)" if level.length else "Σ P(v)", 1 - level.division.left_over)
                covered = Term("Σ P(v | h′)" if level.length else "Σ Pᵤ", level.covered)
                share = Ratio(minus(_ONE, kept), minus(_ONE, covered))
                note = f"The sums are over the {counted(level.tally.types, 'token')} v seen here."
                yield Step(self.name("α", level.length, False), share, level.weight, note)
        elif not katz:
            yield Step(name, Ratio(count, total), level.value)
        elif not level.division.discounted:
            yield Step(name, Ratio(count, total), level.value, "All of V was seen here, so nothing is taken.")
        elif level.division.denominator != total.value:
            note = "No count here is small enough to lower, so 1 is added to leave something over."
            yield Step(name, Ratio(count, plus(total, _ONE)), level.value, note)
        elif not level.rule.discounts[min(level.count, 6)]:
            yield Step(name, Ratio(count, total), level.value, "Counts above 5 are kept as they are.")
        else:
            lowered_count = Term("c*", level.value * total.value)
            yield Step(name, Ratio(lowered_count, total), level.value)
            yield from self.good_turing(level, lowered_count.value)

    def good_turing(self, level: Level, value: Number) -> Iterator[Step]:
        r, discount = Term("c", level.count), level.rule.discounts[level.count]
        if discount == 0.5:
            note = self.method.remark(level.length, self.facts)
            yield Step(Name("c*"), minus(r, Term("", discount, decimal=True)), value, note)
            return
        counts = self.facts.counts_of_counts(level.length)
        t = [Term(f"t{lowered(count)}", amount) for count, amount in enumerate(counts)]
        share = Term("A", 6 * counts[6] / counts[1])
        estimate = times(constant(r.value + 1), Ratio(t[r.value + 1], t[r.value]))
        note = "Good-Turing: tᵣ different n-grams of this length occur r times."
        yield Step(Name("c*"), Ratio(minus(estimate, times(r, share)), minus(_ONE, share)), value, note)
        yield Step(Name("A"), Ratio(times(constant(6), t[6]), t[1]), share.value)


def _counts(level: Level, history: str = "h") -> tuple[Term, Term]:
    """c(hw) and c(h·), with a prime for Kneser-Ney counts."""
    letter, history = "c′" if level.rule.continuation else "c", history if level.length else ""
    return Term(f"{letter}({history}w)", level.count), Term(f"{letter}({history}·)", level.tally.total)
