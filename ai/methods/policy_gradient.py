"""Policy gradient: make the moves of a game likelier if it went better than expected.

This is REINFORCE with a baseline. See Sutton and Barto, *Reinforcement Learning: An Introduction*,
sections 13.3 and 13.4. The policy π is the softmax of a network's outputs, one for each action.
One more output is the baseline v: the result that the network expects from this state.
"""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from ai.methods.backprop import Layer, Vector, backward, descend, forward, softmax


def logit_gradient(probabilities: Vector, action: int, advantage: float) -> Vector:
    """advantage · ∂ log π(action)/∂logits: up for the action taken, and down for the others."""
    taken: Vector = np.eye(len(probabilities))[action]
    return advantage * (taken - probabilities)


def entropy(probabilities: Vector) -> float:
    """H = −Σ π log π. It is high while the policy still tries many moves."""
    likely = probabilities[probabilities > 0]
    return -float(likely @ np.log(likely))


def entropy_gradient(probabilities: Vector, logits: Vector) -> Vector:
    """∂H/∂logits."""
    return probabilities * (float(probabilities @ logits) - logits)


def reinforce(
    layers: Sequence[Layer],
    move: tuple[Vector, NDArray[np.bool_], int],
    result: float,
    alpha: float,
    baseline: bool = True,
    bonus: float = 0,
) -> list[Layer]:
    """w ← w + α · (G − v) · ∇ log π(action), for one move of a game whose result was G.

    The baseline learns too, by descending ½(v − G)². `bonus` rewards the policy's entropy.
    """
    x, legal, action = move
    values = forward(layers, x)
    logits, v = values[-1][:-1], values[-1][-1] * baseline
    policy = softmax(logits, legal)
    ascent = logit_gradient(policy, action, result - v) + bonus * entropy_gradient(policy, logits)
    error = np.append(-ascent, (v - result) * baseline)
    return descend(layers, backward(layers, values, error), alpha)
