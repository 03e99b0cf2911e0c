"""From asking for a BPE step until the window is repainted: python -m tests.benchmarks.scrub CORPUS…"""

import random
import statistics
import sys
from functools import partial

from explorer.core.text.sources import read_text
from explorer.gui import app
from explorer.gui.views.tokens.frame import Frame
from explorer.gui.window import Window
from tests.benchmarks.timing import seconds


def report(title, times):
    median, high = statistics.median(times) * 1000, statistics.quantiles(times, n=20)[-1] * 1000
    print(f"  {title:<28}median {median:.1f} ms, 95% within {high:.1f} ms")


def main():
    application, window, draw = app.prepare(), Window(), random.Random(0)
    window.workspace.problem.connect(sys.exit)
    window.workspace.show_view("tokens")
    window.show()

    def settle():
        application.processEvents()
        while not window.settled:
            application.processEvents()

    def repaint(move):
        move()
        application.processEvents()
        application.processEvents()

    for corpus in sys.argv[1:]:
        print(corpus)
        window.workspace.open(partial(read_text, corpus))
        settle()
        for kind in ("bpe", "bpe-words"):
            window.workspace.change(tokenizer=kind)
            settle()
            page = window.view.merges
            steps = [draw.randrange(len(page.history)) for _ in range(100)]
            report(
                f"{kind}: scrub",
                [seconds(partial(repaint, partial(page.player.seek, step))) for step in steps],
            )
            frames = [
                partial(page.player.framed.emit, Frame(1, 0.5 + share / 100), False) for share in range(50)
            ]
            report(f"{kind}: frame of a merge", [seconds(partial(repaint, frame)) for frame in frames])
    window.workspace.jobs.close()


if __name__ == "__main__":
    main()
