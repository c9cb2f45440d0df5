"""Drawing in a few words, and marking what can be hovered or clicked as it is drawn."""

from collections.abc import Callable, Iterable, Sequence
from functools import lru_cache
from typing import NamedTuple

import numpy as np
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QFontMetricsF, QImage, QPainter, QPen, QPolygonF

from ai.lab.arrays import Array
from desktop.base.theme import TEXT, font, theme
from desktop.widgets.fitting import shortened

LEFT = Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignVCenter
CENTRE = Qt.AlignmentFlag.AlignCenter
RIGHT = Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter
TOP_LEFT = Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignTop
_AT_LEFT, _AT_RIGHT = Qt.AlignmentFlag.AlignLeft, Qt.AlignmentFlag.AlignRight
_AT_TOP = Qt.AlignmentFlag.AlignTop

MOST_RAISED = 1.25
LEAST_SIZE = 6


class Spot(NamedTuple):
    rect: QRectF
    tip: str | Callable[[], str]
    click: Callable[[], object] | None


def inset(rect: QRectF, by: float) -> QRectF:
    return rect.adjusted(by, by, -by, -by)


def cell(area: QRectF, rows: int, columns: int, row: int, column: int, gap: float = 2) -> QRectF:
    """One cell of an even grid over `area`."""
    width, height = (area.width() + gap) / columns, (area.height() + gap) / rows
    return QRectF(area.x() + column * width, area.y() + row * height, width - gap, height - gap)


@lru_cache(maxsize=4096)
def text_width(text: str, size: float, bold: bool = False) -> float:
    return QFontMetricsF(font(size, bold)).horizontalAdvance(text)


@lru_cache(maxsize=1024)
def _paragraph_size(text: str, size: float, width: float, height: float) -> float:
    room = QRectF(0, 0, width, height)
    while size > LEAST_SIZE:
        needed = QFontMetricsF(font(size)).boundingRect(room, Qt.TextFlag.TextWordWrap, text)
        if needed.width() <= width + 1 and needed.height() <= height + 2:
            break
        size -= 1
    return size


