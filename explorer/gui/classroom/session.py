"""Reopening where the window was left, unless reopening is what crashed."""

import logging
import threading
from collections.abc import Callable
from contextlib import suppress
from functools import partial

from PySide6.QtCore import QObject, QTimer

from explorer.core.errors import InputError
from explorer.core.files import state_folder
from explorer.core.text.samples import DEFAULT
from explorer.core.text.sources import read_text
from explorer.gui.classroom.last_scene import LastScene
from explorer.gui.classroom.scene import Scene
from explorer.gui.workspace import Workspace


class Session(QObject):
    def __init__(
        self, workspace: Workspace, settled: Callable[[], bool], tell: Callable[[str], None]
    ) -> None:
        super().__init__(workspace)
        self._workspace, self._settled, self._tell = workspace, settled, tell
        self._last = LastScene()
        self._marker = state_folder() / "reopening"
        self._reopening = False
        self._kept: Scene | None = None
        self._writer: threading.Thread | None = None
        timer = QTimer(self, interval=1000)
        timer.timeout.connect(self._beat)
        timer.start()

    def reopen(self, view: str | None = None) -> None:
        """Show the last scene or, if there is none that is safe to show, the default sample."""
        workspace = self._workspace
        if not self._last.exists:
            workspace.open(partial(read_text, DEFAULT))
        elif self._marker.exists():
            self._give_up("Markov Explorer stopped while it was reopening the last scene.")
        else:
            with suppress(OSError):
                self._marker.touch()
            self._reopening = True

            def show(scene: Scene) -> None:
                workspace.restore(scene.text, scene.settings, view or scene.view, scene.states)

            workspace.jobs.start("workspace/read", self._last.read, show, self._give_up)

    def close(self) -> None:
        self._end_reopening()
        self._join()
        self._keep()
        self._join()

    def _give_up(self, reason: str) -> None:
        def start_afresh(outcome: str) -> None:
            self._reopening = True
            self._workspace.open(partial(read_text, DEFAULT))
            self._tell(f"{reason} {outcome}".strip())

        def kept(path: object) -> None:
            start_afresh(f"It is kept in {path}.")

        self._workspace.jobs.start("workspace/aside", self._last.set_aside, kept, lambda _: start_afresh(""))

    def _beat(self) -> None:
        if self._settled():
            self._end_reopening()
        if not (self._writer and self._writer.is_alive()):
            self._keep()

    def _end_reopening(self) -> None:
        if self._reopening:
            self._reopening = False
            with suppress(OSError):
                self._marker.unlink()

    def _keep(self) -> None:
        if self._workspace.ready and (scene := Scene.of(self._workspace)) != self._kept:
            self._kept = scene
            # Not a job: Cancel must not stop it, and the status line should not show it.
            self._writer = threading.Thread(
                target=_write, args=(self._last, scene), name="keeper", daemon=True
            )
            self._writer.start()

    def _join(self) -> None:
        if self._writer:
            self._writer.join(5)


def _write(last: LastScene, scene: Scene) -> None:
    try:
        last.write(scene)
    except (InputError, OSError):
        logging.getLogger("explorer").warning("Cannot keep the last scene", exc_info=True)
