"""The self-play loop: three seats share one network, and teach it as they play."""

from typing import NamedTuple

import numpy as np

from ai.lab.arrays import Array
from ai.lab.chance import Stream, new_stream, restart, uniform
from ai.lab.kernel import inner, kernel
from ai.sevens.diary import Diary
from ai.sevens.inputs import MAX_ACTIVE, encode
from ai.sevens.network import Activity, Network, best_card, forward, sigmoid
from ai.sevens.rules import MAX_MOVES, UNDECIDED, deal, move, reward, shuffle_deck
from ai.sevens.td import (
    CLASSIC,
    TRACES,
    Step,
    Trail,
    classic_update,
    returns_update,
    traces_update,
)
from ai.sevens.view import Memories, after, forget, options, remember, view_of
from ai.sevens.yardsticks import random_card

FIRST_WEIGHTS, TRAINING_GAME = 0, 1
"""Purposes of random streams."""


class Recipe(NamedTuple):
    """The settings, as a kernel takes them."""

    rule: int
    alpha: float
    alpha_decay: float
    games: int
    lambda_: float
    epsilon: float


class Seats(NamedTuple):
    """What the three seats keep during a game. Each array has a row for each seat."""

    inputs: Array
    counts: Array
    lengths: Array
    guesses: Array
    """The latest win chance."""
    traces: tuple[Network, Network, Network]
    memories: Memories
    activity: Activity

    @classmethod
    def blank(cls, network: Network) -> "Seats":
        first, second, third = (Network.zeros(network.kind, network.hidden) for _ in range(3))
        return cls(
            np.empty((3, MAX_MOVES, MAX_ACTIVE), np.uint16),
            np.empty((3, MAX_MOVES), np.int64),
            np.zeros(3, np.int64),
            np.zeros(3),
            (first, second, third),
            Memories.blank(),
            Activity.blank(network.hidden),
        )


@inner
def alpha_at(recipe: Recipe, game: int) -> float:
    """α falls in a straight line over the run's games, and then stays."""
    return recipe.alpha * (1 - recipe.alpha_decay * min(game / recipe.games, 1.0))


@inner
def _learn(
    network: Network,
    rule: int,
    step: Step,
    seats: Seats,
    seat: int,
    target: float,
    winner: int,
    diary: Diary,
) -> float:
    """Correct a seat's earlier guesses by a new target. Returns the size of the TD error."""
    length, units = seats.lengths[seat], seats.activity.units
    if length == 0:
        return 0.0
    trail = Trail(seat, seats.inputs[seat], seats.counts[seat, :length])
    if rule == CLASSIC:
        classic_update(network, trail, target, step, units, diary)
    elif rule == TRACES:
        traces_update(network, seats.traces[seat], trail, target, step, units, diary)
    elif winner != UNDECIDED:
        returns_update(network, trail, target, step, units, diary)
    return float(abs(target - seats.guesses[seat]))


@inner
def _play_game(
    network: Network, recipe: Recipe, step: Step, stream: Stream, seats: Seats, diary: Diary
) -> tuple[float, int]:
    """Play and learn from one game. Returns its mean TD error and its number of moves."""
    shuffle_deck(diary.deck, stream)
    game, moves, errors = deal(diary.deck), 0, 0.0
    forget(seats.memories)
    seats.lengths[0] = seats.lengths[1] = seats.lengths[2] = diary.update_count[0] = 0

    while game.winner == UNDECIDED:
        seat, view = game.mover, view_of(game, seats.memories)
        explore = uniform(stream) < recipe.epsilon
        if explore:
            card = random_card(options(view), stream)
        else:
            card = best_card(network, view, seats.activity)

        x = seats.inputs[seat, seats.lengths[seat]]
        count = encode(network.kind, after(view, card), x)
        guess = sigmoid(forward(network, x[:count], seats.activity.units))
        row = diary.moves[moves]
        row["card"], row["explored"] = card, explore
        row["value"], row["updates_before"] = guess, diary.update_count[0]

        errors += _learn(network, recipe.rule, step, seats, seat, guess, game.winner, diary)
        seats.counts[seat, seats.lengths[seat]], seats.guesses[seat] = count, guess
        seats.lengths[seat] += 1
        remember(seats.memories, game, card)
        game = move(game, card)
        moves += 1

    diary.moves[moves]["updates_before"] = diary.update_count[0]
    for seat in range(3):
        result = reward(game.winner, seat)
        errors += _learn(network, recipe.rule, step, seats, seat, result, game.winner, diary)
    return errors / max(moves, 1), moves


@kernel
def self_play(
    network: Network, recipe: Recipe, seed: int, done: int, seats: Seats, diary: Diary, rows: Array
) -> None:
    """Train `network` in place on one game for each of `rows`, which get (TD error, moves)."""
    stream = new_stream(seed, TRAINING_GAME, done)
    for row in range(len(rows)):
        restart(stream, seed, TRAINING_GAME, done + row)
        step = Step(alpha_at(recipe, done + row), recipe.lambda_)
        rows[row, 0], rows[row, 1] = _play_game(network, recipe, step, stream, seats, diary)
