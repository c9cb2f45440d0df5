"""The table of every shooter against every placer."""

from collections.abc import Sequence
from functools import partial
from itertools import product
from pathlib import Path

from PySide6.QtCore import QRectF

from ai.battleship.duel.learner import DUEL
from ai.battleship.duel.meetings import setbacks
from ai.battleship.shooter.learner import CURVE_GAMES
from desktop.base.theme import theme
from desktop.battleship.board import shade
from desktop.battleship.duel.scene import Scene
from desktop.widgets.canvas import Canvas
from desktop.widgets.pen import LEFT, RIGHT, Pen, cell, inset

NAMES_WIDTH, NAMES_HEIGHT = 76, 20
WIDEST_CELL, TALLEST_CELL = 130, 72
LEAST_CELLS = 3
LEAST_SPREAD = 10
"""The shading covers at least this many shots, so that noise does not look like a difference."""


class Meetings(Canvas[Scene]):
    id = "every-shooter-against-every-placer"
    title = "Every shooter against every placer"
    about = (
        f"Mean shots over {CURVE_GAMES} fresh fleets, for each pair so far. **Progress** is "
        "numbers that fall as you go down a column: later shooters beat the old placers too. "
        "**Going in circles** is a shooter that beats the latest placer but does worse against an "
        "old one. Such a setback is marked ↑ when the two 95% intervals do not overlap. Click a "
        "cell to see that pair. Retrained shooters use the strong preset's features, which "
        "accounts for most of the first fall."
    )
    design = (520, 300)

    def refresh(self, scene: Scene) -> None:
        self.caption("mean shots, with 95% intervals")

    def draw(self, pen: Pen, scene: Scene) -> None:
        c, met = pen.colours, scene.meetings
        shooters = [Path(shooter.name).stem for shooter in scene.state.shooters]
        placers = [placer.name for placer in scene.state.placers]
        rows, columns = max(len(shooters), LEAST_CELLS), max(len(placers), LEAST_CELLS)
        width = min(pen.width - NAMES_WIDTH - 3, WIDEST_CELL * columns)
        height = min(pen.height - NAMES_HEIGHT - 22, TALLEST_CELL * rows)
        area = QRectF(NAMES_WIDTH, NAMES_HEIGHT, width, height)
        area.translate((pen.width - 3 - area.right()) / 2, (pen.height - 22 - area.bottom()) / 2)
        slot = partial(cell, area, rows, columns, gap=min(4, height / rows * 0.1))
        for row, name in enumerate(shooters):
            beside = QRectF(
                area.x() - NAMES_WIDTH, slot(row, 0).y(), NAMES_WIDTH - 8, height / rows
            )
            pen.text(beside, name, min(12, height / rows), c.muted, RIGHT, row == scene.pair[0])
        for column, name in enumerate(placers):
            above = QRectF(slot(0, column).x(), area.y() - NAMES_HEIGHT, width / columns, 18)
            text = name if above.width() > 50 else str(column)
            pen.text(above, text, 12, c.muted, bold=column == scene.pair[1])

        values, worse = [score.value for score in met.values()] or [0.0], setbacks(met)
        low, spread = min(values), max(max(values) - min(values), LEAST_SPREAD)
        for pair in product(range(rows), range(columns)):
            rect, score = slot(*pair), met.get(pair)
            if pair[0] >= len(shooters) or pair[1] >= len(placers):
                pen.box(inset(rect, 1), line=c.border, radius=6, dash=True)
                continue
            fill = shade(0.08 + 0.8 * (score.value - low) / spread) if score else c.well
            pen.box(rect, fill, radius=min(6, rect.height() * 0.16))
            text = f"{score.value:.1f}{' ↑' * (pair in worse)}" if score else "…"
            size, ink = min(16, rect.height() * 0.5), theme.ink_on(fill)
            if score and rect.height() > 40:
                pen.text(rect.translated(0, -6), text, size, ink, bold=True)
                pen.text(rect.translated(0, 11), DUEL.curve.scale.parts(score)[1], 11, ink)
            else:
                pen.text(rect, text, size, ink, bold=True)
            result = DUEL.curve.describe(score) if score else "being measured"
            tip = f"{shooters[pair[0]]} against {placers[pair[1]]}: {result}"
            pen.spot(rect, tip, partial(scene.choose, pair))
        pen.box(slot(*scene.pair), line=c.violet, width=2.5, radius=min(6, height / rows * 0.16))
        foot = QRectF(0, pen.height - 16, pen.width, 16)
        pen.text(foot, "Shooters want small numbers, placers large.", 11, c.muted, LEFT)
        pen.text(foot, "↑ worse than an earlier shooter", 11, c.muted, RIGHT)

    def table(self) -> Sequence[Sequence[object]]:
        met = self.scene.meetings if self.scene else {}
        rows = [(*pair, *score[:3]) for pair, score in met.items()]
        return [("shooter", "placer", "mean shots", "low", "high"), *rows]
