"""A game as a person plays it: two fleets, turns, and refusals that say why."""

from dataclasses import dataclass, replace
from typing import NamedTuple, Self

import numpy as np

from ai.battleship.deduction import deduce
from ai.battleship.fleets import ship_at, ship_squares
from ai.battleship.rules import (
    LENGTHS,
    SHIP_NAMES,
    SHIPS,
    SQUARE_NAMES,
    SQUARES,
    Observation,
    observe,
)
from ai.lab.arrays import Array
from ai.lab.errors import UserError

YOU, AI = 0, 1


class Shot(NamedTuple):
    """A shot, and what its shooter was told."""

    square: int
    hit: bool
    sank: str
    """The name of the ship that it sank, if the rules announce that."""

    def __str__(self) -> str:
        result = f"hit, and the {self.sank} sinks" if self.sank else "hit" if self.hit else "miss"
        return f"{SQUARE_NAMES[self.square]}: {result}"


@dataclass(frozen=True, eq=False)
class Target:
    """One fleet and the shots fired at it."""

    fleet: Array
    rules: str
    shots: tuple[int, ...] = ()

    @property
    def view(self) -> Observation:
        """What its shooter knows."""
        turns = np.zeros((1, SQUARES), np.uint8)
        turns[0, list(self.shots)] = np.arange(1, len(self.shots) + 1)
        return Observation(*(part[0] for part in observe(self.fleet[None], turns, self.rules)))

    @property
    def sunk(self) -> list[int]:
        """The ships that are down, whether or not the shooter was told."""
        fired = set(self.shots)
        return [ship for ship in range(SHIPS) if fired.issuperset(ship_squares(self.fleet, ship))]

    @property
    def wrecks(self) -> list[int]:
        """The sunk ships whose every square the shooter can work out from its view."""
        known = deduce(self.view).wrecks
        return [ship for ship in range(SHIPS) if np.sum(known == ship) == LENGTHS[ship]]

    @property
    def over(self) -> bool:
        return len(self.sunk) == SHIPS

    @property
    def log(self) -> list[Shot]:
        sinkings = dict(zip(self.view.sank.tolist(), SHIP_NAMES, strict=True))
        return [
            Shot(square, ship_at(self.fleet, square) is not None, sinkings.get(square, ""))
            for square in self.shots
        ]

    def fire(self, square: int) -> Self:
        if self.over:
            raise UserError("The whole fleet is sunk already.")
        if not 0 <= square < SQUARES:
            raise UserError("That square is off the board.")
        if square in self.shots:
            raise UserError(f"{SQUARE_NAMES[square]} has been fired at already. Choose another.")
        return replace(self, shots=(*self.shots, int(square)))

    def until(self, shots: int) -> Self:
        """The same game after only its first shots."""
        return replace(self, shots=self.shots[:shots])


@dataclass(frozen=True, eq=False)
class Game:
    """You against the AI, a shot each in turn, you first. Every action returns a new game."""

    yours: Target
    """Your fleet, under the AI's fire."""
    theirs: Target

    @classmethod
    def begin(cls, your_fleet: Array, their_fleet: Array, rules: str = "sunk") -> Self:
        return cls(Target(your_fleet.copy(), rules), Target(their_fleet.copy(), rules))

    @property
    def turn(self) -> int:
        return AI if len(self.theirs.shots) > len(self.yours.shots) else YOU

    @property
    def winner(self) -> int | None:
        return YOU if self.theirs.over else AI if self.yours.over else None

    def fire(self, side: int, square: int) -> Self:
        if self.winner is not None:
            raise UserError("The game is over. Start a rematch to play again.")
        if side != self.turn:
            raise UserError("It is your turn." if side == AI else "Wait: the AI is aiming.")
        if side == YOU:
            return replace(self, theirs=self.theirs.fire(square))
        return replace(self, yours=self.yours.fire(square))

    def undo(self) -> Self:
        """The game before your last shot."""
        shots = len(self.theirs.shots) - 1
        if shots < 0:
            raise UserError("There is no shot to take back.")
        return type(self)(self.yours.until(shots), self.theirs.until(shots))
