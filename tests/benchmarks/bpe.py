"""BPE training beside rustbpe and tokenizers 0.23, in-process, with its peak memory.

python -m tests.benchmarks.bpe CORPUS… [--trainer-python PYTHON]
"""

import argparse
import importlib.util
import json
import statistics
import subprocess
import sys
from pathlib import Path

from explorer.core.settings import Settings
from explorer.core.tokenize.history import record_history
from explorer.core.tokenize.rules import PIECES
from explorer.core.tokenize.training import train_tokenizer
from tests.benchmarks.timing import medians, seconds, show

WITHIN_WORDS = Settings(tokenizer="bpe-words", merges=2000, min_frequency=1)
ACROSS_SPACES = Settings(tokenizer="bpe", min_frequency=10)
LONGEST_FOR_TRAINER = 200_000  # its time grows about with the square of the text

TRAINER = """
import json, sys, time
from tokenizers import Tokenizer, models, trainers
text, tokenizer = open(sys.argv[1], encoding="utf-8").read(), Tokenizer(models.BPE())
start = time.perf_counter()
tokenizer.train_from_iterator([text], trainers.BpeTrainer(min_frequency=10, show_progress=False))
print(json.dumps([time.perf_counter() - start, json.loads(tokenizer.to_str())["model"]["merges"]]))
"""

MEMORY = r"""
import re, sys
from pathlib import Path
from explorer.core.settings import Settings
from explorer.core.tokenize.training import train_tokenizer
def kilobytes(name):
    return int(re.search(name + r":\s+(\d+)", Path("/proc/self/status").read_text())[1])
text, settings = Path(sys.argv[1]).read_text("utf-8"), Settings(tokenizer=sys.argv[2])
train_tokenizer(text[:1000], settings)
idle = kilobytes("VmRSS")
train_tokenizer(text, settings)
print((kilobytes("VmHWM") - idle) * 1024 / len(text))
"""


def run(python, script, *arguments):
    return json.loads(subprocess.check_output([python, "-c", script, *map(str, arguments)]))


def within_words(text):
    rivals = {"Markov Explorer": lambda: record_history(text, WITHIN_WORDS)}
    if importlib.util.find_spec("rustbpe"):
        import rustbpe

        # Given lines, rustbpe splits them on every core.
        lines, size = text.splitlines(keepends=True), 256 + WITHIN_WORDS.merges
        rivals["rustbpe"] = lambda: rustbpe.Tokenizer().train_from_iterator(
            iter(lines), size, pattern=PIECES.pattern
        )
    show("  bpe-words, 2,000 merges, with splitting and history", medians(rivals, 7), "rustbpe")


def across_spaces(path, text, python):
    history = record_history(text, ACROSS_SPACES)
    ours = [[history.labels[token] for token in history.merge(step)[:2]] for step in range(len(history))]
    times = {"Markov Explorer": []}
    for _ in range(3):
        times["Markov Explorer"].append(seconds(lambda: record_history(text, ACROSS_SPACES)))
        if python and len(text) <= LONGEST_FOR_TRAINER:
            taken, theirs = run(python, TRAINER, path)
            assert theirs == ours, "the merges differ from those of tokenizers"
            times.setdefault("tokenizers", []).append(taken)
    title = f"  bpe, minimum frequency 10, {len(history):,} merges, with history"
    show(title, {name: statistics.median(taken) for name, taken in times.items()}, "tokenizers")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpora", type=Path, nargs="+")
    parser.add_argument("--trainer-python", help="a Python that has tokenizers 0.23")
    arguments = parser.parse_args()
    train_tokenizer("compile the kernels", WITHIN_WORDS)
    for path in arguments.corpora:
        text = path.read_text("utf-8")
        print(f"{path.name}: {len(text):,} characters")
        within_words(text)
        across_spaces(path, text, arguments.trainer_python)
        for kind in ("bpe-words", "bpe") if sys.platform == "linux" else ():
            print(f"  {kind}: peak memory {run(sys.executable, MEMORY, path, kind):.0f} bytes a character")


if __name__ == "__main__":
    main()
