"""`explore(text, view, **settings)` opens the real window, and `settle(window)` waits for it."""

import gc
import threading
from dataclasses import replace

import pytest
from PySide6.QtCore import QEvent
from PySide6.QtWidgets import QApplication

from explorer.core.text.sources import read_text, text_from
from explorer.core.text.text import Text
from explorer.gui import app
from explorer.gui.window import Window

PATIENCE = 120_000
"""Milliseconds. With a cold cache, kernels compile first."""


@pytest.fixture
def settle(qtbot):
    def wait(window):
        qtbot.waitUntil(lambda: window.settled, timeout=PATIENCE)
        for _ in range(4):
            QApplication.processEvents()

    return wait


@pytest.fixture
def explore(qtbot, settle, caplog):
    """`text` is `sample:NAME`, a Text, a Path, or the content itself. `window.view` is the view.

    The test fails if a job raised an unexpected error, or if a widget or a thread outlives the window.
    """
    gc.disable()
    app.prepare()
    before, windows = set(QApplication.topLevelWidgets()), []

    def open_window(text="sample:poem", view="text", **settings):
        if isinstance(text, str) and not text.startswith("sample:"):
            text = text_from("Test text", text)
        elif not isinstance(text, Text):
            text = read_text(text)
        window = Window()
        windows.append(window)
        window.workspace.show_view(view)
        window.show()
        window.activateWindow()
        window.workspace.open(lambda: replace(text, defaults=text.defaults.but(**settings)))
        settle(window)
        return window

    yield open_window

    for window in windows:
        window.workspace.may_replace_text = lambda: True
        window.close()
        window.deleteLater()
    qtbot.waitUntil(
        lambda: not any(t.name.startswith("job") for t in threading.enumerate()), timeout=PATIENCE
    )
    windows.clear()
    QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)
    gc.collect(0)
    leaked = [widget for widget in QApplication.topLevelWidgets() if widget not in before]
    gc.enable()
    assert not [
        widget for widget in leaked if widget.isVisible() or type(widget).__module__.startswith("explorer")
    ]
    assert not [record.exc_info for record in caplog.get_records("call") if record.name == "explorer"]
