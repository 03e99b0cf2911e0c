import pytest


@pytest.fixture
def sentence(tmp_path):
    def write(content):
        path = tmp_path / "sentence.txt"
        path.write_text(content, encoding="utf-8")
        return path

    return write


def test_results_go_by_method_and_then_by_n(command):
    results = command("perplexity", "sample:poem", "--json").json["results"]
    expected = [(name, n) for name in ("mle", "add-k", "kneser-ney") for n in range(9)]
    assert [(result["smoothing"], result["n"]) for result in results] == expected
    assert [result["parameters"] for result in results[::9]] == [{}, {"k": 0.1}, {"discount": 0.75}]
    assert len({result["tokens"] for result in results}) == 1
    assert "train_perplexity" not in results[0]


def test_a_test_file_gives_the_worked_example(command, sentence):
    options = ("-n", 1, "--smoothing", "mle,laplace", "--json")
    mle, laplace = command("perplexity", "sample:sam", "--test", sentence("I like Sam"), *options).json[
        "results"
    ]
    assert (mle["perplexity"], mle["tokens"]) == (None, 4)
    assert mle["zeros"] > 0
    assert laplace["perplexity"] == pytest.approx(3120**0.25)


def test_training_perplexity_is_that_of_the_training_text(command, sentence):
    path = sentence("a b a c")
    (result,) = command(
        "perplexity", path, "--test", path, "-n", 1, "--smoothing", "mle", "--train", "--json"
    ).json["results"]
    assert result["train_perplexity"] == pytest.approx(8**0.25)


def test_the_split_decides_how_much_is_tested(command, sentence):
    result = command("perplexity", sentence("a " * 100), "--split", "50,20,30", "--json").json["results"][0]
    assert result["tokens"] == 30


def test_tuned_parameters_give_the_same_result_when_passed_back(command):
    common = ("perplexity", "sample:poem", "-n", 2, "--json", "--smoothing")
    add_k, mixed = command(*common, "add-k,interpolation", "--tune").json["results"]
    assert add_k["parameters"]["k"] != 0.1
    weights = ",".join(map(str, mixed["parameters"]["lambdas"]))
    again = command(*common, "add-k,interpolation", "--k", add_k["parameters"]["k"], "--lambdas", weights)
    assert again.json["results"] == [add_k, mixed]


def test_a_development_file_is_what_tuning_sees(command):
    options = ("--test", "sample:detective", "--tune", "-n", 2, "--smoothing", "add-k", "--json")
    own, foreign = (
        command("perplexity", "sample:poem", "--dev", source, *options).json["results"][0]["parameters"]["k"]
        for source in ("sample:poem", "sample:naturalist")
    )
    assert own < 1e-4 < foreign


def test_people_get_a_table_with_infinity_and_the_unknown_share(command):
    out = command("perplexity", "sample:detective", "-n", "0..2", "--train").out
    assert all(part in out for part in ("2 (trigram)", "∞", "D = 0.75", "Training", "%) unknown"))


@pytest.mark.parametrize(
    ("arguments", "status", "message"),
    [
        (("sample:sam",), 1, "too short to split"),
        (("sample:poem", "--split", "80,20"), 2, "three shares"),
        (("sample:poem", "--split", "90,0,10", "--tune"), 1, "development part is empty"),
        (("sample:poem", "--test", "missing.txt"), 1, "missing.txt"),
    ],
)
def test_problems_are_named(command, arguments, status, message):
    outcome = command("perplexity", *arguments)
    assert (outcome.status, outcome.out) == (status, "")
    assert message in outcome.err
