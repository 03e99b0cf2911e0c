"""The three pages of the Tokens view. Only the one in sight computes."""

from collections.abc import Mapping

from explorer.gui.view import View
from explorer.gui.views.tokens.merges import MergesPage
from explorer.gui.views.tokens.state import Tab, TokensState
from explorer.gui.views.tokens.trial import TrialPage
from explorer.gui.views.tokens.vocabulary import VocabularyPage

_TITLES = {Tab.MERGES: "Watch BPE", Tab.TRY: "Try it", Tab.VOCABULARY: "Vocabulary"}
_JOBS = {Tab.MERGES: ("history", "ties"), Tab.TRY: ("tokenizers", "cuts"), Tab.VOCABULARY: ("vocabulary",)}


class TokensView(View[TokensState]):
    initial = TokensState()

    def build(self) -> None:
        self.merges, self.trial, self.vocabulary = MergesPage(self), TrialPage(self), VocabularyPage(self)
        self._pages: dict[Tab, MergesPage | TrialPage | VocabularyPage] = {
            Tab.MERGES: self.merges,
            Tab.TRY: self.trial,
            Tab.VOCABULARY: self.vocabulary,
        }
        pages = {tab: (_TITLES[tab], page) for tab, page in self._pages.items()}
        self.add_tabs("tab", pages, *(page.tools for page in self._pages.values()))

    def refresh(self) -> None:
        for tab, page in self._pages.items():
            page.tools.setVisible(tab == self.state.tab)
            for purpose in _JOBS[tab] if tab != self.state.tab else ():
                if self.workspace.jobs.running(f"{self.name}/{purpose}/"):
                    self.abandon(purpose)
        self._pages[self.state.tab].refresh()

    def facts(self) -> Mapping[str, str]:
        return self._pages[self.state.tab].facts()
