import math
from itertools import pairwise

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from explorer.core.classify import UNDECIDED, Classifier, Exam
from explorer.core.errors import InputError
from explorer.core.model import Model
from explorer.core.settings import Settings
from explorer.core.text.samples import PROSE, read_sample
from explorer.core.text.sources import text_from
from tests.reference.naive import NaiveModel
from tests.reference.random_models import lines, units_of


def classes(*contents):
    return {f"class {place}": text_from("text", content) for place, content in enumerate(contents)}


@given(
    first=lines("aab"),
    second=lines("bcd"),
    passage=lines("abcdx", 8),
    units=st.sampled_from(["none", "line"]),
)
def test_posteriors_follow_bayes_rule_over_one_shared_vocabulary(first, second, passage, units):
    settings = Settings(tokenizer="char", units=units, smoothing="kneser-ney")
    types = {token for text in (first, second) for unit in units_of(text, settings) for token in unit}
    models = [NaiveModel(units_of(text, settings), settings, types) for text in (first, second)]
    likelihoods = [
        math.prod(p for u in units_of(passage, settings) for p in m.probabilities(u)) for m in models
    ]
    classifier = Classifier.train(classes("\n".join(first), "\n".join(second)), settings)
    verdict = classifier.classify("\n".join(passage), settings)
    assert verdict.posteriors == pytest.approx([likelihood / sum(likelihoods) for likelihood in likelihoods])


@pytest.mark.parametrize("units", ["none", "sentence"])
def test_the_exam_equals_classifying_each_held_out_passage_alone(units):
    settings = Settings(tokenizer="word", units=units, smoothing="kneser-ney", n=3)
    exam = Exam.prepare({name: read_sample(name) for name in PROSE}, settings)
    models = [Model(corpus, settings) for corpus in exam.classifier.corpora]
    expected = np.zeros((2, 3), int)
    for true, text in enumerate(exam.held_out):
        bounds = text.tokens.bounds if units == "sentence" else range(0, len(text.tokens) + 1, 4)
        for first, stop in pairwise(bounds):
            ids = models[0].corpus.vocabulary.read(text.tokens.ids[first:stop])
            vocabulary, marked = models[0].corpus.vocabulary, units == "sentence"
            sequence = np.array([vocabulary.start, *ids, vocabulary.end]) if marked else ids
            expected[true, np.argmax([m.log2_probabilities(sequence)[marked:].sum() for m in models])] += 1
    [outcome] = exam.take([settings], 4)
    assert outcome.confusion.tolist() == expected.tolist()
    assert outcome.accuracy > 0.7


def test_equal_classes_tie_and_impossible_passages_have_no_posterior():
    settings = Settings(tokenizer="word", smoothing="laplace", closed=True)
    classifier = Classifier.train(classes("a b", "a b"), settings)
    assert classifier.classify("a", settings).winner == UNDECIDED
    assert np.isnan(classifier.classify("z", settings).posteriors).all()


def test_one_class_is_refused():
    with pytest.raises(InputError, match="at least two"):
        Classifier.train(classes("a b"), Settings())
