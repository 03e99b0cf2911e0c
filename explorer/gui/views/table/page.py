"""What the sections of the Table view have in common."""

from collections.abc import Mapping, Sequence

from PySide6.QtWidgets import QVBoxLayout, QWidget

from explorer.core.display import visible
from explorer.core.table.phrases import Phrase
from explorer.gui.view import View
from explorer.gui.views.table.state import Section, TableState
from explorer.gui.widgets.layout import Part, fill


class Page(QWidget):
    """`refresh` starts the work. What shows the result sets `headline` and `facts`, and calls `announce`."""

    def __init__(self, view: View[TableState]) -> None:
        super().__init__()
        self.view, self.headline = view, ""
        self.facts: Mapping[str, str] = {}

    def add(self, *parts: Part) -> None:
        layout = QVBoxLayout(self)
        layout.setContentsMargins(0, 0, 0, 0)
        layout.setSpacing(10)
        fill(layout, *parts)

    def refresh(self) -> None:
        raise NotImplementedError

    def announce(self, headline: str, **facts: str) -> None:
        self.headline, self.facts = headline, facts
        if self.isVisible():
            self.view.headline.setText(headline)

    def visit(self, phrase: Phrase, token: str = "") -> None:
        """Show the next tokens after a context."""
        self.view.change(section=Section.NEXT, context=phrase.typed, cut=phrase.cut, token=token, filter="")


def ending(labels: Sequence[str], separator: str = " ", limit: int = 44) -> str:
    """Tokens on one line, cut short at the front, since the last ones matter most."""
    text = separator.join(visible(label[-limit - 1 :]) for label in labels[-limit - 1 :])
    return text if len(text) <= limit else f"…{text[1 - limit :]}"


def quoted(labels: Sequence[str]) -> str:
    return f"“{ending(labels)}”"
