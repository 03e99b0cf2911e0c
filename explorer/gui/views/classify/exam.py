"""Held-out passages: accuracy beside perplexity, and where the mistakes go."""

from collections.abc import Callable, Sequence
from functools import partial

import numpy as np
from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QColor, QPainter
from PySide6.QtWidgets import QHBoxLayout, QWidget

from explorer.core.arrays import Longs
from explorer.core.classify import Outcome
from explorer.core.display import percent
from explorer.core.settings import describe_context
from explorer.gui.theme import theme
from explorer.gui.views.classify.classes import sign, signed
from explorer.gui.widgets.export import export_button
from explorer.gui.widgets.labels import Label
from explorer.gui.widgets.layout import Card, fill
from explorer.gui.widgets.plot import Axis, Plot, Series, Shape
from explorer.gui.widgets.table import Column, DataTable


class ExamPage(QWidget):
    def __init__(self, length: QWidget, choose_n: Callable[[int], None]) -> None:
        super().__init__()
        context = Axis("Context length n", whole=True)
        share = Axis("Classified correctly", write=percent, limits=(None, 1))
        self.accuracy = Plot("Accuracy against context length", context, share)
        self.perplexity = Plot("Perplexity against context length", context, Axis("Perplexity", log=True))
        self.confusion = DataTable("Confusion matrix")
        self._lengths: list[int] = []
        for plot in (self.accuracy, self.perplexity):
            plot.rule_moved.connect(lambda x: choose_n(max(0, round(x))))
            plot.clicked.connect(lambda _, point: choose_n(self._lengths[point]))
        self.extrinsic = Card("Extrinsic", (self.accuracy, 1), tools=(export_button(self.accuracy),))
        self.intrinsic = Card("Intrinsic", (self.perplexity, 1), tools=(export_button(self.perplexity),))
        key = Label(
            "Each row is a true class, and each column the class that was chosen.", "muted", wrap=True
        )
        matrix = Card(
            "Confusion matrix", key, (self.confusion, 1), length, tools=(export_button(self.confusion),)
        )
        layout = QHBoxLayout(self)
        layout.setContentsMargins(0, 0, 0, 0)
        layout.setSpacing(12)
        fill(layout, (self.extrinsic, 4), (self.intrinsic, 4), (matrix, 5))

    def show_outcomes(self, names: Sequence[str], outcomes: Sequence[Outcome], current: Outcome) -> None:
        lengths = self._lengths = [outcome.settings.n for outcome in outcomes]
        accuracies, perplexities = [o.accuracy for o in outcomes], [o.perplexity for o in outcomes]
        accurate, predictive = best_lengths(outcomes)
        self.extrinsic.title.setText(f"Extrinsic: best at n = {accurate}")
        self.intrinsic.title.setText(f"Intrinsic: best at n = {predictive}")
        guessing = np.full(len(lengths), current.confusion.sum(axis=1).max() / current.passages)
        self.accuracy.show_series(
            [
                Series("Accuracy", lengths, accuracies, 2, ringed=lengths.index(accurate)),
                Series("Guessing", lengths, guessing, None, Shape.LINE, dashed=True),
            ]
        )
        best = lengths.index(predictive)
        self.perplexity.show_series([Series("Held-out text", lengths, perplexities, 3, ringed=best)])
        for plot in (self.accuracy, self.perplexity):
            plot.show_rule(current.settings.n, movable=True)
        matrix = current.confusion
        signs = [sign(place) for place in range(len(names))]
        # More than two names do not fit side by side.
        titles = [*(signs if len(names) > 2 else names)] + ["Tie"] * bool(matrix[:, -1].any())
        cells = [
            Column(title, matrix[:, column], paint=partial(_paint_cell, matrix, column), stretch=True)
            for column, title in enumerate(titles)
        ]
        self.confusion.show_columns([Column("", signed(names)), *cells])


def _paint_cell(matrix: Longs, column: int, painter: QPainter, rect: QRectF, line: int) -> None:
    share = matrix[line, column] / matrix[line].sum()
    painter.fillRect(rect, theme.heat(0.7 * share))
    painter.setPen(QColor(theme.colors.text))
    painter.drawText(
        rect.adjusted(0, 0, -8, 0),
        Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter,
        f"{matrix[line, column]:,}",
    )


def best_lengths(outcomes: Sequence[Outcome]) -> tuple[int, int]:
    """The n with the highest accuracy, and the n with the lowest perplexity."""
    accurate = max(outcomes, key=lambda outcome: outcome.accuracy)
    predictive = min(outcomes, key=lambda outcome: outcome.perplexity)
    return accurate.settings.n, predictive.settings.n


def describe_outcome(outcome: Outcome) -> str:
    return (
        f"With {describe_context(outcome.settings.n)}, {outcome.correct:,} of {outcome.passages:,} held-out "
        "passages go to the right class."
    )
