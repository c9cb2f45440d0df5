"""A sweep: the same run with different settings, each on several seeds."""

import math
import threading
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import product
from typing import Any, NamedTuple, Self

from ai.lab.errors import UserError
from ai.lab.files import AnyRun, read_estimates, whole
from ai.lab.learner import AnyLearner, choose
from ai.lab.run import Run
from ai.lab.settings import Settings, Value, describe
from ai.lab.stats import Estimate, advantage, mean
from ai.lab.threads import as_finished

MAX_RUNS = 10_000
POINTS = 8
Scores = Mapping[str, Estimate]


class Trial(NamedTuple):
    """One finished run of a sweep."""

    group: int
    """Which combination of values it had."""
    seed: int
    rounds: int
    curve: Mapping[int, Scores]
    """At each of the sweep's points. A run that ended early keeps its last scores."""
    failure: str
    """Why it counts as having failed to learn, if it does."""

    @property
    def scores(self) -> Scores:
        return self.curve[max(self.curve)]


@dataclass(frozen=True)
class Sweep:
    learner: AnyLearner
    preset: str
    varied: Mapping[str, object]
    """Each setting's values, as typed or in a collection."""
    seeds: int
    """Seeds 0 to this − 1, the same for every combination."""
    changes: Mapping[str, object] = field(default_factory=dict)
    """Settings that all of its runs have, beside the preset's."""
    rounds: int | None = None

    def __post_init__(self) -> None:
        runs = self.seeds * math.prod(map(len, self.values.values()))
        if not 1 <= runs <= MAX_RUNS:
            raise UserError(f"That makes {runs:,} runs, and a sweep takes 1 to {MAX_RUNS:,}.")
        if len(self.values) < len(self.varied):
            raise UserError("A setting is varied twice. Give all of its values at once.")
        if len({describe(values) for values in self.groups}) < len(self.groups):
            raise UserError("A value is given twice. Separate values with commas, like 0.1,0.5.")
        for group in range(len(self.groups)):
            self.settings(group)

    @cached_property
    def base(self) -> Settings:
        preset = choose(self.learner.presets, self.preset, f"{self.learner.name} preset")
        settings: Settings = preset.settings.changed(self.changes)
        return settings

    @cached_property
    def values(self) -> dict[str, list[Value]]:
        """The varied settings and their values, once they have been read."""
        fields = {key: self.base.field(key) for key in self.varied}
        return {field.key: field.read_list(self.varied[key]) for key, field in fields.items()}

    @cached_property
    def groups(self) -> list[dict[str, Value]]:
        """Every combination of the varied values."""
        combinations = product(*self.values.values())
        return [dict(zip(self.values, chosen, strict=True)) for chosen in combinations]

    @cached_property
    def baselines(self) -> Scores:
        """The learner's fixed levels, unless what is varied changes them."""
        first, *others = (self.learner.baselines(self.settings(g)) for g in range(len(self.groups)))
        return first if all(levels == first for levels in others) else {}

    @property
    def size(self) -> int:
        return self.seeds * len(self.groups)

    def settings(self, group: int) -> Settings:
        return self.base.changed(self.groups[group])

    def label(self, group: int) -> str:
        return describe(self.groups[group]) or self.preset

    def begin(self, group: int, seed: int) -> AnyRun:
        """One of its runs, at round 0."""
        return Run.begin(self.learner, self.preset, self.settings(group), seed)

    def points(self, group: int) -> list[int]:
        """Where a group's curves are measured: closer together early on, and at the end."""
        total = self.rounds or self.learner.length(self.settings(group))
        span, first = min(2 * self.learner.usual_length or total, total), self.learner.curve.first
        widening = (round(span * (point / (POINTS - 1)) ** 2) for point in range(POINTS))
        return sorted({*(max(point, first) for point in widening), total})

    def run(self, workers: int = 0, stop: threading.Event | None = None) -> Iterator[Trial]:
        """Yield the trials as they finish, a seed at a time. Setting `stop` abandons the rest."""
        jobs = product(range(self.seeds), range(len(self.groups)))
        return as_finished(self._trial, jobs, workers, self.learner.stride, stop)

    def as_json(self, trials: Sequence[Trial]) -> list[object]:
        return [self.preset, self.values, self.seeds, self.changes, self.rounds, trials]

    @classmethod
    def from_json(cls, learner: AnyLearner, written: Sequence[Any]) -> tuple[Self, list[Trial]]:
        preset, varied, *others = written[:-1]
        base = choose(learner.presets, preset, "preset").settings
        # A file's numbers may be text, but always with a decimal point and never in thousands.
        numbers = {key: [*map(float, varied[key])] for key in varied if base.field(key).within}
        sweep, trials = cls(learner, preset, varied | numbers, *others), []
        for group, seed, rounds, points, failure in written[-1]:
            keys = range(len(sweep.groups))[group], range(sweep.seeds)[seed], whole(rounds)
            curve = {point: read_estimates(points[str(point)]) for point in sweep.points(group)}
            trials.append(Trial(*keys, curve, str(failure)))
        return sweep, trials

    def _trial(self, job: tuple[int, int], stop: threading.Event) -> Trial | None:
        seed, group = job
        run, curve = self.begin(group, seed), {}
        for point in self.points(group):
            if any(stop.is_set() for _ in run.train(point)):
                return None
            curve[point] = run.measure(run.rounds)
        return Trial(group, seed, run.rounds, curve, self.learner.shortfall(curve[point]))


