"""What follows from a view for certain: where each ship can still lie."""

from typing import NamedTuple

import numpy as np

from ai.battleship.rules import (
    AFLOAT,
    FIRST,
    HIT,
    LENGTH,
    NO_SHIP,
    PLACEMENTS,
    SHIP,
    SHIPS,
    SQUARES,
    WATER,
    Observation,
    square_of,
)
from ai.compile.kernel import inner, kernel
from ai.lab.arrays import Array


class Options(NamedTuple):
    """The placements that agree with a view, each ship taken by itself."""

    placements: Array
    hits: Array
    """How many hits each of them covers."""
    wrecks: Array
    """(100,): the sunk ship that must cover each square, or NO_SHIP."""


@kernel
def observation_at(views: Observation, game: int) -> Observation:
    return Observation(views.squares[game], views.turns[game], views.sank[game])


@inner
def _hits_under(view: Observation, wrecks: Array, placement: int) -> int:
    """How many hits a placement covers, or −1 if its ship cannot lie there."""
    ship = SHIP[placement]
    sank = view.sank[ship]
    hits, blocked = 0, False
    for part in range(LENGTH[placement]):
        square = square_of(placement, part)
        hits += view.squares[square] == HIT
        blocked |= view.squares[square] == WATER
        blocked |= (wrecks[square] != NO_SHIP) & (wrecks[square] != ship)
    whole = hits == LENGTH[placement]
    if sank < 0:
        return -1 if blocked or (whole and sank == AFLOAT) else hits
    if blocked or not whole:
        return -1
    # The last hit on a sunk ship is the shot that sank it.
    last = 0
    for part in range(LENGTH[placement]):
        last = max(last, view.turns[square_of(placement, part)])
    return hits if last == view.turns[sank] else -1


@kernel
def _find_wrecks(view: Observation) -> Array:
    """A square is a wreck's if every placement left to that sunk ship covers it."""
    wrecks = np.full(SQUARES, NO_SHIP, np.int8)
    for _ in range(2):  # One wreck's squares can settle another's.
        for ship in range(SHIPS):
            if view.sank[ship] < 0:
                continue
            ways, covering = 0, np.zeros(SQUARES, np.int8)
            for placement in range(FIRST[ship], FIRST[ship + 1]):
                if _hits_under(view, wrecks, placement) >= 0:
                    ways += 1
                    for part in range(LENGTH[placement]):
                        covering[square_of(placement, part)] += 1
            for square in range(SQUARES):
                if ways and covering[square] == ways:
                    wrecks[square] = ship
    return wrecks


@kernel
def deduce(view: Observation) -> Options:
    wrecks = _find_wrecks(view)
    placements, hits = np.empty(PLACEMENTS, np.int64), np.empty(PLACEMENTS, np.int64)
    found = 0
    for placement in range(PLACEMENTS):
        placements[found], hits[found] = placement, _hits_under(view, wrecks, placement)
        found += hits[found] >= 0
    return Options(placements[:found], hits[:found], wrecks)
