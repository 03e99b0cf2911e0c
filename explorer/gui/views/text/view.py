"""The text itself."""

from dataclasses import dataclass, field

from explorer.core.display import counted
from explorer.gui.requests import Request, ShowInText
from explorer.gui.view import View
from explorer.gui.widgets.excerpt import Excerpt, Span
from explorer.gui.widgets.layout import Card
from explorer.gui.workspace import OF_TEXT


@dataclass(frozen=True)
class TextState:
    span: tuple[int, int] = field(default=(0, 0), metadata=OF_TEXT)


class TextView(View[TextState]):
    initial = TextState()

    def build(self) -> None:
        self.excerpt = Excerpt("The text")
        self.add((Card("", self.excerpt), 1))

    def refresh(self) -> None:
        text, tokens = self.workspace.text, self.workspace.corpus.tokens
        self.headline.setText(f"{text.name} is cut into {counted(len(tokens), 'token')}.")
        self.excerpt.show_text(text.content)
        self.excerpt.highlight([Span(*self.state.span)])
        self.excerpt.scroll_to(self.state.span[0])

    def receive(self, request: Request) -> None:
        if isinstance(request, ShowInText):
            self.change(span=(request.start, request.end))
