"""Text that stays text: Qt would read `<s>` in a label or a tooltip as HTML."""

from html import escape

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QLabel, QWidget


def tooltip(text: str) -> str:
    """`text` as Qt must be given it for a tooltip."""
    return f"<p style='white-space: pre-wrap'>{escape(text)}</p>" if text else ""


def describe(widget: QWidget, name: str, tip: str = "") -> None:
    """Give a control its name for screen readers, and its tooltip."""
    widget.setAccessibleName(name)
    if tip:
        widget.setAccessibleDescription(tip)
        widget.setToolTip(tooltip(tip))


class Label(QLabel):
    """Plain text. The roles are headline, figure, large, title, muted, small and danger."""

    def __init__(self, text: str = "", role: str = "", wrap: bool = False) -> None:
        super().__init__()
        self.setTextFormat(Qt.TextFormat.PlainText)
        self.setProperty("role", role)
        self.setWordWrap(wrap)
        if wrap:
            # Otherwise one long word in the user's text would widen the window.
            self.setMinimumWidth(1)
        self.setText(text)
