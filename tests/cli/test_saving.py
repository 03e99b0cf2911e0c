"""How a text was saved, and where, changes no result."""

import os
import subprocess
import sys
from unicodedata import normalize

import pytest

TEXT = "Zoë aime le café.\nLe café aime Zoë, naïve.\n\nZoë boit le café crème.\n" * 4
SAVED = {
    "windows.txt": ("\ufeff" + TEXT.replace("\n", "\r\n")).encode(),
    "classic mac": TEXT.replace("\n", "\r").encode(),
    "decomposed.TXT": normalize("NFD", TEXT).encode(),
    "stray spaces.txt": ("\n \n" + TEXT.replace("\n", " \t\n").replace("le ", "le\xa0") + "\n\n").encode(),
    "é [1] & 'co' #100%.txt": TEXT.rstrip().encode("utf-16"),
}


@pytest.fixture
def plain(tmp_path):
    (path := tmp_path / "plain é.txt").write_text(TEXT, encoding="utf-8")
    return path


@pytest.mark.parametrize(("tokenizer", "units"), [("char", "none"), ("word", "line"), ("bpe", "paragraph")])
def test_every_way_of_saving_gives_the_same_results(command, plain, tokenizer, units):
    def results(path):
        lines = [
            ["tokens", path],
            ["table", path, "--context", "le café"],
            ["perplexity", path, "-n", 1],
            ["perplexity", plain, "--test", path, "--dev", path, "--tune", "-n", 1],
            ["trace", plain, "--passage", path],
            ["classify", "--class", f"a={path}", "--class", "b=sample:sam", "--sentence", "le café"],
        ]
        return [command(*line, "--tokenizer", tokenizer, "--units", units, "--json").json for line in lines]

    expected = results(plain)
    for name, data in SAVED.items():
        (path := plain.with_name(name)).write_bytes(data)
        assert results(path) == expected, name


@pytest.mark.parametrize(
    "line",
    [
        ["table", "--context", "le café", "--explain", "crème"],
        ["score", "--sentence", "Zoë aime le café"],
        ["generate", "--seed", "1", "--prompt", "le café"],
    ],
)
def test_typed_text_is_read_as_a_file_is(command, plain, line):
    decomposed = [normalize("NFD", word).replace(" ", "\xa0") for word in line]
    undecoded = [word.encode().decode("ascii", "surrogateescape") for word in line]
    expected = command(*line, plain, "--json").json
    assert command(*undecoded, plain, "--json").json == expected
    answer = command(*decomposed, plain, "--json").json
    if "text" in answer:
        # It begins with the prompt as that was typed.
        answer["text"] = normalize("NFKC", answer["text"])
    assert answer == expected
    assert "not valid UTF-8" in command(*line[:-1], "caf\udce9", plain).err


def test_an_ascii_locale_changes_nothing(command, plain):
    line = ["table", str(plain), "--context", "le café"]
    locale = os.environ | {"LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0"}
    printed = subprocess.check_output([sys.executable, "-m", "explorer", *line], env=locale).decode()
    assert printed.splitlines() == command(*line).out.splitlines()
    assert "After [le café], seen 8 times" in printed
