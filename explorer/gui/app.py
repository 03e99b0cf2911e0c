"""Starting and ending the program."""

import gc
import logging
import sys
from collections.abc import Callable
from importlib.resources import files
from logging.handlers import RotatingFileHandler
from pathlib import Path

from PySide6.QtCore import QEventLoop, QTimer, QtMsgType, qInstallMessageHandler
from PySide6.QtGui import QIcon
from PySide6.QtWidgets import QApplication

from explorer.core.errors import InputError, SettingError
from explorer.core.files import replacing, state_folder
from explorer.core.text.text import Text
from explorer.gui.jobs import explain
from explorer.gui.theme import theme
from explorer.gui.views import VIEWS
from explorer.gui.widgets.export import png
from explorer.gui.window import Window


def prepare() -> QApplication:
    """The application, in the user's theme."""
    application = QApplication.instance() or QApplication(["markov-explorer"])
    assert isinstance(application, QApplication)
    if application.applicationName() != "Markov Explorer":
        application.setApplicationName("Markov Explorer")
        application.setStyle("Fusion")
        font = application.font()
        font.setFamilies(["Inter", "Segoe UI", ".AppleSystemUIFont", "Noto Sans", font.family()])
        application.setFont(font)
        application.setWindowIcon(QIcon(str(files("explorer.resources") / "icons" / "application.svg")))
    theme.load()
    return application


def collect_garbage() -> None:
    """Called on the GUI thread only: a collection on a worker could destroy Qt objects there."""
    young, middle, old = gc.get_count()
    if young > 2000:
        gc.collect(2 if old > 10 else 1 if middle > 10 else 0)


def _log_qt(kind: QtMsgType, _context: object, message: str) -> None:
    logging.getLogger("qt").warning(message)
    if kind == QtMsgType.QtFatalMsg:
        sys.stderr.write(f"{message}\n")


def run(read: Callable[[], Text], view: str | None, screenshot: Path | None) -> None:
    if view and view not in VIEWS:
        raise SettingError(f"There is no view “{view}”. Choose one of {', '.join(VIEWS)}.")
    gc.disable()
    # The GUI thread asks for the GIL many times in each frame, and waits this long each time.
    sys.setswitchinterval(0.0002)
    log = RotatingFileHandler(state_folder() / "log.txt", "a", 1_000_000, 1, "utf-8", delay=True)
    logging.basicConfig(handlers=[log], format="%(asctime)s %(message)s")
    qInstallMessageHandler(_log_qt)
    application, window = prepare(), Window()
    sys.excepthook = lambda _kind, error, _trace: window.workspace.problem.emit(explain(error))
    if view:
        window.workspace.show_view(view)
    window.show()
    window.workspace.open(read)
    collector = QTimer(window, interval=250)
    collector.timeout.connect(collect_garbage)
    collector.start()
    gc.freeze()
    if screenshot:
        _photograph(application, window, screenshot)
    else:
        application.exec()


def _photograph(application: QApplication, window: Window, path: Path) -> None:
    problems: list[str] = []
    window.workspace.problem.connect(problems.append)
    while not (window.settled or problems):
        application.processEvents(QEventLoop.ProcessEventsFlag.WaitForMoreEvents)
    window.workspace.jobs.close()
    if problems:
        raise InputError(problems[0])
    for _ in range(3):
        application.processEvents()
    with replacing(path) as draft:
        draft.write_bytes(png(window.grab().toImage()))
