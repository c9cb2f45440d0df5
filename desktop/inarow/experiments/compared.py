"""What a comparison has found: one plot, a table and a sentence."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, replace

import numpy as np

from ai.inarow.comparison import MISTAKES, NETWORK, Comparison, Series
from ai.inarow.declaration import GAMES
from ai.lab.stats import Estimate
from ai.lab.verdicts import NUMBER, RATE, heading
from ai.lab.words import counted, joined
from desktop.views.curve import curve_chart
from desktop.widgets.chart import Chart, Line, series_style, whole
from desktop.widgets.controls import Segments
from desktop.widgets.plot import Plot
from desktop.widgets.table import Cell, TablePage

DOTTED = 2
LEAST_DECADES = 3
"""On a shorter axis, the ticks would not be powers of ten."""


@dataclass(frozen=True)
class Compared:
    plan: Comparison
    series: Sequence[Series]
    """Of the ticked learners."""
    ticked: Collection[str]
    levels: Mapping[str, Estimate]

    @property
    def names(self) -> list[str]:
        return list(GAMES[self.plan.variant.id].methods)

    def style(self, name: str) -> int:
        """A learner has the same colour in both games."""
        return sorted(GAMES["tic-tac-toe"].methods).index(name)

    def summary(self) -> str:
        ranked = sorted((s for s in self.series if s.finals), key=lambda s: s.mistakes[-1].value)
        if not ranked:
            return ""
        best, *others = (self.plan.label(each.learner, each.metric) for each in ranked)
        score = RATE.describe(ranked[0].mistakes[-1])
        if not others:
            return f"{best} ends with mistakes in {score}."
        close = sum(each.behind(ranked[0]).could_be_zero for each in ranked[1:])
        doubt = f", but {counted(close, 'other')} cannot be told from it" * bool(close)
        worst = f"{others[-1]} makes the most, {ranked[-1].mistakes[-1].value:.1%}."
        return joined(
            f"{best} makes the fewest mistakes, {score}{doubt}.", worst * (close < len(others))
        )


def _power_of_ten(exponent: float) -> str:
    return whole(float(f"{10**exponent:.3g}"))


class Curves(Plot[Compared]):
    id = "compared-curves"
    title = "Mistakes while learning"
    about = (
        "Every learner is measured on **the same solved positions**. A curve is the mean over "
        "seeds, and its band is the 95% interval. Each step along the axis is ten times more."
        "\n\n**Games** shows who learns most from little experience. Imitation plays no games: "
        "its axis counts the solver's examples, each of one position.\n\n**Seconds** shows who "
        "learns soonest on this computer, without the time for measuring. AlphaZero uses several "
        "cores, and the others one. Other work on the computer slows them all.\n\nAlphaZero has "
        "two curves: its search, and the same network with no search.\n\nIn a position that it has "
        "never met, a table takes the first legal move. That can be worse than a random one."
    )
    design = (680, 480)

    def __init__(self) -> None:
        super().__init__()
        self.axis = Segments("Plot against", {"games": "Games", "seconds": "Seconds"})
        self.axis.chosen.connect(lambda _: self.redraw())
        self.controls = [self.axis]

    def chart(self, scene: Compared) -> Chart:
        plan, is_timed = scene.plan, self.axis.value == "seconds"
        self.caption(f"in {plan.variant.test}")
        lines = [self._line(scene, series, is_timed) for series in scene.series]
        places = [x for line in lines for x in line.x] or ([-2, 1] if is_timed else [2, 5])
        left = float(np.floor(min(places)))
        x_range = left, max(*places, left + LEAST_DECADES)
        has_examples = any(plan.learner(name).noun != "game" for name in scene.ticked)
        games = "games" + " (imitation: examples)" * has_examples
        chart = curve_chart(plan.learner("alphazero").curve, "", lines, scene.levels, 0)
        x_name = "seconds of training" if is_timed else games
        return replace(chart, x_name=x_name, x_range=x_range, x_format=_power_of_ten)

    def table(self) -> Sequence[Sequence[object]]:
        """With the games or seconds themselves, and not their logarithms."""
        head, *rows = super().table() or [()]
        plain = [(name, float(f"{10 ** float(str(x)):.7g}"), *rest) for name, x, *rest in rows]
        return [head, *plain] if plain else []

    def _line(self, scene: Compared, series: Series, is_timed: bool) -> Line:
        x = [each.value for each in series.seconds] if is_timed else series.rounds
        value, low, high, _ = np.array(series.mistakes).T
        colour = series_style(scene.style(series.learner))[0]
        name, dash = scene.plan.label(series.learner, series.metric), series.metric == NETWORK
        return Line(name, np.log10(x), value, colour, dash=DOTTED * dash, band=(low, high))


class Finals(TablePage[Compared]):
    id = "compared-results"
    title = "At the end"
    about = (
        "Tick the learners to compare. Mistakes and seconds of training are means over the seeds "
        "that have finished, with their 95% intervals.\n\nThe runs differ in length, and no "
        "learner's settings are the best possible. This compares **these presets**, and not the "
        "methods at their best."
    )
    names: Sequence[str] = ()
    """The learner of each row."""

    def refresh(self, scene: Compared) -> None:
        plan = scene.plan
        found = {(each.learner, each.metric): each for each in scene.series if each.finals}
        keys = [(name, metric) for name in scene.names for metric in plan.metrics(name)]
        rows = []
        for name, metric in keys:
            head = Cell(
                plan.label(name, metric),
                colour=series_style(scene.style(name))[0],
                ticked=name in scene.ticked if metric == MISTAKES else None,
            )
            length = counted(plan.stops(name)[-1], plan.learner(name).noun)
            results: tuple[object, ...] = ("", "")
            if series := found.get((name, metric)):
                mistakes, seconds = series.mistakes[-1], series.seconds[-1]
                results = (
                    Cell(RATE.score(mistakes), mistakes.value),
                    Cell(NUMBER.score(seconds, 1 + (seconds.value < 1)), seconds.value),
                )
            rows.append((head, length, *results))
        self.names = [name for name, _ in keys]
        self.fill(("Learner", "Training", heading("Mistakes"), "Seconds"), rows)
