"""A player's worst mistakes, as boards to click."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import QRectF

from ai.inarow.board import Board
from ai.inarow.coach import Errors, worst_mistakes
from ai.inarow.players import Player
from desktop.inarow.drawing import draw_small
from desktop.widgets.canvas import Canvas
from desktop.widgets.pen import Pen, cell

SHOWN = 6
_VERBS = {1: "win", 0: "draw", -1: "lose"}


class WorstMistakes(Canvas[Callable[[], Player]]):
    id = "worst-mistakes"
    title = "Worst mistakes"
    about = (
        "A **mistake** is a move whose result under perfect play is worse than the best move's. "
        "These are the costliest that the learner would make now, with the fewest pieces first. "
        "Its move is violet.\n\nClick one to see what the learner thinks there, and then train on, "
        "or change a weight."
    )
    design = (590, 150)
    most_stretch = 100

    def __init__(self, look: Callable[[Board], object]) -> None:
        super().__init__()
        self._look = look
        self.errors: Errors | None = None

    def refresh(self, scene: Callable[[], Player]) -> None:
        self.worker.ask(lambda: worst_mistakes(scene(), SHOWN), self._show, patient=True)

    def _show(self, errors: Errors) -> None:
        self.errors = errors
        self.caption(f"{errors.total:,} of {errors.positions:,} positions · click one")
        self.update()

    def draw(self, pen: Pen, scene: Callable[[], Player]) -> None:
        if not (self.errors and self.errors.worst):
            pen.message("It makes no mistake in any of them." if self.errors else "")
            return
        rows = 1 if pen.width > 2 * pen.height else 2
        for place, (board, action, best, got) in enumerate(self.errors.worst):
            room = cell(
                QRectF(0, 0, pen.width, pen.height),
                rows,
                SHOWN // rows,
                *divmod(place, SHOWN // rows),
                8,
            )
            rect = draw_small(
                pen, room.adjusted(0, 0, 0, -30), board.then(action), board.cell_of(action)
            )
            lines = (f"{board.side} could {_VERBS[best]},", f"but will now {_VERBS[got]}")
            for number, line in enumerate(lines):
                under = QRectF(room.x() - 3, rect.bottom() + 2 + 13 * number, room.width() + 6, 13)
                pen.text(under, line, 11, pen.colours.muted)
            tip = f"Mistake: {board.variant.place} {action + 1}. {' '.join(lines)}"
            pen.spot(room, tip, partial(self._look, board))
