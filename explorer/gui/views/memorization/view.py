"""What a model copies, from where, and when it starts."""

from collections.abc import Mapping

from explorer.core.errors import InputError
from explorer.gui.requests import Request, TracePassage
from explorer.gui.view import View
from explorer.gui.views.memorization.extraction import ExtractionPage
from explorer.gui.views.memorization.leaks import LeaksPage
from explorer.gui.views.memorization.onset import OnsetPage
from explorer.gui.views.memorization.page import Page
from explorer.gui.views.memorization.remedies import RemediesPage
from explorer.gui.views.memorization.source import SourcePage
from explorer.gui.views.memorization.state import MemorizationState, Section


class MemorizationView(View[MemorizationState]):
    initial = MemorizationState()

    def build(self) -> None:
        self.source, self.onset, self.extraction = SourcePage(self), OnsetPage(self), ExtractionPage(self)
        self.leaks, self.remedies = LeaksPage(self), RemediesPage(self)
        titled = {
            "Where from?": self.source,
            "When does it start?": self.onset,
            "What can be extracted?": self.extraction,
            "Can it leak?": self.leaks,
            "What helps?": self.remedies,
        }
        self._pages: dict[Section, Page] = {page.section: page for page in titled.values()}
        self.add_tabs("section", {page.section: (title, page) for title, page in titled.items()})

    def refresh(self) -> None:
        page = self._pages[self.state.section]
        for purpose in self._unfinished():
            if not purpose.startswith(page.section):
                self.abandon(purpose)
        page.repeat_answer()
        try:
            page.refresh()
        except InputError as problem:
            # Only a scene can hold a value that its control would refuse.
            self.problem.say(
                str(problem), ("Reset", lambda: self.workspace.set_state(self.name, self.initial))
            )

    def receive(self, request: Request) -> None:
        if isinstance(request, TracePassage):
            self.change(section=Section.SOURCE, pasted=True, passage=request.passage, span=-1, occurrence=0)

    def restyle(self) -> None:
        self.source.restyle()

    def facts(self) -> Mapping[str, str]:
        return self._pages[self.state.section].facts
