"""Classify: which of several texts a passage is most like, and how often that is right."""

from collections.abc import Callable, Mapping
from functools import partial
from typing import Any

from explorer.core.classify import UNDECIDED, Classifier, Exam, Outcome, Verdict
from explorer.core.display import number, percent
from explorer.core.settings import Settings, Units
from explorer.core.smoothing import smoothed
from explorer.core.text.text import Text
from explorer.gui.view import View
from explorer.gui.views.classify.classes import ClassRow
from explorer.gui.views.classify.exam import ExamPage, best_lengths, describe_outcomes
from explorer.gui.views.classify.passage import PassagePage, chance, describe_verdict
from explorer.gui.views.classify.state import ClassifyState, Labelled, Section, distinct_names
from explorer.gui.widgets.controls import Slider, line_edit
from explorer.gui.widgets.layout import row

_LENGTHS = (1, 2, 3, 5, 10, 20, 50, 100, 200)
_SWEPT = range(9)


class ClassifyView(View[ClassifyState]):
    initial = ClassifyState()

    def build(self) -> None:
        self._facts: dict[str, str] = {}
        self._fitted: dict[str, tuple[object, Any]] = {}
        self.classes = ClassRow(lambda: self.workspace.text)
        self.classes.changed.connect(lambda classes: self.change(classes=classes))
        self.classes.wanted.connect(self._read_class)
        self.passage = self.bind(line_edit("Type or paste a passage"), "passage", "Passage to classify")
        length = self.bind(Slider(_LENGTHS), "length", "Tokens in a passage")
        self._length = row("Tokens each", (length, 1))
        self.passage_page = PassagePage(self.passage)
        self.exam_page = ExamPage(self._length, lambda n: self.workspace.change(n=n))
        self.add(self.classes)
        self.tabs = self.add_tabs(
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
        fitted = (state.section, tuple(classes.items()), settings.counting)
        last = self._fitted.get(state.section, (None, None))
        reuse = last[1] if last[0] == fitted else None
        if state.section == Section.HELD_OUT:
            work = partial(_examine, classes, settings, state.length, reuse)
            self.compute(
                work, partial(self._show_exam, fitted, settings.n), key=(fitted, settings, state.length)
            )
        elif state.passage.strip():
            judge = partial(_judge, classes, settings, state.passage, reuse)
            self.compute(judge, partial(self._show_verdict, fitted), key=(fitted, settings, state.passage))
        else:
            self.abandon()
            self.passage_page.clear()
            self.headline.setText("Type a passage to see which class it is most like.")

    def restyle(self) -> None:
        self.classes.rebuild()

    def facts(self) -> Mapping[str, str]:
        return self._facts

    def _read_class(self, read: Callable[[], Text]) -> None:
        self.compute(read, self._add_class, purpose="class", dim=False)

    def _add_class(self, text: Text) -> None:
        self.change(classes=(*self.state.labelled, Labelled(text.name, text)))

    def _show_verdict(self, fitted: object, result: tuple[Classifier, Verdict]) -> None:
        classifier, verdict = result
        self._fitted[Section.PASSAGE] = fitted, classifier
        self.passage_page.show_verdict(classifier, verdict)
        self.headline.setText(describe_verdict(classifier.names, verdict))
        self._facts = {
            "winner": "no class" if verdict.winner == UNDECIDED else classifier.names[verdict.winner],
            "posterior": chance(verdict.posteriors.max()),
        }

    def _show_exam(self, fitted: object, n: int, result: tuple[Exam, list[Outcome]]) -> None:
        exam, outcomes = result
        self._fitted[Section.HELD_OUT] = fitted, exam
        current = next(outcome for outcome in outcomes if outcome.settings.n == n)
        self.exam_page.show_outcomes(exam.classifier.names, outcomes, current)
        self.headline.setText(describe_outcomes(outcomes, current))
        accurate, predictive = best_lengths(outcomes)
        self._facts = {
            "accuracy": percent(current.accuracy),
            "passages": f"{current.passages:,}",
            "perplexity": number(current.perplexity),
            "best_accuracy_n": str(accurate),
            "best_perplexity_n": str(predictive),
        }


def _judge(
    classes: Mapping[str, Text], settings: Settings, passage: str, classifier: Classifier | None
) -> tuple[Classifier, Verdict]:
    classifier = classifier or Classifier.train(classes, settings)
    return classifier, classifier.classify(passage, settings)


def _examine(
    classes: Mapping[str, Text], settings: Settings, length: int, exam: Exam | None
) -> tuple[Exam, list[Outcome]]:
    exam = exam or Exam.prepare(classes, settings)
    return exam, exam.take([settings.but(n=n) for n in sorted({*_SWEPT, settings.n})], length)
