"""How the placer hides a fleet: it draws many, and takes the one predicted hardest."""

from collections.abc import Sequence
from functools import partial

import numpy as np
from PySide6.QtCore import QPointF, QRectF

from ai.battleship.placer.learner import PlacerState, Ranking, ranking
from ai.battleship.rules import SQUARES
from desktop.base.theme import faded
from desktop.battleship.board import draw_fleet, draw_sea, lay_grid
from desktop.battleship.placer.scene import Scene
from desktop.widgets.canvas import Canvas
from desktop.widgets.controls import button
from desktop.widgets.pen import LEFT, RIGHT, Pen, cell, inset

SHOWN = 4
LOWEST = 20


class Candidates(Canvas[Scene]):
    id = "the-candidates-ranked"
    title = "The candidates, ranked"
    about = (
        "To hide a fleet, the placer draws many random ones, **predicts the shots for each, and "
        "takes the highest**. Below are all of them in that order: a bar is the prediction, and a "
        "dot is what the shooter really needs, which the placer is not told. Click a bar to see "
        "its fleet."
    )
    design = (520, 268)

    def __init__(self) -> None:
        super().__init__()
        self.ranking: Ranking | None = None
        self.chosen = -1
        """The candidate that the user looks at. The last, until one is clicked."""
        self.draw_number = 0
        self._asked: PlacerState | None = None
        self.again = button(
            "Draw new candidates", lambda: self.show_draw(self.draw_number + 1, self.chosen)
        )
        self.controls = [self.again]

    def refresh(self, scene: Scene) -> None:
        if scene.learned is not self._asked:
            self._ask(scene)

    def _ask(self, scene: Scene) -> None:
        self._asked = scene.learned
        work = partial(ranking, scene.learned, scene.place.moment.settings.rules, self.draw_number)
        self.worker.ask(work, self._take, patient=True)

    def _take(self, ranked: Ranking) -> None:
        self.ranking = ranked
        self.caption(f"{len(ranked.predicted):,} random fleets")
        self.update()

    def show_draw(self, number: int, chosen: int = -1) -> None:
        self.draw_number, self.chosen = number, chosen
        if self.scene:
            self._ask(self.scene)

    def _choose(self, rank: int) -> None:
        self.chosen = rank

    def draw(self, pen: Pen, scene: Scene) -> None:
        if not (ranked := self.ranking):
            return
        count = len(ranked.predicted)
        chosen = min(self.chosen, count - 1) % count
        ranks = [*range(min(SHOWN - 1, count))]
        ranks += [chosen if chosen not in ranks else count - 1] * (count >= SHOWN)
        boards = QRectF(0, 0, pen.width, pen.height * 0.58)
        for place, rank in enumerate(ranks):
            self._draw_fleet(pen, cell(boards, 1, SHOWN, 0, place, gap=12), ranked, rank)
        bars = QRectF(26, boards.bottom() + 10, pen.width - 26, pen.height - boards.bottom() - 26)
        self._draw_bars(pen, bars, ranked, ranks)

    def _draw_fleet(self, pen: Pen, area: QRectF, ranked: Ranking, rank: int) -> None:
        c, grid = pen.colours, lay_grid(pen, area.adjusted(3, 3, -3, -36), labels=False)
        draw_sea(pen, grid)
        draw_fleet(pen, grid, ranked.games.fleets[rank])
        if rank == 0:
            pen.box(inset(grid.area, -2), line=c.violet, width=2)
        line = QRectF(area.x(), grid.area.bottom() + 5, area.width(), 15)
        name = "its choice" if rank == 0 else f"rank {rank + 1}"
        pen.text(line, name, 12, c.violet if rank == 0 else c.ink, bold=True)
        pen.text(line.translated(0, 15), _figures(ranked, rank), 11, c.muted)

    def _draw_bars(self, pen: Pen, area: QRectF, ranked: Ranking, shown: list[int]) -> None:
        c, shots = pen.colours, ranked.games.shots

        def height(value: float) -> float:
            return float(np.interp(value, (LOWEST, SQUARES), (area.bottom(), area.top())))

        for tick in range(LOWEST, SQUARES + 1, 40):
            pen.rule(area.left(), area.right(), height(tick), c.well)
            pen.text(QRectF(0, height(tick) - 7, 22, 14), str(tick), 10, c.muted, RIGHT)
        width = area.width() / len(shots)
        for rank, predicted in enumerate(ranked.predicted.tolist()):
            slot = QRectF(area.x() + rank * width, area.y(), width, area.height())
            bar = slot.adjusted(width * 0.12, height(predicted) - area.y(), -width * 0.12, 0)
            colour = c.violet if rank == 0 else faded(c.blue, 0.9 if rank in shown else 0.35)
            pen.box(bar, colour, radius=0)
            tip = f"Rank {rank + 1}: {_figures(ranked, rank)} shots"
            pen.spot(slot, tip, partial(self._choose, rank))
        for rank, took in enumerate(shots.tolist()):
            centre = QPointF(area.x() + (rank + 0.5) * width, height(took))
            pen.circle(centre, min(max(width * 0.35, 0.8), 3), c.ink)
        foot = QRectF(area.x(), area.bottom() + 2, area.width(), 14)
        if not ranked.predicted.any():
            pen.text(foot, "● actual shots. With no trees yet, it takes the first.", 11, c.muted)
            return
        pen.text(foot, "predicted hardest", 11, c.muted, LEFT)
        pen.text(foot, "bars: predicted shots   ● actual", 11, c.muted)
        pen.text(foot, "predicted easiest", 11, c.muted, RIGHT)

    def table(self) -> Sequence[Sequence[object]]:
        if not (ranked := self.ranking):
            return []
        rows = zip(ranked.predicted, ranked.games.shots, strict=True)
        return [("rank", "predicted", "actual"), *((n, *row) for n, row in enumerate(rows, 1))]


def _figures(ranked: Ranking, rank: int) -> str:
    predicted = f"predicted {ranked.predicted[rank]:.0f}, " if ranked.predicted.any() else ""
    return f"{predicted}took {ranked.games.shots[rank]}"
