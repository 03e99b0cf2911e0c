"""The vocabulary that BPE has learned so far, newest first, with the tree of one token."""

from typing import Any

import numpy as np
from numpy.typing import NDArray
from PySide6.QtCore import Qt, Signal

from explorer.core.tokenize.history import History
from explorer.gui.views.tokens.narration import written
from explorer.gui.views.tokens.tree import MergeTree
from explorer.gui.widgets.controls import line_edit
from explorer.gui.widgets.labels import Label
from explorer.gui.widgets.layout import Card
from explorer.gui.widgets.table import Column, DataTable


class LearnedCard(Card):
    picked = Signal(int)

    def __init__(self) -> None:
        self.search, self.table = line_edit("Search"), DataTable("Vocabulary so far")
        self.caption, self.tree = Label(role="muted", wrap=True), MergeTree()
        super().__init__("Vocabulary", self.search, (self.table, 5), self.caption, (self.tree, 4))
        self._size = 0
        self.table.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.table.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOn)
        self.search.textChanged.connect(self.table.set_filter)
        self.table.selected.connect(lambda row: self.picked.emit(self._size - 1 - row))
        self.tree.clicked.connect(self.picked)

    def show_step(self, history: History, labels: NDArray[Any], step: int, token: int | None) -> None:
        self._size = size = history.characters + step
        self.title.setText(f"Vocabulary of {size:,}")
        about = "How often the token stands in the text at this step. Later merges use some up."
        self.table.show_columns(
            [
                Column("Id", np.arange(size)[::-1], str),
                Column("Token", labels[:size][::-1], chips=True, stretch=True),
                Column("Count", history.counts(step)[::-1], about=about),
            ]
        )
        if token is not None and token < size:
            self.table.select(size - 1 - token)
        elif token is None and step:
            token = size - 1
        self.tree.show_token(history.labels, history.learned.merges, token)
        self.caption.setText(
            "" if token is None else origin(history.labels[token], token - history.characters)
        )


def origin(label: str, merge: int) -> str:
    token = f"“{written(label)}”"
    return f"Merge {merge + 1:,} makes {token}:" if merge >= 0 else f"{token} is a single character."
