"""Shooters, and playing games with them.

A shooter scores the squares of a view, and fires at the first hidden square with the best score.
It is handed views and never a fleet, so it cannot cheat.
"""

from collections.abc import Hashable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple, Protocol, Self

import numpy as np

from ai.battleship.fleets import written
from ai.battleship.game import Target
from ai.battleship.rules import (
    HIDDEN,
    HIT,
    SHIP_SQUARES,
    SQUARE_NAMES,
    SQUARES,
    UNTOLD,
    Observation,
    observe,
)
from ai.battleship.trees.feature_names import width_for
from ai.battleship.trees.features import describe
from ai.battleship.trees.forest import Forest, predict
from ai.lab.arrays import Array
from ai.lab.priority import give_way
from ai.lab.stats import Estimate, mean
from ai.lab.threads import share, slices

BATCH = 128
"""How many games one thread plays side by side."""


class Shooter(Hashable, Protocol):
    @property
    def name(self) -> str: ...

    @property
    def gives_chances(self) -> bool:
        """Whether its scores are chances of a ship. If not, they only rank the squares."""

    def scores(self, views: Observation, seeds: Array) -> Array:
        """Score the hidden squares of n views: (n, 100). `seeds` (n,) seeds any random choice."""


@dataclass(frozen=True, eq=False)
class ForestShooter:
    """Scores a square by the forest's vote on its features."""

    name: str
    forest: Forest
    rules: str
    """The rules that it was trained under."""
    gives_chances = True

    @cached_property
    def width(self) -> int:
        return width_for(int(self.forest.feature[self.forest.nodes].max(initial=0)))

    def first(self, trees: int) -> Self:
        """The shooter that only its first trees make."""
        return replace(self, forest=self.forest.first(trees))

    def rows(self, views: Observation, width: int = 0) -> Array:
        """The features of every square of n views: (n, 100, features)."""
        if self.rules == "hit-miss":
            views = views._replace(sank=np.full_like(views.sank, UNTOLD))
        return describe(views, max(width, self.width))

    def scores(self, views: Observation, seeds: Array) -> Array:
        rows = self.rows(views).reshape(-1, self.width)
        hidden = np.flatnonzero(views.squares == HIDDEN)
        chances = np.zeros(len(rows))
        chances[hidden] = predict(self.forest, rows.take(hidden, axis=0))
        return chances.reshape(-1, SQUARES)


def caveat(shooter: Shooter, rules: str) -> str:
    """What to tell the user if a forest plays under rules that it was not trained for."""
    if not isinstance(shooter, ForestShooter) or shooter.rules == rules:
        return ""
    effect = "ignores which ships sank" if rules == "sunk" else "misses being told of sinkings"
    return f"{shooter.name} was trained under {shooter.rules} rules, so here it {effect}."


def _decide(shooter: Shooter, views: Observation, seed: int, games: Array) -> tuple[Array, Array]:
    """The scores of n views, 0 where a square is known, and the square chosen in each."""
    hidden = views.squares == HIDDEN
    seeds = (seed << 32) + games * (SQUARES + 1) + hidden.sum(axis=1)
    scores = shooter.scores(views, seeds)
    return scores * hidden, np.where(hidden, scores, -np.inf).argmax(axis=1)


class Aim(NamedTuple):
    square: int
    scores: Array
    """(100,), and 0 on squares already fired at."""


def aim(shooter: Shooter, view: Observation, seed: int = 0, game: int = 0) -> Aim:
    """A shooter's map of one view, and its choice. The view may be one that no fleet fits."""
    scores, squares = _decide(shooter, view.batch(), seed, np.array([game], np.int64))
    return Aim(int(squares[0]), scores[0])


class Games(NamedTuple):
    """Finished games."""

    fleets: Array
    turns: Array
    """Uint8 (n, 100): the turn, from 1, on which each square was fired at, or 0."""
    rules: str

    @property
    def shots(self) -> Array:
        """How many shots each game took."""
        return np.asarray(self.turns.max(axis=1), np.int64)

    @property
    def score(self) -> Estimate:
        return mean(self.shots)

    def target(self, game: int) -> Target:
        """One game, with its shots in order."""
        turns = self.turns[game]
        shots = np.argsort(turns)[np.count_nonzero(turns == 0) :]
        return Target(self.fleets[game], self.rules, tuple(shots.tolist()))

    def log(self) -> Iterator[dict[str, object]]:
        for target in map(self.target, range(len(self.fleets))):
            yield {"fleet": written(target.fleet), "shots": [SQUARE_NAMES[s] for s in target.shots]}


def gather(parts: Sequence[Games]) -> Games:
    fleets, turns, rules = zip(*parts, strict=True)
    return Games(np.concatenate(fleets), np.concatenate(turns), rules[0])


def play(shooter: Shooter, fleets: Array, rules: str, seed: int = 0, first: int = 0) -> Games:
    """Sink each of these fleets, on all cores. They are the games numbered from `first`."""
    turns = np.zeros((len(fleets), SQUARES), np.uint8)

    def play_batch(batch: slice) -> None:
        games = np.arange(batch.start, batch.stop)
        for turn in range(1, SQUARES + 1):
            give_way()
            views = observe(fleets[games], turns[games], rules)
            going = (views.squares == HIT).sum(axis=1) < SHIP_SQUARES
            if not going.any():
                return
            games, views = games[going], Observation(*(part[going] for part in views))
            _, squares = _decide(shooter, views, seed, first + games)
            turns[games, squares] = turn

    share(play_batch, slices(len(fleets), BATCH))
    return Games(fleets, turns, rules)
