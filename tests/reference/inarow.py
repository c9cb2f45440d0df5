"""Tic-tac-toe and Connect Four, slowly and obviously: a board is a tuple of cells."""

from dataclasses import dataclass
from functools import cache, cached_property
from itertools import product

import numpy as np

SHAPES = {"tic-tac-toe": (3, 3, 3, False), "connect-four": (6, 7, 4, True)}


@cache
def lines_of(game):
    rows, columns, run, _ = SHAPES[game]
    found = []
    for row, column, (down, right) in product(
        range(rows), range(columns), ((0, 1), (1, 0), (1, 1), (1, -1))
    ):
        line = [(row + down * step, column + right * step) for step in range(run)]
        if all(r in range(rows) and c in range(columns) for r, c in line):
            found.append(frozenset(r * columns + c for r, c in line))
    return found


@dataclass(frozen=True)
class Position:
    """It serves the plain searches of `ai/methods`."""

    game: str
    cells: tuple
    """In reading order: 1 for the player to move, −1 for the other, and 0 if empty."""

    @classmethod
    def after(cls, game, moves=()):
        rows, columns, *_ = SHAPES[game]
        position = cls(game, (0,) * rows * columns)
        for move in moves:
            position = position.play(move)
        return position

    def held(self, owner):
        return {cell for cell, each in enumerate(self.cells) if each == owner}

    @cached_property
    def is_lost(self):
        return any(map(self.held(-1).issuperset, lines_of(self.game)))

    @cached_property
    def legal(self):
        _, columns, _, falls = SHAPES[self.game]
        moves = range(columns if falls else len(self.cells))
        return [] if self.is_lost else [move for move in moves if not self.cells[move]]

    @property
    def is_over(self):
        return not self.legal

    @cached_property
    def value(self):
        """The result, or else the lines that are open to me less those open to the other."""
        if self.is_over:
            return -float(self.is_lost)
        lines = lines_of(self.game)
        mine, theirs = (sum(map(self.held(other).isdisjoint, lines)) for other in (-1, 1))
        return (mine - theirs) / (len(lines) + 1)

    def landing(self, move):
        _, columns, _, falls = SHAPES[self.game]
        column = range(move, len(self.cells), columns)
        return max(cell for cell in column if not self.cells[cell]) if falls else move

    @cache  # noqa: B019
    def play(self, move):
        cells = list(self.cells)
        cells[self.landing(move)] = 1
        return Position(self.game, tuple(-cell for cell in cells))

    def mirrored(self):
        rows = np.reshape(self.cells, SHAPES[self.game][:2])
        return Position(self.game, tuple(rows[:, ::-1].ravel().tolist()))

    @property
    def bits(self):
        return tuple(sum(1 << cell for cell in self.held(owner)) for owner in (1, -1))

    @property
    def wins(self):
        return [move for move in self.legal if self.play(move).is_lost]


@cache
def solve(position):
    """By trying every move to the end of the game, unless one has already won."""
    if position.is_over:
        return position.value
    best = -1
    for move in position.wins or position.legal:
        best = max(best, -solve(position.play(move)))
        if best == 1:
            break
    return best
