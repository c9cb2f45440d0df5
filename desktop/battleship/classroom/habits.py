"""Where a class hides its ships, and its habits, each beside chance."""

from collections.abc import Sequence

from PySide6.QtCore import QPointF, QRectF

from ai.battleship.rules import SQUARE_NAMES
from ai.lab.numerals import signed
from ai.lab.stats import Estimate
from ai.lab.verdicts import RATE
from desktop.base.theme import faded
from desktop.battleship.board import add_spots, draw_map, lay_grid
from desktop.battleship.classroom.scene import Scene
from desktop.widgets.canvas import Canvas
from desktop.widgets.pen import LEFT, RIGHT, Pen

FULL_COLOUR = 0.35


class ClassMap(Canvas[Scene]):
    id = "where-the-class-hides"
    title = "Where the class hides"
    about = (
        "The percentage of the class's fleets with a ship on each square, less that of random "
        "fleets. **Blue squares are used more than chance would use them, and orange ones less.** "
        "In a small class a single square says little: look for whole regions."
    )
    design = (320, 300)

    def refresh(self, scene: Scene) -> None:
        self.caption("% above chance")

    def draw(self, pen: Pen, scene: Scene) -> None:
        own, usual = scene.group.own.squares, scene.group.chance.squares
        grid = lay_grid(pen, QRectF(0, 0, pen.width, pen.height))
        draw_map(pen, grid, own - usual, top=FULL_COLOUR, write=_points)
        add_spots(
            pen,
            grid,
            lambda at: (
                f"{SQUARE_NAMES[at]} holds a ship in {own[at]:.0%} of the class's fleets, "
                f"and in {usual[at]:.0%} of random ones"
            ),
        )

    def table(self) -> Sequence[Sequence[object]]:
        if not self.scene:
            return []
        own, usual = self.scene.group.own.squares, self.scene.group.chance.squares
        return [("square", "class", "random"), *zip(SQUARE_NAMES, own, usual, strict=True)]


def _points(difference: float) -> str:
    return signed(100 * difference, 0) if abs(difference) >= 0.005 else "0"


def draw_bar(pen: Pen, line: QRectF, name: str, score: Estimate, top: float, text: str) -> QRectF:
    """A named bar from 0 to `top`, with its 95% interval. Returns the bar's track."""
    c, middle = pen.colours, line.center().y()
    track = QRectF(line.x() + 190, middle - 8, line.width() - 190 - 165, 16)
    pen.text(QRectF(line.x(), line.y(), 182, line.height()), name, 13, c.ink, LEFT)
    pen.text(line, text, 13, c.ink, RIGHT, bold=True)
    value, low, high = (track.width() * min(max(end / top, 0), 1) for end in score[:3])
    pen.box(track, c.well)
    pen.box(QRectF(track.x(), track.y(), value, track.height()), faded(c.blue, 0.6))
    pen.line([QPointF(track.x() + end, middle) for end in (low, high)], c.ink, 1.5)
    return track


class ClassHabits(Canvas[Scene]):
    id = "the-classs-habits"
    title = "The class's habits"
    about = (
        "Each bar is the class, with a line for its 95% interval, and the orange mark is chance: "
        "fleets dropped at random. **A mark outside the line is a habit** that a shooter can learn."
    )
    design = (590, 150)

    def refresh(self, scene: Scene) -> None:
        self.caption("bars: the class, with 95% intervals")

    def draw(self, pen: Pen, scene: Scene) -> None:
        habits, orange = scene.group.own.habits, pen.colours.orange
        height = pen.height / len(habits)
        for index, (name, own) in enumerate(habits.items()):
            usual = scene.group.chance.habits[name].value
            line = QRectF(0, index * height + 10, pen.width, height - 10)
            track = draw_bar(pen, line, name.capitalize(), own, 1, RATE.score(own))
            x = track.x() + track.width() * usual
            pen.line([QPointF(x, track.top() - 3), QPointF(x, track.bottom() + 3)], orange, 2.5)
            pen.text(QRectF(x - 50, track.top() - 18, 100, 14), f"chance {usual:.0%}", 11, orange)
            pen.spot(line, f"{RATE.describe(own)}; by chance, {usual:.0%}")

    def table(self) -> Sequence[Sequence[object]]:
        if not self.scene:
            return []
        own, usual = self.scene.group.own.habits, self.scene.group.chance.habits
        rows = [(name, *score[:3], usual[name].value) for name, score in own.items()]
        return [("habit", "class", "low", "high", "random"), *rows]
