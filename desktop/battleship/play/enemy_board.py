"""A board in play, with its fleet's roll call below. The enemy's waters are fired at."""

from collections.abc import Callable, Collection

from PySide6.QtCore import QEvent, QPointF, QRectF
from PySide6.QtGui import QColor, QMouseEvent

from ai.battleship.players.shooters import Aim
from ai.battleship.rules import LENGTHS, SHIP_NAMES, SHIP_SQUARES, SHIPS, SIDE, SQUARE_NAMES
from desktop.base.theme import faded
from desktop.battleship.board import (
    Grid,
    add_spots,
    draw_fleet,
    draw_map,
    draw_peg,
    draw_ring,
    draw_sea,
    lay_grid,
)
from desktop.battleship.play.battle import Battle, Side
from desktop.battleship.ships import draw_ship
from desktop.widgets.canvas import Canvas
from desktop.widgets.pen import Pen, inset

ROLL_CALL = 46
SHOT_MS = 700


def draw_sights(pen: Pen, rect: QRectF, colour: QColor) -> None:
    centre, radius = rect.center(), rect.width() * 0.3
    pen.circle(centre, radius, None, colour, 2)
    for arm in (QPointF(1, 0), QPointF(-1, 0), QPointF(0, 1), QPointF(0, -1)):
        pen.line([centre + arm * radius * 0.55, centre + arm * radius * 1.45], colour, 2)


class BattleBoard(Canvas[Battle]):
    """What the two boards share."""

    design = (440, 470)
    lands = (0.0, 0.5)
    """The part of a turn's animation in which this board's shot lands."""

    def __init__(self) -> None:
        super().__init__()
        self.grid = Grid(0, 0, 1)
        self._shots = 0

    def follow(self, side: Side) -> None:
        """Animate a shot that is new."""
        if len(side.log) == self._shots + 1:
            self.animate(SHOT_MS)
        self._shots = len(side.log)

    def draw_water(self, pen: Pen, plan: Aim | None, are_chances: bool = True) -> None:
        """The sea, or a shooter's map in its place."""
        self.grid = lay_grid(pen, QRectF(0, 0, pen.width - 2, pen.height - ROLL_CALL))
        if not plan:
            draw_sea(pen, self.grid)
        elif are_chances:
            draw_map(pen, self.grid, plan.scores)
        else:
            draw_map(pen, self.grid, plan.scores, top=float(plan.scores.max()), write=None)

    def draw_shots(self, pen: Pen, side: Side) -> None:
        (start, end), c = self.lands, pen.colours
        # `progress` eases out. Undoing that gives the two boards equal shares of the time.
        landed = min((1 - (1 - self.progress) ** (1 / 3) - start) / (end - start), 1.0)
        for shot in side.log:
            rect, is_last = self.grid.square(shot.square), shot is side.log[-1]
            if is_last and landed < 0:
                draw_sights(pen, inset(rect, rect.width() * landed * 0.6), c.violet)
                continue
            draw_peg(pen, rect, shot.hit)
            if shot.sank:
                pen.circle(rect.center(), rect.width() * 0.4, None, c.orange, 2)
            if is_last:
                draw_ring(pen, rect)
            if is_last and landed < 1:
                wave = faded(c.orange if shot.hit else c.blue, 1 - landed)
                reach = rect.width() * (0.3 + landed * (1.8 if shot.sank else 0.9))
                pen.circle(rect.center(), reach, faded(wave, 0.3 * (1 - landed)), wave, 3)

    def draw_roll_call(self, pen: Pen, sunk: Collection[int]) -> None:
        area, c = self.grid.area, pen.colours
        unit = area.width() / (SHIP_SQUARES + 0.9 * SHIPS)
        left, top = area.left() + unit * 0.45, area.bottom() + 9
        for ship, length in enumerate(LENGTHS):
            rect = QRectF(left, top, unit * length, unit)
            draw_ship(pen, rect, ship, 0.3 if ship in sunk else 1)
            if ship in sunk:
                pen.rule(rect.left(), rect.right(), rect.center().y(), c.orange)
            name = QRectF(left - unit * 0.45, rect.bottom(), rect.width() + unit * 0.9, 15)
            words, ink = ("sunk", c.orange) if ship in sunk else (SHIP_NAMES[ship], c.muted)
            pen.text(name, words, 11, ink, bold=ship in sunk)
            pen.spot(rect, f"The {SHIP_NAMES[ship]}: {length} squares")
            left += unit * (length + 0.9)

    def tip(self, side: Side, plan: Aim | None, square: int) -> str:
        shot = next((shot for shot in side.log if shot.square == square), None)
        chance = f": {plan.scores[square]:.1%}" if plan else ""
        return str(shot) if shot else SQUARE_NAMES[square] + chance


class EnemyBoard(BattleBoard):
    id = "enemy-waters"
    title = "Enemy waters"
    about = (
        "**Click a square to fire at it**, or move with the arrow keys and press Enter. A ringed "
        "hit sank a ship. A wreck is drawn once its squares can be worked out from what you have "
        "been told, so you never know more than the AI would."
    )

    def __init__(self, fire: Callable[[int], object]) -> None:
        super().__init__()
        self._fire = fire
        self._hovered: int | None = None

    def refresh(self, scene: Battle) -> None:
        self.follow(scene.theirs)
        hits = f"{scene.theirs.hits} of {SHIP_SQUARES} hit"
        note = "click a square to fire" if scene.is_placing else hits
        self.caption("the champion's % chance of a ship" if scene.hint else note)

    def draw(self, pen: Pen, scene: Battle) -> None:
        side, target = scene.theirs, scene.theirs.target
        self.draw_water(pen, scene.hint)
        if not scene.hint and not scene.result:
            for square in {*range(SIDE * SIDE)} - {*target.shots}:
                pen.circle(self.grid.square(square).center(), 1.3, faded(pen.colours.blue, 0.45))
        draw_fleet(pen, self.grid, target.fleet, range(SHIPS) if scene.result else side.wrecks)
        self.draw_shots(pen, side)
        if scene.hint:
            draw_ring(pen, self.grid.square(scene.hint.square), dash=True)
        if self._hovered is not None and self._hovered not in target.shots and not scene.result:
            draw_sights(pen, self.grid.square(self._hovered), pen.colours.ink)
        told = [SHIP_NAMES.index(shot.sank) for shot in side.log if shot.sank]
        self.draw_roll_call(pen, target.sunk if scene.result else told)
        add_spots(pen, self.grid, lambda square: self.tip(side, scene.hint, square), self._fire)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        super().mouseMoveEvent(event)
        row, column = self.grid.at(event.position() / self.scale)
        square = int(row) * SIDE + int(column) if 0 <= row < SIDE and 0 <= column < SIDE else None
        if square != self._hovered:
            self._hovered = square
            self.update()

    def leaveEvent(self, event: QEvent) -> None:
        self._hovered = None
        self.update()
