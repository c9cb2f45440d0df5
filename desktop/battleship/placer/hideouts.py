"""Where a placer puts its ships, beside where chance would."""

from collections.abc import Sequence
from typing import Protocol

from PySide6.QtCore import QRectF

from ai.battleship.players.placers import RANDOM, Placer
from ai.battleship.rules import SQUARE_NAMES
from ai.battleship.study import HIDEOUT_FLEETS, hideouts
from ai.lab.arrays import Array
from desktop.battleship.board import add_spots, draw_map, lay_grid
from desktop.widgets.canvas import Canvas
from desktop.widgets.pen import Pen

FULL_COLOUR = 0.45


class HasPlacer(Protocol):
    @property
    def placer(self) -> Placer: ...


class Hideouts(Canvas[HasPlacer]):
    id = "where-it-hides"
    title = "Where it hides"
    about = (
        "How often each square holds a ship, in the fleets that the placer chooses. Random fleets "
        "crowd the middle, because more ships fit there. **A good placer moves its ships to where "
        "this shooter looks last.** Hover over a square to compare it with chance."
    )
    design = (300, 300)

    def __init__(self) -> None:
        super().__init__()
        self.shares: tuple[Array, Array] | None = None
        """The placer's, and chance's."""
        self._asked: Placer | None = None

    def refresh(self, scene: HasPlacer) -> None:
        if (placer := scene.placer) is not self._asked:
            self._asked = placer
            self.worker.ask(lambda: (hideouts(placer), hideouts(RANDOM)), self._take, patient=True)

    def _take(self, shares: tuple[Array, Array]) -> None:
        self.shares = shares
        self.caption(f"% of {HIDEOUT_FLEETS} fleets")
        self.update()

    def draw(self, pen: Pen, scene: HasPlacer) -> None:
        if not self.shares:
            return
        own, usual = self.shares
        grid = lay_grid(pen, QRectF(0, 0, pen.width, pen.height))
        draw_map(pen, grid, own, top=max(FULL_COLOUR, float(own.max())))
        add_spots(
            pen,
            grid,
            lambda square: (
                f"{SQUARE_NAMES[square]} holds a ship in {own[square]:.0%} of its fleets, "
                f"and in {usual[square]:.0%} of random ones"
            ),
        )

    def table(self) -> Sequence[Sequence[object]]:
        rows = zip(SQUARE_NAMES, *self.shares, strict=True) if self.shares else ()
        return [("square", "placer", "random"), *rows]
