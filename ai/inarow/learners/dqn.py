"""DQN: Q-learning with a network for its table, a replay buffer and a target network.

The plain form is `dqn_update` in `ai/methods/q_learning.py`.
"""

from dataclasses import dataclass, replace
from typing import NamedTuple, Self

import numpy as np

from ai.compile.kernel import inner, kernel
from ai.inarow.board import CONNECT_FOUR, TIC_TAC_TOE, Board, Variant
from ai.inarow.learners import fields
from ai.inarow.learners.base import TRAINING, Schedule, alpha_at
from ai.inarow.learners.log import Log, log_move, log_update
from ai.inarow.learners.neural import NetworkLearner, NetworkSettings, NetworkState
from ai.inarow.network import Network, Pass, backward, copy_weights, descend, look
from ai.inarow.players import Meaning
from ai.inarow.rules import (
    Position,
    Rules,
    are_possible,
    best_action,
    legal_actions,
    play,
    random_action,
    reward,
)
from ai.lab.arrays import Array, Arrays, checked
from ai.lab.errors import UserError
from ai.lab.learner import Preset
from ai.lab.rng import below, new_stream, restart, uniform
from ai.lab.settings import setting


@dataclass(frozen=True)
class DQNSettings(NetworkSettings):
    epsilon: float = fields.epsilon(0.5)
    gamma: float = fields.gamma()
    replay: bool = setting(
        True,
        "Replay buffer",
        "Learn from past moves drawn at random. If off, only from the move just made.",
        live=True,
    )
    target_network: bool = setting(
        True,
        "Target network",
        "Take targets from an older copy of the network. If off, from the network itself.",
        live=True,
    )
    copy_every: int = setting(
        50,
        "Copy every",
        "Games between copies to the target network.",
        within=(1, 100_000),
        live=True,
    )
    updates: int = setting(
        1, "Updates a move", "How many follow each move.", within=(1, 16), live=True
    )
    buffer: int = setting(
        20_000, "Buffer size", "How many of the latest moves are kept.", within=(1, 200_000)
    )
    games: int = fields.games(100_000)


@dataclass(frozen=True, eq=False)
class DQNState(NetworkState):
    target: Network
    buffer: Array
    """(size × 3): mine, theirs and the action. The rules give its reward and next state."""
    stored: Array
    """Shape (1,): how many moves have ever been put in it."""

    @property
    def nbytes(self) -> int:
        return 2 * self.network.nbytes + self.buffer.nbytes

    def copy(self) -> Self:
        copies = (part.copy() for part in (self.network, self.target, self.buffer, self.stored))
        return type(self)(self.round, *copies)  # type: ignore[arg-type]


class Hyperparameters(NamedTuple):
    schedule: Schedule
    epsilon: float
    gamma: float
    replay: bool
    target_network: bool
    copy_every: int
    updates: int


@inner
def _update(
    rules: Rules,
    networks: tuple[Network, Network],
    transition: Array,
    age: int,
    steps: tuple[float, float],
    room: Pass,
    log: Log,
) -> float:
    """Learn from one past move, with this α and γ. Returns the size of the TD error."""
    (network, teacher), (alpha, gamma) = networks, steps
    position, action = Position(transition[0], transition[1]), transition[2]
    after = play(rules, position, action)
    target, replies = reward(rules, after), legal_actions(rules, after)
    if replies:
        look(rules, teacher, after, replies, room)
        target -= gamma * float(room.outputs[best_action(replies, room.outputs)])
    count = look(rules, network, position, 1 << action, room)
    q = float(room.outputs[action])
    room.error[action] = q - target
    log_update(log, position, action, age, (q, target), 1 << action, room.error)
    backward(network, 1 << action, room)
    descend(network, room.inputs[:count], 1 << action, room, (alpha, alpha))
    return abs(target - q)


