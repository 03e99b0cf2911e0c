"""Memory while twenty books are opened in turn: `python -m tests.benchmarks.books CORPUS…`. Linux only.

Every view is visited with each book. The figure is the resident size once the book is open.
"""

import os
import sys
from functools import partial
from itertools import cycle
from pathlib import Path

from tests.benchmarks.window import Watch, own_state


def main(paths):
    from explorer.gui.views import VIEWS

    watch = Watch()
    watch.wait()
    for number, path in zip(range(1, 21), cycle(paths)):
        opening, _ = watch.wait(partial(watch.window.sources.open_source, path))
        resident = int(Path("/proc/self/statm").read_text().split()[1]) * os.sysconf("SC_PAGE_SIZE")
        stall = max(watch.wait(partial(watch.workspace.show_view, name))[1] for name in reversed(VIEWS))
        print(
            f"{number:2} {Path(path).name:<20}{resident / 1e6:6,.0f} MB   opened in {opening:5,.0f} ms   "
            f"longest stall in the views {stall:4,.0f} ms",
            flush=True,
        )
    watch.window.close()


if __name__ == "__main__":
    with own_state():
        main(sys.argv[1:])
