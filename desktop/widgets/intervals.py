"""Estimates side by side: a named row for each, on one scale."""

from collections.abc import Sequence

from PySide6.QtCore import QPointF, QRectF
from PySide6.QtGui import QColor

from ai.lab.stats import Estimate
from ai.lab.verdicts import Scale
from desktop.base.theme import faded
from desktop.widgets.chart import percent, round_ticks, whole
from desktop.widgets.pen import MOST_RAISED, RIGHT, Pen, text_width

WIDEST_ROW = 100


class IntervalPlot:
    """Draws the rows' names and the axis when it is made."""

    def __init__(
        self, pen: Pen, names: Sequence[str], values: Sequence[float], scale: Scale, axis: str
    ) -> None:
        self._pen, c = pen, pen.colours
        low, high = (min(values), max(values)) if values else (0.0, 1.0)
        pad = (high - low) * 0.08 or (0.02 if scale.percent else 1)
        self._low, self._high = low - pad, high + pad
        left = min(
            max((text_width(name, 12) for name in names), default=0) * MOST_RAISED + 12,
            pen.width * 0.45,
        )
        self.pitch = min((pen.height - 34) / max(len(names), 1), WIDEST_ROW)
        self._area = area = QRectF(left, 0, pen.width - left - 14, self.pitch * len(names))
        for row, name in enumerate(names):
            rect = QRectF(0, row * self.pitch, left - 8, self.pitch)
            pen.text(rect, name, min(12, self.pitch * 0.85), align=RIGHT)
            pen.rule(left, area.right(), rect.center().y(), c.well)
        for tick in round_ticks(self._low, self._high, 5) if values else ():
            if scale.percent and not 0 <= tick <= 1:
                continue
            x = self.point(0, tick).x()
            pen.line([QPointF(x, 0), QPointF(x, area.bottom())], c.well)
            text = percent(tick) if scale.percent else whole(tick)
            pen.text(QRectF(x - 25, area.bottom() + 2, 50, 14), text, 11, c.muted)
        better = "fewer is better" if scale.lower_is_better else "more is better"
        pen.text(
            QRectF(left, area.bottom() + 18, area.width(), 14), f"{axis}: {better}", 11, c.muted
        )

    def point(self, row: int, value: float) -> QPointF:
        share = min(max((value - self._low) / (self._high - self._low), 0), 1)
        return QPointF(self._area.x() + share * self._area.width(), (row + 0.5) * self.pitch)

    def interval(self, row: int, estimate: Estimate, colour: QColor) -> QRectF:
        """A bar for the interval, with a line at the value."""
        half = QPointF(0, min(self.pitch * 0.4, 12))
        bar = QRectF(self.point(row, estimate.low) - half, self.point(row, estimate.high) + half)
        self._pen.box(bar, faded(colour, 0.2), radius=3)
        middle = self.point(row, estimate.value)
        self._pen.line([middle - half, middle + half], colour, 2.2)
        return bar.adjusted(-4, 0, 4, 0)