@kernel
def _self_play(
    rules: Rules,
    networks: tuple[Network, Network],
    replay: tuple[Array, Array],
    settings: Hyperparameters,
    seed: int,
    done: int,
    room: Pass,
    log: Log,
    rows: Array,
) -> None:
    (network, target), (buffer, stored) = networks, replay
    teacher, stream = target if settings.target_network else network, new_stream(seed, TRAINING, 0)
    for row in range(len(rows)):
        restart(stream, seed, TRAINING, done + row)
        if (done + row) % settings.copy_every == 0:
            copy_weights(network, target)
        steps = (alpha_at(settings.schedule, done + row), settings.gamma)
        position, errors = Position(0, 0), 0.0
        log.counts[0] = log.counts[1] = 0
        while legal_actions(rules, position):
            actions, explores = legal_actions(rules, position), uniform(stream) < settings.epsilon
            if explores:
                action = random_action(actions, stream)
            else:
                look(rules, network, position, actions, room)
                action = best_action(actions, room.outputs)
            log_move(log, action, explores)
            newest = stored[0] % len(buffer)
            buffer[newest, 0], buffer[newest, 1], buffer[newest, 2] = (
                position.mine,
                position.theirs,
                action,
            )
            stored[0] += 1
            for _ in range(settings.updates):
                age = below(stream, min(stored[0], len(buffer))) if settings.replay else 0
                past = buffer[newest - age]
                errors += _update(rules, (network, teacher), past, age, steps, room, log)
            position = play(rules, position, action)
        rows[row, 0] = errors / (settings.updates * log.counts[0])


class DQN(NetworkLearner[DQNSettings, DQNState]):
    name = "dqn"
    meaning = Meaning.VALUE

    def __init__(self, variant: Variant, small: DQNSettings, strong: DQNSettings) -> None:
        super().__init__(variant)
        self.presets = {
            "small": Preset(
                f"Small: {small.hidden} units", "A small network, quick to train.", small
            ),
            "strong": Preset(
                f"Strong: {strong.hidden} units", "A large network that explores a lot.", strong
            ),
        }

    def length(self, settings: DQNSettings) -> int:
        return settings.games

    def most_updates(self, settings: DQNSettings) -> int:
        return settings.updates * self.rules.cells

    def start(self, settings: DQNSettings, seed: int) -> DQNState:
        network, buffer = (
            self.first_network(settings, seed),
            np.zeros((settings.buffer, 3), np.int64),
        )
        return DQNState(0, network, network.copy(), buffer, np.zeros(1, np.int64))

    def train(
        self, state: DQNState, settings: DQNSettings, seed: int, room: Pass, log: Log, rows: Array
    ) -> None:
        others = (getattr(settings, name) for name in Hyperparameters._fields[1:])
        hyperparameters = Hyperparameters(self.schedule(settings), *others)
        networks, replay = (state.network, state.target), (state.buffer, state.stored)
        _self_play(
            self.rules, networks, replay, hyperparameters, seed, state.round, room, log, rows
        )

    def loss(self, settings: DQNSettings, board: Board, update: np.void, outputs: Array) -> float:
        return float(outputs[update["action"]] - update["target"]) ** 2 / 2

    def pack(self, state: DQNState) -> Arrays:
        replay = {"buffer": state.buffer, "stored": state.stored}
        return {**state.network.pack(), **state.target.pack("target_"), **replay}

    def unpack(self, arrays: Arrays, settings: DQNSettings, round_: int) -> DQNState:
        blank = self.blank_network(settings)
        buffer = checked(arrays, "buffer", np.int64, (settings.buffer, 3), (0, self.rules.board))
        stored = checked(arrays, "stored", np.int64, (1,), (0, 2**40))
        if buffer[:, 2].max() >= self.rules.actions or not are_possible(self.rules, buffer):
            raise UserError("its replay buffer holds moves that cannot be made")
        return DQNState(
            round_, blank.unpack(arrays), blank.unpack(arrays, "target_"), buffer, stored
        )


_SMALL = DQNSettings(alpha=0.01)
_STRONG = DQNSettings(
    alpha=0.06, hidden=384, epsilon=1, copy_every=200, buffer=50_000, games=900_000
)
ON_TIC_TAC_TOE = DQN(TIC_TAC_TOE, _SMALL, _STRONG)
ON_CONNECT_FOUR = DQN(
    CONNECT_FOUR,
    replace(_SMALL, hidden=32, epsilon=0.3, gamma=0.95),
    replace(_STRONG, alpha=0.005, hidden=256, epsilon=0.25, gamma=0.95, games=1_000_000),
)
