"""Where the program keeps its own files, and how any file is written."""

import atexit
import os
import shutil
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from pathlib import Path

import platformdirs

from explorer.core.errors import InputError

_APP = "markov-explorer"


def cache_folder() -> Path:
    """For what can be made again: compiled kernels and downloaded books."""
    return _writable("MARKOV_EXPLORER_CACHE", platformdirs.user_cache_dir(_APP, appauthor=False))


def state_folder() -> Path:
    """For preferences, the last scene and the log."""
    return _writable("MARKOV_EXPLORER_STATE", platformdirs.user_state_dir(_APP, appauthor=False))


def _writable(variable: str, default: str) -> Path:
    folder = _usable(os.environ.get(variable, default))
    # Child processes must find the same folder, also when it is a temporary one.
    os.environ[variable] = str(folder)
    return folder


@cache
def _usable(name: str) -> Path:
    try:
        Path(name).mkdir(parents=True, exist_ok=True)
        tempfile.TemporaryFile(dir=name).close()
    except OSError:
        name = tempfile.mkdtemp(prefix=f"{_APP}-")
        atexit.register(shutil.rmtree, name, ignore_errors=True)
    return Path(name)


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """Yield a path to write to. It takes the place of `path` only if the block finishes."""
    try:
        target = path.resolve()
        with tempfile.TemporaryDirectory(dir=target.parent, prefix=".writing-") as folder:
            draft = Path(folder, target.name)
            yield draft
            if target.exists():
                shutil.copymode(target, draft)
            draft.replace(target)
    except OSError as error:
        raise InputError(f"Cannot write {path}: {error.strerror or error}. Choose another place.") from error
