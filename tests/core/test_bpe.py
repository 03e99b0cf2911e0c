from collections import Counter

import numpy as np
import pytest
import regex
from hypothesis import example, given
from hypothesis import strategies as st

from explorer.core import progress
from explorer.core.errors import InputError
from explorer.core.settings import Settings, TieChoice
from explorer.core.tokenize.base import UNKNOWN
from explorer.core.tokenize.export import save_tokenizer_json
from explorer.core.tokenize.history import Stop, record_history
from explorer.core.tokenize.merging import RANKED
from explorer.core.tokenize.training import train_tokenizer
from tests.reference.bpe import naive_steps, replaced

PIECE = r" ?[\p{L}\p{M}]+| ?\p{N}+| ?[^\s\p{L}\p{M}\p{N}]+|\s+(?!\S)|\s+"
DOGS = "do dogs like dogs?"
TEXTS = st.lists(st.sampled_from(["a", "aaa", "b", "ab", " ", "\n", "1", "中", "."]), max_size=40).map(
    "".join
)
SETTINGS = st.builds(
    Settings,
    tokenizer=st.sampled_from(["bpe", "bpe-words"]),
    units=st.sampled_from(["none", "line"]),
    min_frequency=st.integers(1, 3),
)


def pieces_of(text, settings):
    units = [line for line in text.split("\n") if line.strip()] if settings.units == "line" else [text]
    return units if settings.tokenizer == "bpe" else [p for unit in units for p in regex.findall(PIECE, unit)]


def merges_of(history):
    return [history.spelled(history.merge(step)) for step in range(len(history))]


@given(TEXTS, SETTINGS, st.integers(0, 30))
@example("aaaa", Settings(tokenizer="bpe", min_frequency=1), 1)
@example("aaaaa\naaa\naa", Settings(tokenizer="bpe", min_frequency=1, units="line"), 4)
def test_the_trainer_equals_a_recount_at_every_step(text, settings, start):
    history, steps = (
        record_history(text, settings),
        list(naive_steps(pieces_of(text, settings), settings.min_frequency)),
    )
    assert merges_of(history) == [pair for _, _, pair in steps[:-1]]
    assert len(set(history.labels)) == len(history.labels)
    for step, (tokens, ranking, _) in enumerate(steps):
        whole = history.window(step, 0, len(text))
        assert [history.labels[token] for token in whole.ids] == tokens
        assert [text[a:b] for a, b in zip(whole.starts, whole.ends, strict=True)] == tokens
        overlapping = (whole.ends > start) & (whole.starts < start + 3)
        assert history.window(step, start, start + 3).ids.tolist() == whole.ids[overlapping].tolist()
        assert history.lengths[step] == len(tokens)
        assert +Counter(dict(zip(history.labels, history.counts(step), strict=False))) == Counter(tokens)
        assert [(history.spelled(pair), pair.frequency) for pair in history.ranking(step)] == ranking[:RANKED]
        tied = [pair for pair, count in ranking if count == ranking[0][1]]
        assert [history.spelled(pair) for pair in history.tied_pairs(step)] == tied
        if step < len(history):
            joins = whole.starts[:-1][whole.removed[1:] == step].tolist()
            assert history.next_occurrence(step, start) == next((at for at in joins if at > start), joins[0])


@given(
    TEXTS,
    SETTINGS,
    st.dictionaries(st.integers(0, 4), st.tuples(*[st.sampled_from(["a", "b", " ", "aa"])] * 2)),
)
def test_a_choice_applies_only_at_a_tie(text, settings, choices):
    chosen = settings.but(tie_choices=[TieChoice(step, *pair) for step, pair in choices.items()])
    expected = [
        pair for _, _, pair in naive_steps(pieces_of(text, settings), settings.min_frequency, choices)
    ]
    assert merges_of(record_history(text, chosen)) == expected[:-1]


@given(TEXTS, TEXTS, SETTINGS)
def test_new_text_is_encoded_by_the_merges_in_order(text, other, settings):
    tokenizer, tokens = train_tokenizer(text, settings)
    assert tokenizer.decode(tokens.ids) == "".join(pieces_of(text, settings))
    assert tokenizer.encode(text, settings.units).ids.tolist() == tokens.ids.tolist()
    pieces = [list(piece) for piece in pieces_of(other, settings)]
    for pair in merges_of(record_history(text, settings)):
        pieces = [replaced(piece, *pair) for piece in pieces]
    expected, encoded = (
        [token for piece in pieces for token in piece],
        tokenizer.encode(other, settings.units),
    )
    assert [other[a:b] for a, b in zip(encoded.starts, encoded.ends, strict=True)] == expected
    assert encoded.ids.tolist() == [
        tokenizer.labels.index(t) if t in tokenizer.labels else UNKNOWN for t in expected
    ]


def test_the_dogs_merge_as_worked_out_by_hand():
    history = record_history(DOGS, Settings(tokenizer="bpe", min_frequency=2))
    assert merges_of(history) == [("d", "o"), (" ", "do"), ("g", "s"), (" do", "gs")]
    assert history.lengths.tolist() == [18, 15, 13, 11, 9]


def test_choices_at_the_ties_give_the_merges_of_the_lecture():
    choices = [TieChoice(0, "d", "o"), TieChoice(1, "do", "g"), TieChoice(2, "dog", "s")]
    settings = Settings(tokenizer="bpe", min_frequency=2, tie_choices=choices)
    tokenizer, tokens = train_tokenizer(DOGS, settings.but(merges=3))
    assert "|".join(tokenizer.pieces(tokens.ids)) == "do| |dogs| |l|i|k|e| |dogs|?"
    assert merges_of(record_history(DOGS, settings))[3] == (" ", "dogs")


@pytest.mark.parametrize(
    ("changes", "stop"),
    [
        ({"min_frequency": 1}, Stop.NO_PAIRS),
        ({}, Stop.TOO_RARE),
        ({"min_frequency": 2, "merges": 1}, Stop.LIMIT),
    ],
)
def test_training_says_why_it_stopped(changes, stop):
    assert record_history(DOGS, Settings(tokenizer="bpe", **changes)).stop is stop


def test_a_literal_unk_is_ordinary_text_and_unknown_characters_stay():
    tokenizer, _ = train_tokenizer("<unk>\n<unk>", Settings(tokenizer="bpe", units="line", min_frequency=2))
    known = tokenizer.labels.index("<unk>")
    assert tokenizer.encode("??<unk>é").ids.tolist() == [UNKNOWN, UNKNOWN, known, UNKNOWN]


def test_tokens_too_long_for_the_library_still_encode_but_cannot_be_exported(tmp_path):
    text = "a" * 1_000_000 + "\n" + "a" * 70_000 + "\nbcbc" * 3
    tokenizer, tokens = train_tokenizer(text, Settings(tokenizer="bpe", units="line", min_frequency=2))
    encoded = tokenizer.encode(text, "line")
    assert max(map(len, tokenizer.labels)) > 100_000
    assert np.array_equal(encoded.ids, tokens.ids) and np.array_equal(encoded.bounds, tokens.bounds)
    with pytest.raises(InputError, match="65,535 bytes"):
        save_tokenizer_json(tokenizer, tmp_path / "tokenizer.json")


def test_training_reports_between_merges_so_that_it_can_be_cancelled():
    stages = []
    with progress.watching(lambda stage, fraction: stages.append(stage)):
        train_tokenizer("a" * 1_000_000, Settings(tokenizer="bpe"))
    assert sum(stage.startswith("Merging") for stage in stages) >= 2
