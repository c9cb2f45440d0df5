"""A board to paint hits and misses on, to see how the forest's map responds."""

from collections.abc import Iterable
from functools import partial

import numpy as np
from PySide6.QtCore import Qt
from PySide6.QtGui import QMouseEvent

from ai.battleship.players.shooters import ForestShooter
from ai.battleship.rules import HIDDEN, HIT, SIDE, SQUARE_NAMES, SQUARES, WATER, painted
from desktop.battleship.shooter.maps import ChanceMap
from desktop.battleship.shooter.prediction import Predicting, Prediction, read
from desktop.widgets.controls import Segments, button

BRUSHES = {"hit": HIT, "miss": WATER}
INSPECT = "inspect"


class Sandbox(ChanceMap):
    id = "sandbox"
    title = "Sandbox"
    about = (
        "**Click or drag to paint** hits and misses, and click a mark again to rub it out. With "
        "Inspect, a click follows that square through the trees instead.\n\n"
        "Try two hits in a row, or a hole too small for any ship. The position need not be "
        "possible: the forest answers anyway."
    )
    design = (330, 260)

    def __init__(self, prediction: Prediction) -> None:
        super().__init__(prediction)
        self.squares = np.full(SQUARES, HIDDEN, np.uint8)
        self.squares[4 * SIDE + 4] = HIT
        self.inspected: int | None = None
        self.brush = Segments("Brush", {"hit": "Hit", "miss": "Miss", INSPECT: "Inspect"})
        self.clear = button("Clear", self._clear)
        self.controls = [self.brush, self.clear]
        self._shooter: ForestShooter | None = None
        self._ink: int | None = None
        """What the stroke that is under way paints."""

    @property
    def marks(self) -> dict[str, list[str]]:
        """The painted squares, by name."""
        names = np.array(SQUARE_NAMES)
        return {
            "hits": names[self.squares == HIT].tolist(),
            "misses": names[self.squares == WATER].tolist(),
        }

    def set_marks(self, hits: Iterable[object], misses: Iterable[object]) -> None:
        squares = np.full(SQUARES, HIDDEN, np.uint8)
        for names, ink in ((hits, HIT), (misses, WATER)):
            squares[[SQUARE_NAMES.index(str(name)) for name in names]] = ink
        self.worker.cancel()
        self.squares, self.inspected = squares, None

    def use(self, shooter: ForestShooter) -> None:
        self._shooter = shooter
        self._read()

    def refresh(self, scene: Predicting) -> None:
        self.caption("click or drag to paint")

    def choose(self, square: int) -> None:
        if self.brush.value == INSPECT:
            self.inspected = square
            self._read()
        else:
            ink = BRUSHES[self.brush.value]
            self._ink = HIDDEN if self.squares[square] == ink else ink
            self._paint(square, self._ink)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        super().mouseMoveEvent(event)
        if event.buttons() & Qt.MouseButton.LeftButton and self._ink is not None:
            row, column = self.grid.at(event.position() / self.scale)
            if 0 <= row < SIDE and 0 <= column < SIDE:
                self._paint(int(row) * SIDE + int(column), self._ink)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self._ink = None
        super().mousePressEvent(event)

    def _paint(self, square: int, ink: int) -> None:
        if self.squares[square] != ink:
            self.squares[square] = ink
            if square == self.inspected:
                self.inspected = None
            self._read()

    def _clear(self) -> None:
        self.squares[:], self.inspected = HIDDEN, None
        self._read()

    def _read(self) -> None:
        if self._shooter:
            work = partial(read, self._shooter, painted(self.squares), self.inspected)
            self.worker.ask(work, lambda found: self.prediction.follow([found]), patient=True)
