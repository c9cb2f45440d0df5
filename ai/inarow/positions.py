"""Reading a file of positions, and getting a player's move in each."""

from collections.abc import Iterator, Sequence
from pathlib import Path

import numpy as np

from ai.inarow.board import Board, Variant
from ai.inarow.players import Player, streams
from ai.lab.arrays import Array
from ai.lab.errors import UserError
from ai.lab.tables import decode

MOST_POSITIONS, MOST_BYTES = 100_000, 20 * 2**20


def read(variant: Variant, path: Path) -> list[Board]:
    """A position to a line. What follows a space is ignored, as are empty lines and # comments."""
    try:
        with path.open("rb") as file:
            content = file.read(MOST_BYTES + 1)
    except OSError as error:
        raise UserError(f"Cannot open {path}: {error.strerror}.") from error
    lines = enumerate(decode(content[:MOST_BYTES]).splitlines(), 1)
    firsts = [(n, line.split()[0]) for n, line in lines if line.strip() and line.strip()[0] != "#"]
    if len(content) > MOST_BYTES or len(firsts) > MOST_POSITIONS:
        raise UserError(f"{path} is past the limit of {MOST_POSITIONS:,} positions or 20 MB.")
    if not firsts:
        raise UserError(f"{path} holds no positions. Write one on each line, as digits.")
    boards = []
    for number, text in firsts:
        try:
            boards.append(Board.read(variant, text))
            if boards[-1].is_over:
                raise UserError("The game is over, so there is no move to make.")
        except UserError as error:
            raise UserError(f"Line {number} of {path}: {error}") from error
    return boards


def analyse(player: Player, boards: Sequence[Board], seed: int) -> Iterator[tuple[Array, Array]]:
    """The actions and the values, for a few positions at a time."""
    for start in range(0, len(boards), player.at_once):
        part = boards[start : start + player.at_once]
        yield player.reply(part, streams(seed, start + np.arange(len(part))))
