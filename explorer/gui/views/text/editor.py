"""Editing a small text in place. The model follows each key, and no edit is dropped without a question."""

from pathlib import PurePath

from PySide6.QtCore import QMimeData, Qt
from PySide6.QtGui import QIcon
from PySide6.QtWidgets import QMessageBox, QPlainTextEdit

from explorer.core.errors import InputError
from explorer.core.files import replacing
from explorer.core.text.cleaning import clean
from explorer.core.text.text import Text
from explorer.gui.views.text.state import FIRST_LINES
from explorer.gui.widgets.export import ask_to_save
from explorer.gui.workspace import Workspace

LONGEST = 30_000
"""In characters. Qt lays out a whole paragraph at each key, and a text may be a single one."""
TOO_LONG = f"Only texts of up to {LONGEST:,} characters can be edited here."


class Editor(QPlainTextEdit):
    """What is typed stays here even if the model refuses it or is cancelled."""

    _content: str
    """What the editor holds, cleaned."""

    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self._workspace = workspace
        self.setAccessibleName("Edit the text")
        self.setProperty("role", "reading")
        self.setPlaceholderText("Type some words. Until then, the model keeps the last ones.")
        self.setTabChangesFocus(True)
        # A file that is dropped here is meant for the window.
        self.setAcceptDrops(False)
        self._load()
        self.textChanged.connect(self._read)
        workspace.changed.connect(self._follow)
        workspace.jobs.changed.connect(self._lock)
        workspace.wanted_changed.connect(self._lock)
        workspace.may_replace_text = self._may_drop_edits

    @property
    def usable(self) -> bool:
        return len(self._opened.content) <= LONGEST

    @property
    def unsaved(self) -> bool:
        return self._content not in (self._opened.content, self._saved, "")

    @property
    def behind(self) -> bool:
        """Whether the model lacks some edits, and none is on its way."""
        return self._sent is not self._workspace.wanted_text and self._workspace.wanted_text is self._seen

    def apply(self) -> None:
        opened = self._opened
        if self._content:
            edited = Text(opened.name, self._content, opened.defaults, ("Edited here. No file was changed.",))
            self._sent = opened if self._content == opened.content else edited
            self._workspace.edit(self._sent)

    def save_copy(self) -> bool:
        """Written at once, since the window may be about to close."""
        if not (path := ask_to_save(self, f"{PurePath(self._opened.name).stem} (edited).txt")):
            return False
        try:
            with replacing(path) as draft:
                draft.write_text(self._content + "\n", encoding="utf-8", errors="replace")
        except InputError as error:
            self._workspace.problem.emit(str(error))
            return False
        self._saved = self._content
        self._workspace.announced.emit(f"Saved {path}")
        return True

    def insertFromMimeData(self, source: QMimeData) -> None:
        kept = self.document().characterCount() - 1 - len(self.textCursor().selectedText())
        if kept + len(source.text()) > LONGEST:
            self._workspace.problem.emit(
                f"{TOO_LONG} To open a longer one, choose Open, then Paste as the text."
            )
        else:
            super().insertFromMimeData(source)

    def _load(self) -> None:
        # The text before any edit, the last one handed to the workspace, and the last one that had a model.
        self._opened = self._sent = self._seen = self._workspace.text
        self._content = self._saved = self._opened.content
        self.blockSignals(True)
        self.setPlainText(self._content if self.usable else "")
        self.blockSignals(False)
        if self._content == FIRST_LINES:
            self.selectAll()

    def _read(self) -> None:
        # Unlike `toPlainText`, the raw text keeps U+2028 and the like as they were read.
        content = clean(self.document().toRawText().replace("\u2029", "\n"))
        if content != self._content:
            self._content = content
            self.apply()

    def _follow(self) -> None:
        if self._workspace.text not in (self._seen, self._sent):
            self._load()
        self._seen = self._workspace.text

    def _lock(self) -> None:
        """Whatever was typed while another text is on its way would be lost when it arrives."""
        arriving = self._workspace.wanted_text not in (self._seen, self._sent)
        locked = arriving or self._workspace.jobs.running("workspace/read")
        if locked != self.isReadOnly():
            self.setReadOnly(locked)

    def _may_drop_edits(self) -> bool:
        if not self.unsaved:
            return True
        choices = QMessageBox.StandardButton
        box = QMessageBox(self.window())
        box.setWindowTitle("Unsaved edits")
        box.setTextFormat(Qt.TextFormat.PlainText)
        box.setText(f"Your edits to {self._opened.name} are not saved. Save a copy first?")
        box.setStandardButtons(choices.Save | choices.Discard | choices.Cancel)
        box.button(choices.Save).setText("Save a copy…")
        box.button(choices.Discard).setText("Discard the edits")
        for button in box.buttons():
            button.setIcon(QIcon())
        answer = box.exec()
        box.deleteLater()
        return self.save_copy() if answer == choices.Save else answer == choices.Discard
