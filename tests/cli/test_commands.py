import signal
import subprocess
import sys

import pytest


def test_the_table_lists_all_of_the_vocabulary_most_probable_first(command):
    answer = command("table", "sample:sam", "--context", "<s>", "--json").json
    assert (answer["context"], answer["total"], answer["vocabulary"]) == (["<s>"], 3, 9)
    assert answer["rows"][0] == {"token": "I", "count": 2, "probability": pytest.approx(2 / 3)}
    assert len(answer["rows"]) == 9


def test_an_infinite_value_is_null_in_json(command):
    answer = command("score", "sample:sam", "--sentence", "I like Sam", "--json").json
    assert (answer["log2_probability"], answer["perplexity"]) == (None, None)


def test_classes_come_in_the_order_given(command, tmp_path):
    eggs = tmp_path / "a=b.txt"
    eggs.write_text("I am Sam\nSam I am\nI am Sam\nI do not like green eggs and Sam\n")
    options = ["--tokenizer", "word", "--units", "line", "-n", 1, "--smoothing", "laplace", "--json"]
    classes = ["--class", "z=sample:sam", "--class", f"a={eggs}"]
    answer = command("classify", *classes, "--sentence", "I like green Sam", *options).json
    assert [(entry["name"], entry["posterior"]) for entry in answer["classes"]] == [
        ("z", pytest.approx(0.1877256)),
        ("a", pytest.approx(0.8122744)),
    ]


@pytest.mark.parametrize(
    ("arguments", "status", "words"),
    [
        ("table no-such-file.txt", 1, "no-such-file.txt"),
        ("table sample:sam --smoothing best", 2, "kneser-ney"),
        ("table sample:sam --k nan", 2, "above 0"),
        ("table sample:sam -n 1001", 2, "1,000"),
        ("table sample:sam --lambdas 1,2,3,4", 2, "needs 2"),
        ("memorisation sample:sam", 2, "memorization"),
        ("trace - --passage -", 2, "the other as a file"),
        ("table sample:sam --colour", 2, "--colour"),
        ("perplexity sample:poem -n 5..2", 2, "range"),
        ("perplexity sample:poem -n many", 2, "0..8"),
        ("classify --class sample:sam --sentence a", 2, "a name and a text"),
        ("classify --class a=sample:sam --class a=sample:dogs --sentence a", 2, "Two classes"),
    ],
)
def test_a_mistake_gets_a_short_message_and_its_exit_status(command, arguments, status, words):
    outcome = command(*arguments.split())
    assert (outcome.status, outcome.out) == (status, "")
    assert words in outcome.err


def test_only_the_window_imports_qt():
    command = [sys.executable, "-X", "importtime", "-m", "explorer", "table", "sample:sam"]
    imports = subprocess.run(command, capture_output=True, text=True, check=True).stderr
    assert "explorer.core.model" in imports
    assert "PySide6" not in imports


@pytest.mark.skipif(sys.platform == "win32", reason="A test cannot send Ctrl+C to one process there")
def test_an_interruption_during_the_imports_leaves_no_traceback():
    command = [sys.executable, "-X", "importtime", "-m", "explorer", "tokens", "-"]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stderr=subprocess.PIPE, text=True) as process:
        next(line for line in process.stderr if "typer" in line)
        process.send_signal(signal.SIGINT)
        assert "Traceback" not in process.stderr.read()
    assert process.returncode == -signal.SIGINT
