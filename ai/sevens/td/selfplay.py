"""The self-play loop: three seats share one network, and teach it as they play."""

from typing import NamedTuple

import numpy as np

from ai.compile.kernel import inner, kernel
from ai.lab.arrays import Array
from ai.lab.rng import Stream, new_stream, restart, uniform
from ai.sevens.baselines import random_card
from ai.sevens.model.inputs import MAX_ACTIVE, encode
from ai.sevens.model.network import Activity, Network, best_card, forward, sigmoid
from ai.sevens.observation import Memories, afterstate, forget, legal_actions, observe, remember
from ai.sevens.rules import MAX_MOVES, UNDECIDED, deal, move, reward, shuffle_deck
from ai.sevens.td.update_log import UpdateLog
from ai.sevens.td.updates import (
    CLASSIC,
    TRACES,
    TDParameters,
    Trajectory,
    classic_update,
    returns_update,
    traces_update,
)

FIRST_WEIGHTS, TRAINING_GAME = 0, 1
"""Purposes of random streams."""


class Hyperparameters(NamedTuple):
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
    estimates: Array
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
def alpha_at(hyperparameters: Hyperparameters, game: int) -> float:
    """α falls in a straight line over the run's games, and then stays."""
    return hyperparameters.alpha * (
        1 - hyperparameters.alpha_decay * min(game / hyperparameters.games, 1.0)
    )


@inner
def _learn(
    network: Network,
    rule: int,
    step: TDParameters,
    seats: Seats,
    seat: int,
    target: float,
    winner: int,
    log: UpdateLog,
) -> float:
    """Correct a seat's earlier guesses by a new target. Returns the size of the TD error."""
    length, units = seats.lengths[seat], seats.activity.units
    if length == 0:
        return 0.0
    trajectory = Trajectory(seat, seats.inputs[seat], seats.counts[seat, :length])
    if rule == CLASSIC:
        classic_update(network, trajectory, target, step, units, log)
    elif rule == TRACES:
        traces_update(network, seats.traces[seat], trajectory, target, step, units, log)
    elif winner != UNDECIDED:
        returns_update(network, trajectory, target, step, units, log)
    return float(abs(target - seats.estimates[seat]))


@inner
def _play_game(
    network: Network,
    hyperparameters: Hyperparameters,
    step: TDParameters,
    stream: Stream,
    seats: Seats,
    log: UpdateLog,
) -> tuple[float, int]:
    """Play and learn from one game. Returns its mean TD error and its number of moves."""
    shuffle_deck(log.deck, stream)
    game, moves, errors = deal(log.deck), 0, 0.0
    forget(seats.memories)
    seats.lengths[0] = seats.lengths[1] = seats.lengths[2] = log.update_count[0] = 0

    while game.winner == UNDECIDED:
        seat, view = game.mover, observe(game, seats.memories)
        explore = uniform(stream) < hyperparameters.epsilon
        if explore:
            card = random_card(legal_actions(view), stream)
        else:
            card = best_card(network, view, seats.activity)

        x = seats.inputs[seat, seats.lengths[seat]]
        count = encode(network.kind, afterstate(view, card), x)
        estimate = sigmoid(forward(network, x[:count], seats.activity.units))
        row = log.moves[moves]
        row["card"], row["explored"] = card, explore
        row["value"], row["updates_before"] = estimate, log.update_count[0]

        errors += _learn(
            network, hyperparameters.rule, step, seats, seat, estimate, game.winner, log
        )
        seats.counts[seat, seats.lengths[seat]], seats.estimates[seat] = count, estimate
        seats.lengths[seat] += 1
        remember(seats.memories, game, card)
        game = move(game, card)
        moves += 1

    log.moves[moves]["updates_before"] = log.update_count[0]
    for seat in range(3):
        result = reward(game.winner, seat)
        errors += _learn(network, hyperparameters.rule, step, seats, seat, result, game.winner, log)
    return errors / max(moves, 1), moves


@kernel
def self_play(
    network: Network,
    hyperparameters: Hyperparameters,
    seed: int,
    done: int,
    seats: Seats,
    log: UpdateLog,
    rows: Array,
) -> None:
    """Train `network` in place on one game for each of `rows`, which get (TD error, moves)."""
    stream = new_stream(seed, TRAINING_GAME, done)
    for row in range(len(rows)):
        restart(stream, seed, TRAINING_GAME, done + row)
        step = TDParameters(alpha_at(hyperparameters, done + row), hyperparameters.lambda_)
        rows[row, 0], rows[row, 1] = _play_game(network, hyperparameters, step, stream, seats, log)