class Finding(NamedTuple):
    """What a sweep has shown so far of one combination, by one metric."""

    group: int
    trials: Sequence[Trial]
    curve: Mapping[int, Estimate]
    """The mean over seeds, with its interval."""
    behind: Estimate | None
    """Its difference from the best combination, paired by seed. None for the best itself."""

    @property
    def final(self) -> Estimate:
        return self.curve[max(self.curve)]

    @property
    def failures(self) -> int:
        return sum(bool(trial.failure) for trial in self.trials)


def findings(sweep: Sweep, trials: Sequence[Trial], metric: str) -> list[Finding]:
    """For each combination that has a finished run and this metric. Failed runs count too."""
    groups: dict[int, list[Trial]] = {}
    for trial in sorted(trials, key=lambda trial: trial[:2]):
        if metric in trial.scores:
            groups.setdefault(trial.group, []).append(trial)
    finals = {g: {t.seed: t.scores[metric].value for t in runs} for g, runs in groups.items()}
    sign = 1 if sweep.learner.curve.lower_is_better else -1
    ranked = sorted(finals, key=lambda g: sign * sum(finals[g].values()) / len(finals[g]))
    found = []
    for group, runs in groups.items():
        own, best = finals[group], finals[ranked[0]]
        pairs = [(own[seed], best[seed]) for seed in own if seed in best] or [(0.0, 0.0)]
        behind = None if group == ranked[0] else advantage(*zip(*pairs, strict=True))
        curve = {p: mean([run.curve[p][metric].value for run in runs]) for p in runs[0].curve}
        if sweep.learner.curve.percent:
            curve = {point: score.within(0, 1) for point, score in curve.items()}
        found.append(Finding(group, runs, curve, behind))
    return found


def as_rows(sweep: Sweep, trials: Sequence[Trial]) -> list[Sequence[object]]:
    """A header, and a row for each run: the varied settings, seed, rounds and final metrics."""
    metrics = list(dict.fromkeys(metric for trial in trials for metric in trial.scores))
    rows: list[Sequence[object]] = [(*sweep.groups[0], "seed", "rounds", *metrics, "failure")]
    for trial in sorted(trials, key=lambda trial: trial[:2]):
        values = sweep.groups[trial.group].values()
        scores = (trial.scores[m].value if m in trial.scores else None for m in metrics)
        rows.append((*values, trial.seed, trial.rounds, *scores, trial.failure))
    return rows
