"""Where did this come from? A generated or pasted passage beside its source."""

from functools import partial

from PySide6.QtCore import QMimeData, Signal
from PySide6.QtWidgets import QPlainTextEdit

from explorer.core.display import counted, percent
from explorer.core.generation import Sampling, generate
from explorer.core.memorization.evidence import Copy, copies
from explorer.core.memorization.trace import Length
from explorer.core.model import Model
from explorer.core.places import Places, places_of
from explorer.gui.requests import ShowInText
from explorer.gui.theme import theme
from explorer.gui.views.memorization.page import Page, records_csv
from explorer.gui.views.memorization.ribbons import Ribbons
from explorer.gui.views.memorization.state import Section
from explorer.gui.views.memorization.traced import SEAM, Traced, run_ground, run_ink
from explorer.gui.widgets.controls import Button, Segmented
from explorer.gui.widgets.excerpt import Excerpt, Span
from explorer.gui.widgets.export import export_button, offer, picture_actions, save
from explorer.gui.widgets.flow import Outline, TokenFlow
from explorer.gui.widgets.layout import Card, Part, split, wrapping

_EDITABLE = 20_000
_INVITATION = "Type or paste a passage to trace"


class PassageBox(QPlainTextEdit):
    """Qt hangs on a very long line, so a long passage is traced without being put into the box."""

    changed = Signal(object)

    def __init__(self) -> None:
        super().__init__()
        self._passage = ""
        self.setTabChangesFocus(True)
        self.setMaximumHeight(theme.px(72))
        self.setAccessibleName("Passage")
        self.setPlaceholderText(_INVITATION)
        self.textChanged.connect(self._announce)

    def show_passage(self, passage: str) -> None:
        if passage == self._passage:
            return
        self._passage, long = passage, len(passage) > _EDITABLE
        self.blockSignals(True)
        self.setPlainText("" if long else passage)
        self.blockSignals(False)
        too_long = f"{len(passage):,} characters, too many to edit here. Type or paste to replace them."
        self.setPlaceholderText(too_long if long else _INVITATION)

    def insertFromMimeData(self, source: QMimeData) -> None:
        if len(pasted := source.text()) > _EDITABLE:
            self.show_passage(pasted)
            self.changed.emit(pasted)
        else:
            super().insertFromMimeData(source)

    def _announce(self) -> None:
        self._passage = self.toPlainText()
        self.setPlaceholderText(_INVITATION)
        self.changed.emit(self._passage)


def _written(model: Model, seed: int, minimum: Length) -> Traced:
    """The run that the Generate view shows for this seed."""
    return Traced.of_run(model.corpus, generate(model, Sampling(seed=seed)), minimum)


def _places(traced: Traced, number: int) -> Places:
    span = traced.spans[number]
    return places_of(traced.corpus, traced.sequence[span.start : span.stop])


