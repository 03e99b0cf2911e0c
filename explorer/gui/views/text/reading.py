"""What reading did to the text, and the choices that undo or extend it."""

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QCheckBox

from explorer.core.display import counted, shortened
from explorer.core.text.text import Reading, Text
from explorer.gui.widgets.labels import Label, describe, tooltip
from explorer.gui.widgets.layout import Card

_MOST_NOTES = 4


class ReadingCard(Card):
    chosen = Signal(object)

    def __init__(self) -> None:
        notes = Label(role="muted", wrap=True)
        licence, join = QCheckBox("Keep Gutenberg’s header and licence"), QCheckBox("Join wrapped lines")
        super().__init__("", notes, licence, join)
        self.notes, self.licence, self.join = notes, licence, join
        describe(licence, licence.text(), "They are not the author's words, so they are left out at first")
        describe(join, join.text(), "Turn lines that were broken to fit a page into paragraphs")
        for box in (licence, join):
            box.clicked.connect(self._choose)

    def show_text(self, text: Text) -> None:
        shown, more = text.notes[:_MOST_NOTES], text.notes[_MOST_NOTES:]
        rest = [f"Point here for {counted(len(more), 'more note')}."] if more else []
        self.notes.setText(" ".join([*(shortened(note, 120) for note in shown), *rest]))
        self.notes.setToolTip(tooltip("\n".join(text.notes[:40])))
        self.notes.setVisible(bool(shown))
        self.licence.setChecked(text.reading.keep_licence)
        self.join.setChecked(text.reading.join_lines)
        # A text from a saved scene has no original to go back to.
        self.join.setEnabled(text.original is not None or not text.reading.join_lines)

    def _choose(self) -> None:
        self.chosen.emit(Reading(self.licence.isChecked(), self.join.isChecked()))
