"""A page that shows a `Chart`: named axes, curves labelled at their ends, and points to click."""

from collections.abc import Sequence
from functools import partial
from typing import NamedTuple

import numpy as np
from PySide6.QtCore import QEvent, QPointF, QRectF
from PySide6.QtGui import QColor, QResizeEvent

from desktop.base.theme import faded, theme
from desktop.widgets.canvas import Canvas
from desktop.widgets.chart import Chart, Line, round_ticks, spread
from desktop.widgets.page import Scene
from desktop.widgets.pen import LEFT, RIGHT, Pen, Spot, text_width
from desktop.widgets.strokes import Strokes

LEFT_MARGIN, FOOT, LEADER = 42, 34, 12
KEYBOARD_STOPS = 60
"""On a longer line, the arrows move among this many of its points."""


class Label(NamedTuple):
    """The name of a line or a level, and the point where that ends."""

    text: str
    x: float
    y: float
    colour: QColor
    is_line: bool


def labels_of(chart: Chart) -> list[Label]:
    muted, right = theme.colours.muted, chart.x_range[1]
    labels = [Label(name, right, y, muted, False) for name, y in chart.levels.items()]
    for line in chart.lines:
        if len(line.x) and (end := line.name if line.end is None else line.end):
            labels.append(Label(end, float(line.x[-1]), float(line.y[-1]), line.colour, True))
    return labels


class Plot(Canvas[Scene]):
    """Subclasses write `chart`, and `pick` if a click on a point means something."""

    design = (590, 160)
    most_stretch = 100
    waiting = ""
    """What it says while it has no chart."""

    def __init__(self) -> None:
        super().__init__()
        self.shown: Chart | None = None
        self._strokes = Strokes(self)
        self._area = QRectF()
        """What the chart's spans fill, in the pen's units."""

    def chart(self, scene: Scene) -> Chart | None:
        raise NotImplementedError

    def pick(self, line: Line, index: int) -> None:
        """A point was clicked."""

    @property
    def scale(self) -> float:
        """A plot takes any shape, so only its type and lines are scaled."""
        least = theme.type_size(11) / 11 * (1 if theme.projecting else 0.9)
        return max(min(super().scale, 2 * theme.zoom), least)

    def refresh(self, scene: Scene) -> None:
        self.redraw()

    def redraw(self) -> None:
        """Ask for the chart again, as when a worker has brought more of it."""
        self._is_stale = not self.isVisible()
        if self.scene is not None and not self._is_stale:
            self.shown = self.chart(self.scene)
            self._strokes.setVisible(self.shown is not None)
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

    def point(self, x: float, y: float) -> QPointF:
        """Where a point of the chart is drawn, in the pen's units."""
        assert self.shown
        (left, right), (low, high), area = self.shown.x_span, self.shown.y_span, self._area
        across, up = (x - left) / (right - left), (y - low) / (high - low)
        return QPointF(area.left() + across * area.width(), area.bottom() - up * area.height())

    def draw(self, pen: Pen, scene: Scene) -> None:
        if not (chart := self.shown):
            pen.message(self.waiting)
            return
        self._draw_axes(pen, chart)
        self._draw_labels(pen, labels_of(chart))
        if chart.now is not None:
            ends = [self.point(chart.now, y) for y in chart.y_range]
            pen.line(ends, faded(pen.colours.violet, 0.7), 1.5)
        for line in chart.lines if self._can_pick else ():
            stops = np.linspace(0, len(line.x) - 1, min(len(line.x), KEYBOARD_STOPS), dtype=int)
            pen.spots += [self._spot(chart, line, index) for index in stops.tolist()]

    def spot_at(self, position: QPointF) -> Spot | None:
        """The nearest point, where being above or below counts for a third."""
        if not (chart := self.shown):
            return None
        origin = self.point(0, 0)
        unit, offset = self.point(1, 1) - origin, origin - position / self.scale
        found = []
        for line in (line for line in chart.lines if len(line.x)):
            away = np.hypot(offset.x() + line.x * unit.x(), (offset.y() + line.y * unit.y()) / 3)
            found.append((away.min(), line, int(away.argmin())))
        return self._spot(chart, *min(found, key=lambda near: near[0])[1:]) if found else None

    def resizeEvent(self, event: QResizeEvent) -> None:
        self.redraw()

    def changeEvent(self, event: QEvent) -> None:
        if event.type() == QEvent.Type.StyleChange and self.scene is not None:
            self.present(self.scene)

    @property
    def _can_pick(self) -> bool:
        return type(self).pick is not Plot.pick

    def _spot(self, chart: Chart, line: Line, index: int) -> Spot:
        centre = self.point(line.x[index], line.y[index])
        click = partial(self.pick, line, index) if self._can_pick else None
        rect = QRectF(centre.x() - 5, centre.y() - 5, 10, 10)
        return Spot(rect, partial(chart.describe, line, index), click)

    def _lay_out(self, chart: Chart) -> None:
        scale, labels = self.scale, labels_of(chart)
        width, height = self.width() / scale, self.height() / scale
        widest = max((text_width(label.text, 12, label.is_line) for label in labels), default=0)
        # In steps, so that the plot does not twitch as the numbers in the labels change.
        margin = min(np.ceil((widest + LEADER + 4) / 16) * 16 + 4, width * 0.35)
        area = QRectF(LEFT_MARGIN, 6, width - LEFT_MARGIN - margin, height - 6 - FOOT)
        pixels = QRectF(area.topLeft() * scale, area.size() * scale).toRect()
        self._area = QRectF(pixels.toRectF().topLeft() / scale, pixels.toRectF().size() / scale)
        self._strokes.setGeometry(pixels)
        self._strokes.draw(chart, scale)

    def _draw_axes(self, pen: Pen, chart: Chart) -> None:
        c, area, (left, right) = pen.colours, self._area, chart.x_range
        for y in chart.y_ticks or round_ticks(*chart.y_range, max(3, int(pen.height / 34))):
            level = self.point(left, y).y()
            pen.rule(area.left(), area.right(), level, c.well)
            pen.text(
                QRectF(0, level - 7, area.left() - 4, 14), chart.y_format(y), 11, c.muted, RIGHT
            )
        for x in round_ticks(left, right, max(2, int(pen.width / 90)), right - left > 2):
            under = QRectF(self.point(x, 0).x() - 40, area.bottom() + 3, 80, 14)
            pen.text(under, chart.x_format(x), 11, c.muted)
        for y in chart.levels.values():
            pen.line([self.point(left, y), self.point(right, y)], c.faint, dash=True)
        foot = QRectF(area.left(), area.bottom() + 19, area.width(), 14)
        pen.text(foot, chart.x_name, 11, c.muted)

    def _draw_labels(self, pen: Pen, labels: Sequence[Label]) -> None:
        """Each is tied to its line by a thread, since crowded ones are pushed apart."""
        edge, ends = self._area.right(), [self.point(label.x, label.y) for label in labels]
        places = spread([end.y() for end in ends], 13, 7, self._area.bottom() + 4)
        for label, end, y in zip(labels, ends, places, strict=True):
            thread = [end, QPointF(edge + 1, end.y()), QPointF(edge + LEADER - 3, y)]
            pen.line(thread, faded(label.colour, 0.45), 0.6, dash=True)
            room = QRectF(edge + LEADER, y - 8, pen.width - edge - LEADER, 16)
            pen.text(room, label.text, 12, label.colour, LEFT, label.is_line)