class SourcePage(Page):
    section, question = Section.SOURCE, "Where did this come from?"

    def build(self) -> tuple[Part, ...]:
        view = self.view
        self._traced: Traced | None = None
        self._number: int | None = None
        self._places: Places | None = None
        self.origin = view.bind(Segmented({False: "Generated", True: "Pasted"}), "pasted", "Passage to trace")
        self.box = PassageBox()
        self.box.changed.connect(lambda passage: view.change(passage=passage, span=-1, occurrence=0))
        self.again = Button("Write another", self._write_another, "dice-multiple-outline")
        self.flow, self.excerpt, self.ribbons = (
            TokenFlow("Traced passage", running=True),
            Excerpt("Source"),
            Ribbons(),
        )
        self.flow.selected.connect(self._choose_token)
        offer(self.flow, [*picture_actions(self.flow), ("Save the copied runs as CSV…", self._save_runs)])
        self.ribbons.chosen.connect(self._choose)
        self.earlier = Button("", partial(self._step, -1), "chevron-left", "flat", "Previous occurrence")
        self.later = Button("", partial(self._step, 1), "chevron-right", "flat", "Next occurrence")
        self.open = Button("", self._open, "text-long", "flat", "Open in the Text view")
        self.passage_card = Card("Passage", self.box, (self.flow, 1), tools=(export_button(self.flow),))
        self.source_card = Card("Source", (self.excerpt, 1), tools=(self.earlier, self.later, self.open))
        self._show_source()
        return (
            wrapping(self.origin, self.again, self.minimum_box()),
            (split((self.passage_card, 1), (self.source_card, 1)), 1),
            Card("", self.ribbons),
        )

    def refresh(self) -> None:
        state, model = self.state, self.workspace.model
        self.box.show_passage(state.passage)
        self.box.setVisible(state.pasted)
        self.again.setVisible(not state.pasted)
        if state.pasted:
            started = self.compute(
                Traced.of_text, self._show, model.corpus, state.passage, state.study().minimum
            )
        else:
            started = self.compute(_written, self._show, model, state.seed, state.study().minimum)
        if not started:
            self._find_places()

    def restyle(self) -> None:
        self._show_source()

    def _show(self, traced: Traced) -> None:
        self._traced, found, runs = traced, traced.trace, counted(len(traced.spans), "run")
        share, longest, seams = percent(found.copied_share), counted(found.longest_copy, "token"), found.seams
        self.facts = {
            "copied_share": share,
            "longest_copy": longest,
            "runs": runs,
            "seams": counted(seams, "seam"),
        }
        traced.show_in(self.flow)
        self.excerpt.show_text(traced.corpus.text.content)
        title = "Your passage" if self.state.pasted else f"Written by the model, seed {self.state.seed}"
        self.passage_card.title.setText(title + f"  ·  {SEAM} marks a seam" * bool(seams))
        if not found.measured.any():
            empty = "The model chose none of these tokens: the text is too short for this context."
            self.answer(
                "Paste a passage to see what it copies from the text." if self.state.pasted else empty
            )
        elif not traced.spans:
            self.answer(f"This passage copies no run of {found.minimum}; its longest copy has {longest}.")
        else:
            spliced = f", spliced together at {counted(seams, 'seam')}" * bool(seams)
            self.answer(f"{share} of this passage is copied word for word, in {runs}{spliced}.")
        self._number = self._places = None
        self._find_places()

    def _find_places(self) -> None:
        if not (traced := self._traced):
            return
        number = self.state.span if 0 <= self.state.span < len(traced.spans) else traced.longest
        if number != self._number:
            self._number, self._places = number, None
        if number is not None:
            self.compute(_places, partial(self._receive, traced, number), traced, number, detail=True)
        self._show_source()

    def _receive(self, traced: Traced, number: int, places: Places) -> None:
        if (traced, number) == (self._traced, self._number):
            self._places = places
            self._show_source()

    def _occurrence(self) -> tuple[int, int, int]:
        """Which occurrence of the chosen run is on show, and where. The first is known before the search."""
        assert self._traced and self._number is not None
        if not (places := self._places):
            span = self._traced.spans[self._number]
            return 0, span.source_start, span.source_end
        at = self.state.occurrence % len(places.starts)
        return at, int(places.starts[at]), int(places.ends[at])

    def _show_source(self) -> None:
        traced, number = self._traced, self._number
        span = traced.spans[number] if traced and number is not None else None
        self.open.setVisible(span is not None)
        for button in (self.earlier, self.later):
            button.setVisible(span is not None and span.occurrences > 1)
        if not traced:
            return
        if span is None or number is None:
            self.source_card.title.setText("Source")
            self.excerpt.highlight(())
            self.ribbons.show_runs(traced)
            return
        at, start, end = self._occurrence()
        self.facts["occurrences"] = times = (
            "once" if span.occurrences == 1 else counted(span.occurrences, "time")
        )
        which = f"; this is number {at + 1:,}" * (span.occurrences > 1)
        self.source_card.title.setText(f"Run {number + 1:,} occurs {times} in the text{which}")
        self.flow.set_outlines([Outline(span.start, span.stop, run_ink(number))])
        if self.flow.selection is None or traced.span_at(self.flow.selection) != number:
            self.flow.scroll_to(span.start)
        self.excerpt.scroll_to(start)
        self.excerpt.highlight([Span(start, end, run_ground(number), underline=True)])
        self.ribbons.show_runs(traced, number, (start, end))

    def _choose_token(self, token: int) -> None:
        if self._traced and (number := self._traced.span_at(token)) is not None:
            self._choose(number)

    def _choose(self, number: int) -> None:
        self.view.change(span=number, occurrence=0)

    def _step(self, by: int) -> None:
        self.view.change(occurrence=self.state.occurrence + by)

    def _open(self) -> None:
        self.workspace.request(ShowInText(*self._occurrence()[1:]))

    def _save_runs(self) -> None:
        if traced := self._traced:
            save(self, "Copied runs.csv", lambda: records_csv(Copy, copies(traced.corpus, traced.trace)))

    def _write_another(self) -> None:
        self.view.change(seed=self.state.seed + 1, span=-1, occurrence=0)
