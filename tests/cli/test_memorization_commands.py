import pytest

CATS = "the cat sat on the mat. the cat ate the rat.\na rat ran at the cat and the cat sat on the rat!"
PASSAGE = "the rat sat on a big mat and the cat ate the mat."


@pytest.fixture
def cats(tmp_path):
    (tmp_path / "cats.txt").write_text(CATS)
    return tmp_path / "cats.txt"


@pytest.fixture
def tracing(command, cats):
    cats.with_name("passage.txt").write_text(PASSAGE)
    return lambda *more: command(
        "trace", cats, "--tokenizer", "word", "--passage", cats.with_name("passage.txt"), *more
    )


def test_trace_gives_lengths_shares_and_sources(tracing):
    found = tracing("--min-span", 3, "--json").json
    assert found["copied_lengths"] == [1, 1, 1, 2, 1, 0, 0, 1, 2, 3, 3, 4, 2]
    assert (found["longest_copy"], found["copied_share"]) == (4, pytest.approx(5 / 13))
    assert found["novelty"][:2] == pytest.approx([2 / 13, 0.5]) and found["novelty"][13:] == [None] * 7
    assert [span["text"] for span in found["spans"]] == ["and the cat", "the cat ate the"]
    for span in found["spans"]:
        assert CATS[span["source_start"] : span["source_end"]] == span["text"]
        assert PASSAGE[span["passage_start"] : span["passage_end"]] == span["text"]


def test_trace_prints_the_spans_of_at_least_the_minimum_for_people(tracing):
    printed = tracing("--min-chars", 12).out
    assert "31% of 13 tokens" in printed and "the␣cat␣ate␣the" in printed and "and␣the␣cat" not in printed


def test_a_span_given_in_two_units_is_refused(tracing):
    refused = tracing("--min-chars", 12, "--min-span", 3)
    assert refused.status == 2 and "not both" in refused.err


def test_memorization_matches_a_naive_model(command, cats):
    options = ["--tokenizer", "char", "-n", 4, "--smoothing", "kneser-ney", "--prefix", 6, "--suffix", 5]
    (result,) = command("memorization", cats, *options, "--json").json["results"]
    measures = [result[name] for name in ("forced_share", "greedy_extractable", "extraction_probability")]
    assert measures == pytest.approx([0.8202247191, 0.5783132530, 0.2268714459])


def test_undefined_measures_are_null_with_their_reasons(command, tmp_path):
    (tmp_path / "one.txt").write_text("w")
    found = command("memorization", tmp_path / "one.txt", "-n", 1, "--json").json
    assert found["results"][0]["extraction_probability"] is None
    assert found["baseline"] == {"copied_share": None, "longest_copy": None}
    assert len(found["remarks"]) == 2


def test_each_further_experiment_has_its_option(command):
    arguments = ["memorization", "sample:poem", "-n", 4, "--extractable", 2, "--membership", "--remedies"]
    arguments += ["--canary", "door code 73", "--copies", "0,2"]
    found = command(*arguments, "--json").json
    assert [entry["extraction_probability"] for entry in found["extractable"]] == [1, 1]
    assert [(entry["copies"], entry["rank"]) for entry in found["canary"]] == [(0, 100), (2, 1)]
    assert found["membership"][0]["auc"] > 0.8
    assert [entry["copied_share"] > 0 for entry in found["remedies"]] == [True, True, False]
    printed = command(*arguments).out
    assert all(heading in printed for heading in ("Suffix", "Exposure", "AUC", "Draws altered"))
