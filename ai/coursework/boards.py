"""A position of any game as a grid of cells, which a feedback page and the window can both draw."""

from collections.abc import Mapping, Sequence
from enum import StrEnum, auto
from typing import NamedTuple


class Look(StrEnum):
    LABEL = auto()
    """The name of a row or a column."""
    EMPTY = auto()
    USED = auto()
    """In the background: a miss, a played card, an opponent's piece."""
    MARKED = auto()
    """In the foreground: a hit, a held card, one's own piece."""
    NOW = auto()
    """The move being made."""
    CHOSEN = auto()
    """The move being made, when another is better."""
    BETTER = auto()


SIGNS = {Look.CHOSEN: "✗", Look.BETTER: "★"}
"""So that colour is not the only sign."""


class Cell(NamedTuple):
    text: str
    look: Look = Look.EMPTY

    def __str__(self) -> str:
        return SIGNS.get(self.look, "") + self.text


class Position(NamedTuple):
    title: str
    board: Sequence[Sequence[Cell]]
    text: str
    """What happened, told to the student."""
    key: Mapping[Look, str]
    """What the looks mean in this game."""
    cost: float = 0
    """How much worse the student's move was than the best."""

    @property
    def has_words(self) -> bool:
        """Whether its cells need room for names, as cards do."""
        return any(len(cell.text) > 2 for row in self.board for cell in row)

    @property
    def legend(self) -> list[tuple[Cell, str]]:
        moves = {Look.CHOSEN: "your move", Look.BETTER: "a better move"} if self.cost else {}
        return [(Cell("", look), meaning) for look, meaning in (moves | dict(self.key)).items()]
