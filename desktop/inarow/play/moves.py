"""The moves of a game that a person plays."""

import math
from collections.abc import Callable, Sequence
from functools import partial
from typing import NamedTuple

from PySide6.QtCore import QRectF

from ai.inarow.board import Board
from ai.inarow.coach import RESULTS, Mistake
from desktop.base.theme import mix
from desktop.inarow.drawing import draw_piece
from desktop.widgets.canvas import Canvas
from desktop.widgets.pen import LEFT, Pen, cell

LEAST_ROW, MOST_ROW = 26, 56


class MovesScene(NamedTuple):
    board: Board
    names: Sequence[str]
    """Of the side that began, and of the other."""
    mistakes: Sequence[Mistake] = ()
    now: int | None = None
    opponent: str = ""
    """How it plays."""


class Moves(Canvas[MovesScene]):
    id = "moves"
    title = "Moves"
    about = (
        "The game so far. Click a move to review it: the solver then marks each mistake with ✕.\n\n"
        "The **position** is the same moves in a row, as `glassbox analyse` reads them."
    )
    design = (420, 210)
    most_stretch = 100

    def __init__(self, look: Callable[[int], object]) -> None:
        super().__init__()
        self._look = look

    def refresh(self, scene: MovesScene) -> None:
        self.caption(f"position {scene.board}" * bool(scene.board.moves))

    def draw(self, pen: Pen, scene: MovesScene) -> None:
        c, variant = pen.colours, scene.board.variant
        for side, name in enumerate(scene.names):
            draw_piece(pen, QRectF(side * pen.width / 2, 0, 24, 24), variant, side)
            pen.text(
                QRectF(side * pen.width / 2 + 28, 0, pen.width / 2 - 30, 24),
                name,
                14,
                c.ink,
                LEFT,
                True,
            )
        top = 62 if scene.opponent else 34
        pen.text(QRectF(0, 30, pen.width, 24), scene.opponent, 13, c.muted, LEFT)
        # A score sheet: a place for each move that the game can have, in as few columns as fit.
        most, height, moves = variant.rules.cells, pen.height - top, scene.board.moves
        across = next((n for n in (2, 4, 6) if math.ceil(most / n) * LEAST_ROW <= height), 8)
        down = math.ceil(most / across)
        area = QRectF(1, top, pen.width - 2, min(height - 1, down * MOST_ROW))
        rooms = [cell(area, down, across, *divmod(number, across), 4) for number in range(most)]
        for number in range(most if scene.board.is_over else len(moves), most):
            pen.box(rooms[number], None, c.border, 1, 6, dash=True)
            if number == len(moves):
                pen.text(rooms[number], f"move {number + 1}", 12, c.muted)
        mistakes = {mistake.number: mistake for mistake in scene.mistakes}
        place = f"{variant.place} " * (across <= 4)
        for number, (action, room) in enumerate(zip(moves, rooms, strict=False)):
            slip = mistakes.get(number)
            pen.box(
                room,
                mix(c.well, c.orange, 0.25 * bool(slip)),
                c.violet if number == scene.now else None,
                2,
                6,
            )
            draw_piece(
                pen, QRectF(room.x() + 3, room.center().y() - 8, 16, 16), variant, number % 2
            )
            words = f"{place}{action + 1}{' ✕' * bool(slip)}"
            pen.text(room.adjusted(20, 0, -2, 0), words, 13, bold=bool(slip))
            cost = f": it turned {RESULTS[slip.before]} into {RESULTS[slip.after]}" if slip else ""
            pen.spot(
                room,
                f"Move {number + 1}, {variant.place} {action + 1}{cost}",
                partial(self._look, number),
            )
