"""Measuring: one player against two of another, with no learning and no exploring."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple, Self

import numpy as np

from ai.lab.arrays import Array
from ai.lab.chance import Stream, new_stream, restart
from ai.lab.kernel import inner, kernel
from ai.lab.stats import Estimate, proportion
from ai.sevens.network import Activity, Network, best_card, rate, sigmoid
from ai.sevens.rules import DRAW, MAX_MOVES, UNDECIDED, deal, move, reward, shuffle_deck
from ai.sevens.view import Memories, View, after, forget, options, remember, view_of
from ai.sevens.yardsticks import heuristic_card, random_card

CURVE_GAME, MATCH_GAME = 2, 3
"""Purposes of random streams: neither's deals are ever trained on."""
BY_CHANCE, BY_RULE, BY_NETWORK = range(3)
BINS = 10
BATCH = 2000


class Player(NamedTuple):
    method: int
    network: Network = Network.zeros(0, 0)


RANDOM, HEURISTIC = Player(BY_CHANCE), Player(BY_RULE)


class Sheet(NamedTuple):
    """What the kernel writes on."""

    deck: Array
    cards: Array
    """The moves of the latest game."""
    guesses: Array
    """The measured player's win chance after each of its moves in the latest game."""
    bins: Array
    """(BINS × 3), or empty for no guesses: how many fell in the bin, their sum, the rewards."""
    memories: Memories
    activity: Activity

    @classmethod
    def blank(cls, *players: Player, bins: int = 0) -> "Sheet":
        activity = Activity.blank(max(player.network.hidden for player in players))
        deck, cards = np.zeros(52, np.int64), np.empty(MAX_MOVES, np.int64)
        return cls(
            deck, cards, np.empty(MAX_MOVES), np.zeros((bins, 3)), Memories.blank(), activity
        )


@inner
def choose(player: Player, view: View, stream: Stream, activity: Activity) -> int:
    if player.method == BY_NETWORK:
        return best_card(player.network, view, activity)
    if player.method == BY_RULE:
        return heuristic_card(view)
    return random_card(options(view), stream)


@inner
def _play_game(
    players: tuple[Player, Player], seat: int, stream: Stream, sheet: Sheet
) -> tuple[int, int]:
    """The first player sits in `seat`. Returns the winner and the number of moves."""
    shuffle_deck(sheet.deck, stream)
    forget(sheet.memories)
    game, moves, guesses = deal(sheet.deck), 0, 0
    while game.winner == UNDECIDED:
        view = view_of(game, sheet.memories)
        card = choose(players[0 if game.mover == seat else 1], view, stream, sheet.activity)
        if game.mover == seat and len(sheet.bins):
            total = rate(players[0].network, after(view, card), sheet.activity)
            sheet.guesses[guesses] = sigmoid(total)
            guesses += 1
        remember(sheet.memories, game, card)
        game = move(game, card)
        sheet.cards[moves] = card
        moves += 1
    for guess in sheet.guesses[:guesses]:
        row = sheet.bins[min(int(guess * BINS), BINS - 1)]
        row[0] += 1
        row[1] += guess
        row[2] += reward(game.winner, seat)
    return game.winner, moves


@kernel
def play_games(
    players: tuple[Player, Player], seed: int, purpose: int, games: tuple[int, int], sheet: Sheet
) -> tuple[Array, int]:
    """Play games first to last − 1. Returns the winners, and the last game's number of moves."""
    first, last = games
    stream, winners, moves = new_stream(seed, purpose, first), np.empty(last - first, np.int8), 0
    for game in range(first, last):
        restart(stream, seed, purpose, game)
        winners[game - first], moves = _play_game(players, game % 3, stream, sheet)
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
    """Play in batches, giving the result so far after each. A network's guesses are binned."""
    sheet = Sheet.blank(player, rival, bins=BINS if player.method == BY_NETWORK else 0)
    winners = np.empty(games, np.int8)
    for first in range(0, games, BATCH):
        last = min(first + BATCH, games)
        winners[first:last], _ = play_games((player, rival), seed, MATCH_GAME, (first, last), sheet)
        yield Result(winners[:last], sheet.bins.copy())
