"""A network as a value: its weights, what each one means, and the puzzle that it plays.

    h ← f(W·h + U·x + b)        pick = argmax(V·h)

The weights are one table with a row for each neuron, so that a child can inherit a neuron whole:

    [ U: from the cards | W: from the neurons | b | V: to the picks ]
"""

from dataclasses import dataclass, replace
from typing import NamedTuple, Self

import numpy as np

from ai.lab.arrays import Array
from ai.memory.puzzle import RANKS, Puzzle

ACTIVATIONS = ("clip", "tanh", "sigmoid")
MAX_NEURONS = 64
MAX_WEIGHT = 1e6


class Columns(NamedTuple):
    """Where each part of a neuron's row begins, and how long the row is. U begins at 0."""

    loop: int
    bias: int
    picks: int
    width: int


def columns_of(cards: int, neurons: int) -> Columns:
    inputs = cards * cards // 2
    return Columns(inputs, inputs + neurons, inputs + neurons + 1, inputs + neurons + 1 + cards)


@dataclass(frozen=True, eq=False)
class Network:
    weights: Array
    """Float32, (neurons × `columns.width`)."""
    activation: str
    puzzle: Puzzle

    @property
    def neurons(self) -> int:
        return len(self.weights)

    @property
    def columns(self) -> Columns:
        return columns_of(self.puzzle.cards, self.neurons)

    def matrices(self) -> dict[str, Array]:
        """Views of W, U, b and V, each with a row for each receiving unit."""
        loop, bias, picks, _ = self.columns
        table = self.weights
        return {
            "W": table[:, loop:bias],
            "U": table[:, :loop],
            "b": table[:, bias],
            "V": table[:, picks:].T,
        }

    def describe(self, neuron: int, column: int) -> str:
        """A weight in words, counting from 1: "neuron 6, ace at card 2"."""
        loop, bias, picks, _ = self.columns
        if column < loop:
            rank, position = divmod(column, self.puzzle.cards)
            part = f"{RANKS[rank]} at card {position + 1}"
        elif column < bias:
            part = f"from neuron {column - loop + 1}"
        else:
            part = "bias" if column == bias else f"picks card {column - picks + 1}"
        return f"neuron {neuron + 1}, {part}"

    def with_weight(self, neuron: int, column: int, value: float) -> Self:
        weights = self.weights.copy()
        weights[neuron, column] = value
        return replace(self, weights=weights)

    def silenced(self, neuron: int) -> Self:
        """With every weight into and out of a neuron at zero."""
        weights = self.weights.copy()
        weights[neuron] = weights[:, self.columns.loop + neuron] = 0
        return replace(self, weights=weights)

    def without(self, neuron: int) -> Self:
        """One neuron smaller. It plays as `silenced` does."""
        weights = np.delete(self.weights, self.columns.loop + neuron, axis=1)
        return replace(self, weights=np.ascontiguousarray(np.delete(weights, neuron, axis=0)))

    def padded(self, neurons: int) -> Self:
        """Grown to this size with silent neurons."""
        extra = neurons - self.neurons
        weights = np.insert(self.weights, [self.columns.bias] * extra, 0, axis=1)
        return replace(self, weights=np.ascontiguousarray(np.pad(weights, ((0, extra), (0, 0)))))
