"""Where the program keeps its own files, and how any file is written."""

import atexit
import os
import shutil
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from pathlib import Path
from uuid import uuid4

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
        Path(name).mkdir(0o700, parents=True, exist_ok=True)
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
        # Not from `tempfile`, whose files and folders only their owner may read.
        draft = target.parent / f".writing-{uuid4().hex}"
        draft.touch(0o600 if target.exists() else 0o666)
        try:
            yield draft
            if target.exists():
                shutil.copymode(target, draft)
            draft.replace(target)
        finally:
            draft.unlink(missing_ok=True)
    except OSError as error:
        raise InputError(f"Cannot write {path}: {error.strerror or error}. Choose another place.") from error


def user_path(name: str | Path) -> Path:
    """A path as a user typed it, with ~ for the home folder."""
    return Path(os.path.expanduser(name))  # noqa: PTH111 - Path.expanduser raises on "~draft.txt".
