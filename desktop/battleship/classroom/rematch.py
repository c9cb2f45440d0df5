"""The result of retraining a forest on the class."""

from collections.abc import Sequence

from PySide6.QtCore import QRectF

from ai.battleship.classroom import FOLDS, REMATCH_TREES, Rematch
from ai.battleship.rules import SQUARES
from ai.lab.verdicts import Scale
from desktop.battleship.classroom.habits import draw_bar
from desktop.battleship.classroom.scene import Scene
from desktop.widgets.canvas import Canvas
from desktop.widgets.pen import Pen

SHOTS = Scale("shots", lower_is_better=True)
NAMES = ("Trained on random fleets", "Trained on the class")


def verdict(result: Rematch) -> str:
    saved = result.saved
    size = SHOTS.describe(saved.size)
    effect = f"Learning the class's habits {'saves' if saved.value > 0 else 'costs'} {size} shots"
    return f"{effect}, which is within the noise." if saved.could_be_zero else f"{effect} a fleet."


class RematchResult(Canvas[Scene]):
    id = "the-rematch"
    title = "The rematch"
    about = (
        f"A classic forest of {REMATCH_TREES} trees is trained on random fleets, and again on "
        f"fleets mixed from the class's ships. To be fair, the class is cut into {FOLDS} parts, "
        "and **each part meets a forest that learned only from the others**. Every fleet is played "
        "in its eight turns and mirror images, to take out some of the luck."
    )
    design = (590, 150)

    def refresh(self, scene: Scene) -> None:
        self.caption("mean shots, on fleets that it was not trained on")

    def draw(self, pen: Pen, scene: Scene) -> None:
        if not scene.rematch:
            pen.message("Can a forest learn this class's habits? Press Retrain and rematch.")
            return
        height = pen.height / 3
        for index, (name, score) in enumerate(zip(NAMES, scene.rematch.scores, strict=True)):
            line = QRectF(0, index * height, pen.width, height)
            draw_bar(pen, line, name, score, SQUARES, SHOTS.score(score))
        foot = QRectF(0, 2 * height, pen.width, height)
        pen.text(foot, verdict(scene.rematch), 14, pen.colours.violet, bold=True)

    def table(self) -> Sequence[Sequence[object]]:
        if not (self.scene and self.scene.rematch):
            return []
        scores = zip(NAMES, self.scene.rematch.scores, strict=True)
        return [("forest", "mean shots", "low", "high"), *((n, *s[:3]) for n, s in scores)]
