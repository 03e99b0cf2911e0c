"""The transition table: what follows a context, and how each probability comes about."""

from collections.abc import Mapping

from explorer.core.table.phrases import Phrase, one_line
from explorer.gui.requests import Request, ShowInTable
from explorer.gui.view import View
from explorer.gui.views.table.browse import BrowsePage
from explorer.gui.views.table.grid import GridPage
from explorer.gui.views.table.next_tokens import NextTokensPage
from explorer.gui.views.table.page import Page
from explorer.gui.views.table.score import ScorePage
from explorer.gui.views.table.state import Section, TableState


class TableView(View[TableState]):
    initial = TableState()

    def build(self) -> None:
        self.next, self.browse = NextTokensPage(self), BrowsePage(self)
        self.grid, self.score = GridPage(self), ScorePage(self)
        self._pages: dict[Section, tuple[str, Page]] = {
            Section.NEXT: ("Next token", self.next),
            Section.BROWSE: ("All contexts", self.browse),
            Section.GRID: ("Bigram grid", self.grid),
            Section.SCORE: ("Score a sentence", self.score),
        }
        self.add_tabs("section", self._pages)

    @property
    def page(self) -> Page:
        return self._pages[self.state.section][1]

    def refresh(self) -> None:
        if self.page is not self.browse:
            self.browse.stop()
        self.headline.setText(self.page.headline)
        self.page.refresh()

    def receive(self, request: Request) -> None:
        if isinstance(request, ShowInTable):
            corpus, context, token = self.workspace.corpus, request.context, request.token
            phrase = Phrase(one_line(context)) if isinstance(context, str) else Phrase.of(corpus, context)
            label = token if token is None or isinstance(token, str) else corpus.vocabulary.label(token)
            self.next.visit(phrase, label or "")

    def facts(self) -> Mapping[str, str]:
        return self.page.facts
