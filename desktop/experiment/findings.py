"""What a sweep has found: mean curves, a table, and every single run."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import partial

from PySide6.QtCore import QPointF, QRectF

from ai.lab.stats import Estimate
from ai.lab.sweep import Finding, Sweep, Trial, as_rows
from desktop.base.theme import faded
from desktop.experiment.section import score_heading
from desktop.views.curve import curve_chart, estimate_line
from desktop.widgets.canvas import Canvas
from desktop.widgets.chart import Chart, series_style
from desktop.widgets.intervals import IntervalPlot
from desktop.widgets.pen import Pen
from desktop.widgets.plot import Plot
from desktop.widgets.table import Cell, TablePage


@dataclass(frozen=True)
class Findings:
    sweep: Sweep
    trials: Sequence[Trial]
    metric: str
    found: Sequence[Finding]
    baselines: Mapping[str, Estimate]
    open: Callable[[Trial], None]

    def summary(self, is_running: bool) -> str:
        sweep, done = self.sweep, len(self.trials)
        if is_running or not done:
            return f"{done} of {sweep.size} runs have finished."
        best = next(finding for finding in self.found if finding.behind is None)
        rivals = [finding.behind for finding in self.found if finding.behind]
        close, failed = sum(b.could_be_zero for b in rivals), sum(f.failures for f in self.found)
        text = f"{sweep.label(best.group)} did best"
        if close:
            who = f"{close} of the others" if len(rivals) > 1 else "the other"
            text += f", but {who} cannot be told from it"
        elif rivals:
            text += ", by more than the noise"
        stopped = f"Stopped after {done} of {sweep.size} runs. " * (done < sweep.size)
        return f"{stopped}{text}." + f" {failed} of {done} runs failed to learn." * bool(failed)


class MeanCurves(Plot[Findings]):
    id = "mean-learning-curves"
    title = "Mean learning curves"
    about = (
        "Each curve is the mean of all the seeds that have finished, with its 95% interval. Runs "
        "that failed to learn count like any other. One that ended early keeps its last score."
    )
    design = (720, 290)

    waiting = "The curves fill in here as runs finish."

    def chart(self, scene: Findings) -> Chart | None:
        if not scene.trials:
            return None
        sweep, learner = scene.sweep, scene.sweep.learner
        self.caption(learner.curve.about)
        # Past the point where every run has ended there is nothing more to see.
        longest = max(trial.rounds for trial in scene.trials)
        lines = [
            estimate_line(
                sweep.label(f.group), {min(p, longest): e for p, e in f.curve.items()}, f.group
            )
            for f in scene.found
        ]
        return curve_chart(
            learner.curve, learner.noun, lines, scene.baselines, longest, close_up=True
        )


class Results(TablePage[Findings]):
    id = "results"
    title = "Results"
    about = (
        "Final scores, as the mean over seeds with its 95% interval.\n\nEach combination is "
        "compared with the best **seed by seed**. If the interval of that difference holds 0, it "
        "is *within the noise*: more seeds might turn it either way. Among many combinations one "
        "will look best by luck, so confirm a close call with more seeds."
    )

    def refresh(self, scene: Findings) -> None:
        sweep, curve = scene.sweep, scene.sweep.learner.curve
        rows: list[Sequence[object]] = [
            (sweep.label(group), f"0 of {sweep.seeds}", "", "", "", "")
            for group in range(len(sweep.groups))
        ]
        for finding in scene.found:
            rounds = sum(trial.rounds for trial in finding.trials) / len(finding.trials)
            why = ", ".join(sorted({trial.failure for trial in finding.trials} - {""}))
            rows[finding.group] = (
                Cell(sweep.label(finding.group), colour=series_style(finding.group)[0]),
                f"{len(finding.trials)} of {sweep.seeds}",
                Cell(f"{rounds:,.0f}", rounds),
                curve.scale.score(finding.final),
                curve.scale.verdict(finding.behind),
                f"{finding.failures}: {why}" if why else "none",
            )
        score, length = score_heading(curve.name(scene.metric)), f"Length, in {sweep.learner.noun}s"
        self.fill(("Settings", "Runs", length, score, "Against the best", "Failed to learn"), rows)


class EveryRun(Canvas[Findings]):
    id = "every-run"
    title = "Every run"
    about = (
        "One dot for each run's final score, and a cross for one that failed to learn. The bar is "
        "the 95% interval of their mean. Click a run to step through it in Train."
    )
    design = (470, 290)

    def refresh(self, scene: Findings) -> None:
        self.caption("click one to step through it")

    def table(self) -> Sequence[Sequence[object]]:
        return as_rows(self.scene.sweep, self.scene.trials) if self.scene else []

    def draw(self, pen: Pen, scene: Findings) -> None:
        sweep, curve = scene.sweep, scene.sweep.learner.curve
        values = [trial.scores[scene.metric].value for trial in scene.trials]
        labels = [sweep.label(group) for group in range(len(sweep.groups))]
        plot = IntervalPlot(pen, labels, values, curve.scale, curve.name(scene.metric))
        for finding in scene.found:
            colour = series_style(finding.group)[0]
            plot.interval(finding.group, finding.final, colour)
            for trial in finding.trials:
                value = trial.scores[scene.metric].value
                # Seeds fan out up and down, so that equal scores can all be clicked.
                lift = plot.pitch * 0.7 * ((trial.seed + 0.5) / sweep.seeds - 0.5)
                centre = plot.point(finding.group, value) + QPointF(0, lift)
                rect = QRectF(centre.x() - 5, centre.y() - 5, 10, 10)
                if trial.failure:
                    pen.text(rect, "✕", 10, colour)
                else:
                    pen.circle(centre, 3.2, faded(colour, 0.75))
                tip = f"{labels[finding.group]}, seed {trial.seed}: {curve.format(value)}"
                pen.spot(rect, f"{tip} {trial.failure}".strip(), partial(scene.open, trial))
