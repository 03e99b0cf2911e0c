"""The Perplexity view: three sections above the strip of the text's parts."""

from collections.abc import Mapping
from functools import partial

from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QMenu

from explorer.core.display import shortened
from explorer.core.evaluation.split import DEFAULT_SHARES
from explorer.core.text.samples import read_sample
from explorer.core.text.sources import read_text
from explorer.gui.view import View
from explorer.gui.views.perplexity.curves import CurvesPage
from explorer.gui.views.perplexity.page import Page
from explorer.gui.views.perplexity.state import PerplexityState, Section
from explorer.gui.views.perplexity.strip import SplitStrip
from explorer.gui.views.perplexity.surprise import SurprisePage
from explorer.gui.views.perplexity.tuning import TuningPage
from explorer.gui.views.perplexity.work import Bench, Outcome, Setup
from explorer.gui.widgets.controls import Button
from explorer.gui.widgets.export import ask_to_open
from explorer.gui.widgets.layout import row

_FILES = ("development", "test")


class PerplexityView(View[PerplexityState]):
    initial = PerplexityState()

    def build(self) -> None:
        self._bench = Bench()
        self._outcome: Outcome | None = None
        # Results that arrive faster than they can be drawn are drawn once.
        self._drawing = QTimer(self, singleShot=True, interval=0)
        self._drawing.timeout.connect(self._present)
        self.curves, self.tuning, self.surprise = CurvesPage(self), TuningPage(self), SurprisePage(self)
        self._pages: dict[Section, tuple[str, Page]] = {
            Section.CURVES: ("Curves", self.curves),
            Section.TUNING: ("Tuning", self.tuning),
            Section.SURPRISE: ("Why this number?", self.surprise),
        }
        self.add_tabs("section", self._pages)
        self.strip = SplitStrip()
        self.strip.changed.connect(lambda shares: self.change(shares=shares))
        self.files = {
            part: Button("", partial(self.change, **{part: None}), "close", tip=f"Drop the {part} file")
            for part in _FILES
        }
        self.data = Button(
            "Data ▾", icon="file-outline", role="flat", tip="Choose a test or development file"
        )
        menu = QMenu(self.data)
        for part in reversed(_FILES):
            menu.addAction(f"Choose a {part} file…", partial(self._ask_for, part))
        menu.addAction(
            "Reset the split", partial(self.change, shares=DEFAULT_SHARES, test=None, development=None)
        )
        self.data.setMenu(menu)
        self.add(row((self.strip, 1), *self.files.values(), self.data))

    def refresh(self) -> None:
        state, workspace = self.state, self.workspace
        # With a separate test text, the end of the text is given up only when tuning needs it.
        tuning = bool(state.needs_development and state.test and not state.development)
        self.strip.show_shares(state.shares, tuning or not (state.test or state.development), not state.test)
        for part, button in self.files.items():
            text = getattr(state, part)
            button.setVisible(text is not None)
            button.setText(
                f"{part.capitalize()}: {shortened(text.name, 24)}".replace("&", "&&") if text else ""
            )
        self.note.clear()
        setup = Setup(workspace.corpus, state.shares, state.test, state.development, tuning)
        task = self._page.task()
        remedies = (
            ("Choose a test file…", partial(self._ask_for, "test")),
            ("Open a longer sample", partial(workspace.open, partial(read_sample, "detective"))),
        )
        self.compute(partial(self._bench.run, setup, task), self._show, key=(setup, task), remedies=remedies)
        if self._outcome and (self._outcome.setup, self._outcome.task) != (setup, task):
            self._outcome = None
        self._present()

    def restyle(self) -> None:
        self._invalidate()

    def facts(self) -> Mapping[str, str]:
        return self._page.facts if self._outcome else {}

    @property
    def complete(self) -> bool:
        return super().complete and not self._drawing.isActive()

    @property
    def _page(self) -> Page:
        return self._pages[self.state.section][1]

    def _show(self, outcome: Outcome | None) -> None:
        self._outcome = outcome
        self.strip.show_sizes(outcome.split if outcome else None)
        if outcome is None:
            self.headline.clear()
            for _, page in self._pages.values():
                page.results.hide()
        else:
            self._drawing.start()

    def _present(self) -> None:
        # While a refresh is due, the result may be that of a section which was just left.
        if (outcome := self._outcome) and not self._due:
            self._page.results.show()
            self._page.present(outcome.result)

    def _ask_for(self, part: str) -> None:
        if path := ask_to_open(self, f"Choose a {part} file"):
            self.compute(
                partial(read_text, path), lambda text: self.change(**{part: text}), purpose=part, dim=False
            )
