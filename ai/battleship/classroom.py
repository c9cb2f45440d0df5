"""A class as a data set: its habits, its best fleets, and a forest that learns from it."""

from collections.abc import Iterator
from functools import cache
from typing import NamedTuple

import numpy as np

from ai.battleship.fleets import SYMMETRIES, touching
from ai.battleship.players.placers import APART, RANDOM, ClassPlacer, Placer, occupied
from ai.battleship.players.shooters import Games, play
from ai.battleship.roster import Roster
from ai.battleship.rules import ACROSS, SHIPS, SIDE, STEP
from ai.battleship.shooter.learner import SHOOTER, ShooterState
from ai.battleship.shooter.settings import ShooterSettings
from ai.battleship.study import fresh_fleets
from ai.battleship.trees.forest import NO_TREES
from ai.lab.arrays import Array
from ai.lab.errors import UserError
from ai.lab.stats import Estimate, advantage, clustered_proportion, mean, proportion

CHANCE_FLEETS = 20_000
FOLDS = 4
REMATCH_TREES = 30
_RIM = np.pad(np.zeros((SIDE - 2, SIDE - 2), np.uint8), 1, constant_values=1).ravel()


def invented_class(size: int = 24) -> Roster:
    """An example with two habits built in: ships kept apart, and a liking for the edge."""
    drawn = fresh_fleets(4 * size, placer=APART)
    edgiest = (occupied(drawn) @ _RIM).reshape(size, 4).argmax(axis=1)
    names = tuple(f"Example {number}" for number in range(1, size + 1))
    return Roster(names, drawn[4 * np.arange(size) + edgiest])


class Survey(NamedTuple):
    """Where some fleets are hidden."""

    squares: Array
    """(100,): the share of them that have a ship on each square."""
    habits: dict[str, Estimate]


def survey(fleets: Array) -> Survey:
    ships = occupied(fleets)
    habits = {
        "ship squares on the edge": clustered_proportion(ships @ _RIM, ships.sum(axis=1)),
        "fleets with ships that touch": proportion(int(touching(fleets).sum()), len(fleets)),
        "ships that lie across": clustered_proportion((STEP[fleets] == ACROSS).sum(axis=1), SHIPS),
    }
    return Survey(ships.mean(axis=0), habits)


@cache
def chance() -> Survey:
    return survey(fresh_fleets(CHANCE_FLEETS))


def standings(games: Games) -> list[tuple[int, int]]:
    """Each fleet's place and index, the longest-lived first. Equal fleets share a place."""
    order = np.argsort(-games.shots, kind="stable")
    places = 1 + np.searchsorted(-games.shots[order], -games.shots[order])
    return list(zip(places.tolist(), order.tolist(), strict=True))


class Rematch(NamedTuple):
    """Each fleet's shots, averaged over its eight turns and mirror images."""

    before: Array
    """Against a forest trained on random fleets."""
    after: Array
    """Against a forest with the same settings, trained on the rest of the class."""

    @property
    def scores(self) -> tuple[Estimate, Estimate]:
        return mean(self.before), mean(self.after)

    @property
    def saved(self) -> Estimate:
        return advantage(self.before, self.after)


def rematch(
    fleets: Array, rules: str, seed: int = 0, trees: int = REMATCH_TREES
) -> Iterator[float | Rematch]:
    """Cross-validation: no fleet meets a forest that was trained on it, or on a copy of it.

    Yields the share of the work that is done, and at last the result.
    """
    images = SYMMETRIES[:, fleets]
    # Fleets that are the same but for a turn or a mirror go into the same fold.
    shapes = [min(map(bytes, occupied(eight))).hex() for eight in images.swapaxes(0, 1)]
    kinds = np.unique(shapes, return_inverse=True)[1]
    folds = min(FOLDS, int(kinds.max(initial=0)) + 1)
    if folds < 2:
        raise UserError("A rematch needs two different fleets: one to learn from, and one to sink.")
    settings = ShooterSettings(rules=rules, trees=trees)
    result = Rematch(np.zeros(len(fleets)), np.zeros(len(fleets)))
    trials: list[tuple[Placer, Array, Array]] = [(RANDOM, kinds >= 0, result.before)]
    for fold in range(folds):
        held_out = kinds % folds == fold
        trials.append((ClassPlacer("the class", fleets[~held_out]), held_out, result.after))

    for number, (placer, tested, shots) in enumerate(trials):
        state = ShooterState(NO_TREES, 0, rules, placer)
        while state.round < trees:
            rounds = min(SHOOTER.stride, trees - state.round)
            state = SHOOTER.advance(state, settings, seed, rounds)[0]
            yield (number + state.round / trees) / len(trials)
        games = play(state.shooter, images[:, tested].reshape(-1, SHIPS), rules)
        shots[tested] = games.shots.reshape(len(images), -1).mean(axis=0)
    yield result
