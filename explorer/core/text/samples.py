"""The texts that come with the program, each with the settings that show it best."""

from dataclasses import dataclass
from importlib.resources import files

from explorer.core.errors import InputError
from explorer.core.settings import Settings, TieChoice, TokenizerKind, Units
from explorer.core.text.cleaning import clean
from explorer.core.text.text import Text

MODEL_WRITTEN = "model-written"


@dataclass(frozen=True)
class Sample:
    name: str
    title: str
    summary: str
    credit: str
    defaults: Settings

    @property
    def source(self) -> str:
        return f"sample:{self.name}"


HOMEWORK = Settings(tokenizer=TokenizerKind.WORD, units=Units.LINE, n=1)
_LECTURE_TIES = (TieChoice(0, "d", "o"), TieChoice(1, "do", "g"), TieChoice(2, "dog", "s"))

SAMPLES = (
    Sample(
        "poem",
        "The Goose Who Went After the Moon",
        "A rhyming story with refrains: noise at n = 0, recitation at n = 15.",
        MODEL_WRITTEN,
        Settings(tokenizer=TokenizerKind.BPE, min_frequency=10),
    ),
    Sample(
        "detective",
        "The Short Weight",
        "A detective's story, told in short, dry sentences.",
        MODEL_WRITTEN,
        Settings(),
    ),
    Sample(
        "naturalist",
        "A Letter Concerning Rooks",
        "A country naturalist's letter, in long and courteous sentences.",
        MODEL_WRITTEN,
        Settings(),
    ),
    Sample(
        "sam",
        "I am Sam",
        "Three sentences for working out bigrams by hand.",
        "a lecture example, after Jurafsky and Martin and Dr. Seuss",
        HOMEWORK,
    ),
    Sample(
        "dogs",
        "Do dogs like dogs?",
        "One question for working out byte-pair encoding by hand.",
        "a lecture example",
        Settings(tokenizer=TokenizerKind.BPE, min_frequency=2, merges=3, tie_choices=_LECTURE_TIES, n=1),
    ),
    Sample(
        "python",
        "The Python language reference",
        "A long text written by people, read from your own Python.",
        "Python Software Foundation",
        Settings(),
    ),
)
DEFAULT = SAMPLES[0].source
PROSE = ("detective", "naturalist")


def read_sample(name: str) -> Text:
    sample = next((sample for sample in SAMPLES if sample.name == name), None)
    if sample is None:
        names = ", ".join(sample.name for sample in SAMPLES)
        raise InputError(f"There is no sample “{name}”. Choose one of {names}.")
    return Text(sample.title, clean(_content(name)), sample.defaults, (f"Sample: {sample.credit}.",))


def _content(name: str) -> str:
    if name == "python":
        from pydoc_data.topics import topics

        return "\n".join(topics.values())
    return files("explorer.resources").joinpath("samples", f"{name}.txt").read_text(encoding="utf-8")
