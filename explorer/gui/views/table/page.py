"""What the sections of the Table view have in common."""

from collections.abc import Iterable, Mapping

from PySide6.QtWidgets import QVBoxLayout, QWidget

from explorer.core.display import shortened, visible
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


def quoted(labels: Iterable[str], separator: str = " ", limit: int = 44) -> str:
    """Tokens for a sentence, cut short at the front, since the last ones matter most."""
    return f"“{shortened(separator.join(map(visible, labels))[::-1], limit)[::-1]}”"
