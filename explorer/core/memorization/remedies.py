"""What removing repeats and filtering copies do to copying, and what they cost."""

import math
from dataclasses import dataclass

from explorer.core.errors import InputError
from explorer.core.evaluation.sweep import evaluate
from explorer.core.generation import Run
from explorer.core.memorization.copying import Copying, Study, held_out_of
from explorer.core.memorization.deduplication import deduplicated
from explorer.core.memorization.trace import trace
from explorer.core.model import Model
from explorer.core.settings import Settings
from explorer.core.smoothing import smoothed


@dataclass(frozen=True, eq=False)
class Outcome:
    """All three are traced against the whole text, repeats included."""

    copying: Copying
    example: Run


@dataclass(frozen=True, eq=False)
class Comparison:
    plain: Outcome
    deduplicated: Outcome
    filtered: Outcome
    removed_share: float
    """Of the text's tokens, by deduplication."""
    bits_per_character: tuple[float, float]
    """Held out, without and with deduplication; NaN if the text is too short to split."""
    scored_by: Settings
    altered_share: float
    """Of the draws, by the filter."""
    stopped: int
    """How many filtered runs ended early."""

    @property
    def outcomes(self) -> tuple[Outcome, Outcome, Outcome]:
        return self.plain, self.deduplicated, self.filtered


def compare_remedies(model: Model, study: Study) -> Comparison:
    corpus, minimum, scoring = model.corpus, study.minimum, smoothed(model.settings)

    def outcome(runs: list[Run]) -> Outcome:
        return Outcome(Copying.of([trace(corpus, run.ids, minimum, run.placed) for run in runs]), runs[0])

    smaller = deduplicated(corpus, minimum)
    filtered = study.write(model, filtered=True)
    try:
        held_out = held_out_of(corpus)
        before, after = (
            evaluate(trained, held_out.test, [scoring])[0].bits_per_character
            for trained in (held_out.corpus, deduplicated(held_out.corpus, minimum))
        )
    except InputError:
        before = after = math.nan
    return Comparison(
        outcome(study.write(model)),
        outcome(study.write(Model(smaller, model.settings))),
        outcome(filtered),
        1 - len(smaller.tokens) / len(corpus.tokens),
        (before, after),
        scoring,
        sum(run.altered_share * len(run) for run in filtered) / max(1, sum(map(len, filtered))),
        sum(bool(run.stopped) for run in filtered),
    )
