"""After a game: your shots beside the AI's, on the same fleet."""

from collections.abc import Callable

import numpy as np

from ai.battleship.rules import SHIP_SQUARES, SQUARE_NAMES
from desktop.base.theme import faded, theme
from desktop.battleship.board import add_spots, draw_fleet, draw_sea, lay_grid
from desktop.battleship.play.battle import Battle, Side
from desktop.battleship.shooter.maps import whole_page
from desktop.widgets.canvas import Canvas
from desktop.widgets.chart import Chart, Line, series_style
from desktop.widgets.panel import Panel
from desktop.widgets.panels import Panels
from desktop.widgets.pen import Pen
from desktop.widgets.plot import Plot


class ShotOrder(Canvas[Battle]):
    about = "The fleet that you fired at, with each shot numbered in order. Orange ones hit."
    design = (390, 400)

    def __init__(self, id_: str, title: str, side: Callable[[Battle], Side | None]) -> None:
        self.id, self.title = id_, title
        super().__init__()
        self._side = side

    def refresh(self, scene: Battle) -> None:
        if side := self._side(scene):
            self.caption(f"{side.hits} hits in {len(side.log)} shots")

    def draw(self, pen: Pen, scene: Battle) -> None:
        if not (side := self._side(scene)):
            return
        c, grid = pen.colours, lay_grid(pen, whole_page(pen))
        draw_sea(pen, grid)
        draw_fleet(pen, grid, side.target.fleet)
        tips = {shot.square: f"Shot {turn}, {shot}" for turn, shot in enumerate(side.log, 1)}
        for turn, shot in enumerate(side.log, 1):
            rect, fill = grid.square(shot.square), theme.signed(-1)
            if shot.hit:
                pen.circle(rect.center(), rect.width() * 0.33, fill, c.panel, 1.5)
            else:
                pen.box(rect, faded(c.panel, 0.75))
            pen.text(
                rect, str(turn), 13, theme.ink_on(fill) if shot.hit else c.muted, bold=shot.hit
            )
        add_spots(pen, grid, lambda square: tips.get(square, SQUARE_NAMES[square]))


class Race(Plot[Battle]):
    id = "hits-shot-by-shot"
    title = "Hits, shot by shot"
    about = "Flat stretches are searching, and steep ones are finishing a ship that has been found."
    design = (380, 400)

    def chart(self, scene: Battle) -> Chart | None:
        if not scene.rerun:
            return None
        lines = []
        for style, (name, side) in enumerate((("you", scene.theirs), ("the AI", scene.rerun))):
            hits, (colour, dash) = np.cumsum([0, *(s.hit for s in side.log)]), series_style(style)
            lines.append(Line(name, np.arange(len(hits)), hits, colour, dash=dash))
        longest = max(len(line.x) for line in lines)
        return Chart(lines, "shot", (0, longest), (0, SHIP_SQUARES), y_ticks=(0, 5, 10, 15, 17))


def debrief_panels() -> Panels:
    yours = ShotOrder("your-shots", "Your shots", lambda battle: battle.theirs)
    its = ShotOrder(
        "the-ais-shots-on-the-same-fleet",
        "The AI's shots on the same fleet",
        lambda battle: battle.rerun,
    )
    return Panels([(Panel(yours), 36), (Panel(its), 36), (Panel(Race()), 28)])


def debrief_sentence(battle: Battle) -> str:
    assert battle.rerun
    yours, its = battle.theirs, battle.rerun
    you = f"You sank it in {len(yours.log)}."
    if not yours.target.over:
        you = f"You had {yours.hits} hits after {len(yours.log)}, when the game ended."
    return f"On the fleet that you faced, {battle.shooter.name} needs {len(its.log)} shots. {you}"
