"""Drawing a board: as a map of chances, or as a sea with ships and shots."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import partial

import numpy as np
from PySide6.QtCore import QPointF, QRectF
from PySide6.QtGui import QColor

from ai.battleship.fleets import ship_squares
from ai.battleship.game import Target
from ai.battleship.rules import HIDDEN, HIT, ROWS, SHIPS, SIDE, SQUARES, WATER
from ai.lab.arrays import Array
from desktop.base.theme import faded, mix, theme
from desktop.battleship.ships import draw_ship
from desktop.widgets.pen import Pen, inset

LEAST_TOP = 0.4
"""A map is shaded against its best square, but a map of small chances should stay pale."""
CONTRAST = 1.4
"""Above 1, the best squares stand out more from the ordinary ones."""
LEAST_PITCH_FOR_NUMBERS = 19


@dataclass(frozen=True)
class Grid:
    """Where a board's squares are."""

    left: float
    top: float
    pitch: float

    @property
    def area(self) -> QRectF:
        return self.block(0, 0, SIDE, SIDE)

    def block(self, row: float, column: float, rows: int = 1, columns: int = 1) -> QRectF:
        pitch = self.pitch
        whole = QRectF(
            self.left + column * pitch, self.top + row * pitch, columns * pitch, rows * pitch
        )
        return inset(whole, min(1.0, pitch * 0.04))

    def square(self, square: int) -> QRectF:
        return self.block(*divmod(square, SIDE))

    def ship(self, fleet: Array, ship: int) -> QRectF:
        squares = ship_squares(fleet, ship)
        return self.square(squares[0]).united(self.square(squares[-1]))

    def at(self, point: QPointF) -> tuple[float, float]:
        """The row and column of a point, with their fractions. It may be off the board."""
        return (point.y() - self.top) / self.pitch, (point.x() - self.left) / self.pitch


def lay_grid(pen: Pen, area: QRectF, labels: bool = True) -> Grid:
    """The largest board that fits in the middle of an area. This draws only its labels."""
    side = min(area.width(), area.height())
    margin = min(20.0, side * 0.06) if labels else 0.0
    corner = area.center() - QPointF(side / 2 - margin, side / 2 - margin)
    grid = Grid(corner.x(), corner.y(), (side - margin) / SIDE)
    size, muted = min(12.0, margin * 0.66), pen.colours.muted
    for index in range(SIDE if labels else 0):
        along = index * grid.pitch
        above = QRectF(grid.left + along, grid.top - margin, grid.pitch, margin - 2)
        pen.text(above, str(index + 1), size, muted)
        beside = QRectF(grid.left - margin, grid.top + along, margin - 3, grid.pitch)
        pen.text(beside, ROWS[index], size, muted)
    return grid


def shade(share: float) -> QColor:
    """The colour of a chance, as a share of the one that gets full colour."""
    return mix(theme.colours.well, theme.colours.blue, 0.92 * share)


def draw_seen(pen: Pen, rect: QRectF, seen: int) -> None:
    """A square as a shooter sees it: a dot for water, a cross for a hit, or blank."""
    c, radius = pen.colours, rect.width() * 0.16
    if seen == HIT:
        pen.box(rect, theme.signed(-1), radius=radius)
        _draw_cross(pen, rect)
    elif seen == WATER:
        pen.box(inset(rect, 0.4), c.panel, c.border, 0.8, radius)
        pen.circle(rect.center(), rect.width() * 0.11, mix(c.muted, c.faint, 0.5))
    else:
        pen.box(rect, c.well, radius=radius)


def draw_map(
    pen: Pen,
    grid: Grid,
    values: Array,
    seen: Array | None = None,
    top: float | None = None,
    write: Callable[[float], str] | None = lambda chance: f"{100 * chance:.0f}",
) -> None:
    """Shade 100 values: blue up to `top`, orange below zero. `seen` is a view's squares."""
    top = top or max(float(np.abs(values).max()), LEAST_TOP)
    c, size = pen.colours, min(grid.pitch * 0.42, 14)
    for square, value in enumerate(values.tolist()):
        rect = grid.square(square)
        if seen is not None and seen[square] != HIDDEN:
            draw_seen(pen, rect, seen[square])
            continue
        strength = abs(value / top) ** CONTRAST
        fill = shade(strength) if value >= 0 else theme.signed(-0.8 * strength)
        pen.box(rect, fill, radius=rect.width() * 0.16)
        if write and grid.pitch >= LEAST_PITCH_FOR_NUMBERS:
            is_high = abs(value) > 0.7 * top
            ink = theme.ink_on(fill) if strength > 0.2 else c.muted
            pen.text(rect, write(value), size, ink, bold=is_high)


def draw_sea(pen: Pen, grid: Grid) -> None:
    c = pen.colours
    water = mix(c.panel, c.blue, 0.17)
    for square in range(SQUARES):
        pen.box(grid.square(square), water, radius=grid.pitch * 0.13)


def draw_fleet(
    pen: Pen, grid: Grid, fleet: Array, ships: Iterable[int] = range(SHIPS), opacity: float = 1.0
) -> None:
    for ship in ships:
        draw_ship(pen, grid.ship(fleet, ship), ship, opacity)


def draw_peg(pen: Pen, rect: QRectF, hit: bool) -> None:
    """A shot on the sea: a burning cross, or a splash."""
    c, side = pen.colours, rect.width()
    if hit:
        pen.circle(rect.center(), side * 0.31, theme.signed(-1), c.panel, side * 0.045)
        _draw_cross(pen, inset(rect, side * 0.08))
    else:
        pen.box(rect, faded(c.panel, 0.75), radius=side * 0.13)
        pen.circle(rect.center(), side * 0.22, None, faded(c.blue, 0.35), side * 0.035)
        pen.circle(rect.center(), side * 0.1, mix(c.muted, c.blue, 0.4))


def draw_shots(pen: Pen, grid: Grid, target: Target) -> None:
    taken = {square for ship in range(SHIPS) for square in ship_squares(target.fleet, ship)}
    for square in target.shots:
        draw_peg(pen, grid.square(square), square in taken)


def draw_target(pen: Pen, grid: Grid, target: Target, ships: Iterable[int] = range(SHIPS)) -> None:
    """The sea, these ships of a fleet, and the shots fired at it."""
    draw_sea(pen, grid)
    draw_fleet(pen, grid, target.fleet, ships)
    draw_shots(pen, grid, target)


def draw_ring(pen: Pen, rect: QRectF, dash: bool = False) -> None:
    """Mark the square that matters now."""
    radius = min(rect.width(), rect.height()) * 0.18
    pen.box(rect, line=pen.colours.panel, width=radius * 0.5 + 2, radius=radius)
    width = 1.8 if dash else radius * 0.35 + 0.8
    pen.box(rect, line=pen.colours.violet, width=width, radius=radius, dash=dash)


def add_spots(
    pen: Pen, grid: Grid, tip: Callable[[int], str], click: Callable[[int], object] | None = None
) -> None:
    """Give every square a tooltip, and an action."""
    for square in range(SQUARES):
        action = partial(click, square) if click else None
        pen.spot(inset(grid.square(square), -1), partial(tip, square), action)


def _draw_cross(pen: Pen, rect: QRectF) -> None:
    arms, width = inset(rect, rect.width() * 0.35), max(rect.width() * 0.075, 1)
    colour = pen.colours.panel
    pen.line([arms.topLeft(), arms.bottomRight()], colour, width)
    pen.line([arms.topRight(), arms.bottomLeft()], colour, width)
