"""Watching a shooter: one game shot by shot, many games at once, and its habits."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from ai.battleship.fleets import Purpose
from ai.battleship.game import Target
from ai.battleship.players.placers import RANDOM, Placer, occupied
from ai.battleship.players.posterior import DRAWING_SAMPLE, Posterior, weigh
from ai.battleship.players.shooters import BATCH, Games, Shooter, aim, play
from ai.battleship.rules import NO_SHIP, SHIPS, SIDE, SQUARES, Observation, lay_out
from ai.battleship.trees.features import DIRECTIONS
from ai.lab.arrays import Array
from ai.lab.stats import Estimate, clustered_proportion, mean, proportion
from ai.lab.threads import CORES

RATING_FLEETS = 200
HIDEOUT_FLEETS = 500


def fresh_fleets(count: int, seed: int = 0, placer: Placer = RANDOM) -> Array:
    """Fleets that nothing is trained on. The same seed gives every shooter the same ones."""
    return placer.fleets(seed, Purpose.EVALUATING, np.arange(count))


def evaluate(
    shooter: Shooter, fleets: Array, rules: str, seed: int = 0, at_once: int = CORES * BATCH
) -> Iterator[Games]:
    """Play each fleet once, yielding all the games so far after every few."""
    turns = np.zeros((len(fleets), SQUARES), np.uint8)
    for first in range(0, len(fleets), at_once):
        done = first + at_once
        turns[first:done] = play(shooter, fleets[first:done], rules, seed, first).turns
        yield Games(fleets[:done], turns[:done], rules)


class Replay(NamedTuple):
    """One whole game, with the map behind every shot."""

    target: Target
    maps: Array
    """(shots, 100): the shooter's scores before each shot."""

    @property
    def chances(self) -> Array:
        """The score of each square that it fired at."""
        return self.maps[np.arange(len(self.maps)), list(self.target.shots)]


def replay(shooter: Shooter, fleet: Array, rules: str, seed: int = 0, game: int = 0) -> Replay:
    """Play one fleet. With an evaluation's seed and a game's number, it is that game again."""
    target, maps = Target(fleet, rules), []
    while not target.over:
        square, scores = aim(shooter, target.view, seed, game)
        target = target.fire(square)
        maps.append(scores)
    return Replay(target, np.array(maps))


def true_chances(view: Observation) -> Posterior:
    """`posterior`'s map, from a sample large enough to draw."""
    return weigh(view, sample=DRAWING_SAMPLE)


class Habits(NamedTuple):
    opening: Array
    """(100,): the share of games in which each square is among the first ten shots."""
    first_shot: int
    probes: Estimate
    """Shots a game beside a ship that is down already, while no other ship is wounded."""
    probe_hits: Estimate | None
    """The share of those shots that hit."""
    ship_beside: Estimate
    """How often a square beside one ship holds another, in these fleets..."""
    ship_elsewhere: Estimate
    """...and how often a square that is not beside it does."""


def habits(games: Games) -> Habits:
    ships, turns = lay_out(games.fleets), np.where(games.turns, games.turns, SQUARES + 1)
    beside_wreck = np.zeros(ships.shape, bool)
    chasing = np.zeros(ships.shape, bool)
    near, far = [], []
    for ship in range(SHIPS):
        own = ships == ship
        found = np.where(own, turns, SQUARES + 1).min(axis=1, keepdims=True)
        down = np.where(own, turns, 0).max(axis=1, keepdims=True)
        beside = _beside(own)
        beside_wreck |= beside & (turns > down)
        chasing |= (found < turns) & (turns <= down)
        near.append((ships != NO_SHIP).mean(axis=1, where=beside))
        far.append((ships != NO_SHIP).mean(axis=1, where=~beside & ~own))
    probes = beside_wreck & ~chasing & (games.turns > 0)
    hits, tries = (probes & (ships != NO_SHIP)).sum(axis=1), probes.sum(axis=1)
    return Habits(
        opening=(turns <= 10).mean(axis=0),
        first_shot=int(turns[0].argmin()),
        probes=mean(tries).within(0, SQUARES),
        probe_hits=clustered_proportion(hits, tries) if tries.any() else None,
        ship_beside=mean(np.mean(near, axis=0)).within(0, 1),
        ship_elsewhere=mean(np.mean(far, axis=0)).within(0, 1),
    )


def _beside(squares: Array) -> Array:
    """The squares that share an edge with these, for n boards: bool (n, 100)."""
    padded = np.pad(squares.reshape(-1, SIDE, SIDE), ((0, 0), (1, 1), (1, 1)))
    shifted = [np.roll(padded, step, axis=(1, 2))[:, 1:-1, 1:-1] for step in DIRECTIONS]
    found: Array = np.any(shifted, axis=0).reshape(squares.shape) & ~squares
    return found


def bout(shooter: Shooter, placer: Placer, rules: str, game: int = 0) -> Target:
    """One whole game between a shooter and a placer."""
    number = np.array([game])
    return play(shooter, placer.fleets(0, Purpose.EVALUATING, number), rules, 0, game).target(0)


def hideouts(placer: Placer, fleets: int = HIDEOUT_FLEETS) -> Array:
    """(100,): the share of a placer's fleets that have a ship on each square."""
    shares: Array = occupied(fresh_fleets(fleets, placer=placer)).mean(axis=0)
    return shares


class Rating(NamedTuple):
    shots: int
    """How many shots the shooter needs for this fleet."""
    usual: Estimate
    """How many it needs for random fleets."""
    outlasts: Estimate
    """The share of those that go down sooner."""


def rate(fleet: Array, shooter: Shooter, rules: str, seed: int = 0) -> Rating:
    """How well a fleet hides from a shooter."""
    shots = int(play(shooter, fleet[None], rules, seed).shots[0])
    others = play(shooter, fresh_fleets(RATING_FLEETS, seed), rules, seed)
    return Rating(shots, others.score, proportion(int((others.shots < shots).sum()), RATING_FLEETS))
