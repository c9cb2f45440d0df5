"""The puzzle: some cards are shown and turned down again, and the player must pick a pair.

A frame is what the player sees at one moment, as a set of inputs: bit `cards · rank + position`
is on while that card shows. There is no clock, so all face-down frames look the same.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import permutations
from typing import NamedTuple

import numpy as np

from ai.lab.arrays import Array

RANKS = ("ace", "deuce", "three")
MAX_DELAY = 6


class Case(NamedTuple):
    """One game, up to the player's first pick."""

    deal: tuple[int, ...]
    """The rank at each position."""
    shown: tuple[int, ...]
    """The positions that are turned up, in order."""
    wait: int = 0
    """Extra face-down frames before the first pick."""

    def is_pair(self, first: int, second: int) -> bool:
        return first != second and self.deal[first] == self.deal[second]

    def input_at(self, position: int) -> int:
        """The input that is on while the card at this position shows."""
        return len(self.deal) * self.deal[position] + position


@dataclass(frozen=True)
class Puzzle:
    cards: int = 4
    one_at_a_time: bool = False
    """Whether a card goes down when the next comes up."""
    delay: int = 0
    """Every case comes with each wait from 0 to this."""

    @property
    def pairs(self) -> int:
        return self.cards // 2

    def face_up(self, case: Case) -> list[tuple[int, ...]]:
        """The positions that show in each frame. The first pick is made on the last."""
        turns = range(len(case.shown))
        showing = [case.shown[turn if self.one_at_a_time else 0 : turn + 1] for turn in turns]
        return [(), *showing] + [()] * (1 + case.wait)

    def ceilings(self) -> dict[str, int]:
        """The most cases that a player can win, by what it remembers."""
        count = len(all_cases(self))
        return {
            # The second pick is a guess among all the other cards...
            "no memory": count // (self.cards - 1),
            # ...or among the cards that were shown...
            "positions only": count // self.pairs,
            # ...or the first pick matches the remembered card, and if not there is a guess left.
            "first card only": 2 * count // (self.cards - 1),
            "perfect": count,
        }


PUZZLES = {
    "classic": Puzzle(),
    "no-memory": Puzzle(),
    "one-at-a-time": Puzzle(one_at_a_time=True),
    "delay": Puzzle(delay=3),
    "six-cards": Puzzle(cards=6),
}
"""The puzzle of each preset."""


@lru_cache(maxsize=8)
def all_cases(puzzle: Puzzle) -> tuple[Case, ...]:
    """Every deal, with every way to show one card of each rank, with every wait."""
    deals = sorted(set(permutations(2 * list(range(puzzle.pairs)))))
    return tuple(
        Case(deal, shown, wait)
        for wait in range(puzzle.delay + 1)
        for deal in deals
        for shown in permutations(range(puzzle.cards), puzzle.pairs)
        if len({deal[position] for position in shown}) == puzzle.pairs
    )


class Cases(NamedTuple):
    """Cases as kernels read them."""

    deals: Array
    """The rank at each position, (cases × cards)."""
    frames: Array
    """The inputs that are on in each frame up to the first pick, (cases × most frames)."""
    lengths: Array
    """How many of those frames each case has."""
    order: Array
    """The cases, sorted so that those that begin alike are neighbours."""
    known: Array
    """How many of its first frames each case shares with the one before it in `order`."""


def encode_cases(puzzle: Puzzle, cases: Sequence[Case]) -> Cases:
    films = [
        [sum(1 << case.input_at(position) for position in up) for up in puzzle.face_up(case)]
        for case in cases
    ]
    lengths = np.array([len(film) for film in films])
    frames = np.array([film + [-1] * (lengths.max() - len(film)) for film in films])
    order = np.lexsort(frames.T[::-1])
    alike = (frames[order[1:]] == frames[order[:-1]]) & (frames[order[1:]] >= 0)
    known = np.zeros_like(lengths)
    known[order[1:]] = alike.cumprod(axis=1).sum(axis=1)
    return Cases(np.array([case.deal for case in cases]), frames, lengths, order, known)


@lru_cache(maxsize=8)
def encode_all_cases(puzzle: Puzzle) -> Cases:
    return encode_cases(puzzle, all_cases(puzzle))
