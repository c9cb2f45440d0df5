"""Trying shooters on many fresh fleets, all on the same ones."""

from collections.abc import Iterator, Mapping
from typing import Any, NamedTuple

import numpy as np

from ai.battleship.players.shooters import Shooter
from ai.battleship.rules import SHIP_SQUARES, SQUARES
from ai.battleship.study import Habits, evaluate, fresh_fleets, habits
from ai.lab.arrays import Array, checked
from ai.lab.files import AnyRun, read_estimate, whole
from ai.lab.stats import Estimate
from ai.lab.words import counted

FLEETS = 1000
AT_ONCE = 40
FOREST = "forest"


class Result(NamedTuple):
    """One shooter's games so far."""

    shots: Array
    score: Estimate
    habits: Habits | None
    """The forest's alone."""

    @property
    def histogram(self) -> Array:
        """How many games took 0, 1, ... 100 shots."""
        return np.bincount(self.shots, minlength=SQUARES + 1)

    def as_json(self) -> list[object]:
        found = self.habits
        written = found and [found.opening.tolist(), found.first_shot, *found[2:]]
        return [self.shots.tolist(), self.score, written]

    @classmethod
    def from_json(cls, written: Any) -> "Result":
        shots, score, found = written
        if found:
            opening, first_shot, probes, probe_hits, beside, elsewhere = found
            found = Habits(
                checked({"opening": np.array(opening)}, "opening", float, (SQUARES,), (0, 1)),
                whole(first_shot, 0, SQUARES - 1),
                read_estimate(*probes),
                read_estimate(*probe_hits) if probe_hits else None,
                read_estimate(*beside),
                read_estimate(*elsewhere),
            )
        arrays = {"shots": np.array(shots)}
        shots = checked(arrays, "shots", np.int64, (FLEETS,), (SHIP_SQUARES, SQUARES))
        return cls(shots, read_estimate(*score), found or None)


def try_out(shooters: Mapping[str, Shooter], rules: str) -> Iterator[tuple[str, Result]]:
    """Each shooter's name with its result so far, after every few fleets."""
    fleets = fresh_fleets(FLEETS)
    for name, shooter in shooters.items():
        for games in evaluate(shooter, fleets, rules, at_once=AT_ONCE):
            yield name, Result(games.shots, games.score, habits(games) if name == FOREST else None)


def describe_forest(run: AnyRun, round_: int) -> str:
    """Enough to tell the forest that plays at a round from those of other runs."""
    settings, trees = run.settings_after(round_ - 1), run.seek(round_).state.shooter.forest.trees
    preset = run.learner.presets[run.preset].settings
    changed = " changed" if settings.differences(preset).keys() - {"trees", "placer"} else ""
    return f"{run.preset}{changed}, {counted(trees, 'tree')}, {settings.placer} fleets"
