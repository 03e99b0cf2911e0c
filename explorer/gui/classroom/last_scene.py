"""The scene that the window was left with, kept on disk all the while so that a crash loses nothing."""

import json
import threading
import uuid
from pathlib import Path
from typing import Any

from explorer.core.errors import InputError
from explorer.core.files import replacing, state_folder
from explorer.gui.classroom.scene import Scene

_LONG = 20_000
_SLICE = 1_000_000


class LastScene:
    """Long strings lie in files of their own, so that a novel is not written again with each click."""

    def __init__(self) -> None:
        self.folder = state_folder() / "last-scene"
        self._path = self.folder / "scene.json"
        self._names: dict[str, str] = {}
        self._lock = threading.Lock()

    @property
    def exists(self) -> bool:
        return self._path.exists()

    def write(self, scene: Scene) -> None:
        # Imported on the worker, like all that needs pydantic or numba.
        from explorer.gui.classroom import storing

        with self._lock:
            self.folder.mkdir(exist_ok=True)
            names: dict[str, str] = {}
            content = storing.encoded(self._outlined(storing.to_data(scene), names))
            with replacing(self._path) as draft:
                draft.write_bytes(content)
            self._names = names
            for path in self.folder.glob("*.txt"):
                if path.stem not in names.values():
                    path.unlink(missing_ok=True)

    def read(self) -> Scene:
        from explorer.gui.classroom import storing

        scene = storing.from_data(self._data(), "The last scene")
        if not isinstance(scene, Scene):
            raise InputError("The last scene is damaged.")
        return scene

    def set_aside(self) -> Path:
        """Keep it as an ordinary scene file, without acting on anything in it."""
        from explorer.gui.classroom import storing

        path = state_folder() / "not-reopened.scene"
        with replacing(path) as draft:
            draft.write_bytes(storing.encoded(self._data()))
        return path

    def _data(self) -> Any:
        try:
            return json.loads(self._path.read_bytes(), object_hook=self._inlined)
        except (OSError, ValueError) as error:
            raise InputError("The last scene is damaged.") from error

    def _inlined(self, data: dict[str, Any]) -> Any:
        if set(data) != {"long"}:
            return data
        name = uuid.UUID(str(data["long"])).hex
        with (self.folder / f"{name}.txt").open(encoding="utf-8", newline="") as file:
            string = "".join(iter(lambda: file.read(_SLICE), ""))
        self._names[string] = name
        return string

    def _outlined(self, data: Any, names: dict[str, str]) -> Any:
        if isinstance(data, dict):
            return {key: self._outlined(item, names) for key, item in data.items()}
        if isinstance(data, list):
            return [self._outlined(item, names) for item in data]
        if not isinstance(data, str) or len(data) < _LONG:
            return data
        name = names.setdefault(data, self._names.get(data) or uuid.uuid4().hex)
        if not (path := self.folder / f"{name}.txt").exists():
            with (
                replacing(path) as draft,
                draft.open("w", encoding="utf-8", errors="replace", newline="") as file,
            ):
                file.writelines(data[start : start + _SLICE] for start in range(0, len(data), _SLICE))
        return {"long": name}
