"""Four fixed shooters to measure a forest by. None of them learns."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from ai.battleship.deduction import deduce, view_at
from ai.battleship.features import DIRECTIONS
from ai.battleship.fleets import Purpose
from ai.battleship.posterior import weigh
from ai.battleship.rules import HIT, LENGTH, NO_SHIP, SHIP, SIDE, SQUARES, View, square_of
from ai.lab.arrays import Array
from ai.lab.chance import new_stream, restart, uniform
from ai.lab.kernel import kernel

HIT_WEIGHT = 5.0
"""How many times more a placement counts to `density` for each hit that it covers."""
_AIMING = Purpose.AIMING.value


class Yardstick(NamedTuple):
    name: str
    about: str
    score: Callable[[View, Array], Array]
    gives_chances: bool = False

    def scores(self, views: View, luck: Array) -> Array:
        return self.score(views, luck)


@kernel
def _random(views: View, luck: Array) -> Array:
    scores, stream = np.empty((len(luck), SQUARES)), new_stream(0, 0, 0)
    for game in range(len(luck)):
        restart(stream, luck[game], _AIMING, 0)
        for square in range(SQUARES):
            scores[game, square] = uniform(stream)
    return scores


@kernel
def _hunt(views: View, luck: Array) -> Array:
    """The neighbours of hits come first, then a checkerboard, each in a random order."""
    scores = _random(views, luck)
    for game in range(len(luck)):
        view = view_at(views, game)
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
def _density(views: View, luck: Array) -> Array:
    """Count the placements that fit over each square, weighting those through hits."""
    scores = np.zeros((len(luck), SQUARES))
    for game in range(len(luck)):
        view = view_at(views, game)
        options = deduce(view)
        for index, placement in enumerate(options.placements):
            if view.sank[SHIP[placement]] < 0:
                weight = HIT_WEIGHT ** options.hits[index]
                for part in range(LENGTH[placement]):
                    scores[game, square_of(placement, part)] += weight
    return scores


def _posterior(views: View, luck: Array) -> Array:
    """The share of whole fleets on each square. Where no fleet is found, `density` decides."""
    scores = np.empty((len(luck), SQUARES))
    for game in range(len(luck)):
        view = View(*(part[game] for part in views))
        found = weigh(view, int(luck[game]))
        scores[game] = found.chances
        if not found.fleets:
            counts = _density(view.batch(), luck[:1])[0]
            scores[game] = counts / max(1.0, counts.sum())
    return scores


YARDSTICKS = {
    yardstick.name: yardstick
    for yardstick in (
        Yardstick("random", "Fires anywhere.", _random),
        Yardstick("hunt", "Searches a checkerboard, then tries the neighbours of hits.", _hunt),
        Yardstick("density", "Counts the ways that each ship fits over each square.", _density),
        Yardstick("posterior", "Weighs whole fleets: the best known play.", _posterior, True),
    )
}
