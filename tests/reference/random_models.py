"""Small random texts and settings, each as a real model and as a naive one."""

from hypothesis import strategies as st

from explorer.core.model import Model
from explorer.core.settings import Settings
from explorer.core.text.sources import text_from
from tests.reference.naive import NaiveModel


def lines(alphabet="aaabbcd", longest=30):
    return st.lists(st.text(st.sampled_from(alphabet), min_size=1, max_size=longest), min_size=1, max_size=5)


@st.composite
def random_settings(draw, smoothing):
    n = draw(st.integers(0, 5))
    weights = st.lists(st.sampled_from([0, 0.1, 0.5, 2]), min_size=n + 1, max_size=n + 2).filter(any)
    return Settings(
        tokenizer="char",
        units=draw(st.sampled_from(["none", "line"])),
        min_count=draw(st.sampled_from([1, 1, 3])),
        closed=draw(st.booleans()),
        count_start=draw(st.booleans()),
        n=n,
        smoothing=smoothing,
        k=draw(st.sampled_from([0.1, 2])),
        discount=draw(st.sampled_from([0.75, 0.1, 1])),
        alpha=draw(st.sampled_from([0.4, 1])),
        lambdas=draw(st.just(()) | weights),
    )


def units_of(text_lines, settings):
    return [list(line) for line in text_lines] if settings.units == "line" else [list("\n".join(text_lines))]


def both_models(text_lines, settings):
    model = Model.train(text_from("random", "\n".join(text_lines)), settings)
    return model, NaiveModel(units_of(text_lines, settings), settings)


def ids_of(model, labels):
    vocabulary = model.corpus.vocabulary
    ids = {vocabulary.label(token): token for token in range(len(vocabulary.members))}
    return [ids[label] for label in labels]
