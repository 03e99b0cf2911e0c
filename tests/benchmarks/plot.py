"""How long the perplexity plot takes in the window: `python -m tests.benchmarks.plot CORPUS…`.

The clock starts when the view is chosen, with the text open, so it includes the held-out tokenizer and counts.
"""

import os
import statistics
import sys
import tempfile
from functools import partial

from tests.benchmarks.window import TOKENIZERS, Watch

ROUNDS = 3


def _plot(watch, path, tokenizer):
    """Milliseconds until the first points and until the whole plot, and the longest stall."""
    window, workspace = watch.window, watch.workspace
    watch.wait(partial(workspace.show_view, "text"))
    watch.wait(partial(window.sources.open_source, path))
    watch.wait(partial(workspace.change, tokenizer=tokenizer))
    before = window.stage.findChild(_view_class())
    old = before.curves.plot.series if before else None

    def begun():
        shown = isinstance(window.view, _view_class()) and window.view.curves.plot.series
        return shown and shown is not old

    first, early = watch.wait(partial(workspace.show_view, "perplexity"), begun)
    rest, late = watch.wait()
    return first, first + rest, max(early, late)


def _view_class():
    from explorer.gui.views import VIEWS

    return VIEWS["perplexity"].load()


def main(paths):
    watch = Watch()
    watch.wait()
    for path in paths:
        print(path)
        for tokenizer in TOKENIZERS:
            first, whole, stalls = zip(*(_plot(watch, path, tokenizer) for _ in range(ROUNDS)), strict=True)
            print(
                f"  {tokenizer:<12}first points {statistics.median(first):6,.0f} ms   "
                f"whole plot {statistics.median(whole):6,.0f} ms   longest stall {max(stalls):4,.0f} ms",
                flush=True,
            )
    watch.window.close()


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as state:
        os.environ["MARKOV_EXPLORER_STATE"] = state
        main(sys.argv[1:])
