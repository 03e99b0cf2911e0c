"""What the view's three sections have in common."""

from typing import Any

from PySide6.QtWidgets import QVBoxLayout, QWidget

from explorer.core.evaluation.heldout import HeldOut
from explorer.gui.view import View
from explorer.gui.views.perplexity.state import PerplexityState
from explorer.gui.views.perplexity.work import Task
from explorer.gui.widgets.layout import Part, fill


class Page(QWidget):
    def __init__(self, view: View[PerplexityState]) -> None:
        super().__init__()
        self.view = view
        self.facts: dict[str, str] = {}

    def add(self, *parts: Part) -> None:
        layout = QVBoxLayout(self)
        layout.setContentsMargins(0, 0, 0, 0)
        layout.setSpacing(10)
        fill(layout, *parts)

    def task(self) -> Task:
        """What must be computed for the current model and state."""
        raise NotImplementedError

    def present(self, held_out: HeldOut, result: Any) -> None:
        """Show what the task yielded. Called again after any change that leaves the task as it is."""
        raise NotImplementedError

    def clear(self) -> None:
        raise NotImplementedError
