"""A second tokenizer and counts, fitted on the training part alone, and the text kept from them."""

from dataclasses import dataclass
from functools import cached_property

from explorer.core.corpus import Corpus, Passage
from explorer.core.evaluation.split import DEFAULT_SHARES, Shares, Split, split_text
from explorer.core.model import Model
from explorer.core.settings import Settings
from explorer.core.text.text import Text


@dataclass(frozen=True, eq=False)
class HeldOut:
    """Serves every n, method and parameter: only `settings.counting` calls for a new one."""

    split: Split
    corpus: Corpus
    test: Passage

    @classmethod
    def build(
        cls,
        text: Text,
        settings: Settings,
        shares: Shares = DEFAULT_SHARES,
        test: Text | None = None,
        development: Text | None = None,
        tuning: bool = False,
        reuse: Corpus | None = None,
    ) -> "HeldOut":
        """Split as `split_text` does. `reuse` saves work if it is a corpus of the same training text."""
        split = split_text(text, settings.units, shares, test, development, tuning)
        train = reuse.text if reuse and reuse.text.content == split.train.content else split.train
        # The ties of the training part are not those of the whole text.
        corpus = Corpus.build(train, settings.but(tie_choices=()), reuse)
        return cls(split, corpus, corpus.read(split.test.content))

    @cached_property
    def development(self) -> Passage:
        return self.corpus.read(self.split.development.content)

    def model(self, settings: Settings) -> Model:
        """The model with these settings that has seen only the training part."""
        return Model(self.corpus, settings.but(tie_choices=()))
