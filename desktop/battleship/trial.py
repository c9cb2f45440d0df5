"""Trying a forest on many fresh fleets, with the yardsticks on the same ones."""

from collections.abc import Iterator
from typing import NamedTuple

from PySide6.QtCore import QObject, Signal

from ai.battleship.shooting import Games, Shooter
from ai.battleship.study import Habits, evaluate, fresh_fleets, habits
from ai.battleship.yardsticks import YARDSTICKS
from ai.lab.stats import Estimate
from desktop.battleship.growth import ShooterPlace, counted
from desktop.shell.worker import Worker

FLEETS = 1000
AT_ONCE = 40
FOREST = "forest"


class Result(NamedTuple):
    """One shooter's games so far."""

    name: str
    games: Games
    score: Estimate
    habits: Habits | None


def _results(shooters: dict[str, Shooter], rules: str) -> Iterator[Result]:
    fleets = fresh_fleets(FLEETS)
    for name, shooter in shooters.items():
        for games in evaluate(shooter, fleets, rules, at_once=AT_ONCE):
            yield Result(name, games, games.score, habits(games) if name == FOREST else None)


def describe_forest(place: ShooterPlace) -> str:
    """Enough to tell it from the forests of other runs."""
    settings, trees = place.moment.settings, place.moment.state.shooter.forest.trees
    preset = place.run.learner.presets[place.run.preset].settings
    changed = " changed" if settings.differences(preset).keys() - {"trees", "placer"} else ""
    return f"{place.run.preset}{changed}, {counted(trees, 'tree')}, {settings.placer} fleets"


class Trial(QObject):
    """The scene of the Test panels. Its results always belong to the forest at `place`."""

    changed = Signal()

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self.place: ShooterPlace | None = None
        self.results: dict[str, Result] = {}
        self.probes: dict[str, Estimate] = {}
        """Of every forest that has finished a trial, by its description. The latest is last."""
        self.worker = Worker(self)

    @property
    def habits(self) -> Habits | None:
        return self.results[FOREST].habits if FOREST in self.results else None

    def played(self, name: str) -> int:
        return len(self.results[name].games.fleets) if name in self.results else 0

    @property
    def is_complete(self) -> bool:
        return all(self.played(name) == FLEETS for name in (FOREST, *YARDSTICKS))

    def turn_to(self, place: ShooterPlace) -> None:
        """Forget the results that are not this forest's, or under its rules."""
        old, self.place = self.place, place
        if not old or (old.run, old.round) != (place.run, place.round):
            self.worker.cancel()
            self.results.pop(FOREST, None)
            if old and old.moment.settings.rules != place.moment.settings.rules:
                self.results = {}

    def start(self) -> None:
        """Play whichever shooters have not been through all the fleets."""
        assert self.place
        shooter = self.place.moment.state.shooter
        everyone: dict[str, Shooter] = {FOREST: shooter, **YARDSTICKS}
        waiting = {name: one for name, one in everyone.items() if self.played(name) < FLEETS}
        if waiting and not self.worker.busy:
            self.worker.stream(
                lambda: _results(waiting, shooter.rules), self._take, self.changed.emit
            )
        self.changed.emit()

    def stop(self) -> None:
        self.worker.cancel()
        self.changed.emit()

    def sentence(self) -> str:
        if not (result := self.results.get(FOREST)):
            return f"Whenever training pauses, the forest is tried on {FLEETS:,} fresh fleets."
        assert self.place
        score, trees = result.score, self.place.moment.state.shooter.forest.trees
        return (
            f"With {counted(trees, 'tree')}, the forest needs {score.value:.1f} ± "
            f"{score.margin:.1f} shots on average, over {score.samples:,} fresh random fleets."
        )

    def _take(self, result: Result) -> None:
        assert self.place
        self.results[result.name] = result
        if result.habits and self.played(FOREST) == FLEETS:
            name = describe_forest(self.place)
            self.probes.pop(name, None)
            self.probes[name] = result.habits.probes
        self.changed.emit()
