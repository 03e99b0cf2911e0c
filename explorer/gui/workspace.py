"""All that is on show: the text, the settings, the model made of them, and each view's state."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from dataclasses import dataclass, fields, replace
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

from PySide6.QtCore import QObject, Signal

from explorer.core import progress
from explorer.core.display import shortened
from explorer.core.errors import InputError
from explorer.core.files import replacing
from explorer.core.settings import Settings
from explorer.core.text.text import Text
from explorer.gui.jobs import Jobs
from explorer.gui.preparation import MODEL, Preparation
from explorer.gui.requests import Request, ShowInTable

if TYPE_CHECKING:
    from explorer.core.corpus import Corpus
    from explorer.core.model import Model

OF_TEXT = {"of_text": True}
"""Metadata for a field of a view's state that goes back to its default when another text is opened."""


@dataclass(frozen=True, eq=False)
class _Built:
    text: Text
    settings: Settings
    corpus: Corpus
    model: Model


def _build(text: Text, settings: Settings, last: _Built | None, preparation: Preparation) -> _Built:
    progress.report(f"Opening {shortened(text.name)}")
    # Imported on the worker: loading numba would keep the window from showing.
    from explorer.core.corpus import Corpus
    from explorer.core.model import Model

    preparation.wait(MODEL)
    corpus = Corpus.build(text, settings, last.corpus if last else None)
    return _Built(text, settings, corpus, Model(corpus, settings))


def _write(path: Path, content: Callable[[], bytes]) -> str:
    progress.report(f"Saving {path.name}")
    with replacing(path) as draft:
        draft.write_bytes(content())
    return f"Saved {path}"


