"""Different learners of one game, measured on the same positions after games and after seconds."""

import math
import threading
import time
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from typing import Any, NamedTuple, Self

from ai.inarow.board import Variant
from ai.inarow.declaration import GAMES
from ai.lab.errors import UserError
from ai.lab.files import AnyRun, whole
from ai.lab.learner import AnyLearner, choose
from ai.lab.run import Run
from ai.lab.settings import Settings
from ai.lab.stats import Estimate, advantage, mean

SEEDS, MOST_SEEDS = 3, 30
SHORT = {"q-table": 200_000, "dqn": 100_000, "policy-gradient": 200_000, "alphazero": 10_000}
"""The games of a short run of Connect Four. Each takes a few seconds."""
MISTAKES, NETWORK = "mistakes", "network"


def sizes(variant: Variant) -> dict[str, str]:
    """How much the learners may be trained, by id. The first takes a minute at most."""
    if variant.is_small:
        return {"default": "Default presets", "strong": "Strong presets"}
    return {
        "short": "Short runs",
        "default": "Default presets: minutes",
        "strong": "Strong presets: very long",
    }


@cache
def levels(variant: Variant) -> Mapping[str, Estimate]:
    """The mistakes of players that learn nothing."""
    learner = GAMES[variant.id].learner("alphazero")
    return learner.baselines(next(iter(learner.presets.values())).settings)


class Point(NamedTuple):
    rounds: int
    seconds: float
    """Of training alone."""
    mistakes: Mapping[str, float]
    """By metric."""


class Trial(NamedTuple):
    """One run, as far as it has come."""

    learner: str
    seed: int
    points: Sequence[Point]


class Series(NamedTuple):
    """One line of the plot. Each point is a mean over seeds."""

    learner: str
    metric: str
    rounds: Sequence[int]
    seconds: Sequence[Estimate]
    mistakes: Sequence[Estimate]
    finals: Mapping[int, float]
    """The last mistakes of each seed that has finished."""

    def behind(self, other: "Series") -> Estimate:
        """Seed by seed. Both must have finished one."""
        seeds = sorted(self.finals.keys() & other.finals.keys())
        return advantage([self.finals[s] for s in seeds], [other.finals[s] for s in seeds])


@dataclass(frozen=True)
class Comparison:
    variant: Variant
    size: str
    learners: Sequence[str]
    seeds: int = SEEDS

    def __post_init__(self) -> None:
        choose(sizes(self.variant), self.size, "size")
        for name in self.learners:
            choose(GAMES[self.variant.id].methods, name, "learner")

    def learner(self, name: str) -> AnyLearner:
        return GAMES[self.variant.id].learner(name)

    def metrics(self, name: str) -> list[str]:
        return [key for key in (MISTAKES, NETWORK) if key in self.learner(name).curve.metrics]

    def label(self, name: str, metric: str = MISTAKES) -> str:
        title = GAMES[self.variant.id].methods[name].title
        return f"{title}, no search" if metric == NETWORK else title

    def preset(self, name: str) -> str:
        return "strong" if self.size == "strong" else next(iter(self.learner(name).presets))

    def settings(self, name: str) -> Settings:
        settings: Settings = self.learner(name).presets[self.preset(name)].settings
        return settings.changed({"games": SHORT[name]} if self.size == "short" else {})

    def stops(self, name: str) -> list[int]:
        """Where a run is measured: after 100 rounds, 300, 1,000 and so on, and at its end."""
        total = self.learner(name).length(self.settings(name))
        usual = (factor * 10**power for power in range(2, 9) for factor in (1, 3))
        return [*(stop for stop in usual if stop < total), total]

    def is_finished(self, trial: Trial) -> bool:
        return len(trial.points) == len(self.stops(trial.learner))

    def share_done(self, trials: Sequence[Trial]) -> float:
        """Each run counts alike."""
        done = sum(t.points[-1].rounds / self.stops(t.learner)[-1] for t in trials)
        return done / (self.seeds * len(self.learners))

    def run(self, stop: threading.Event) -> Iterator[Trial]:
        """Each trial again and again as it grows. They take turns, so that the timing is fair."""
        for seed in range(self.seeds):
            for name in self.learners:
                yield from self._trial(name, seed, stop)
                if stop.is_set():
                    return

    def _begin(self, name: str, seed: int) -> AnyRun:
        return Run.begin(self.learner(name), self.preset(name), self.settings(name), seed)

    def _trial(self, name: str, seed: int, stop: threading.Event) -> Iterator[Trial]:
        """A run that ends early keeps its last score."""
        self._begin(name, seed).seek(2)  # Loading the kernels is no part of training.
        run, seconds = self._begin(name, seed), 0.0
        points: list[Point] = []
        for rounds in self.stops(name):
            began = time.perf_counter()
            if any(stop.is_set() for _ in run.train(rounds)):
                return
            seconds += time.perf_counter() - began
            scores = run.measure(run.rounds)
            mistakes = {metric: scores[metric].value for metric in self.metrics(name)}
            points.append(Point(rounds, seconds, mistakes))
            yield Trial(name, seed, tuple(points))

    def series(self, trials: Sequence[Trial]) -> Iterator[Series]:
        """Of the finished runs. Until a learner has one, its first is shown as it grows."""
        for name in self.learners:
            own = [trial for trial in trials if trial.learner == name]
            finished = [trial for trial in own if self.is_finished(trial)]
            columns = list(zip(*(trial.points for trial in finished or own[:1]), strict=True))
            rounds = [column[0].rounds for column in columns]
            seconds = [mean([p.seconds for p in column]).within(0, math.inf) for column in columns]
            for metric in self.metrics(name) if columns else ():
                means = [mean([p.mistakes[metric] for p in c]).within(0, 1) for c in columns]
                finals = {trial.seed: trial.points[-1].mistakes[metric] for trial in finished}
                yield Series(name, metric, rounds, seconds, means, finals)

    def as_json(self, trials: Sequence[Trial]) -> list[object]:
        return [self.size, self.learners, self.seeds, trials]

    @classmethod
    def from_json(cls, variant: Variant, written: Sequence[Any]) -> tuple[Self, list[Trial]]:
        size, learners, seeds, rows = written
        plan, trials = cls(variant, size, tuple(learners), whole(seeds, 1, MOST_SEEDS)), []
        for name, seed, found in rows:
            metrics = plan.metrics(name)
            points = [
                Point(whole(rounds), float(seconds), {m: float(mistakes[m]) for m in metrics})
                for rounds, seconds, mistakes in found
            ]
            is_sound = all(
                0 < point.seconds < math.inf and all(0 <= m <= 1 for m in point.mistakes.values())
                for point in points
            )
            stops = plan.stops(name)[: len(points) or 1]
            if not (is_sound and name in learners and [p.rounds for p in points] == stops):
                raise UserError("Those results are not of this comparison.")
            trials.append(Trial(name, whole(seed, 0, seeds - 1), points))
        return plan, trials
