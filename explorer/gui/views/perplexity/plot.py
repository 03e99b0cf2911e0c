"""The plot of the curves: a curve runs up to its infinite points, and its best value stands out."""

from dataclasses import replace
from typing import Any

import numpy as np
from PySide6.QtGui import QColor

# isort: split
import pyqtgraph

from explorer.core.arrays import Floats
from explorer.gui.theme import theme
from explorer.gui.widgets.plot import Plot, Series

_MOST_SIGNS = 16


class CurvePlot(Plot):
    def _draw_series(self, one: Series, x: Floats, y: Floats, infinite: Any) -> None:
        signed = infinite.copy()
        if infinite.any():
            # A long row of infinite points has only a few signs, and a line that joins them all.
            every = -(-len(x) // _MOST_SIGNS)
            signed[infinite] = np.arange(infinite.sum()) % every == 0
            joined = (np.logical_or if every > 1 else np.logical_xor)(infinite[:-1], infinite[1:])
            ends = (np.flatnonzero(joined & np.isfinite(np.diff(y)))[:, None] + (0, 1)).ravel()
            pen = pyqtgraph.mkPen(one.ink(0.5), width=theme.px(2))
            self._add(pyqtgraph.PlotCurveItem(x[ends], y[ends], pen=pen, connect="pairs", antialias=True))
        drawn = len(self._drawn)
        super()._draw_series(replace(one, labels=()), x, np.where(infinite & ~signed, np.nan, y), signed)
        for item in self._drawn[drawn:]:
            # Test curves lie above training curves.
            item.setZValue(1 if one.dashed else 2)
        for index, label in enumerate(one.labels):
            if label:
                self._tag(one, label, x[index], y[index])

    def _tag(self, one: Series, label: str, x: float, y: float) -> None:
        tag = pyqtgraph.TextItem(label, QColor(theme.colors.surface), anchor=(0.5, 1.55), fill=one.ink())
        tag.setFont(theme.font(13, bold=True))
        tag.textItem.document().setDocumentMargin(theme.px(2))
        tag.setPos(x, y)
        tag.setZValue(3)
        self._add(tag)
