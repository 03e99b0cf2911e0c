"""Peak memory above the idle process, and growth with the size of the text. For Linux.

python -m tests.benchmarks.memory TEXT [--tokenizer word] [--tokens 25000000]

It counts TEXT and shows a table, then does the same with its first tenth. With --tokens, the text is first
extended to nearly that many words, by copies whose words are shuffled within each line.
"""

import argparse
import random
import re
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from explorer.core.model import Model
from explorer.core.settings import Settings
from explorer.core.text.sources import read_text


def resident(field):
    return 1024 * int(re.search(rf"{field}:\s+(\d+)", Path("/proc/self/status").read_text())[1])


def measure(path, tokenizer):
    def work(source):
        model = Model.train(read_text(source), Settings(tokenizer=tokenizer, smoothing="kneser-ney"))
        model.distribution("of the")
        return len(model.corpus.tokens), len(model.corpus.text.content)

    work(__file__)
    idle, start = resident("VmRSS"), time.perf_counter()
    tokens, characters = work(path)
    print(tokens, characters, resident("VmHWM") - idle, time.perf_counter() - start)


def in_new_process(content, tokenizer):
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "text.txt")
        path.write_text(content, "utf-8")
        command = [sys.executable, "-m", __spec__.name, path, "--tokenizer", tokenizer, "--here"]
        runs = [subprocess.run(command, check=True, stdout=subprocess.PIPE).stdout.split() for _ in range(3)]
    tokens, characters, peak, seconds = map(float, sorted(runs, key=lambda run: float(run[3]))[1])
    print(
        f"  {tokens:>12,.0f} tokens  {seconds:7.2f} s  {peak / 1e6:7.0f} MB  "
        f"{peak / tokens:5.0f} bytes a token  {peak / characters:5.0f} bytes a character"
    )
    return peak, seconds


def extended(content, words):
    lines, shuffler, result = [line.split() for line in content.splitlines()], random.Random(0), []
    while True:
        for line in lines:
            if (words := words - len(line)) < 0:
                return "\n".join(result)
            result.append(" ".join(line))
            shuffler.shuffle(line)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("text", type=Path)
    parser.add_argument("--tokenizer", default="word")
    parser.add_argument("--tokens", type=int)
    parser.add_argument("--here", action="store_true", help="measure TEXT once, in this process")
    given = parser.parse_args()
    if given.here:
        measure(given.text, given.tokenizer)
        return
    content = read_text(given.text).content
    if given.tokens:
        content = extended(content, given.tokens)
    print(f"{given.text.name}, {given.tokenizer}")
    whole = in_new_process(content, given.tokenizer)
    tenth = in_new_process(content[: len(content) // 10], given.tokenizer)
    print(f"  ten times the text: {whole[0] / tenth[0]:.1f}× the memory, {whole[1] / tenth[1]:.1f}× the time")


if __name__ == "__main__":
    main()
