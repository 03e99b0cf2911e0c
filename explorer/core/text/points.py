"""A text as an array, one number per character."""

import numpy as np
from numpy.typing import NDArray

from explorer.core import progress

Points = NDArray[np.uint32]

SLICE = 1 << 18


def code_points(text: str) -> Points:
    points = np.empty(len(text), np.uint32)
    for start, stop in progress.slices("Reading characters", len(text), SLICE):
        points[start:stop] = np.frombuffer(text[start:stop].encode("utf-32-le", "surrogatepass"), "<u4")
    return points
