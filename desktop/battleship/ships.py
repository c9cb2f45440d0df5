"""The five ships, seen from above. Each is drawn bow to the right, a square to the unit."""

from functools import cache

from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QPainterPath, QPen

from ai.battleship.rules import LENGTHS, SHIP_NAMES
from desktop.base.theme import DARK, LIGHT, mix
from desktop.widgets.pen import Pen

_TURRETS = {"battleship": (0.75, 2.6, 3.15), "cruiser": (0.55, 2.2), "destroyer": (1.3,)}
_BRIDGES = {"battleship": (1.2, 1.05), "cruiser": (0.95, 0.9), "destroyer": (0.35, 0.6)}
"""Where a bridge starts, and its length."""


def draw_ship(
    pen: Pen, rect: QRectF, ship: int, opacity: float = 1.0, outline: QColor | None = None
) -> None:
    """A ship that fills a rectangle, lying along its longer side."""
    name, length, painter = SHIP_NAMES[ship], LENGTHS[ship], pen.painter
    unit = max(rect.width(), rect.height()) / length
    steel = mix(LIGHT.muted, LIGHT.faint, 0.9 if pen.colours is DARK else 0.45)
    dark, light = mix(steel, DARK.page, 0.5), mix(steel, LIGHT.panel, 0.6)
    painter.save()
    painter.setOpacity(opacity * painter.opacity())
    painter.translate(rect.center())
    painter.rotate(0 if rect.width() > rect.height() else -90)
    painter.scale(unit, unit)
    painter.translate(-length / 2, 0)
    if name == "submarine":
        pen.box(QRectF(0.2, -0.3, 0.16, 0.6), dark, radius=0.06)
        pen.box(QRectF(2.25, -0.38, 0.14, 0.76), dark, radius=0.06)
    edge = QPen(outline or dark, 0.09 if outline else 0.04)
    edge.setJoinStyle(Qt.PenJoinStyle.RoundJoin)
    painter.setPen(edge)
    painter.setBrush(mix(steel, dark, 0.4) if name in ("submarine", "carrier") else steel)
    painter.drawPath(_hull(name, length))
    if name == "carrier":
        _draw_flight_deck(pen, dark, light)
    elif name == "submarine":
        pen.line([QPointF(0.55, 0), QPointF(2.65, 0)], dark, 0.04)
        pen.box(QRectF(1.45, -0.12, 0.65, 0.24), light, dark, 0.03, radius=0.12)
        pen.circle(QPointF(1.9, 0), 0.05, dark)
    else:
        _draw_guns(pen, name, dark, light)
    painter.restore()


@cache
def _hull(name: str, length: int) -> QPainterPath:
    stern, bow = 0.08, length - 0.05
    half = QPainterPath(QPointF(stern, 0))
    if name == "carrier":
        for x, y in ((stern, 0.3), (0.5, 0.41), (3.7, 0.41), (4.1, 0.3), (bow, 0.2), (bow, 0)):
            half.lineTo(x, y)
    elif name == "submarine":
        half.cubicTo(0.5, 0.16, 0.7, 0.27, 1.2, 0.27)
        half.lineTo(2.4, 0.27)
        half.cubicTo(2.8, 0.27, bow, 0.15, bow, 0)
    else:
        beam = 0.22 + 0.04 * length
        half.cubicTo(stern, beam * 0.9, 0.3, beam, 0.7, beam)
        half.cubicTo(length * 0.6, beam, bow - 0.6, beam * 1.1, bow, 0)
    other = QPainterPath(half)
    for index in range(other.elementCount()):
        point = other.elementAt(index)
        other.setElementPositionAt(index, point.x, -point.y)
    half.connectPath(other.toReversed())
    half.closeSubpath()
    return half


def _draw_flight_deck(pen: Pen, dark: QColor, light: QColor) -> None:
    for dash in range(8):
        left = 0.4 + dash * 0.55
        pen.line([QPointF(left, -0.04), QPointF(left + 0.3, -0.04)], light, 0.04)
    pen.box(QRectF(2.5, 0.14, 0.8, 0.21), light, dark, 0.03, radius=0.05)
    for x in (0.9, 1.35, 1.8):
        wings = [QPointF(x - 0.12, 0.3), QPointF(x, 0.19), QPointF(x + 0.12, 0.3)]
        pen.line(wings, light, 0.05)
        pen.line([QPointF(x, 0.12), QPointF(x, 0.34)], light, 0.05)


def _draw_guns(pen: Pen, name: str, dark: QColor, light: QColor) -> None:
    start, length = _BRIDGES[name]
    pen.box(QRectF(start, -0.17, length, 0.34), light, dark, 0.03, radius=0.08)
    pen.box(QRectF(start + length - 0.2, -0.11, 0.09, 0.22), dark, radius=0.03)
    pen.circle(QPointF(start + length * 0.33, 0), 0.09, dark)
    for x in _TURRETS[name]:
        reach = 0.36 if x > start else -0.36
        for y in (-0.05, 0.05):
            pen.line([QPointF(x, y), QPointF(x + reach, y)], dark, 0.045)
        pen.circle(QPointF(x, 0), 0.15, light, dark, 0.03)
