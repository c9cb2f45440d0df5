"""How many shots each fleet took: the forest's histogram above the baselines'."""

from collections.abc import Callable, Sequence
from functools import partial

import numpy as np
from PySide6.QtCore import QPointF, QRectF

from ai.battleship.players.baselines import BASELINES
from ai.battleship.players.opponents import PLAYERS
from ai.battleship.rules import SHIP_SQUARES, SQUARES
from ai.battleship.shooter.trial import FLEETS, FOREST, Result
from ai.lab.arrays import Array
from ai.lab.verdicts import NUMBER
from ai.lab.words import counted
from desktop.base.theme import mix
from desktop.battleship.shooter.trial import Trial
from desktop.widgets.canvas import Canvas
from desktop.widgets.controls import button
from desktop.widgets.pen import LEFT, RIGHT, Pen

FEWEST = SHIP_SQUARES - 1
NAMES_WIDTH = 224


class Histograms(Canvas[Trial]):
    id = "shots-needed"
    title = f"Shots needed for {FLEETS:,} fresh fleets"
    about = (
        "Every shooter plays the same random fleets, and each bar counts the games that took that "
        "many shots. **Further left is better.** The upright line is the mean, and brackets hold "
        "its 95% interval. Click one of the forest's bars to replay such a game.\n\n"
        + "\n".join(f"- **{name}**: {PLAYERS[name]}" for name in BASELINES)
    )
    design = (820, 260)

    def __init__(self, trial: Trial, replay: Callable[[int], object]) -> None:
        super().__init__()
        self._trial, self._replay = trial, replay
        self.best = button("", lambda: self._replay_game(np.argmin))
        self.worst = button("", lambda: self._replay_game(np.argmax))
        self.go = button("", lambda: trial.stop() if trial.worker.busy else trial.start())
        self.controls = [self.best, self.worst, self.go]

    def refresh(self, scene: Trial) -> None:
        result = scene.results.get(FOREST)
        for made, word, pick in ((self.best, "best", np.min), (self.worst, "worst", np.max)):
            shots = f": {pick(result.shots)} shots" if result else ""
            made.setText(f"Replay the {word}{shots}")
            made.setEnabled(result is not None)
        self.go.setText("Stop" if scene.worker.busy else "Play the fleets")
        self.go.setVisible(not scene.is_complete)
        played = sum(map(scene.played, scene.results))
        progress = f"{played:,} of {FLEETS * (1 + len(BASELINES)):,} games played"
        self.caption("fewer is better" if scene.is_complete else progress)

    def draw(self, pen: Pen, scene: Trial) -> None:
        c, top = pen.colours, 0.0
        plot = QRectF(NAMES_WIDTH, 0, pen.width - NAMES_WIDTH - 8, pen.height - 20)
        unit = plot.height() / (len(BASELINES) + 2.2)
        for shots in range(20, SQUARES + 1, 10):
            x = _across(plot, shots)
            pen.line([QPointF(x, 0), QPointF(x, plot.bottom() + 2)], c.well)
            pen.text(QRectF(x - 14, plot.bottom() + 4, 28, 15), str(shots), 11, c.muted)
        pen.text(
            QRectF(0, plot.bottom() + 4, NAMES_WIDTH, 15), "shots to sink it", 11, c.muted, RIGHT
        )
        for name in (FOREST, *reversed(BASELINES)):
            is_forest = name == FOREST
            lane = QRectF(plot.left(), top + 5, plot.width(), unit * (2.2 if is_forest else 1) - 5)
            top = lane.bottom()
            pen.rule(0, lane.right(), lane.bottom())
            words, ink = QRectF(0, lane.bottom() - 26, NAMES_WIDTH - 12, 22), c.muted
            pen.text(words, name, 13, c.blue if is_forest else ink, LEFT, bold=is_forest)
            if result := scene.results.get(name):
                score = NUMBER.score(result.score)
                pen.text(words, score, 13, c.blue if is_forest else c.ink, RIGHT, bold=True)
                self._draw_bars(pen, lane, name, result)

    def table(self) -> Sequence[Sequence[object]]:
        results = self._trial.results
        counts = zip(*(result.histogram for result in results.values()), strict=True)
        return [("shots", *results), *((shots, *row) for shots, row in enumerate(counts))]

    def _draw_bars(self, pen: Pen, lane: QRectF, name: str, result: Result) -> None:
        c, counts, is_forest = pen.colours, result.histogram, name == FOREST
        taken = result.shots
        width, fill = lane.width() / (SQUARES - FEWEST + 1), mix(c.panel, c.blue, 0.75)
        for shots in np.flatnonzero(counts).tolist():
            rect = QRectF(_across(lane, shots) - width / 2, lane.top(), width, lane.height())
            height = max(lane.height() * counts[shots] / counts.max(), 1.5)
            bar = rect.adjusted(0.6, rect.height() - height, -0.6, 0)
            pen.box(bar, fill if is_forest else c.faint, radius=1.5)
            replay = partial(self._replay, int(np.argmax(taken == shots)))
            tip = f"{shots} shots: {counted(counts[shots], 'game')} of {name}"
            pen.spot(rect, tip, replay if is_forest else None)
        x = _across(lane, result.score.value)
        pen.line([QPointF(x, lane.top() - 2), QPointF(x, lane.bottom())], c.ink, 1.5)

    def _replay_game(self, choose: Callable[[Array], np.intp]) -> None:
        if result := self._trial.results.get(FOREST):
            self._replay(int(choose(result.shots)))


def _across(plot: QRectF, shots: float) -> float:
    return plot.left() + plot.width() * (shots - FEWEST + 0.5) / (SQUARES - FEWEST + 1)
