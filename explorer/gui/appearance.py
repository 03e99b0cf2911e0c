"""The menu for how things look: theme, zoom, motion and presentation mode."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtGui import QAction, QKeySequence
from PySide6.QtWidgets import QMenu, QWidget

from explorer.gui.palettes import PALETTES
from explorer.gui.theme import ZOOMS, theme


class AppearanceMenu(QMenu):
    def __init__(self, window: QWidget) -> None:
        super().__init__(window)
        self._window = window
        self._checks: dict[QAction, Callable[[], bool]] = {}
        self._add("Presentation mode", self.toggle_presenting, "F5", checked=lambda: theme.presenting)
        self.addSeparator()
        for name, palette in PALETTES.items():
            self._add(palette.title, partial(theme.choose, name=name), checked=partial(_is_current, name))
        self._add("Next theme", _next_theme, "Ctrl+T")
        self.addSeparator()
        self._add("Zoom in", partial(_zoom, 1), "Ctrl++", "Ctrl+=")
        self._add("Zoom out", partial(_zoom, -1), "Ctrl+-")
        self._add("Actual size", partial(theme.choose, zoom=1.0), "Ctrl+0")
        self.addSeparator()
        self._add("Reduce motion", _toggle_motion, checked=lambda: theme.reduced_motion)
        self.aboutToShow.connect(self._check)

    def toggle_presenting(self) -> None:
        if theme.presenting:
            theme.choose(presenting=False)
        else:
            theme.present(self._window.screen().size())
        state, full = self._window.windowState(), Qt.WindowState.WindowFullScreen
        self._window.setWindowState(state | full if theme.presenting else state & ~full)

    def _add(
        self, title: str, act: Callable[[], object], *keys: str, checked: Callable[[], bool] | None = None
    ) -> None:
        action = self.addAction(title)
        action.triggered.connect(lambda: act())
        action.setShortcuts([QKeySequence(key) for key in keys])
        if checked:
            action.setCheckable(True)
            self._checks[action] = checked

    def _check(self) -> None:
        for action, checked in self._checks.items():
            action.setChecked(checked())


def _is_current(name: str) -> bool:
    return theme.name == name


def _next_theme() -> None:
    names = list(PALETTES)
    theme.choose(name=names[(names.index(theme.name) + 1) % len(names)])


def _zoom(steps: int) -> None:
    theme.choose(zoom=ZOOMS[max(0, min(ZOOMS.index(theme.zoom) + steps, len(ZOOMS) - 1))])


def _toggle_motion() -> None:
    theme.choose(reduced_motion=not theme.reduced_motion)
