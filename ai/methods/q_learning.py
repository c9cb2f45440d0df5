"""Q-learning: correct the value of a move by its reward and by the best move that follows.

See Sutton and Barto, *Reinforcement Learning: An Introduction*, sections 6.5 and 16.5.

Q(s, a) is what action a is worth to the player who moves in state s. Here the next state is the
opponent's, and what is good for them is as bad for me. So its value has a minus sign.
"""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from ai.methods.backprop import Layer, Vector, backward, descend, forward


def q_target(reward: float, next_q: Vector, gamma: float) -> float:
    """r − γ · max Q(s′, a′). `next_q` holds the opponent's legal moves, and is empty at the end."""
    return reward - gamma * float(next_q.max()) if len(next_q) else reward


def q_update(q: float, reward: float, next_q: Vector, alpha: float, gamma: float) -> float:
    """The new entry of a table: Q ← Q + α · (target − Q)."""
    return q + alpha * (q_target(reward, next_q, gamma) - q)


def dqn_update(
    layers: Sequence[Layer],
    target_layers: Sequence[Layer],
    transition: tuple[Vector, int, float, Vector, NDArray[np.bool_]],
    alpha: float,
    gamma: float,
) -> list[Layer]:
    """Deep Q-learning: a network stands in for the table, and descends ½(Q − target)².

    The transition is drawn from a replay buffer of past moves. The target comes from an older copy
    of the network, so that it holds still for a while.
    """
    x, action, reward, next_x, next_legal = transition
    target = q_target(reward, forward(target_layers, next_x)[-1][next_legal], gamma)
    values = forward(layers, x)
    error = np.zeros_like(values[-1])
    error[action] = values[-1][action] - target
    return descend(layers, backward(layers, values, error), alpha)
