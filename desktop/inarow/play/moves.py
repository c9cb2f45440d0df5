"""The moves of a game that a person plays."""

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


class MovesScene(NamedTuple):
    board: Board
    names: Sequence[str]
    """Of the side that began, and of the other."""
    mistakes: Sequence[Mistake] = ()
    now: int | None = None


class Moves(Canvas[MovesScene]):
    id = "moves"
    title = "Moves"
    about = "The game so far. Click a move to review it: the solver then marks each mistake with ✕."
    design = (420, 210)
    most_stretch = 100

    def __init__(self, look: Callable[[int], object]) -> None:
        super().__init__()
        self._look = look

    def refresh(self, scene: MovesScene) -> None:
        self.caption(str(scene.board))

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
        mistakes, across = {mistake.number: mistake for mistake in scene.mistakes}, 8
        area = QRectF(0, 34, pen.width, min(pen.height - 34, 230))
        for number, action in enumerate(scene.board.moves):
            room, slip = cell(area, 6, across, *divmod(number, across), 4), mistakes.get(number)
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
            pen.text(
                room.adjusted(20, 0, -2, 0), f"{action + 1}{' ✕' * bool(slip)}", 13, bold=bool(slip)
            )
            cost = f": it turned {RESULTS[slip.before]} into {RESULTS[slip.after]}" if slip else ""
            pen.spot(
                room,
                f"Move {number + 1}, {variant.place} {action + 1}{cost}",
                partial(self._look, number),
            )
