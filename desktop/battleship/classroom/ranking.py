"""Whose fleet lasts longest, one fleet's game, and the rows that could not be read."""

from PySide6.QtCore import QRectF

from ai.battleship.classroom import standings
from ai.battleship.roster import Roster
from desktop.battleship.classroom.scene import Scene
from desktop.battleship.placer.labelling import draw_game
from desktop.widgets.canvas import Canvas
from desktop.widgets.fitting import abridged
from desktop.widgets.pen import Pen
from desktop.widgets.table import Cell, TablePage


class Ranking(TablePage[Scene]):
    id = "whose-fleet-lasts-longest"
    title = "Whose fleet lasts longest"
    about = (
        "The shots that the chosen shooter needs for each fleet. It is one game each, so luck "
        "plays a large part: try another shooter. Choose a row to see its game. After a rematch, "
        "the last two columns are the shots before and after a forest learned the class's habits."
    )

    def __init__(self) -> None:
        super().__init__()
        self.order: list[int] = []
        """The fleet in each row."""

    def refresh(self, scene: Scene) -> None:
        ranked, shots = standings(scene.games), scene.games.shots.tolist()
        self.order = [fleet for _, fleet in ranked]
        rematch = scene.rematch or ()
        rows = [
            (
                *(place, scene.group.roster.names[fleet], shots[fleet]),
                *(Cell(f"{column[fleet]:.1f}", column[fleet]) for column in rematch),
            )
            for place, fleet in ranked
        ]
        self.fill(("Place", "Name", "Shots", "Before", "After")[: 3 + len(rematch)], rows)
        self.view.selectRow(self.order.index(scene.chosen))
        self.caption(f"against {scene.shooter}")


class ChosenGame(Canvas[Scene]):
    id = "one-fleet"
    title = "One fleet"
    about = "The chosen fleet, and every shot at it. Hover over a square for its shot's number."
    design = (320, 300)

    def refresh(self, scene: Scene) -> None:
        name = scene.group.roster.names[scene.chosen]
        self.caption(f"{len(scene.target.shots)} shots", abridged(name, 25))

    def draw(self, pen: Pen, scene: Scene) -> None:
        draw_game(pen, QRectF(0, 0, pen.width, pen.height), scene.target)


class Problems(TablePage[Roster]):
    id = "fleets-that-break-the-rules"
    title = "Fleets that break the rules"

    def refresh(self, scene: Roster) -> None:
        self.fill(("Row", "Name", "Ship", "Cause"), scene.problems)
