"""What the view's three sections have in common."""

from typing import Any

from PySide6.QtWidgets import QVBoxLayout, QWidget

from explorer.gui.view import View
from explorer.gui.views.perplexity.state import PerplexityState
from explorer.gui.views.perplexity.work import Task
from explorer.gui.widgets.layout import Part, fill


class Page(QWidget):
    def __init__(self, view: View[PerplexityState]) -> None:
        super().__init__()
        self.view = view
        self.facts: dict[str, str] = {}

    def add(self, results: QWidget, *controls: Part) -> None:
        """`results` are hidden while there are none. `controls` stay, since one may be the remedy."""
        self.results, policy = results, results.sizePolicy()
        policy.setRetainSizeWhenHidden(True)
        results.setSizePolicy(policy)
        layout = QVBoxLayout(self)
        layout.setContentsMargins(0, 0, 0, 0)
        layout.setSpacing(10)
        fill(layout, *controls, (results, 1))

    def task(self) -> Task:
        """What must be computed for the current model and state."""
        raise NotImplementedError

    def present(self, result: Any) -> None:
        """Show what the task yielded. Called again after any change that leaves the task as it is."""
        raise NotImplementedError
