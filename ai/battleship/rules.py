"""The rules: the board, the ships, and what a shooter is told.

A square is a number, 10 × row + column. A placement is one way for one ship to lie, and is also a
number: an index into the tables below. A fleet is five placements, one for each ship.
"""

from typing import NamedTuple

import numpy as np

from ai.compile.kernel import inner, kernel
from ai.lab.arrays import Array
from ai.lab.errors import UserError

SIDE = 10
SQUARES = SIDE * SIDE
ROWS = "ABCDEFGHIJ"
SQUARE_NAMES = tuple(f"{row}{column + 1}" for row in ROWS for column in range(SIDE))

SHIP_NAMES = ("carrier", "battleship", "cruiser", "submarine", "destroyer")
LENGTHS = (5, 4, 3, 3, 2)
SHIPS = len(LENGTHS)
SHIP_SQUARES = sum(LENGTHS)

RULES = {
    "hit-miss": "A shooter is told only whether a shot hit.",
    "sunk": "A shooter is also told which ship sank, but not which squares it covered.",
}

WATER, HIDDEN, HIT = 0, 1, 2
"""What a shooter can see on a square."""
NO_SHIP = -1
AFLOAT, UNTOLD = -1, -2
"""What a shooter knows of a ship that it has not heard sink: under `sunk`, and under `hit-miss`."""
ACROSS, DOWN = 1, SIDE
"""The steps from one square of a ship to the next."""

_PLACEMENTS = [
    (ship, bow, step, length)
    for ship, length in enumerate(LENGTHS)
    for step in (ACROSS, DOWN)
    for bow in range(SQUARES)
    if bow // step % SIDE + length <= SIDE
]
PLACEMENTS = len(_PLACEMENTS)
SHIP, BOW, STEP, LENGTH = (np.array(column) for column in zip(*_PLACEMENTS, strict=True))
"""For each placement: its ship, its top or left square, its direction and its length."""
FIRST = np.searchsorted(SHIP, np.arange(SHIPS + 1))
"""Ship s has the placements FIRST[s] up to FIRST[s + 1]."""


class Observation(NamedTuple):
    """All that a shooter knows. With one more axis in front, it holds many views."""

    squares: Array
    """Uint8 (100,): WATER, HIDDEN or HIT."""
    turns: Array
    """Uint8 (100,): the turn, from 1, on which each square was fired at, or 0."""
    sank: Array
    """Int8 (5,): the square on which each ship sank, or AFLOAT, or UNTOLD."""

    def batch(self) -> "Observation":
        """This one view as a batch of one."""
        return Observation(self.squares[None], self.turns[None], self.sank[None])


def parse_square(name: str) -> int:
    """The square called "G7"."""
    if name.strip().upper() not in SQUARE_NAMES:
        raise UserError(f"'{name}' is not a square: use A1 to J10.")
    return SQUARE_NAMES.index(name.strip().upper())


@inner
def square_of(placement: int, part: int) -> int:
    """One of a placement's squares, counted from its bow."""
    return int(BOW[placement] + part * STEP[placement])


@kernel
def lay_out(fleets: Array) -> Array:
    """The hidden boards of fleets (n, 5): int8 (n, 100), each square's ship or NO_SHIP."""
    boards = np.full((len(fleets), SQUARES), NO_SHIP, np.int8)
    for game in range(len(fleets)):
        for ship in range(SHIPS):
            for part in range(LENGTHS[ship]):
                boards[game, square_of(fleets[game, ship], part)] = ship
    return boards


def observe(fleets: Array, turns: Array, rules: str) -> Observation:
    """What the shooters of many games see, given the turn on which each square was fired at."""
    squares, sank = _observe(fleets, turns)
    if rules == "hit-miss":
        sank[:] = UNTOLD
    return Observation(squares, turns, sank)


@kernel
def _observe(fleets: Array, turns: Array) -> tuple[Array, Array]:
    squares = np.empty((len(fleets), SQUARES), np.uint8)
    sank = np.empty((len(fleets), SHIPS), np.int8)
    for game in range(len(fleets)):
        for square in range(SQUARES):
            squares[game, square] = WATER if turns[game, square] else HIDDEN
        for ship in range(SHIPS):
            hits, last = 0, square_of(fleets[game, ship], 0)
            for part in range(LENGTHS[ship]):
                square = square_of(fleets[game, ship], part)
                if turns[game, square]:
                    squares[game, square] = HIT
                    hits += 1
                    if turns[game, square] > turns[game, last]:
                        last = square
            sank[game, ship] = last if hits == LENGTHS[ship] else AFLOAT
    return squares, sank


def painted(squares: Array) -> Observation:
    """A view with any hits and misses, under `hit-miss`. No fleet need fit it."""
    squares = np.array(squares, np.uint8).reshape(SQUARES)
    return Observation(
        squares, (squares != HIDDEN).astype(np.uint8), np.full(SHIPS, UNTOLD, np.int8)
    )
