"""The passage and the whole text as two bars, with a ribbon from each copied run to its source."""

import numpy as np
from PySide6.QtCore import QPointF, QRectF, QSize, Qt, Signal
from PySide6.QtGui import QColor, QMouseEvent, QPainter, QPainterPath, QPaintEvent
from PySide6.QtWidgets import QSizePolicy, QWidget

from explorer.gui.theme import theme
from explorer.gui.views.memorization.traced import Traced, run_ink

_MOST_RIBBONS = 150


class Ribbons(QWidget):
    chosen = Signal(int)

    def __init__(self) -> None:
        super().__init__()
        self._traced: Traced | None = None
        self._selection: int | None = None
        self._source = (0, 0)
        self.setAccessibleName("Where each run comes from")
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Fixed)
        self.setCursor(Qt.CursorShape.PointingHandCursor)
        theme.changed.connect(self.updateGeometry)

    def show_runs(
        self, traced: Traced, selection: int | None = None, source: tuple[int, int] = (0, 0)
    ) -> None:
        """The selected run's ribbon leads to `source`, which may be a later occurrence."""
        self._traced, self._selection, self._source = traced, selection, source
        self.update()

    def sizeHint(self) -> QSize:
        return QSize(theme.px(300), theme.px(84))

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setFont(theme.font(13))
            painter.setPen(QColor(theme.colors.muted))
            for name, bar in zip(("Passage", "Text"), self._bars(), strict=True):
                painter.drawText(
                    QRectF(0, bar.top(), bar.left(), bar.height()), Qt.AlignmentFlag.AlignVCenter, name
                )
                painter.fillRect(bar, QColor(theme.colors.sunken))
            for number, ends, path in self._ribbons():
                painter.fillPath(path, run_ink(number, 0.6 if number == self._selection else 0.2))
                for end in ends:
                    painter.fillRect(end, run_ink(number, 1 if number == self._selection else 0.6))

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        point = event.position()
        for number, ends, path in reversed(self._ribbons()):
            if path.contains(point) or any(end.adjusted(-2, 0, 2, 0).contains(point) for end in ends):
                self.chosen.emit(number)
                return

    def _bars(self) -> tuple[QRectF, QRectF]:
        left, height = theme.px(64), theme.px(16)
        top = QRectF(left, 0, self.width() - left, height)
        return top, top.translated(0, self.height() - height)

    def _ribbons(self) -> list[tuple[int, tuple[QRectF, QRectF], QPainterPath]]:
        """Of very many runs, an even sample. The selected one comes last, to lie on top."""
        if not (traced := self._traced):
            return []
        count, (top, bottom), ribbons = len(traced.spans), self._bars(), []
        numbers = np.linspace(0, count, min(count, _MOST_RIBBONS), endpoint=False).astype(int).tolist()
        if self._selection is not None:
            numbers = [*(number for number in numbers if number != self._selection), self._selection]
        for number in numbers:
            span = traced.spans[number]
            start, end = self._source if number == self._selection else (span.source_start, span.source_end)
            upper = _part(top, span.start, span.stop, len(traced.sequence))
            lower = _part(bottom, start, end, len(traced.corpus.text.content))
            path, middle = QPainterPath(upper.bottomLeft()), self.height() / 2
            path.cubicTo(QPointF(upper.left(), middle), QPointF(lower.left(), middle), lower.topLeft())
            path.lineTo(lower.topRight())
            path.cubicTo(QPointF(lower.right(), middle), QPointF(upper.right(), middle), upper.bottomRight())
            ribbons.append((number, (upper, lower), path))
        return ribbons


def _part(bar: QRectF, start: int, end: int, whole: int) -> QRectF:
    width = max(bar.width() * (end - start) / whole, theme.px(3))
    return QRectF(
        min(bar.left() + bar.width() * start / whole, bar.right() - width), bar.top(), width, bar.height()
    )
