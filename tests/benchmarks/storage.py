"""Our ARPA files read by KenLM, our 8-bit trie beside KenLM's, and the time until the view is full.

python -m tests.benchmarks.storage TRAINING_TEXT TEST_TEXT
"""

import os
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from dataclasses import replace
from itertools import product
from pathlib import Path

import numpy as np

from explorer.core.evaluation.heldout import HeldOut
from explorer.core.model import Model
from explorer.core.settings import Settings
from explorer.core.smoothing import METHODS
from explorer.core.storage.arpa import save_arpa
from explorer.core.storage.comparison import Comparison, Format, Recipe
from explorer.core.storage.ngrams import needs_units
from explorer.core.storage.words import Words
from explorer.core.text.sources import read_text
from tests.benchmarks.timing import medians, show

LENGTHS = {"word": (0, 2), "char": (4,), "bpe": (3,)}
TOLERANCE = 1e-4


def spelled(corpus, sequence):
    """One unit to a line, without markers."""
    words, vocabulary = Words.of(corpus.vocabulary), corpus.vocabulary
    units = np.split(sequence, np.flatnonzero(sequence == vocabulary.start)[1:])
    inner = [unit[1:-1] for unit in units] if vocabulary.has_units else units
    return b"".join(
        b" ".join(words.spellings[word] for word in words.numbers[unit]) + b"\n" for unit in inner
    )


def run(*command, given=b""):
    return subprocess.run(command, input=given, capture_output=True, check=True).stdout


def query(path, held_out):
    """log₂ P of each token. KenLM's own total is summed in single precision."""
    flags = () if held_out.corpus.vocabulary.has_units else ("-n",)
    output = run("query", *flags, "-v", "word", path, given=spelled(held_out.corpus, held_out.test.sequence))
    return np.array([float(entry.split()[-1]) for entry in output.split(b"\t") if entry.strip()]) * np.log2(
        10
    )


def check_arpa(train, test, path):
    """A zero is −99 to KenLM. It must fall on the same tokens, and the perplexity is that of the others."""
    differences = []
    for (tokenizer, lengths), units in product(LENGTHS.items(), ("none", "line")):
        settings = Settings(tokenizer=tokenizer, units=units)
        held_out, own = HeldOut.build(train, settings, test=test), []
        for n, method in product(lengths, METHODS):
            model = held_out.model(settings.but(n=n, smoothing=method))
            if not needs_units(model):
                save_arpa(model, path)
                ours, theirs = model.score(held_out.test).log2_probabilities, query(path, held_out)
                possible = np.isfinite(ours)
                assert np.array_equal(possible, theirs > -98 * np.log2(10)), (tokenizer, units, n, method)
                own.append(abs(2 ** (ours - theirs)[possible].mean() - 1))
        print(f"  {tokenizer:<5} units {units:<5} {len(own):>3} models, perplexity within {max(own):.1e}")
        differences += own
    assert max(differences) < TOLERANCE


def compare_tries(train, test, path):
    for tokenizer, units in (("word-punct", "none"), ("word", "line")):
        settings = Settings(tokenizer=tokenizer, units=units, n=4, smoothing="kneser-ney")
        held_out, recipe = HeldOut.build(train, settings, test=test), Recipe(Format.QUANTISED, 8)
        comparison, binary = Comparison.prepare(held_out, settings), path.with_suffix(".trie")
        ours, exact = comparison.measure(recipe, comparison.build(recipe)), comparison.exact.perplexity
        save_arpa(held_out.model(settings), path)
        run("build_binary", "-q", "8", "-b", "8", "-S", "1G", "trie", path, binary)
        theirs = binary.stat().st_size, 2 ** -query(binary, held_out).mean()
        for name, (size, perplexity) in {"ours": (ours.bytes, ours.perplexity), "KenLM": theirs}.items():
            print(f"  {tokenizer:<11}{name:<6}{size:>12,} bytes, perplexity {perplexity / exact - 1:+.3%}")


def time_export(train, path):
    settings = Settings(tokenizer="word", units="line", n=4, smoothing="modified-kneser-ney")
    held_out = HeldOut.build(train, settings, test=train)
    lines = spelled(held_out.corpus, held_out.corpus.sequence)
    rivals = {
        "lmplz": lambda: run(
            "lmplz", "-o", "5", "-S", "1G", "--discount_fallback", "--arpa", path, given=lines
        ),
        "ours, in-process": lambda: save_arpa(Model.train(train, settings), path),
    }
    show("From the text to an ARPA file, n = 4", medians(rivals, 3), "lmplz")


def time_view(train, test):
    """From a click on Storage until all six forms and a lookup are shown, with the text already open."""
    from PySide6.QtWidgets import QApplication

    from explorer.gui import app
    from explorer.gui.views.storage.state import StorageState
    from explorer.gui.window import Window

    application = QApplication([])
    app.prepare()
    window, times = Window(), []
    window.show()

    def settle():
        application.processEvents()
        while not window.settled:
            time.sleep(0.002)
            application.processEvents()

    for _ in range(4):
        window.workspace.show_view("text")
        window.workspace.open(lambda: replace(train, defaults=Settings(n=4, smoothing="kneser-ney")))
        settle()
        start = time.perf_counter()
        window.workspace.set_state("storage", StorageState(test=test))
        window.workspace.show_view("storage")
        settle()
        assert window.view.table.model().rowCount() == len(Format), window.view.problem.text()
        times.append(time.perf_counter() - start)
    print(
        f"The view fills in {times[0]:.2f} s the first time, and then in {statistics.median(times[1:]):.2f} s"
    )
    window.close()


def main(train, test):
    with tempfile.TemporaryDirectory() as folder:
        os.environ.update(QT_QPA_PLATFORM="offscreen", MARKOV_EXPLORER_STATE=folder)
        time_view(train, test)
        if not all(map(shutil.which, ("query", "build_binary", "lmplz"))):
            print("KenLM is not on the PATH, so the comparisons are skipped.")
            return
        path = Path(folder, "model.arpa")
        print("The 8-bit trie, n = 4")
        compare_tries(train, test, path)
        time_export(train, path)
        print("ARPA files read by query")
        check_arpa(train, test, path)


if __name__ == "__main__":
    main(*map(read_text, sys.argv[1:]))
