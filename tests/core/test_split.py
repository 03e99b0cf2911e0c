import pytest
from hypothesis import assume, given
from hypothesis import strategies as st

from explorer.core.errors import InputError, SettingError
from explorer.core.evaluation.heldout import HeldOut
from explorer.core.evaluation.split import split_text
from explorer.core.settings import Settings, Units
from explorer.core.text.sources import read_text, text_from

WORDS = text_from("words", " ".join(f"w{number:03}" for number in range(100)))
OTHER = text_from("other", "something else")


def sizes(split):
    return [len(part.content.split()) for part in (split.train, split.development, split.test)]


@pytest.mark.parametrize(
    ("shares", "expected"),
    [((80, 10, 10), [80, 10, 10]), ((2, 1, 1), [50, 25, 25]), ((9, 0, 1), [90, 0, 10])],
)
def test_the_parts_follow_the_shares(shares, expected):
    assert sizes(split_text(WORDS, Units.NONE, shares)) == expected


def test_a_text_without_spaces_is_cut_exactly():
    assert split_text(text_from("dna", "acgt" * 250), Units.NONE).cuts == (800, 900)


@given(st.lists(st.text("ab ", min_size=1, max_size=12).map(str.strip).filter(bool), min_size=8, max_size=40))
def test_every_unit_lands_whole_in_exactly_one_part(lines):
    try:
        split = split_text(text_from("lines", "\n".join(lines)), Units.LINE, (50, 20, 30))
    except InputError:
        assume(False)
    parts = (split.train, split.development, split.test)
    assert [line for part in parts for line in part.content.splitlines()] == lines


def test_a_line_keeps_its_own_end_marker():
    split = split_text(text_from("marked", "\n".join(["<s> I am Sam </s>"] * 10)), Units.LINE)
    assert split.train.content.endswith("</s>")
    assert split.test.content == "<s> I am Sam </s>"


@pytest.mark.parametrize(
    ("files", "expected"),
    [
        ({"test": OTHER}, [100, 0, 2]),
        ({"test": OTHER, "tuning": True}, [90, 10, 2]),
        ({"development": OTHER}, [90, 2, 10]),
        ({"test": OTHER, "development": OTHER, "tuning": True}, [100, 2, 2]),
    ],
)
def test_a_separate_file_gives_its_part_back_to_training(files, expected):
    assert sizes(split_text(WORDS, Units.NONE, **files)) == expected


@pytest.mark.parametrize(
    ("shares", "part"), [((0, 1, 1), "training"), ((1, 1, 0), "test"), ((1, 0, 1), "development")]
)
def test_a_needed_part_that_is_empty_is_named(shares, part):
    with pytest.raises(InputError, match=f"its {part} part is empty"):
        split_text(WORDS, Units.NONE, shares, tuning=True)


@pytest.mark.parametrize("shares", [(0, 0, 0), (-1, 1, 1), (float("nan"), 1, 1), (1, float("inf"), 1)])
def test_impossible_shares_are_refused(shares):
    with pytest.raises(SettingError):
        split_text(WORDS, Units.NONE, shares)


def test_held_out_text_reaches_neither_the_tokenizer_nor_the_counts():
    held_out = HeldOut.build(
        text_from("tail", "ab " * 80 + "yy " * 10 + "zz " * 10), Settings(tokenizer="bpe")
    )
    assert set("".join(held_out.corpus.tokenizer.labels)) == set("ab ")
    assert held_out.corpus.vocabulary.unknown in held_out.test.sequence
    assert held_out.corpus.vocabulary.unknown not in held_out.corpus.sequence


def test_choices_at_ties_do_not_apply_to_the_training_part():
    dogs = read_text("sample:dogs")
    held_out = HeldOut.build(dogs, dogs.defaults, test=OTHER)
    assert "dog" not in held_out.corpus.tokenizer.labels
    assert held_out.model(dogs.defaults).corpus is held_out.corpus


def test_a_corpus_of_the_same_training_text_is_reused():
    first = HeldOut.build(WORDS, Settings())
    assert HeldOut.build(WORDS, Settings(n=5), (80, 5, 15), reuse=first.corpus).corpus is first.corpus
    assert HeldOut.build(WORDS, Settings(), (70, 20, 10), reuse=first.corpus).corpus is not first.corpus
