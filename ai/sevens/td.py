"""Temporal-difference learning: three ways to correct an earlier guess by a later one.

Each seat keeps a `Trail` of the positions after its own moves. y is the network's win chance for
one of them, computed afresh, and the target is a later guess or the game's result. x is the
gradient of the sum that goes into the sigmoid: with no hidden layer, that is just the inputs.
These are the fast forms. Read `ai/methods/td.py` first.
"""

from typing import NamedTuple

from ai.lab.arrays import Array
from ai.lab.kernel import inner
from ai.sevens.diary import Diary, note, note_trace
from ai.sevens.network import Network, add_gradient, blend, forward, sigmoid

RULES = ("classic", "traces", "returns")
CLASSIC, TRACES, RETURNS = range(3)


class Trail(NamedTuple):
    """One seat's positions so far, oldest first."""

    seat: int
    inputs: Array
    """(positions × the inputs that are on)"""
    counts: Array
    """How much of each row is used."""


class Step(NamedTuple):
    """How far an update goes (α), and how far back credit reaches (λ)."""

    alpha: float
    lambda_: float


@inner
def classic_update(
    network: Network, trail: Trail, target: float, step: Step, units: Array, diary: Diary
) -> None:
    """Train every position toward the target, newest first, at age k = 0, 1, 2, ...

    w += α · λᵏ · (target − y) · y(1 − y) · x
    """
    rate = step.alpha
    for index in range(len(trail.counts) - 1, -1, -1):
        x = trail.inputs[index, : trail.counts[index]]
        y = sigmoid(forward(network, x, units))
        change = rate * (target - y) * y * (1 - y)
        add_gradient(network, change, network, x, units)
        note(diary, network, trail.seat, index, target, y, rate, change)
        rate *= step.lambda_


@inner
def traces_update(
    network: Network,
    trace: Network,
    trail: Trail,
    target: float,
    step: Step,
    units: Array,
    diary: Diary,
) -> None:
    """Textbook TD(λ). Only the newest position is valued; the trace e stands for all the rest.

    e ← λ·e + y(1 − y) · x        w += α · (target − y) · e
    """
    index = len(trail.counts) - 1
    x = trail.inputs[index, : trail.counts[index]]
    y = sigmoid(forward(network, x, units))
    blend(trace, step.lambda_ if index else 0.0, trace, 0.0)
    add_gradient(trace, y * (1 - y), network, x, units)
    change = step.alpha * (target - y)
    blend(network, 1.0, trace, change)
    note(diary, network, trail.seat, index, target, y, step.alpha, change)
    note_trace(diary, trace)


@inner
def returns_update(
    network: Network, trail: Trail, result: float, step: Step, units: Array, diary: Diary
) -> None:
    """Once the game is over, train each position toward its λ-return G, newest first.

    w += α · (G − y) · x        G ← λ·G + (1 − λ)·y

    The loss is cross-entropy, whose gradient has no y(1 − y) to slow a confident mistake's cure.
    """
    target = result
    for index in range(len(trail.counts) - 1, -1, -1):
        x = trail.inputs[index, : trail.counts[index]]
        y = sigmoid(forward(network, x, units))
        change = step.alpha * (target - y)
        add_gradient(network, change, network, x, units)
        note(diary, network, trail.seat, index, target, y, step.alpha, change)
        target = step.lambda_ * target + (1 - step.lambda_) * y
