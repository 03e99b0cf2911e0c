"""The window: the model bar on top, the views at the left, and the status line below."""

from functools import partial
from typing import Any

from PySide6.QtGui import QCloseEvent, QDragEnterEvent, QDropEvent, QKeySequence, QShortcut
from PySide6.QtWidgets import QMainWindow

from explorer.gui.model_bar import ModelBar
from explorer.gui.sidebar import Sidebar
from explorer.gui.sources import OpenMenu
from explorer.gui.stage import Stage
from explorer.gui.status import StatusLine
from explorer.gui.view import View
from explorer.gui.views import VIEWS
from explorer.gui.widgets.layout import column, row
from explorer.gui.widgets.notice import Notice
from explorer.gui.workspace import Workspace


class Window(QMainWindow):
    def __init__(self) -> None:
        super().__init__()
        self.workspace = workspace = Workspace(self)
        if workspace.view not in VIEWS:
            workspace.view = next(iter(VIEWS))
        self.sources = OpenMenu(self, workspace)
        self.model_bar = ModelBar(workspace, self.sources)
        self.sidebar, self.stage, self.status = Sidebar(workspace), Stage(workspace), StatusLine(workspace)
        self.banner = Notice(problem=True, closable=True)
        middle = row(self.sidebar, (column(self.banner, (self.stage, 1), spacing=0), 1), spacing=0)
        self.setCentralWidget(column(self.model_bar, (middle, 1), self.status, spacing=0))
        self.addActions(self.sources.actions())
        for place, name in enumerate(VIEWS, 1):
            QShortcut(QKeySequence(f"Ctrl+{place}"), self).activated.connect(
                partial(workspace.show_view, name)
            )
        workspace.problem.connect(self.banner.say)
        workspace.changed.connect(self._follow)
        self.setWindowTitle("Markov Explorer")
        self.setAcceptDrops(True)
        self.stage.setFocus()
        self.resize(1280, 720)

    @property
    def view(self) -> View[Any] | None:
        """The view in sight, once it is made."""
        return self.stage.view

    @property
    def settled(self) -> bool:
        """Whether nothing more will change without the user."""
        return not self.workspace.jobs.running() and (self.view is None or self.view.complete)

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        if event.source() is None and (event.mimeData().hasUrls() or event.mimeData().hasText()):
            event.acceptProposedAction()

    def dropEvent(self, event: QDropEvent) -> None:
        self.sources.open_data(event.mimeData())

    def closeEvent(self, event: QCloseEvent) -> None:
        if self.workspace.may_replace_text():
            self.workspace.jobs.close()
        else:
            event.ignore()

    def _follow(self) -> None:
        self.banner.clear()
        self.setWindowTitle(f"{self.workspace.text.name} – Markov Explorer")
