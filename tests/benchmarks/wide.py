"""Every section of every view, to find the slowest: `python -m tests.benchmarks.wide TEXT… [OPTIONS]`.

Each text is opened with each tokenizer, while the methods and context lengths take turns.
"""

import argparse
from functools import partial
from itertools import cycle, product
from pathlib import Path

from explorer.core.smoothing import METHODS
from tests.benchmarks.window import TOKENIZERS, Watch, own_state
from tests.gui.touring import sections


def tour(watch):
    """Yield each section's name, the milliseconds until it is complete, and its longest stall."""
    waits = []
    for name in sections(watch.window, lambda _: waits.append(watch.wait())):
        if problem := watch.window.view.problem.text():
            name += f" ({problem[:50]}…)"
        yield name, sum(taken for taken, _ in waits), max((stall for _, stall in waits), default=0)
        waits.clear()


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("texts", nargs="+")
    parser.add_argument("--tokenizers", nargs="+", default=TOKENIZERS)
    parser.add_argument("--methods", nargs="+", default=list(METHODS))
    parser.add_argument("--lengths", nargs="+", type=int, default=[2, 15, 1000])
    given = parser.parse_args()
    watch = Watch()
    watch.wait()
    watch.finish_preparing()
    cases = zip(product(given.texts, given.tokenizers), cycle(given.methods), cycle(given.lengths))
    for (path, tokenizer), method, n in cases:
        watch.wait(partial(watch.workspace.show_view, "text"))
        watch.wait(partial(watch.window.sources.open_source, path))
        model = watch.wait(partial(watch.workspace.change, tokenizer=tokenizer, smoothing=method, n=n))
        timed = [("the model", *model), *tour(watch)]
        worst = max(timed, key=lambda entry: entry[2])
        slowest = sorted(timed, key=lambda entry: -entry[1])[:4]
        print(f"{Path(path).name}, {tokenizer}, {method}, n = {n}: stall {worst[2]:.0f} ms in {worst[0]}")
        print("".join(f"  {taken / 1000:6.2f} s  {name}\n" for name, taken, _ in slowest), end="", flush=True)
    watch.window.close()


if __name__ == "__main__":
    with own_state():
        main()
