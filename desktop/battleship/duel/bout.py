"""One game between a shooter and a placer of the duel."""

from pathlib import Path

from PySide6.QtCore import QRectF

from ai.battleship.game import Target
from ai.battleship.study import bout
from desktop.battleship.duel.scene import Scene
from desktop.battleship.placer.labelling import draw_game
from desktop.widgets.canvas import Canvas
from desktop.widgets.controls import button
from desktop.widgets.pen import Pen


class Bout(Canvas[Scene]):
    id = "one-game"
    title = "One game"
    about = (
        "A fleet that the chosen placer hid, and every shot that the chosen shooter needed to sink "
        "it. Hover over a square for its shot's number. Choose the pair in the table."
    )
    design = (300, 268)

    def __init__(self) -> None:
        super().__init__()
        self.target: Target | None = None
        self._game = 0
        self.again = button("Another game", self._play_again)
        self.controls = [self.again]

    def refresh(self, scene: Scene) -> None:
        shooter, placer, game = scene.shooter, scene.placer, self._game

        def take(target: Target) -> None:
            self.target = target
            self.caption(f"{len(target.shots)} shots", f"{Path(shooter.name).stem} v {placer.name}")
            self.update()

        self.worker.ask(lambda: bout(shooter, placer, scene.state.rules, game), take, patient=True)

    def _play_again(self) -> None:
        self._game += 1
        if self.scene:
            self.refresh(self.scene)

    def draw(self, pen: Pen, scene: Scene) -> None:
        if self.target:
            draw_game(pen, QRectF(0, 0, pen.width, pen.height), self.target)
