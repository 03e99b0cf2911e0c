"""Long work reports how far it is. Whoever watches may stop it by raising from the report."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar

Watcher = Callable[[str, float | None], None]

_watcher: ContextVar[Watcher | None] = ContextVar("watcher", default=None)


@contextmanager
def watching(watcher: Watcher) -> Iterator[None]:
    """Send every report made inside the block to `watcher`."""
    previous = _watcher.set(watcher)
    try:
        yield
    finally:
        _watcher.reset(previous)


def report(stage: str, fraction: float | None = None) -> None:
    """Say what is being done ("Counting") and, if known, what share of it is finished."""
    if watcher := _watcher.get():
        watcher(stage, fraction)


def slices(stage: str, total: int, size: int) -> Iterator[tuple[int, int]]:
    """Cut `range(total)` into (start, stop) pairs of at most `size`, reporting before each."""
    for start in range(0, total, size):
        report(stage, start / total)
        yield start, min(start + size, total)
