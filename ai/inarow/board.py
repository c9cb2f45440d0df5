"""A game as people follow it: the moves so far, written as digits from 1."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import cached_property
from itertools import product
from typing import Self

import numpy as np

from ai.inarow.rules import Position, Rules, has_line, legal_actions, play, play_all, playable
from ai.lab.arrays import Array
from ai.lab.errors import UserError


@dataclass(frozen=True)
class Variant:
    """One game of so many in a row, and the words for it."""

    id: str
    title: str
    rules: Rules
    sides: tuple[str, str]
    place: str
    """What an action picks: a square, or a column."""
    test: str
    """The positions that mistakes are counted in."""

    @property
    def pieces_fall(self) -> bool:
        return self.rules.floor != self.rules.board

    @property
    def is_small(self) -> bool:
        """Whether all of its positions can be listed."""
        return self.rules.cells <= 9

    @cached_property
    def lines(self) -> list[tuple[int, ...]]:
        """The cells of each way to win."""
        rows, columns, run = self.rules[:3]
        found = []
        for row, column, (down, right) in product(
            range(rows), range(columns), ((0, 1), (1, 0), (1, 1), (1, -1))
        ):
            if row + down * (run - 1) < rows and 0 <= column + right * (run - 1) < columns:
                found.append(
                    tuple((row + down * n) * columns + column + right * n for n in range(run))
                )
        return found


TIC_TAC_TOE = Variant(
    "tic-tac-toe",
    "Tic-tac-toe",
    Rules.of(3, 3, 3, pieces_fall=False),
    ("X", "O"),
    "square",
    "all 4,520 positions",
)
CONNECT_FOUR = Variant(
    "connect-four",
    "Connect Four",
    Rules.of(6, 7, 4, pieces_fall=True),
    ("red", "yellow"),
    "column",
    "1,000 solved positions",
)
VARIANTS = {variant.id: variant for variant in (TIC_TAC_TOE, CONNECT_FOUR)}


def members(bits: int) -> list[int]:
    return [bit for bit in range(bits.bit_length()) if bits >> bit & 1]


@dataclass(frozen=True)
class Board:
    """A value: a move gives a new one. One that is made from a position alone has no moves."""

    variant: Variant
    position: Position = field(default=Position(0, 0))
    moves: tuple[int, ...] = ()

    @classmethod
    def of(cls, variant: Variant, actions: Iterable[int]) -> Self:
        moves = tuple(map(int, actions))
        position, made = play_all(variant.rules, np.array(moves, np.int64))
        if made < len(moves):
            raise UserError(cls(variant, position)._objection(moves[made]))
        return cls(variant, position, moves)

    @classmethod
    def read(cls, variant: Variant, text: str) -> Self:
        """From digits such as 4453. A dash is the empty board."""
        digits = "" if text == "-" else text
        if not set(digits) <= set("0123456789"):
            raise UserError(
                f"'{text:.50}' is not a position. Write its moves as digits, as in 152."
            )
        return cls.of(variant, (int(digit) - 1 for digit in digits))

    @classmethod
    def at(cls, variant: Variant, position: Iterable[int]) -> Self:
        return cls(variant, Position(*map(int, position)))

    def __str__(self) -> str:
        return "".join(str(action + 1) for action in self.moves)

    @property
    def pieces(self) -> int:
        return (self.position.mine | self.position.theirs).bit_count()

    @property
    def mover(self) -> int:
        """0 for the side that began, and 1 for the other."""
        return self.pieces % 2

    @property
    def side(self) -> str:
        return self.variant.sides[self.mover]

    @cached_property
    def legal(self) -> list[int]:
        return members(legal_actions(self.variant.rules, self.position))

    @property
    def is_over(self) -> bool:
        return not self.legal

    @property
    def winner(self) -> int | None:
        return 1 - self.mover if has_line(self.variant.rules, self.position.theirs) else None

    @property
    def winning_line(self) -> tuple[int, ...]:
        owned = set(members(self.position.theirs))
        return next((line for line in self.variant.lines if owned.issuperset(line)), ())

    @cached_property
    def owners(self) -> list[int | None]:
        """For each cell, the side whose piece is on it."""
        owners: list[int | None] = [None] * self.variant.rules.cells
        for side, cells in zip((self.mover, 1 - self.mover), self.position, strict=True):
            for cell in members(cells):
                owners[cell] = side
        return owners

    @property
    def inputs(self) -> Array:
        """What a network sees: 1 for each of my cells, and then for each of theirs."""
        cells = np.arange(self.variant.rules.cells)
        return np.concatenate([side >> cells & 1 for side in self.position]).astype(float)

    @property
    def mask(self) -> Array:
        return np.isin(np.arange(self.variant.rules.actions), self.legal)

    @property
    def last_cell(self) -> int | None:
        """Where the latest move's piece is."""
        return self.until(len(self.moves) - 1).cell_of(self.moves[-1]) if self.moves else None

    def cell_of(self, action: int) -> int:
        """Where a legal move's piece lands."""
        after = play(self.variant.rules, self.position, action)
        return (after.theirs ^ self.position.mine).bit_length() - 1

    def then(self, action: int) -> Self:
        if action not in self.legal:
            raise UserError(self._objection(action))
        after = play(self.variant.rules, self.position, action)
        return type(self)(self.variant, after, (*self.moves, action))

    def until(self, moves: int) -> Self:
        return self.of(self.variant, self.moves[:moves])

    def history(self) -> list[Self]:
        """Every board from the empty one to this."""
        boards = [type(self)(self.variant)]
        for action in self.moves:
            boards.append(boards[-1].then(action))
        return boards

    def traced(self) -> Self:
        """The same position, with some order of moves that leads to it."""
        rules, (first, second) = self.variant.rules, self.position[:: -1 if self.mover else 1]
        ahead, seen = [type(self)(self.variant)], set()
        while (board := ahead.pop()).position != self.position:
            wanted = playable(rules, board.position) & (second if board.mover else first)
            for action in (cell % rules.actions for cell in members(wanted) if not board.is_over):
                if (after := board.then(action)).position not in seen:
                    seen.add(after.position)
                    ahead.append(after)
        return board

    def _objection(self, action: int) -> str:
        place, count = self.variant.place, self.variant.rules.actions
        if self.is_over:
            return "The game is over."
        if not 0 <= action < count:
            return f"There is no {place} {action + 1}. Use 1 to {count}."
        return f"{place.capitalize()} {action + 1} is {'taken' if place == 'square' else 'full'}."


def positions_of(boards: Iterable[Board]) -> Array:
    """(n × 2), as kernels take them."""
    return np.array([board.position for board in boards], np.int64).reshape(-1, 2)
