"""A page that shows a `Chart` with pyqtgraph, its curves labelled at their ends."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import QEvent, QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QHelpEvent, QMouseEvent, QPainter, QPaintEvent, QResizeEvent
from PySide6.QtWidgets import QFrame, QToolTip

from desktop.shell.theme import faded, font, theme
from desktop.widgets.canvas import as_tip
from desktop.widgets.chart import Chart, Line, binned, round_ticks, spread
from desktop.widgets.page import Page, Scene
from desktop.widgets.pen import LEFT, Pen, text_width

_DASHES = (None, [3.5, 2.5], [1, 2], [5, 2, 1, 2])


class _Stroke(pg.PlotCurveItem):  # type: ignore[misc]
    """pyqtgraph measures pens in device pixels, which makes lines thin on a sharp screen."""

    thickness = 1.0

    def paint(self, painter: QPainter, *others: object) -> None:
        # The engine's device is the picture, when a widget is drawn into one.
        ratio = painter.paintEngine().paintDevice().devicePixelRatioF()
        self.opts["pen"].setWidthF(self.thickness * ratio)
        super().paint(painter, *others)


class Plot(Page[Scene]):
    """Subclasses write `chart`, and `pick` if a click on a point means something."""

    design = (590, 160)
    waiting = ""
    """What it says while it has no chart."""

    def __init__(self) -> None:
        super().__init__()
        self.shown: Chart | None = None
        self._view = pg.PlotWidget(self, background=None, enableMenu=False)
        self._view.setFrameShape(QFrame.Shape.NoFrame)
        self._view.setStyleSheet("background: transparent")
        self._view.setAttribute(Qt.WidgetAttribute.WA_TransparentForMouseEvents)
        self._view.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self._view.setAntialiasing(True)
        self._plot = self._view.getPlotItem()
        self._plot.hideButtons()
        self._plot.disableAutoRange()
        self._items: dict[type, list[Any]] = {}
        self._used: dict[type, int] = {}
        self._labels: list[tuple[str, float, QColor, bool]] = []
        self._edge = 0.0

    def chart(self, scene: Scene) -> Chart | None:
        raise NotImplementedError

    def pick(self, line: Line, index: int) -> None:
        """A point was clicked."""

    def refresh(self, scene: Scene) -> None:
        self.redraw()

    def redraw(self) -> None:
        """Ask for the chart again, as when a worker has brought more of it."""
        if self.scene is not None and self.isVisible():
            self.shown = self.chart(self.scene)
            self._view.setVisible(self.shown is not None)
            if self.shown:
                self._lay_out(self.shown)
            self.update()

    def table(self) -> Sequence[Sequence[object]]:
        if not self.shown:
            return []
        rows: list[Sequence[object]] = [("series", self.shown.x_name, "value", "low", "high")]
        for line in self.shown.lines:
            low, high = line.band or ([""] * len(line.x),) * 2
            rows += [(line.name, *point) for point in zip(line.x, line.y, low, high, strict=True)]
        return rows

    @property
    def _zoom(self) -> float:
        least = theme.type_size(11) / 11 * (1 if theme.projecting else 0.9)
        return max(min(self.scale, 2 * theme.zoom), least)

    def _lay_out(self, chart: Chart) -> None:
        c, zoom = theme.colours, self._zoom
        self._labels = [(name, y, c.muted, False) for name, y in chart.levels.items()]
        for line in chart.lines:
            if len(line.x) and (end := line.name if line.end is None else line.end):
                self._labels.append((end, float(line.y[-1]), line.colour, True))
        widest = max((text_width(text, 12, bold) for text, _, _, bold in self._labels), default=0)
        # In steps, so that the plot does not twitch as the numbers in the labels change.
        margin = min(max(np.ceil((widest + 6) / 16) * 16, 20) * zoom, self.width() * 0.35)
        self._view.setGeometry(self.rect())
        self._edge = self.width() - margin

        (left, right), (low, high) = chart.x_range, chart.y_range
        y_ticks = chart.y_ticks or round_ticks(low, high, max(3, int(self.height() / zoom / 34)))
        x_ticks = round_ticks(left, right, max(2, int(self.width() / zoom / 90)), right - left > 2)
        self._set_axis("left", [(y, chart.y_format(y)) for y in y_ticks])
        self._set_axis("bottom", [(x, chart.x_format(x)) for x in x_ticks])
        self._plot.getAxis("left").setWidth(42 * zoom)
        self._plot.getAxis("bottom").setHeight(34 * zoom)
        self._plot.layout.setContentsMargins(0, 6 * zoom, margin + 4 * zoom, 0)
        x_pad, y_pad = (right - left) * 0.008 or 0.5, (high - low) * 0.02 or 0.5
        x_range, y_range = (left - x_pad, right + x_pad), (low - y_pad, high + y_pad)
        self._plot.setRange(xRange=x_range, yRange=y_range, padding=0)

        self._used = dict.fromkeys(self._items, 0)
        for ys, colour, dash in ((y_ticks, c.well, 0), (chart.levels.values(), c.faint, 1)):
            self._curve([left, right] * len(ys), np.repeat([*ys], 2), colour, 1, dash, "pairs")
        for line in chart.lines:
            self._draw(line)
        if chart.now is not None:
            self._curve([chart.now] * 2, [low, high], faded(c.violet, 0.7), 1.5)
        if chart.dot:
            self._symbols(chart.dot[:1], chart.dot[1:], "o", 11, c.violet, faded(c.violet, 0.25))
        for kind, items in self._items.items():
            for spare in items[self._used[kind] :]:
                spare.hide()

    def _set_axis(self, side: str, ticks: list[tuple[float, str]]) -> None:
        axis = self._plot.getAxis(side)
        axis.setStyle(tickLength=0, tickFont=font(11 * self._zoom), hideOverlappingLabels=False)
        axis.setPen(pg.mkPen(None))
        axis.setTextPen(theme.colours.muted)
        axis.setTicks([ticks])

    def _item(self, kind: type) -> Any:
        """An item from the last chart if one is free, since adding and removing them is slow."""
        items, used = self._items.setdefault(kind, []), self._used.get(kind, 0)
        if used == len(items):
            items.append(kind())
            self._plot.getViewBox().addItem(items[-1], ignoreBounds=True)
        self._used[kind] = used + 1
        items[used].setZValue(sum(self._used.values()))
        items[used].show()
        return items[used]

    def _draw(self, line: Line) -> None:
        if line.band and len(line.x) > 1:
            outline = np.r_[line.x, line.x[::-1]], np.r_[line.band[0], line.band[1][::-1]]
            band = self._item(pg.QtWidgets.QGraphicsPathItem)
            band.setPath(pg.arrayToQPath(*(part.astype(float) for part in outline)))
            band.setPen(pg.mkPen(None))
            band.setBrush(faded(line.colour, 0.18))
        if line.width:
            self._curve(*binned(line.x, line.y), line.colour, line.width, line.dash)
        if line.symbol or len(line.x) == 1:
            self._symbols(line.x, line.y, line.symbol or "o", 6.5, None, line.colour)

    def _curve(
        self, x: Any, y: Any, colour: QColor, width: float, dash: int = 0, connect: str = "all"
    ) -> None:
        pen = pg.mkPen(colour, dash=_DASHES[dash])
        item = self._item(_Stroke)
        item.thickness = width * self._zoom
        # Segments paint far faster, but each would start the dash pattern afresh.
        item.setSegmentedLineMode("off" if dash or len(x) <= 120 else "on")
        item.setData(
            np.asarray(x, float), np.asarray(y, float), pen=pen, connect=connect, antialias=True
        )

    def _symbols(
        self, x: Any, y: Any, symbol: str, size: float, line: QColor | None, fill: QColor
    ) -> None:
        pen = pg.mkPen(line, width=2 * self._zoom) if line else None
        size *= self._zoom * (1.4 if symbol == "x" else 1)
        item = self._item(pg.ScatterPlotItem)
        # Cached symbols are bitmaps, which blur in a picture that is taken out.
        item.setData(x, y, symbol=symbol, size=size, pen=pen, brush=fill, useCache=len(x) > 200)

    def to_pixels(self, x: float, y: float) -> QPointF:
        return QPointF(self._view.mapFromScene(self._plot.vb.mapViewToScene(QPointF(x, y))))

    def _nearest(self, position: QPointF) -> tuple[Line, int] | None:
        origin, unit = self.to_pixels(0, 0), self._plot.vb.viewPixelSize()
        found = []
        for line in self.shown.lines if self.shown else ():
            if len(line.x):
                across = origin.x() + line.x / unit[0] - position.x()
                distances = np.hypot(across, (origin.y() - line.y / unit[1] - position.y()) / 3)
                found.append((distances.min(), line, int(distances.argmin())))
        return min(found, key=lambda near: near[0])[1:] if found else None

    def paintEvent(self, event: QPaintEvent) -> None:
        zoom = self._zoom
        with QPainter(self) as painter:
            painter.scale(zoom, zoom)
            pen = Pen(painter, self.width() / zoom, self.height() / zoom)
            if not self.shown:
                pen.message(self.waiting)
                return
            edge, (low, high) = self._edge / zoom, self.shown.y_range
            floor = pen.height - 34
            wanted = [
                floor - (y - low) / (high - low or 1) * (floor - 10) - 2
                for _, y, *_ in self._labels
            ]
            places = spread(wanted, 13, 7, floor + 4)
            for (text, _, colour, bold), y in zip(self._labels, places, strict=True):
                pen.text(
                    QRectF(edge + 2, y - 8, pen.width - edge - 2, 16), text, 12, colour, LEFT, bold
                )
            pen.text(
                QRectF(42, floor + 19, edge - 42, 14), self.shown.x_name, 11, pen.colours.muted
            )

    def event(self, event: QEvent) -> bool:
        if isinstance(event, QHelpEvent) and event.type() == QEvent.Type.ToolTip:
            if self.shown and (near := self._nearest(QPointF(event.pos()))):
                QToolTip.showText(event.globalPos(), as_tip(_describe(self.shown, *near)), self)
            return True
        return super().event(event)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if event.button() == Qt.MouseButton.LeftButton and (
            near := self._nearest(event.position())
        ):
            self.pick(*near)

    def resizeEvent(self, event: QResizeEvent) -> None:
        self.redraw()

    def changeEvent(self, event: QEvent) -> None:
        if event.type() == QEvent.Type.StyleChange and self.scene is not None:
            self.present(self.scene)


def _describe(chart: Chart, line: Line, index: int) -> str:
    def show(value: float) -> str:
        return chart.y_format(float(f"{value:.4g}"))

    text = f"{line.name}: {show(line.y[index])} at {chart.x_name} {chart.x_format(line.x[index])}"
    if line.band and line.band[0][index] < line.band[1][index]:
        text += f"\n95% interval {show(line.band[0][index])} to {show(line.band[1][index])}"
    return text
