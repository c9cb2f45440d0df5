"""Weights as colour: a heat map and its key."""

from collections.abc import Callable
from functools import partial

import numpy as np
from PySide6.QtCore import QPointF, QRectF
from PySide6.QtGui import QLinearGradient

from ai.lab.arrays import Array
from ai.lab.numerals import signed
from desktop.base.theme import SHADES, faded, theme
from desktop.widgets.pen import LEFT, RIGHT, Pen, cell

MOST_CELLS = 1200
"""A larger map is drawn as one image, with no spots."""


def reach_of(values: Array, least: float = 0.05) -> float:
    """The size that gets full colour."""
    return max(float(np.abs(values).max(initial=0)), least)


def draw_heat(
    pen: Pen,
    area: QRectF,
    values: Array,
    reach: float,
    tip: Callable[[int, int], str] | None = None,
    click: Callable[[int, int], object] | None = None,
    gap: float = 2,
    hides_zeros: bool = False,
) -> None:
    """A matrix, from −reach (orange, with a minus sign where there is room) to +reach (blue)."""
    (rows, columns), shades = values.shape, [*pen.colours.shades, pen.colours.panel]
    shares = np.clip(values / reach, -1, 1)
    codes = np.where(hides_zeros & (values == 0), -1, np.rint(SHADES * (1 + shares))).astype(int)
    if values.size > MOST_CELLS:
        pen.bitmap(area, codes, shades)
        return
    first = cell(area, rows, columns, 0, 0, gap)
    across, down = first.width() + gap, first.height() + gap
    side = min(across, down) - gap
    is_tiny = side * pen.painter.deviceTransform().m11() < 7  # Round corners would not be seen.
    for row, line in enumerate(codes.tolist()):
        for column, code in enumerate(line):
            rect, fill = first.translated(column * across, row * down), shades[code]
            if code >= 0 and is_tiny:
                pen.painter.fillRect(rect, fill)
            elif code >= 0:
                pen.box(rect, fill, radius=side * 0.2)
            if side >= 7 and shares[row, column] < -0.15:
                arm = QPointF(side * 0.14, 0)
                ink = faded(theme.ink_on(fill), 0.5)
                pen.line([rect.center() - arm, rect.center() + arm], ink)
            if tip:
                pen.spot(rect, partial(tip, row, column), click and partial(click, row, column))


def draw_key(pen: Pen, area: QRectF, reach: float, low: str = "", high: str = "") -> None:
    """The colour scale, with words for its two ends."""
    bar = QRectF(
        area.center().x() - area.width() * 0.2, area.center().y() - 4, area.width() * 0.4, 8
    )
    gradient = QLinearGradient(bar.topLeft(), bar.topRight())
    for stop in (-1, 0, 1):
        gradient.setColorAt((stop + 1) / 2, theme.signed(stop))
    pen.painter.fillRect(bar, gradient)
    side = QRectF(area.x(), area.y(), bar.left() - area.x() - 6, area.height())
    pen.text(side, f"{signed(-reach)} {low}".strip(), 11, pen.colours.muted, RIGHT)
    side.moveLeft(bar.right() + 6)
    pen.text(side, f"{signed(reach)} {high}".strip(), 11, pen.colours.muted, LEFT)
