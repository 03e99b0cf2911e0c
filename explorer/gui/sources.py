"""The ways in which a text comes in: a file, an address, the clipboard, a drop or a sample."""

from functools import partial

from PySide6.QtCore import QMimeData
from PySide6.QtGui import QGuiApplication, QKeySequence
from PySide6.QtWidgets import QFileDialog, QInputDialog, QMenu, QWidget

from explorer.core.text.samples import SAMPLES
from explorer.core.text.sources import read_text, read_texts, text_from
from explorer.gui.widgets.labels import tooltip
from explorer.gui.workspace import Workspace


class OpenMenu(QMenu):
    """The window shows it under the Open button, adds its scene actions at the end, and hands it drops."""

    def __init__(self, window: QWidget, workspace: Workspace) -> None:
        super().__init__(window)
        self._window, self._workspace = window, workspace
        self.setToolTipsVisible(True)
        self.addAction("Open files…", QKeySequence("Ctrl+O"), self._ask_for_files)
        self.addAction("Open a web address…", QKeySequence("Ctrl+L"), self._ask_for_address)
        self.addAction("Paste as the text", QKeySequence("Ctrl+Shift+V"), self._paste)
        self.addSeparator()
        for sample in SAMPLES:
            action = self.addAction(sample.title, partial(self.open_source, sample.source))
            action.setToolTip(tooltip(sample.summary))

    def open_source(self, source: str) -> None:
        self._workspace.open(partial(read_text, source))

    def open_data(self, data: QMimeData) -> None:
        """Open what was dropped or pasted."""
        if data.hasUrls():
            self._workspace.open(
                partial(read_texts, [url.toLocalFile() or url.toString() for url in data.urls()])
            )
        else:
            self._workspace.open(partial(text_from, "Pasted text", data.text()))

    def _ask_for_files(self) -> None:
        if paths := QFileDialog.getOpenFileNames(self._window, "Open a text")[0]:
            self._workspace.open(partial(read_texts, paths))

    def _ask_for_address(self) -> None:
        address, accepted = QInputDialog.getText(self._window, "Open a web address", "Address:")
        if accepted and address.strip():
            self.open_source(address.strip())

    def _paste(self) -> None:
        self.open_data(QGuiApplication.clipboard().mimeData() or QMimeData())
