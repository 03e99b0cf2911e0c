"""How long the perplexity plot takes in the window: `python -m tests.benchmarks.plot CORPUS…`.

The clock starts when the view is chosen, with the text open.
It includes the held-out tokenizer and counts.
"""

import statistics
import sys
from functools import partial

from tests.benchmarks.window import TOKENIZERS, Watch, own_state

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
        # The tokenizers take turns, so that no plot finds the counts of the one before.
        rounds = [[_plot(watch, path, tokenizer) for tokenizer in TOKENIZERS] for _ in range(ROUNDS)]
        for tokenizer, *times in zip(TOKENIZERS, *rounds, strict=True):
            first, whole, stalls = zip(*times, strict=True)
            print(
                f"  {tokenizer:<12}first points {statistics.median(first):6,.0f} ms   "
                f"whole plot {statistics.median(whole):6,.0f} ms   longest stall {max(stalls):4,.0f} ms",
                flush=True,
            )
    watch.window.close()


if __name__ == "__main__":
    with own_state():
        main(sys.argv[1:])
