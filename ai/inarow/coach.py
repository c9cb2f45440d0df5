"""Help for a person: the truth about a game's moves, and a way to beat a player."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from ai.inarow.board import Board, Variant, positions_of
from ai.inarow.players import Meaning, PerfectPlayer, Player, TablePlayer, Thinking, streams
from ai.inarow.search.solving import best_move, for_a_while, results, solver_of, within
from ai.inarow.table import ABSENT
from ai.inarow.truth import solved_positions
from ai.lab.arrays import Array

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


def estimates(player: Player, boards: Sequence[Board]) -> Array:
    """What a player makes of each board of a finished game, for the side that began."""
    values = player.reply(boards[:-1], streams(0, np.arange(len(boards) - 1)))[1]
    return for_first_side([*values, 0.0 - (boards[-1].winner is not None)])


def for_first_side(values: Sequence[float]) -> Array:
    """Given each for its player to move, from the empty board on."""
    return np.where(np.arange(len(values)) % 2, np.negative(values), values)


def good_moves(board: Board) -> list[int]:
    """Those that are no mistake, if it is one of the solved positions. Otherwise none."""
    solved = solved_positions(board.variant)
    row = solved.row(board.position)
    return [] if row is None else np.flatnonzero(solved.good_shares[row]).tolist()


def deliberate(player: Player, board: Board, seed: int) -> Iterator[Thinking | None]:
    """A player's thinking. The solver may take long, so it yields None between its slices."""
    if isinstance(player, PerfectPlayer) and not within(results(board), 3):
        for found in best_move(board, int(streams(seed, np.array([board.pieces]))[0])):
            yield found and Thinking(*found, Meaning.VALUE, {found[0]: found[1]})
    else:
        yield player.think(board, seed)


def hint(board: Board, fallback: Player) -> tuple[int, int | None]:
    """A best move and its result, or if the solver is slow, another player's move and None."""
    found = next(filter(None, for_a_while(best_move(board, 0), 0.4)), None)
    return found or (fallback.move(board)[0], None)


class Errors(NamedTuple):
    total: int
    positions: int
    worst: list[tuple[Board, int, int, int]]
    """Each with the action that was chosen, the best result, and that action's."""


def worst_mistakes(player: Player, most: int) -> Errors:
    """The costliest first, and among those the ones with the fewest pieces."""
    solved = solved_positions(player.variant)
    rows = np.arange(len(solved))
    actions = player.choose(solved.positions, streams(0, rows))[0]
    costs, worst = solved.costs[rows, actions], []
    for row in np.lexsort((solved.pieces, -costs))[: min(most, np.count_nonzero(costs))]:
        action, board = int(actions[row]), Board.at(player.variant, solved.positions[row])
        worst.append(
            (board, action, int(solved.results[row].max()), int(solved.results[row, action]))
        )
    return Errors(int(np.count_nonzero(costs)), len(solved), worst)


class Level(NamedTuple):
    """The solved positions with one number of pieces, the truly best first."""

    variant: Variant
    pieces: int
    positions: Array
    values: Array
    """A table's best Q in each, or NaN if it has never been there."""

    def board(self, place: int) -> Board:
        return Board.at(self.variant, self.positions[place])


def table_map(player: TablePlayer) -> list[Level]:
    solved = solved_positions(player.variant)
    rows, best = (
        player.rows(solved.positions),
        np.where(solved.legal, player.scores(solved.positions), -1),
    )
    values = np.where(rows == ABSENT, np.nan, best.max(axis=1))
    order = np.argsort(-solved.results.max(axis=1), kind="stable")
    parts = {int(count): order[solved.pieces[order] == count] for count in np.unique(solved.pieces)}
    return [
        Level(player.variant, n, solved.positions[part], values[part]) for n, part in parts.items()
    ]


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
