"""Your own board. Before the first shot, its ships are moved by mouse or by keys."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import partial

from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QFocusEvent, QKeyEvent, QMouseEvent

from ai.battleship.fleets import lies_across, moved, rotated, ship_at, ship_squares, written
from ai.battleship.rules import LENGTHS, SHIP_NAMES, SHIP_SQUARES, SHIPS, SIDE
from ai.lab.arrays import Array
from ai.lab.errors import UserError
from desktop.base.theme import faded
from desktop.battleship.board import add_spots, draw_ring
from desktop.battleship.play.battle import Battle
from desktop.battleship.play.enemy_board import BattleBoard
from desktop.battleship.ships import draw_ship
from desktop.widgets.pen import Pen, inset

STEPS: dict[int, QPointF] = {
    Qt.Key.Key_Left: QPointF(-1, 0),
    Qt.Key.Key_Right: QPointF(1, 0),
    Qt.Key.Key_Up: QPointF(0, -1),
    Qt.Key.Key_Down: QPointF(0, 1),
}


@dataclass(frozen=True)
class Grip:
    """A ship in the hand. The fleet itself does not change until it is put down."""

    ship: int
    part: int
    """Which of its squares is held."""
    across: bool
    at: QPointF
    """The column and row of the held square, with their fractions."""
    pressed: QPointF | None = None
    """Where the mouse was when the ship stood at `at`. None if it is held by the keyboard."""
    is_carried: bool = True
    """False while a press may still turn out to be a click."""

    @property
    def bow(self) -> QPointF:
        return self.at - (QPointF(self.part, 0) if self.across else QPointF(0, self.part))

    def put_in(self, fleet: Array) -> Array:
        return moved(fleet, self.ship, round(self.bow.y()), round(self.bow.x()), self.across)


class OwnBoard(BattleBoard):
    id = "your-fleet"
    title = "Your fleet"
    about = (
        "**Drag** a ship to move it, and **click** it to turn it. R turns the ship in your hand, "
        "and F shuffles the fleet.\n\n"
        "Without a mouse: Tab to this board, choose a ship with the arrows, and press Enter to "
        "pick it up. Arrows move it, Enter puts it down, and Escape puts it back."
    )

    def __init__(self, place: Callable[[Callable[[Array], Array]], object]) -> None:
        """`place` is given a change to make to the fleet, and says why if it is refused."""
        super().__init__()
        self._place = place
        self.grip: Grip | None = None
        self._latest = 0
        """The ship that was touched last."""

    def refresh(self, scene: Battle) -> None:
        self.lands = (0.0, 0.45) if scene.is_placing else (0.5, 1.0)
        self.follow(scene.yours)
        if not scene.is_placing:
            self.grip = None
        note = (
            "drag to move, click to turn"
            if scene.is_placing
            else f"{scene.yours.hits} of {SHIP_SQUARES} hit"
        )
        if scene.thinking and scene.aim:
            note = "its % chance of a ship" if scene.shooter.gives_chances else "its ranking"
        self.caption(note)

    def draw(self, pen: Pen, scene: Battle) -> None:
        side, fleet, grip = scene.yours, scene.yours.target.fleet, self.grip
        plan, are_chances = scene.aim if scene.thinking else None, scene.shooter.gives_chances
        self.draw_water(pen, plan, are_chances)
        for ship in range(SHIPS):
            rect = self.grid.ship(fleet, ship)
            if plan:
                pen.box(inset(rect, 2), None, faded(pen.colours.ink, 0.6), 2, self.grid.pitch / 2.3)
            else:
                draw_ship(pen, rect, ship, 0.25 if grip and grip.ship == ship else 1)
        self.draw_shots(pen, side)
        if plan:
            draw_ring(pen, self.grid.square(plan.square), dash=True)
        self.draw_roll_call(pen, side.target.sunk)
        add_spots(pen, self.grid, partial(self.tip, side, plan if are_chances else None))
        if grip:
            self._draw_grip(pen, grip, fleet)
        elif scene.is_placing:
            for ship, (name, where) in enumerate(written(fleet).items()):
                tip = f"The {name}, at {where}"
                pen.spot(self.grid.ship(fleet, ship), tip, partial(self._pick_up, fleet, ship))

    def rotate(self) -> None:
        """Turn the ship in the hand, or else the one with the focus or touched last."""
        if grip := self.grip:
            self._hold(replace(grip, across=not grip.across, is_carried=True))
            return
        clickable = [spot for spot in self.spots if spot.click]
        if self.hasFocus() and self.focused:
            self._latest = clickable.index(self.focused)
        ship, middle = self._latest, LENGTHS[self._latest] // 2
        self._place(lambda fleet: rotated(fleet, ship, ship_squares(fleet, ship)[middle]))

    def let_go(self) -> None:
        self._hold(None)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self.let_go()
        here = self._in_squares(event)
        if not (self.scene and event.button() == Qt.MouseButton.LeftButton):
            return
        if not QRectF(0, 0, SIDE - 1e-6, SIDE - 1e-6).contains(here):
            return
        fleet, square = self.scene.yours.target.fleet, int(here.y()) * SIDE + int(here.x())
        ship = ship_at(fleet, square)
        if not self.scene.is_placing:
            self.refused.emit(
                "These are your own waters, and the ships stay put. Fire on the right."
            )
        elif ship is not None:
            grip = _grip(fleet, ship, ship_squares(fleet, ship).index(square))
            self._hold(replace(grip, pressed=here, is_carried=False))

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        super().mouseMoveEvent(event)
        if (grip := self.grip) and grip.pressed is not None:
            here = self._in_squares(event)
            if grip.is_carried or (here - grip.pressed).manhattanLength() > 0.2:
                at = grip.at + here - grip.pressed
                self._hold(replace(grip, at=at, pressed=here, is_carried=True))

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        if (grip := self.grip) and grip.pressed is not None:
            self.let_go()
            pivot = round(grip.at.y()) * SIDE + round(grip.at.x())
            turn = partial(rotated, ship=grip.ship, pivot=pivot)
            self._place(grip.put_in if grip.is_carried else turn)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if not (grip := self.grip):
            super().keyPressEvent(event)
        elif event.key() in STEPS:
            at = grip.at + STEPS[event.key()]
            if QRectF(0, 0, SIDE - 1, SIDE - 1).contains(at):
                self._hold(replace(grip, at=at))
        elif event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            self.let_go()
            self._pointer = self._rect(grip, grip.bow).center()
            self._place(grip.put_in)

    def focusOutEvent(self, event: QFocusEvent) -> None:
        if self.grip and self.grip.pressed is None:
            self.let_go()
        self.update()

    def _pick_up(self, fleet: Array, ship: int) -> None:
        self._hold(_grip(fleet, ship, LENGTHS[ship] // 2))

    def _hold(self, grip: Grip | None) -> None:
        self.grip = grip
        if grip:
            self._latest = grip.ship
            self.setAccessibleDescription(f"Holding the {SHIP_NAMES[grip.ship]}")
        self.update()

    def _in_squares(self, event: QMouseEvent) -> QPointF:
        row, column = self.grid.at(event.position() / self.scale)
        return QPointF(column, row)

    def _rect(self, grip: Grip, bow: QPointF) -> QRectF:
        length = LENGTHS[grip.ship]
        return self.grid.block(bow.y(), bow.x(), *((1, length) if grip.across else (length, 1)))

    def _draw_grip(self, pen: Pen, grip: Grip, fleet: Array) -> None:
        """The ship, over a berth that is solid green if it may lie there, and dashed if not."""
        fits = False
        with suppress(UserError):
            fits = grip.put_in(fleet) is not None
        colour = pen.colours.green if fits else pen.colours.orange
        berth = self._rect(grip, QPointF(round(grip.bow.x()), round(grip.bow.y())))
        pen.box(berth, faded(colour, 0.25), colour, 2.5, 6, dash=not fits)
        draw_ship(pen, self._rect(grip, grip.bow), grip.ship, outline=pen.colours.violet)


def _grip(fleet: Array, ship: int, part: int) -> Grip:
    row, column = divmod(ship_squares(fleet, ship)[part], SIDE)
    return Grip(ship, part, lies_across(fleet, ship), QPointF(column, row))
