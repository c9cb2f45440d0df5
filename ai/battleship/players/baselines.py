"""Four fixed shooters to measure a forest by. None of them learns."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from ai.battleship.deduction import deduce, observation_at
from ai.battleship.fleets import Purpose
from ai.battleship.players.posterior import weigh
from ai.battleship.rules import HIT, LENGTH, NO_SHIP, SHIP, SIDE, SQUARES, Observation, square_of
from ai.battleship.trees.features import DIRECTIONS
from ai.compile.kernel import kernel
from ai.lab.arrays import Array
from ai.lab.rng import new_stream, restart, uniform

HIT_WEIGHT = 5.0
"""How many times more a placement counts to `density` for each hit that it covers."""
_AIMING = Purpose.AIMING.value


class Baseline(NamedTuple):
    name: str
    score: Callable[[Observation, Array], Array]
    gives_chances: bool = False

    def scores(self, views: Observation, seeds: Array) -> Array:
        return self.score(views, seeds)


@kernel
def _random(views: Observation, seeds: Array) -> Array:
    scores, stream = np.empty((len(seeds), SQUARES)), new_stream(0, 0, 0)
    for game in range(len(seeds)):
        restart(stream, seeds[game], _AIMING, 0)
        for square in range(SQUARES):
            scores[game, square] = uniform(stream)
    return scores


@kernel
def _hunt(views: Observation, seeds: Array) -> Array:
    """The neighbours of hits come first, then a checkerboard, each in a random order."""
    scores = _random(views, seeds)
    for game in range(len(seeds)):
        view = observation_at(views, game)
        wrecks = deduce(view).wrecks
        for square in range(SQUARES):
            row, column = divmod(square, SIDE)
            rank = (row + column) % 2
            for down, right in DIRECTIONS:
                if 0 <= row + down < SIDE and 0 <= column + right < SIDE:
                    near = square + down * SIDE + right
                    if view.squares[near] == HIT and wrecks[near] == NO_SHIP:
                        rank = 2
            scores[game, square] += rank
    return scores


@kernel
def _density(views: Observation, seeds: Array) -> Array:
    """Count the placements that fit over each square, weighting those through hits."""
    scores = np.zeros((len(seeds), SQUARES))
    for game in range(len(seeds)):
        view = observation_at(views, game)
        options = deduce(view)
        for index, placement in enumerate(options.placements):
            if view.sank[SHIP[placement]] < 0:
                weight = HIT_WEIGHT ** options.hits[index]
                for part in range(LENGTH[placement]):
                    scores[game, square_of(placement, part)] += weight
    return scores


def _posterior(views: Observation, seeds: Array) -> Array:
    """The share of whole fleets on each square. Where no fleet is found, `density` decides."""
    scores = np.empty((len(seeds), SQUARES))
    for game in range(len(seeds)):
        view = Observation(*(part[game] for part in views))
        found = weigh(view, int(seeds[game]))
        scores[game] = found.chances
        if not found.fleets:
            counts = _density(view.batch(), seeds[:1])[0]
            scores[game] = counts / max(1.0, counts.sum())
    return scores


BASELINES = {
    baseline.name: baseline
    for baseline in (
        Baseline("random", _random),
        Baseline("hunt", _hunt),
        Baseline("density", _density),
        Baseline("posterior", _posterior, True),
    )
}
