"""The value of each position of a game: what a player thought, beside what the solver knows."""

import math
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from time import monotonic

import numpy as np
from PySide6.QtCore import QPointF, QRectF

from ai.inarow import coach
from ai.inarow.board import Board
from ai.inarow.search.solving import for_a_while
from ai.lab.arrays import Array
from ai.lab.numerals import signed
from desktop.base.theme import theme
from desktop.widgets.chart import Chart, Line, series_style
from desktop.widgets.pen import LEFT, Pen, Spot, text_width
from desktop.widgets.plot import Plot

REDRAW_SECONDS = 0.1


@dataclass(frozen=True)
class GameValues:
    boards: Sequence[Board]
    estimates: Mapping[str, Array]
    """For the side that began, at each board. NaN where there is none."""
    now: int
    is_passing: bool = False
    """Whether games are going by too fast for a large game to be solved."""


class ValuePlot(Plot[GameValues]):
    id = "value-over-this-game"
    title = "Value over this game"
    about = (
        "How good each position is for the side that began: +1 is a win, 0 a draw and −1 a loss. "
        "The dashed steps are the **truth**, from the solver. "
        "It changes only when a player makes a "
        "mistake, which is marked ✕. A good learner's line follows it.\n\nThe solver works back "
        "from the end of the game. Early positions of Connect Four can take it a minute."
    )

    def __init__(
        self,
        go: Callable[[int], object],
        solved: Callable[[], object] = lambda: None,
        patience: float = 1,
    ) -> None:
        super().__init__()
        self._go, self._solved, self._patience = go, solved, patience
        self.truth: dict[int, int] = {}
        self._is_passing = False
        self._game: Sequence[Board] = ()

    def refresh(self, scene: GameValues) -> None:
        was_passing, self._is_passing = self._is_passing, scene.is_passing
        if scene.boards != self._game or was_passing > scene.is_passing:
            self._game, self.truth = scene.boards, {}
            if scene.is_passing and not scene.boards[0].variant.is_small:
                self.worker.cancel()
            else:
                self.solve(self._patience)
        self.redraw()

    def solve(self, patience: float = math.inf) -> None:
        game, due = self._game, monotonic() + REDRAW_SECONDS

        def show(truth: dict[int, int] | None) -> None:
            self.truth = truth or self.truth
            if monotonic() > due:  # Late positions are solved faster than they can be drawn.
                tell()

        def tell() -> None:
            nonlocal due
            self.redraw()
            self._solved()
            due = monotonic() + REDRAW_SECONDS

        self.worker.stream(lambda: for_a_while(coach.truths(game), patience), show, tell)
        self.update()

    @property
    def is_solved(self) -> bool:
        return len(self.truth) == len(self._game)

    def chart(self, scene: GameValues) -> Chart:
        c, side = theme.colours, scene.boards[0].variant.sides[0]
        self.caption(f"for {side} · ✕: a mistake")
        known = sorted(self.truth)
        edges = np.clip(np.add.outer(known, [-0.5, 0.5]).ravel(), 0, len(scene.boards) - 1)
        steps = np.repeat([self.truth[move] for move in known], 2)
        lines = [Line("solver", edges, steps, c.muted, dash=1, width=1.5)]
        slips = [mistake.number for mistake in coach.mistakes(self.truth)]
        heights = np.array([(self.truth[n] + self.truth[n + 1]) / 2 for n in slips])
        lines.append(
            Line("mistake", np.array(slips) + 0.5, heights, c.ink, "", width=0, symbol="x")
        )
        for style, (name, values) in enumerate(scene.estimates.items()):
            moves, (colour, dash) = np.flatnonzero(np.isfinite(values)), series_style(style)
            lines.append(
                Line(
                    name,
                    moves,
                    np.clip(values[moves], -1, 1),
                    colour,
                    dash=dash,
                    symbol=None if style else "o",
                )
            )
        x_range, sign = (
            (0, max(len(scene.boards) - 1, 1)),
            lambda y: signed(y).removesuffix(".00") if y else "0",
        )
        return Chart(
            lines, "move", x_range, (-1, 1), now=scene.now, y_format=sign, y_ticks=(-1, 0, 1)
        )

    def draw(self, pen: Pen, scene: GameValues) -> None:
        super().draw(pen, scene)
        if not (self.is_solved or scene.is_passing):
            first, room = (
                min(self.truth, default=len(scene.boards)),
                QRectF(0, pen.height - 15, min(230, self._area.center().x() - 20), 14),
            )
            if self.worker.busy:
                pen.text(room, f"Solving move {first - 1}… Stop", 11, pen.colours.violet, LEFT)
                pen.spot(room, "Stop solving", self._stop)
            else:
                words = f"Solve the moves before move {first}"
                fits = text_width(words, 10) <= room.width()
                pen.text(room, words if fits else "Go on solving", 11, pen.colours.blue, LEFT)
                pen.spot(room, "Go on solving, in the background", self.solve)

    def spot_at(self, position: QPointF) -> Spot | None:
        last = self.spots[-1] if self.spots and not self.is_solved else None
        return (
            last
            if last and last.rect.contains(position / self.scale)
            else super().spot_at(position)
        )

    def pick(self, line: Line, index: int) -> None:
        self._go(int(line.x[index]))

    def _stop(self) -> None:
        self.worker.cancel()
        self._solved()
