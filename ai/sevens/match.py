"""Measuring: one player against two of another, with no learning and no exploring."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple, Self

import numpy as np

from ai.lab.arrays import Array
from ai.lab.chance import Stream, new_stream, restart
from ai.lab.kernel import inner, kernel
from ai.lab.stats import Estimate, proportion
from ai.lab.threads import CORES, share
from ai.sevens.network import Activity, Network, best_card, rate, sigmoid
from ai.sevens.rules import DRAW, MAX_MOVES, UNDECIDED, Game, deal, move, reward, shuffle_deck
from ai.sevens.view import Memories, View, after, forget, options, remember, view_of
from ai.sevens.yardsticks import heuristic_card, random_card

CURVE_GAME, MATCH_GAME = 2, 3
"""Purposes of random streams: neither's deals are ever trained on."""
BY_CHANCE, BY_RULE, BY_NETWORK, FROM_OUTSIDE = range(4)
BINS = 10
BATCH = 2000
MOVE = np.dtype([("mover", "i8"), ("turn", "i8"), ("card", "i8"), ("guess", "f8")])


class Player(NamedTuple):
    method: int
    network: Network = Network.zeros(0, 0)


RANDOM, HEURISTIC = Player(BY_CHANCE), Player(BY_RULE)


class Sheet(NamedTuple):
    """What the kernel writes on."""

    deck: Array
    moves: Array
    """Of the latest game. A guess is the measured player's win chance after its move."""
    bins: Array
    """(BINS × 3), or empty for no guesses: how many fell in the bin, their sum, the rewards."""
    memories: Memories
    activity: Activity

    @classmethod
    def blank(cls, *players: Player, bins: int = 0) -> "Sheet":
        activity = Activity.blank(max(player.network.hidden for player in players))
        deck, moves = np.zeros(52, np.int64), np.empty(MAX_MOVES, MOVE)
        return cls(deck, moves, np.zeros((bins, 3)), Memories.blank(), activity)


@inner
def choose(player: Player, view: View, stream: Stream, activity: Activity) -> int:
    if player.method == BY_NETWORK:
        return best_card(player.network, view, activity)
    if player.method == BY_RULE:
        return heuristic_card(view)
    return random_card(options(view), stream)


@inner
def _play_on(
    players: tuple[Player, Player], seat: int, stream: Stream, sheet: Sheet, made: int
) -> tuple[Game, int]:
    """Go on after the moves `made`, to the end or to a move that is not for a kernel to choose.

    The first player sits in `seat`. Returns the game and its number of moves.
    """
    forget(sheet.memories)
    game, moves = deal(sheet.deck), 0
    while game.winner == UNDECIDED:
        row, player = sheet.moves[moves], players[0 if game.mover == seat else 1]
        row["mover"], row["turn"] = game.mover, game.turn
        if moves >= made:
            if player.method == FROM_OUTSIDE:
                break
            view = view_of(game, sheet.memories)
            row["card"] = choose(player, view, stream, sheet.activity)
            if game.mover == seat and len(sheet.bins):
                row["guess"] = sigmoid(
                    rate(player.network, after(view, row["card"]), sheet.activity)
                )
        remember(sheet.memories, game, row["card"])
        game = move(game, row["card"])
        moves += 1
    return game, moves


@kernel
def play_on(
    players: tuple[Player, Player], seat: int, stream: Stream, sheet: Sheet, made: int
) -> tuple[Game, int]:
    return _play_on(players, seat, stream, sheet, made)


@inner
def _bin_guesses(sheet: Sheet, moves: int, seat: int, winner: int) -> None:
    for row in sheet.moves[:moves]:
        if row["mover"] == seat:
            bin_ = sheet.bins[min(int(row["guess"] * BINS), BINS - 1)]
            bin_[0] += 1
            bin_[1] += row["guess"]
            bin_[2] += reward(winner, seat)


@kernel
def play_games(
    players: tuple[Player, Player], seed: int, purpose: int, games: tuple[int, int], sheet: Sheet
) -> tuple[Array, int]:
    """Play games first to last − 1. Returns the winners, and the last game's number of moves."""
    first, last = games
    stream, winners, moves = new_stream(seed, purpose, first), np.empty(last - first, np.int8), 0
    for number in range(first, last):
        restart(stream, seed, purpose, number)
        shuffle_deck(sheet.deck, stream)
        game, moves = _play_on(players, number % 3, stream, sheet, 0)
        winners[number - first] = game.winner
        if len(sheet.bins):
            _bin_guesses(sheet, moves, number % 3, game.winner)
    return winners, moves


@dataclass(frozen=True)
class Result:
    """The games of a match so far. The player sits in seat g mod 3 in game g."""

    winners: Array
    bins: Array

    @property
    def games(self) -> int:
        return len(self.winners)

    @property
    def won(self) -> Array:
        """Whether the player won, game by game."""
        return np.equal(self.winners, np.arange(self.games) % 3)

    @property
    def draws(self) -> int:
        return int(np.count_nonzero(self.winners == DRAW))

    @property
    def win_rate(self) -> Estimate:
        return proportion(int(self.won.sum()), self.games)

    @property
    def calibration_error(self) -> float:
        """How far the guesses in a bin are from what then happened, averaged over all guesses."""
        counts, guesses, rewards = self.bins.T
        return float(np.abs(guesses - rewards).sum() / max(counts.sum(), 1))

    @property
    def calibration(self) -> dict[float, Estimate]:
        """For each bin's mean guess, the mean reward that followed.

        Guesses from one game share its result, so an interval counts a game's worth of them as one.
        """
        per_game = max(self.bins[:, 0].sum() / self.games, 1)
        return {
            guesses / count: proportion(rewards / per_game, count / per_game)
            for count, guesses, rewards in self.bins.tolist()
            if count >= per_game
        }

    @classmethod
    def of(cls, player: Player, rival: Player, games: int, seed: int, purpose: int) -> Self:
        sheet = Sheet.blank(player, rival)
        return cls(play_games((player, rival), seed, purpose, (0, games), sheet)[0], sheet.bins)


def play_match(player: Player, rival: Player, games: int, seed: int) -> Iterator[Result]:
    """Play in batches on all cores, with the result so far after each few. Guesses are binned."""
    bins = np.zeros((BINS if player.method == BY_NETWORK else 0, 3))
    winners, batches = np.empty(games, np.int8), range(0, games, BATCH)

    def play_batch(first: int) -> Array:
        sheet, last = Sheet.blank(player, rival, bins=len(bins)), min(first + BATCH, games)
        winners[first:last], _ = play_games((player, rival), seed, MATCH_GAME, (first, last), sheet)
        return sheet.bins

    for start in range(0, len(batches), CORES):
        together = batches[start : start + CORES]
        bins = sum(share(play_batch, together), bins)
        yield Result(winners[: together[-1] + BATCH], bins)
