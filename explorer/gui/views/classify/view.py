"""Classify: which of several texts a passage is most like, and how often that is right."""

from collections.abc import Callable, Mapping
from functools import partial

from explorer.core.classify import UNDECIDED, Classifier, Exam, Outcome
from explorer.core.display import number, percent
from explorer.core.settings import Settings, Units
from explorer.core.smoothing import smoothed
from explorer.core.text.text import Text
from explorer.gui.view import View
from explorer.gui.views.classify.classes import ClassRow
from explorer.gui.views.classify.exam import ExamPage, best_lengths, describe_outcome
from explorer.gui.views.classify.passage import Judgement, PassagePage, chance, describe_verdict
from explorer.gui.views.classify.state import ClassifyState, Labelled, Section, distinct_names
from explorer.gui.widgets.controls import Slider, line_edit
from explorer.gui.widgets.layout import row

_LENGTHS = (1, 2, 3, 5, 10, 20, 50, 100, 200)
_SWEPT = range(9)


class ClassifyView(View[ClassifyState]):
    initial = ClassifyState()

    def build(self) -> None:
        self._facts: dict[str, str] = {}
        self._classifier: Classifier | None = None
        self.classes = ClassRow(lambda: self.workspace.text)
        self.classes.changed.connect(lambda classes: self.change(classes=classes))
        self.classes.wanted.connect(self._read_class)
        self.passage = self.bind(line_edit("Type or paste a passage"), "passage", "Passage to classify")
        length = self.bind(Slider(_LENGTHS), "length", "Tokens in a passage")
        self._length = row("Tokens each", (length, 1))
        self.passage_page = PassagePage(self.passage)
        self.passage_page.flow.selected.connect(lambda token: self.change(token=token))
        self.passage.textEdited.connect(lambda: self.change(token=-1))
        self.exam_page = ExamPage(self._length, lambda n: self.workspace.change(n=n))
        self.add(self.classes)
        self.add_tabs(
            "section",
            {
                Section.PASSAGE: ("Try a passage", self.passage_page),
                Section.HELD_OUT: ("How often is it right?", self.exam_page),
            },
        )

    def refresh(self) -> None:
        state, settings = self.state, smoothed(self.workspace.settings)
        self.classes.show_classes(state.labelled)
        self._length.setVisible(settings.units is Units.NONE)
        self.note.clear()
        if settings != self.workspace.settings:
            self.note.say(
                "Without smoothing one unseen n-gram rules a class out, so this view uses Kneser-Ney."
            )
        classes = distinct_names(state.labelled)
        key = (state.section, tuple(classes.items()), settings)
        if state.section == Section.HELD_OUT:
            work = partial(_examine, classes, settings, state.length, self._classifier)
            self.compute(work, partial(self._show_exam, settings.n), key=(key, state.length))
        elif state.passage.strip():
            judge = partial(Judgement.of, classes, settings, state.passage, self._classifier)
            if not self.compute(judge, self._show_judgement, key=(key, state.passage)):
                self.passage_page.show_token(state.token)
        else:
            self.abandon()
            self.passage_page.clear()
            self._facts = {}
            self.headline.setText("Type a passage to see which class it is most like.")

    def restyle(self) -> None:
        self.classes.rebuild()

    def facts(self) -> Mapping[str, str]:
        return self._facts

    def _read_class(self, read: Callable[[], Text]) -> None:
        self.compute(read, self._add_class, purpose="class", dim=False)

    def _add_class(self, text: Text) -> None:
        self.change(classes=(*self.state.labelled, Labelled(text.name, text)))

    def _show_judgement(self, judgement: Judgement) -> None:
        classifier, verdict = judgement.classifier, judgement.verdict
        self._classifier = classifier
        self.passage_page.show_judgement(judgement)
        self.passage_page.show_token(self.state.token)
        self.headline.setText(describe_verdict(classifier.names, verdict))
        self._facts = {
            "winner": "no class" if verdict.winner == UNDECIDED else classifier.names[verdict.winner],
            "posterior": chance(verdict.posteriors.max()),
        }

    def _show_exam(self, n: int, result: tuple[Classifier, list[Outcome]]) -> None:
        self._classifier, outcomes = result
        current = next(outcome for outcome in outcomes if outcome.settings.n == n)
        self.exam_page.show_outcomes(self._classifier.names, outcomes, current)
        self.headline.setText(describe_outcome(current))
        accurate, predictive = best_lengths(outcomes)
        self._facts = {
            "accuracy": percent(current.accuracy),
            "passages": f"{current.passages:,}",
            "perplexity": number(current.perplexity),
            "best_accuracy_n": str(accurate),
            "best_perplexity_n": str(predictive),
        }


def _examine(
    classes: Mapping[str, Text], settings: Settings, length: int, reuse: Classifier | None
) -> tuple[Classifier, list[Outcome]]:
    exam = Exam.prepare(classes, settings, reuse)
    return exam.classifier, exam.take([settings.but(n=n) for n in sorted({*_SWEPT, settings.n})], length)
