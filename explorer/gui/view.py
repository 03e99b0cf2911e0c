"""What every view is built on. `explorer/README.md` shows how to write one."""

from collections.abc import Callable, Generator, Mapping
from dataclasses import replace
from functools import partial
from typing import Any, Generic, TypeVar, cast

from PySide6.QtCore import QSize, QTimer
from PySide6.QtGui import QHideEvent, QShowEvent
from PySide6.QtWidgets import QStackedWidget, QVBoxLayout, QWidget

from explorer.gui.requests import Request
from explorer.gui.theme import theme
from explorer.gui.widgets.controls import Binding, Segmented
from explorer.gui.widgets.labels import Label, describe
from explorer.gui.widgets.layout import Part, fill, row
from explorer.gui.widgets.notice import Notice, Remedy, Veil
from explorer.gui.workspace import Workspace

State = TypeVar("State")
Result = TypeVar("Result")
Control = TypeVar("Control", bound=QWidget)


class View(QWidget, Generic[State]):
    """A subclass sets `initial` and writes `build` and `refresh`. It is made only once there is a model."""

    initial: State
    """A frozen dataclass of plain data, with a default for every field: all that a scene must save."""

    def __init__(self, name: str, workspace: Workspace, parent: QWidget) -> None:
        super().__init__(parent)
        self.name, self.workspace = name, workspace
        self.headline = Label(role="headline", wrap=True)
        self.problem, self.note = Notice(problem=True), Notice()
        self.tabs: Segmented | None = None
        """The sections that the keyboard steps through."""
        self._bindings: list[tuple[str, Binding]] = []
        self._keys: dict[str, object] = {}
        self._stale: set[str] = set()
        self._due = True
        content = QWidget()
        self._layout, self.body = QVBoxLayout(self), QVBoxLayout(content)
        self._layout.setContentsMargins(20, 14, 20, 16)
        self._layout.setSpacing(10)
        self.body.setContentsMargins(0, 0, 0, 0)
        self.body.setSpacing(12)
        fill(self._layout, self.headline, self.problem, self.note, (content, 1))
        self._veil = Veil(content)
        self._timer = QTimer(self, singleShot=True, interval=0)
        self._timer.timeout.connect(self._refresh)
        self.build()
        workspace.changed.connect(self._invalidate)
        workspace.opened.connect(self._forget)
        workspace.requested.connect(self._invalidate)
        workspace.state_changed.connect(self._follow_state)
        workspace.cancelled.connect(self._offer_resuming)
        workspace.jobs.changed.connect(self._follow_jobs)
        theme.changed.connect(self._restyle)

    def build(self) -> None:
        """Make the widgets, and `add` them."""
        raise NotImplementedError

    def refresh(self) -> None:
        """Show the current model and state. Called after either changed, and only while in sight."""
        raise NotImplementedError

    def receive(self, request: Request) -> None:
        """Act on another view's request, usually by `change`. `refresh` follows."""

    def restyle(self) -> None:
        """Follow a new theme or zoom, where colours were handed to a widget and not read while painting."""

    def facts(self) -> Mapping[str, str]:
        """What is on show, written for people, for the `{name}` placeholders in a lesson's captions."""
        return {}

    @property
    def complete(self) -> bool:
        """Whether the view shows all that it will. Screenshots, lessons and tests wait for this."""
        return not (self._due or self.workspace.busy or self.workspace.jobs.running(f"{self.name}/"))

    @property
    def state(self) -> State:
        return cast(State, self.workspace.states.get(self.name, self.initial))

    def change(self, **changes: Any) -> None:
        """Change fields of the state. Bound controls follow at once, and `refresh` soon after."""
        if (state := replace(cast(Any, self.state), **changes)) != self.state:
            self.workspace.set_state(self.name, state)

    def remember(self, **changes: Any) -> None:
        """Like `change`, without `refresh`: for what is already on show, such as an animation's step."""
        self.workspace.states[self.name] = replace(cast(Any, self.state), **changes)
        self._show_state()

    def add(self, *parts: Part) -> None:
        """Put widgets below the headline. `(widget, 1)` takes the room that is left."""
        fill(self.body, *parts)

    def bind(self, control: Control, field: str, name: str, tip: str = "") -> Control:
        """Tie `control` to a field of the state, both ways, and name it for screen readers."""
        describe(control, name, tip)
        binding = Binding(control, lambda value: self.change(**{field: value}))
        binding.show(getattr(self.state, field))
        self._bindings.append((field, binding))
        return control

    def add_tabs(self, field: str, pages: Mapping[Any, tuple[str, QWidget]], *tools: QWidget) -> None:
        """Tabs and `tools` above the headline, and pages below it. `pages` maps a value to title and page."""
        tabs = self.bind(Segmented({value: title for value, (title, _) in pages.items()}), field, "Section")
        stack = _Pages()
        self.add((stack, 1))
        for _, page in pages.values():
            stack.addWidget(page)
        tabs.changed.connect(lambda value: stack.setCurrentWidget(pages[value][1]))
        stack.setCurrentWidget(pages[tabs.value()][1])
        self._layout.insertWidget(0, row(tabs, None, *tools))
        self.tabs = tabs

    def compute(
        self,
        work: Callable[[], Result | Generator[Result, None, None]],
        show: Callable[[Result], object],
        *,
        purpose: str = "result",
        key: object = None,
        dim: bool = True,
        finish: Callable[[], object] | None = None,
        remedies: tuple[Remedy, ...] = (),
    ) -> bool:
        """Run `work` on a worker, in place of the last job with this purpose, and `show` its result.

        `work` must not touch the view: bind the model and the state into it. If it returns a generator,
        each value is shown. Nothing runs, and False is returned, if `key` equals the last one for this
        purpose. A problem appears in the view, with buttons for the `remedies`.
        """
        if key is not None and self._keys.get(purpose) == key:
            return False
        self._keys[purpose] = key
        if dim:
            self._stale.add(purpose)
        deliver, fail = partial(self._deliver, purpose, show), partial(self._fail, purpose, remedies)
        self.workspace.jobs.start(self._job(purpose), work, deliver, fail, finish)
        return True

    def abandon(self, purpose: str = "result") -> None:
        """Stop a job whose result is no longer wanted."""
        self._keys.pop(purpose, None)
        self._stale.discard(purpose)
        self.workspace.jobs.cancel(self._job(purpose))

    def heightForWidth(self, width: int) -> int:
        # The page scrolls only when the view cannot be squeezed any further.
        return self._layout.minimumHeightForWidth(width)

    def showEvent(self, event: QShowEvent) -> None:
        if self._due:
            self._timer.start()

    def hideEvent(self, event: QHideEvent) -> None:
        if not event.spontaneous() and (unfinished := self._unfinished()):
            self._due = True
            for purpose in unfinished:
                self.abandon(purpose)

    def _job(self, purpose: str) -> str:
        return f"{self.name}/{purpose}/"

    def _unfinished(self) -> list[str]:
        return [purpose for purpose in self._keys if self.workspace.jobs.running(self._job(purpose))]

    def _deliver(self, purpose: str, show: Callable[[Any], object], result: object) -> None:
        self._stale.discard(purpose)
        self._follow_jobs()
        show(result)

    def _fail(self, purpose: str, remedies: tuple[Remedy, ...], problem: str) -> None:
        self._keys.pop(purpose, None)
        if purpose in self._stale:
            self.headline.clear()
        self.problem.say(problem, *remedies)

    def _offer_resuming(self) -> None:
        if unfinished := self._unfinished():
            for purpose in unfinished:
                del self._keys[purpose]
            self.note.say(_STOPPED, ("Resume", self._invalidate))

    def _follow_jobs(self) -> None:
        self._veil.dim(bool(self._stale) or self.workspace.busy)

    def _follow_state(self, name: str) -> None:
        if name == self.name:
            self._invalidate()

    def _forget(self) -> None:
        self._keys.clear()
        self.workspace.jobs.cancel(f"{self.name}/")

    def _invalidate(self) -> None:
        self._due = True
        self._show_state()
        self._timer.start()

    def _show_state(self) -> None:
        for field, binding in self._bindings:
            binding.show(getattr(self.state, field))

    def _refresh(self) -> None:
        if not self.isVisible() or not self._due:
            return
        request = self.workspace.pending_request
        if request and request.view == self.name:
            self.workspace.pending_request = None
            self.receive(request)
        self._due = False
        self._stale &= set(self._unfinished())
        self.problem.clear()
        if self.note.text() == _STOPPED:
            self.note.clear()
        self.refresh()
        self._follow_jobs()

    def _restyle(self) -> None:
        self.restyle()
        self.update()


_STOPPED = "Stopped before the end."


class _Pages(QStackedWidget):
    """Unlike a plain stack, it needs only as much room as the page in sight."""

    def hasHeightForWidth(self) -> bool:
        return False

    def minimumSizeHint(self) -> QSize:
        page = self.currentWidget()
        return page.minimumSizeHint() if page else QSize()
