"""Games between two players, who take turns to begin."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from ai.compile.kernel import kernel
from ai.inarow.board import Board
from ai.inarow.players import Player, RandomPlayer, streams
from ai.inarow.rules import Position, Rules, legal_actions, play, reward
from ai.lab.arrays import Array
from ai.lab.stats import Estimate, clustered_proportion

MOST_MOVES = 64
NO_MOVE, DRAW, GOING = -1, -1, -2


class Games(NamedTuple):
    """The measured player begins the games with even numbers."""

    moves: Array
    """(games × cells), padded with NO_MOVE."""
    winners: Array
    """0 for the side that began, 1 for the other, or DRAW."""

    @property
    def points(self) -> Array:
        """1 for a win, ½ for a draw and 0 for a loss."""
        won = self.winners == np.arange(len(self.winners)) % 2
        return np.where(self.winners == DRAW, 0.5, won)

    @property
    def different(self) -> int:
        return len(np.unique(self.moves, axis=0))

    @property
    def repetition(self) -> str:
        """A few words if the players vary so little that the games are no fair sample."""
        is_repeated = len(self.moves) > 2 and len(np.unique(self.moves[:100], axis=0)) <= 2
        return "neither player varies, so the same two games repeat" * is_repeated

    def log(self) -> Iterator[dict[str, object]]:
        for moves, winner in zip(self.moves.tolist(), self.winners.tolist(), strict=True):
            digits = "".join(str(move + 1) for move in moves if move != NO_MOVE)
            yield {"moves": digits, "winner": None if winner == DRAW else winner}


def score(points: Array) -> Estimate:
    """The share of the points. Each game is two half points that share their luck."""
    return clustered_proportion(2 * points, 2)


def luck_of(seed: int, games: Array, move: int) -> Array:
    return streams(seed, games * MOST_MOVES + move)


@kernel
def _make(
    rules: Rules, positions: Array, games: Array, actions: Array, side: int, winners: Array
) -> None:
    for row in range(len(games)):
        game = games[row]
        after = play(rules, Position(positions[game, 0], positions[game, 1]), actions[row])
        positions[game, 0], positions[game, 1] = after
        if not legal_actions(rules, after):
            winners[game] = side if reward(rules, after) else DRAW


def play_match(
    player: Player, rival: Player, games: int, seed: int, opening: int = 0
) -> Iterator[Games]:
    """The games so far, again and again. Many are played side by side, unless an agent plays.

    The first `opening` moves are random, and the same in each pair of games.
    """
    rules, at_once = player.variant.rules, min(player.at_once, rival.at_once, 256)
    moves, winners = np.full((games, rules.cells), NO_MOVE, np.int8), np.full(games, GOING, np.int8)
    for first in range(0, games, at_once):
        part = slice(first, first + at_once)
        positions = np.zeros((len(winners[part]), 2), np.int64)
        for move in range(rules.cells):
            going = np.flatnonzero(winners[part] == GOING)
            for turn, mover in enumerate((player, rival)):
                if len(own := going[(first + going + move) % 2 == turn]):
                    numbers, luck = first + own, luck_of(seed, first + own, move)
                    if move < opening:
                        luck = luck_of(seed, numbers - numbers % 2, move)
                        actions, _ = RandomPlayer(player.variant).choose(positions[own], luck)
                    elif mover.at_once == 1:
                        board = Board.of(player.variant, moves[first, :move])
                        actions, _ = mover.reply([board], luck)
                    else:
                        actions, _ = mover.choose(positions[own], luck)
                    moves[first + own, move] = actions
                    _make(rules, positions, own, actions, move % 2, winners[part])
            if not len(going):
                break
        yield Games(moves[: part.stop], winners[: part.stop])