class Workspace(QObject):
    """`text`, `settings`, `corpus` and `model` always belong together, and exist once `ready`.

    `wanted` runs ahead of `settings` while a model is being made.
    """

    changed = Signal()
    """There is a new model."""
    opened = Signal()
    """The new model is of a newly opened text or scene. Sent before `changed`."""
    text_closed = Signal()
    """Another text has taken the place of the one that was open, and not by editing. Sent before `opened`."""
    wanted_changed = Signal()
    state_changed = Signal(str)
    view_changed = Signal()
    requested = Signal()
    cancelled = Signal()
    problem = Signal(str)
    announced = Signal(str)
    """A passing remark for the status line, such as "Saved plot.png"."""

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self.jobs, self.preparation = Jobs(self), Preparation()
        self.wanted = Settings()
        self.wanted_text: Text | None = None
        self.view = "table"
        self.states: dict[str, Any] = {}
        self.pending_request: Request | None = None
        self.may_replace_text: Callable[[], bool] = lambda: True
        """Asked before another text is opened. Whoever holds unsaved edits puts the question here."""
        self._built: _Built | None = None
        self._building: object = None
        self._on_arrival: Callable[[], None] | None = None

    @property
    def ready(self) -> bool:
        return self._built is not None

    @property
    def busy(self) -> bool:
        """Whether another model is on its way."""
        return self.jobs.running("workspace/")

    @property
    def text(self) -> Text:
        return self._current.text

    @property
    def settings(self) -> Settings:
        return self._current.settings

    @property
    def corpus(self) -> Corpus:
        return self._current.corpus

    @property
    def model(self) -> Model:
        return self._current.model

    @property
    def _current(self) -> _Built:
        assert self._built, "no text is open yet"
        return self._built

    def open(self, read: Callable[[], Text]) -> None:
        """Open the text that `read` returns on a worker, with its own default settings."""
        if self.may_replace_text():
            self.jobs.start("workspace/read", read, self._adopt, self.problem.emit)

    def edit(self, text: Text) -> None:
        """Go on with a changed version of the open text, keeping the settings and the views' states."""
        self._want(text, self.wanted.but(tie_choices=()))

    def change(self, **changes: Any) -> None:
        """Change settings by name. Refused ones are reported, and leave all as it was."""
        if any(changes.get(name, now) != now for name, now in self._pair_counting()):
            changes.setdefault("tie_choices", ())
        try:
            settings = self.wanted.but(**changes)
        except InputError as error:
            self.wanted_changed.emit()
            self.problem.emit(str(error))
        else:
            if settings != self.wanted:
                self._want(self.wanted_text, settings)

    def _pair_counting(self) -> list[tuple[str, object]]:
        """The settings under which the ties that were chosen among arose."""
        return [(name, getattr(self.wanted, name)) for name in ("tokenizer", "units", "lowercase")]

    def restore(self, text: Text, settings: Settings, view: str, states: Mapping[str, Any]) -> None:
        """Show exactly this, all at once, as soon as its model is made."""
        if self._built and _identity(text) == _identity(self.text):
            text = self.text
        elif not self.may_replace_text():
            return
        self.jobs.cancel("workspace/read")
        self._on_arrival = partial(self._arrive, dict(states), view)
        self._want(text, settings)

    def cancel(self) -> None:
        """Stop all work, and go back to the last completed text and settings."""
        self.cancelled.emit()
        self.jobs.cancel()
        self._go_back()

    def close(self) -> None:
        self.preparation.stop()
        self.jobs.wait("save/")
        self.jobs.close()

    def save(self, path: Path, content: Callable[[], bytes], saved: Callable[[], None] | None = None) -> None:
        """Write what `content` returns on a worker, and say how it went."""
        work = partial(_write, path, content)
        self.jobs.start(f"save/{path}", work, self.announced.emit, self.problem.emit, saved)

    def set_state(self, view: str, state: object) -> None:
        self.states[view] = state
        self.state_changed.emit(view)

    def show_view(self, view: str) -> None:
        if view != self.view:
            self.view, self.pending_request = view, None
            self.view_changed.emit()

    def request(self, request: Request) -> None:
        self.show_view(request.view)
        self.pending_request = request
        self.requested.emit()

    def _adopt(self, text: Text) -> None:
        self._on_arrival = self._arrive_afresh
        self._want(text, text.defaults)

    def _arrive_afresh(self) -> None:
        self._arrive({view: _without_text(state) for view, state in self.states.items()}, self.view)

    def _arrive(self, states: dict[str, Any], view: str) -> None:
        self.states, self.pending_request = states, None
        self.opened.emit()
        self.show_view(view)

    def _want(self, text: Text | None, settings: Settings) -> None:
        self.wanted_text, self.wanted = text, settings
        self.wanted_changed.emit()
        # A corpus on its way is not thrown away for a change of n: `_catch_up` applies that afterwards.
        if text and not (
            self.jobs.running("workspace/model") and self._building == (text, settings.counting)
        ):
            self._start(text, self._built)

    def _start(self, text: Text, last: _Built | None) -> None:
        self._building = (text, self.wanted.counting)
        work = partial(_build, text, self.wanted, last, self.preparation)
        results: list[_Built] = []
        self.jobs.start(
            "workspace/model", work, results.append, self._refuse, lambda: self._catch_up(*results)
        )

    def _catch_up(self, built: _Built) -> None:
        if built.settings != self.wanted:
            self._start(built.text, built)
            return
        if isinstance(self.pending_request, ShowInTable) and self._built and built.corpus is not self.corpus:
            # Its ids would now mean other tokens.
            self.pending_request = None
        another = self._built and self._built.text is not built.text
        self._built, on_arrival, self._on_arrival = built, self._on_arrival, None
        if on_arrival:
            if another:
                self.text_closed.emit()
            on_arrival()
        self.changed.emit()

    def _refuse(self, problem: str) -> None:
        self._go_back()
        self.problem.emit(problem)

    def _go_back(self) -> None:
        self._on_arrival = self._building = None
        self.wanted_text, self.wanted = (self.text, self.settings) if self._built else (None, Settings())
        self.wanted_changed.emit()


def _identity(text: Text) -> object:
    return (text.name, text.content, text.defaults)


def _without_text(state: Any) -> Any:
    initial = type(state)()
    names = [field.name for field in fields(state) if field.metadata.get("of_text")]
    return replace(state, **{name: getattr(initial, name) for name in names})
