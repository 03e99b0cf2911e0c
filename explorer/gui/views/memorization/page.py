"""What the five pages share."""

from collections.abc import Callable, Sequence
from dataclasses import astuple, fields
from typing import Any

import numpy as np
from PySide6.QtWidgets import QVBoxLayout, QWidget

from explorer.core.display import percent
from explorer.core.memorization.extraction import MAX_WINDOW
from explorer.gui.view import View
from explorer.gui.views.memorization.state import MemorizationState, Section
from explorer.gui.widgets.controls import Choice, spin
from explorer.gui.widgets.export import spreadsheet
from explorer.gui.widgets.layout import Part, fill, row
from explorer.gui.widgets.notice import Remedy
from explorer.gui.widgets.plot import Axis, Plot

CONTEXT_AXIS = Axis("Context length n", whole=True)


def share_axis(title: str) -> Axis:
    return Axis(title, write=percent, limits=(0, 1))


def point_x(plot: Plot, series: int, at: int) -> int:
    return int(np.asarray(plot.series[series].x)[at])


def records_csv(kind: type[Any], records: Sequence[Any]) -> bytes:
    """The columns have the names that the command line's JSON uses."""
    names = [field.name for field in fields(kind)]
    return spreadsheet([names, *map(astuple, records)]).encode("utf-8-sig")


class Page(QWidget):
    """One question. It keeps its answer, so that coming back to it computes nothing."""

    section: Section
    question: str

    def __init__(self, view: View[MemorizationState]) -> None:
        super().__init__()
        self.view, self.workspace = view, view.workspace
        self.facts: dict[str, str] = {}
        self._answer, self._remark = "", ""
        self._remedies: tuple[Remedy, ...] = ()
        layout = QVBoxLayout(self)
        layout.setContentsMargins(0, 0, 0, 0)
        layout.setSpacing(10)
        fill(layout, *self.build())

    def build(self) -> tuple[Part, ...]:
        raise NotImplementedError

    def refresh(self) -> None:
        raise NotImplementedError

    @property
    def state(self) -> MemorizationState:
        return self.view.state

    def compute(
        self,
        work: Callable[..., Any],
        show: Callable[[Any], object],
        *arguments: object,
        detail: bool = False,
    ) -> bool:
        """Show `work(*arguments)`, unless it is on show. A `detail` is a second job, and dims nothing."""
        purpose = self.section + "-detail" * detail
        return self.view.compute(
            lambda: work(*arguments), show, purpose=purpose, key=arguments, dim=not detail
        )

    def answer(self, sentence: str, remark: str = "", *remedies: Remedy) -> None:
        self._answer, self._remark, self._remedies = sentence, remark, remedies
        self.repeat_answer()

    def repeat_answer(self) -> None:
        if self.state.section == self.section:
            self.view.headline.setText(self._answer or self.question)
            self.view.note.say(self._remark, *self._remedies)

    def number_box(
        self, field: str, name: str, low: int, high: int, suffix: str = "", tip: str = ""
    ) -> QWidget:
        return row(name, self.view.bind(spin(low, high, suffix), field, name, tip))

    def minimum_box(self) -> QWidget:
        tip = "Shorter runs are ordinary phrases, and do not count as copies."
        size = self.view.bind(spin(1, 9999), "minimum", "Minimum span", tip)
        unit = self.view.bind(Choice({False: "characters", True: "tokens"}), "in_tokens", "Unit of the span")
        return row("A copy has at least", size, unit)

    def window_box(self, field: str, name: str) -> QWidget:
        box = spin(0, MAX_WINDOW, " tokens")
        box.setSpecialValueText("≈ 40 characters")
        return row(name, self.view.bind(box, field, name))

    def steer_context(self, plot: Plot) -> None:
        """Dragging the plot's rule, or clicking a point, sets n."""
        plot.rule_moved.connect(lambda n: self.workspace.change(n=round(n)))
        plot.clicked.connect(lambda series, at: self.workspace.change(n=point_x(plot, series, at)))

    def mark_context(self, plot: Plot) -> None:
        plot.show_rule(self.workspace.settings.n, movable=True)
