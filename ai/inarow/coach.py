"""Help for a person: the truth about a game's moves, and a way to beat a player."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from ai.inarow.board import Board, positions_of
from ai.inarow.players import Player, streams
from ai.inarow.search.solving import results, solver_of

RESULTS = {1: "a win", 0: "a draw", -1: "a loss"}


def truths(boards: Sequence[Board]) -> Iterator[dict[int, int] | None]:
    """Each board's value for the side that began, by its place. The last ones come first."""
    found: dict[int, int] = {}
    for place in reversed(range(len(boards))):
        board = boards[place]
        for value in solver_of(board.variant).value(board.position):
            if value is not None:
                found[place] = -value if board.mover else value
            yield None if value is None else dict(found)


class Mistake(NamedTuple):
    number: int
    """The move's place in the game, from 0."""
    before: int
    after: int
    """The result with perfect play, for the side that made it."""


def mistakes(truth: dict[int, int]) -> list[Mistake]:
    """Those that can be told so far, in the game's order."""
    pairs = ((n, truth[n], truth[n + 1]) for n in sorted(truth) if n + 1 in truth)
    signed = (Mistake(n, -a, -b) if n % 2 else Mistake(n, a, b) for n, a, b in pairs)
    return [mistake for mistake in signed if mistake.after < mistake.before]


def best_moves(board: Board) -> Iterator[list[int] | None]:
    for found in results(board):
        yield [a for a in found if found[a] == max(found.values())] if found else None


def way_to_beat(player: Player, start: Board, side: int, seed: int) -> Board | None:
    """The shortest game from here that `side` wins, if there is one. For a small game only.

    With its seed, a player always gives the same reply. So this tries every line against it.
    """
    level = [start]
    while level:
        if won := [board for board in level if board.winner == side]:
            return won[0]
        level = list({board.position: board for board in level if not board.is_over}.values())
        if level and level[0].mover == side:
            level = [board.then(action) for board in level for action in board.legal]
        elif level:
            luck = streams(seed, np.full(len(level), level[0].pieces))
            replies = player.choose(positions_of(level), luck)[0].tolist()
            level = [board.then(reply) for board, reply in zip(level, replies, strict=True)]
    return None
