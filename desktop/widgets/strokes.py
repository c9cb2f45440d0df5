"""A chart's lines, bands and symbols, drawn by pyqtgraph over a see-through ground."""

from typing import Any

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import Qt
from PySide6.QtGui import QColor, QPainter
from PySide6.QtWidgets import QGraphicsPathItem, QWidget

from desktop.base.theme import faded, theme
from desktop.widgets.chart import Chart, Line, binned

DASHES = (None, [3.5, 2.5], [1, 2], [5, 2, 1, 2])


class _Stroke(pg.PlotCurveItem):  # type: ignore[misc]
    """pyqtgraph measures pens in device pixels, which makes lines thin on a sharp screen."""

    thickness = 1.0

    def paint(self, painter: QPainter, *others: object) -> None:
        # The engine's device is the picture, when a widget is drawn into one.
        ratio = painter.paintEngine().paintDevice().devicePixelRatioF()
        self.opts["pen"].setWidthF(self.thickness * ratio)
        super().paint(painter, *others)


class Strokes(pg.GraphicsView):  # type: ignore[misc]
    def __init__(self, parent: QWidget) -> None:
        super().__init__(parent, background=None)
        self.setStyleSheet("background: transparent")
        self.setAttribute(Qt.WidgetAttribute.WA_TransparentForMouseEvents)
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.setAntialiasing(True)
        self._box = pg.ViewBox(enableMenu=False, enableMouse=False)
        self._box.disableAutoRange()
        self.setCentralItem(self._box)
        self._items: dict[type, list[Any]] = {}
        self._used: dict[type, int] = {}
        self._zoom = 1.0

    def draw(self, chart: Chart, zoom: float) -> None:
        """`zoom` scales the widths of lines and symbols."""
        violet, self._zoom = theme.colours.violet, zoom
        self._box.setRange(xRange=chart.x_span, yRange=chart.y_span, padding=0)
        self._used = dict.fromkeys(self._items, 0)
        for line in chart.lines:
            self._draw_line(line)
        if chart.dot:
            self._symbols(chart.dot[:1], chart.dot[1:], "o", 11, violet, faded(violet, 0.25))
        for kind, items in self._items.items():
            for spare in items[self._used[kind] :]:
                spare.hide()

    def _item(self, kind: type) -> Any:
        """An item from the last chart if one is free, since adding and removing them is slow."""
        items, used = self._items.setdefault(kind, []), self._used.get(kind, 0)
        if used == len(items):
            items.append(kind())
            self._box.addItem(items[-1], ignoreBounds=True)
        self._used[kind] = used + 1
        items[used].setZValue(sum(self._used.values()))
        items[used].show()
        return items[used]

    def _draw_line(self, line: Line) -> None:
        if line.band and len(line.x) > 1:
            outline = np.r_[line.x, line.x[::-1]], np.r_[line.band[0], line.band[1][::-1]]
            band = self._item(QGraphicsPathItem)
            band.setPath(pg.arrayToQPath(*(part.astype(float) for part in outline)))
            band.setPen(pg.mkPen(None))
            band.setBrush(faded(line.colour, 0.18))
        if line.width:
            (x, y), stroke = binned(line.x, line.y), self._item(_Stroke)
            stroke.thickness = line.width * self._zoom
            # Segments paint far faster, but each would start the dash pattern afresh.
            stroke.setSegmentedLineMode("off" if line.dash or len(x) <= 120 else "on")
            stroke.setData(x, y, pen=pg.mkPen(line.colour, dash=DASHES[line.dash]), antialias=True)
        if line.symbol or len(line.x) == 1:
            self._symbols(line.x, line.y, line.symbol or "o", 6.5, None, line.colour)

    def _symbols(
        self, x: Any, y: Any, symbol: str, size: float, line: QColor | None, fill: QColor
    ) -> None:
        pen = pg.mkPen(line, width=2 * self._zoom) if line else None
        size *= self._zoom * (1.4 if symbol == "x" else 1)
        item = self._item(pg.ScatterPlotItem)
        # Cached symbols are bitmaps, which blur in a picture that is taken out.
        item.setData(x, y, symbol=symbol, size=size, pen=pen, brush=fill, useCache=len(x) > 200)
