"""The learning curve of any learner's run."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from ai.lab.files import AnyRun
from ai.lab.learner import Curve
from ai.lab.stats import Estimate
from desktop.base.theme import mix, theme
from desktop.views.stepping import END
from desktop.views.trainer import Trainer
from desktop.widgets.chart import Chart, Line, percent, round_ticks, series_style, whole
from desktop.widgets.plot import Plot


def estimate_line(
    name: str, points: Mapping[int, Estimate], style: int, end: str | None = None
) -> Line:
    """A line with its 95% band."""
    colour, dash = series_style(style)
    return Line.of(name, points.items(), colour, end=end, dash=dash)


def curve_chart(
    curve: Curve,
    noun: str,
    lines: Iterable[Line],
    baselines: Mapping[str, Estimate],
    rounds: int,
    now: int | None = None,
    close_up: bool = False,
) -> Chart:
    """Lines on a learner's own scale, with its baselines: in `close_up`, only those nearby."""
    lines, levels = list(lines), {name: level.value for name, level in baselines.items()}
    if close_up and (seen := [y for line in lines for y in line.y]):
        reach = (max(seen) - min(seen)) * 0.5
        levels = {k: y for k, y in levels.items() if min(seen) - reach <= y <= max(seen) + reach}
    values = np.concatenate([[*levels.values()], *(line.y for line in lines)])
    values = values if len(values) else np.array([0.0, 1.0])
    low, high = 0.0 if curve.percent else float(values.min()), float(values.max())
    ticks = round_ticks(0, max(high - low, 0.1), 4)
    step = ticks[1] - ticks[0]
    y_range = (np.floor(low / step) * step, np.ceil(high / step + 0.05) * step)
    y_format = percent if curve.percent else whole
    return Chart(lines, noun, (0, max(rounds, 10)), y_range, levels, now, y_format=y_format)


def _as_reference(line: Line) -> Line:
    end = (line.end or "").replace(line.name, "reference")
    grey = mix(theme.colours.faint, theme.colours.muted, 0.4)
    return replace(line, name="reference", end=end, colour=grey, width=6, band=None)


class CurvePlot(Plot[Any]):
    id = "learning-curve"
    title = "Learning curve"
    about = (
        "How well the learner does after each amount of training, **measured on games that it "
        "never trained on**. The shaded band is the 95% interval: a difference inside it may be "
        "luck. Dashed levels are fixed baselines. Click a point to go there."
    )

    def __init__(self, trainer: Trainer[Any, Any, Any]) -> None:
        super().__init__()
        self.trainer = trainer
        self.withheld: Sequence[str] = ()
        """The metrics and baselines that a lesson has not come to yet."""
        trainer.measured.connect(self.redraw)

    def lines(self, run: AnyRun) -> list[Line]:
        """One for each of the learner's metrics."""
        place = self.trainer.place
        assert place
        curve, points = self.trainer.learner.curve, run.curve
        if (place.done, run.rounds) == (0, 1):  # Computed for the first step, but not seen.
            points = {round_: scores for round_, scores in points.items() if not round_}
        lines = []
        for style, (key, name) in enumerate(curve.metrics.items()):
            series = {round_: scores[key] for round_, scores in points.items() if key in scores}
            end = f"{name} {curve.format(series[max(series)].value)}" if series else ""
            if key not in self.withheld:
                lines.append(estimate_line(name, series, style, end))
        return lines

    def chart(self, scene: Any) -> Chart | None:
        learner, place = self.trainer.learner, self.trainer.place
        if not place:
            return None
        known = (place.run.baselines or {}).items()
        baselines = {name: level for name, level in known if name not in self.withheld}
        lines, rounds = self.lines(place.run), max([place.run.rounds, *place.run.curve])
        # The figures at the lines' ends are those of a point that training may have left behind.
        last = int(max((line.x[-1] for line in lines if len(line.x)), default=0))
        is_behind = max(last, 1) < place.run.rounds and not place.run.is_finished
        self.caption(learner.curve.about + f" · last point at {last:,}" * is_behind)
        if reference := self.trainer.reference:
            # Under the student's line, and wider, so that it shows also where the two are the same.
            lines = [*map(_as_reference, self.lines(reference.run)[:1]), *lines]
            rounds = max(rounds, reference.run.rounds)
        return curve_chart(learner.curve, learner.noun, lines, baselines, rounds, place.done)

    def pick(self, line: Line, index: int) -> None:
        self.trainer.visit(END, int(line.x[index]))