class Pen:
    """Draws on a page, in the units of its design size. `width` and `height` are at least that."""

    def __init__(self, painter: QPainter, width: float, height: float) -> None:
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        self.painter, self.width, self.height = painter, width, height
        self.colours = theme.colours
        self._page = painter.transform()
        self.spots: list[Spot] = []
        is_raised = theme.projecting or theme.reading > 1
        self._least = is_raised * theme.type_size(12) / painter.transform().m11()
        """The size that smaller text is raised toward, where it has room."""

    def spot(
        self, rect: QRectF, tip: str | Callable[[], str], click: Callable[[], object] | None = None
    ) -> None:
        """Give an area a tooltip and an action. The keyboard reaches every area with an action."""
        self.spots.append(Spot(rect, tip, click))

    def _use(self, fill: QColor | None, line: QColor | None, width: float, dash: bool) -> None:
        self.painter.setBrush(Qt.BrushStyle.NoBrush if fill is None else fill)
        if line is None:
            self.painter.setPen(Qt.PenStyle.NoPen)
        else:
            style = Qt.PenStyle.DashLine if dash else Qt.PenStyle.SolidLine
            cap, join = Qt.PenCapStyle.RoundCap, Qt.PenJoinStyle.RoundJoin
            self.painter.setPen(QPen(line, width, style, cap, join))

    def box(
        self,
        rect: QRectF,
        fill: QColor | None = None,
        line: QColor | None = None,
        width: float = 1,
        radius: float = 4,
        dash: bool = False,
    ) -> None:
        self._use(fill, line, width, dash)
        self.painter.drawRoundedRect(rect, radius, radius)

    def circle(
        self,
        centre: QPointF,
        radius: float,
        fill: QColor | None = None,
        line: QColor | None = None,
        width: float = 1,
    ) -> None:
        self._use(fill, line, width, False)
        self.painter.drawEllipse(centre, radius, radius)

    def line(
        self, points: Iterable[QPointF], colour: QColor, width: float = 1, dash: bool = False
    ) -> None:
        self._use(None, colour, width, dash)
        self.painter.drawPolyline(QPolygonF(list(points)))

    def bitmap(self, area: QRectF, codes: Array, colours: Sequence[QColor]) -> None:
        """A table with too many cells to draw one by one. Each code is an index into `colours`."""
        palette = np.array([colour.rgb() for colour in colours], np.uint32)
        pixels, (rows, columns) = np.ascontiguousarray(palette[codes.astype(int)]), codes.shape
        self.painter.drawImage(area, QImage(pixels.data, columns, rows, QImage.Format.Format_RGB32))

    def rule(self, left: float, right: float, y: float, colour: QColor | None = None) -> None:
        self.line([QPointF(left, y), QPointF(right, y)], colour or self.colours.border)

    def text(
        self,
        rect: QRectF,
        text: str,
        size: float = 12,
        colour: QColor | None = None,
        align: Qt.AlignmentFlag = CENTRE,
        bold: bool = False,
        family: str = TEXT,
    ) -> None:
        """One line, made smaller if that is what it takes to fit."""
        if size < self._least and rect.height() > size:
            size = int(min(self._least, size * MOST_RAISED, rect.height()))
        if (wide := text_width(text, size, bold)) > rect.width() + 1:
            size = max(int(size * rect.width() / wide), LEAST_SIZE)
            wide = text_width(text, size, bold)
        if wide > self.width:
            text = shortened(text, lambda start: text_width(start, size, bold) <= self.width)
        self.painter.setFont(font(size, bold, family))
        self.painter.setPen(colour or self.colours.ink)
        self._write(self._on_page(rect, min(wide, self.width), size, align), align, text)

    def _on_page(self, rect: QRectF, wide: float, high: float, align: Qt.AlignmentFlag) -> QRectF:
        """`rect`, moved just far enough that the page's edge does not cut what is written in it."""
        x, y, width, height = rect.x(), rect.y(), rect.width(), rect.height()
        across = 0 if align & _AT_LEFT else 1 if align & _AT_RIGHT else 0.5
        left, top = x + across * (width - wide), y + (0 if align & _AT_TOP else height - high) / 2
        right, bottom = self.width - wide, self.height - high
        if (0 <= left <= right and 0 <= top <= bottom) or self.painter.transform() != self._page:
            return rect
        return rect.translated(max(min(left, right), 0) - left, max(min(top, bottom), 0) - top)

    def _write(self, rect: QRectF, flags: int, text: str) -> None:
        self.painter.drawText(rect, flags | Qt.TextFlag.TextDontClip, text)

    def heading(self, left: float, top: float, width: float, text: str) -> None:
        """A small title within a page, 16 high."""
        self.text(QRectF(left, top, width, 16), text, 12, self.colours.muted, LEFT, bold=True)

    def paragraph(
        self,
        rect: QRectF,
        text: str,
        size: float = 12,
        colour: QColor | None = None,
        align: Qt.AlignmentFlag = TOP_LEFT,
    ) -> None:
        """Several lines, made smaller if that is what it takes to fit."""
        rect = rect & QRectF(0, 0, self.width, self.height)
        self.painter.setFont(font(_paragraph_size(text, size, rect.width(), rect.height())))
        self.painter.setPen(colour or self.colours.muted)
        self._write(rect, align | Qt.TextFlag.TextWordWrap, text)

    def message(self, text: str) -> None:
        """Words in the middle of the page, for when there is no picture."""
        self.paragraph(inset(QRectF(0, 0, self.width, self.height), 16), text, 13, align=CENTRE)

    def figure(self, rect: QRectF, name: str, value: str, now: bool = False) -> None:
        """A line of arithmetic: what it is on the left, its number on the right."""
        c, room = self.colours, text_width(value, 13, True) + 8
        self.text(rect.adjusted(0, 0, -room, 0), name, 13, c.ink if now else c.muted, LEFT, now)
        self.text(rect, value, 13, c.violet if now else c.ink, RIGHT, bold=True)
