"""AlphaZero's network. Its outputs are a logit for each action, and a value before its tanh."""

import math
from collections.abc import Sequence
from typing import NamedTuple

from ai.compile.kernel import inner
from ai.inarow.network import Network, Pass, forward, randomise, softmax
from ai.inarow.rules import Position, Rules
from ai.inarow.search.inputs import encode, side_to_move
from ai.lab.arithmetic import aligned, tanh
from ai.lab.arrays import Array, Arrays
from ai.lab.rng import Stream


class Model(NamedTuple):
    """A network for each side to move. They share their first layer, which is most of each."""

    first_side: Network
    second_side: Network

    @classmethod
    def zeros(cls, sizes: Sequence[int]) -> "Model":
        network = Network.zeros(sizes)
        return cls(network, network).copy()

    def copy(self) -> "Model":
        first = aligned(self.first_side.first)
        return Model(*(Network(first, *map(aligned, side[1:])) for side in self))

    def initialise(self, rules: Rules, stream: Stream) -> None:
        """The lines' weights start at 0, so a pattern that has never been seen says nothing."""
        randomise(self.first_side.first[: 2 * rules.cells + 1], 0.05, stream)
        for side in self:
            *hidden, last = (weights for weights, _ in side.layers[1:])
            for weights in hidden:
                randomise(weights, math.sqrt(3 / weights.shape[1]), stream)
            randomise(last, 0.3 * math.sqrt(3 / last.shape[1]), stream)

    def pack(self, prefix: str = "") -> dict[str, Array]:
        second = self.second_side._replace(first=self.second_side.first[:0])
        return self.first_side.pack(prefix) | second.pack(f"{prefix}other_")

    def unpack(self, arrays: Arrays, prefix: str = "") -> "Model":
        """A model of this one's shape, from a file's arrays."""
        first, second = self.first_side.unpack(arrays, prefix), self.second_side
        second = second._replace(first=second.first[:0]).unpack(arrays, f"{prefix}other_")
        return Model(first, second._replace(first=first.first))


NO_MODEL = Model.zeros((1, 1))
"""For a search that plays random games instead."""


@inner
def evaluate(
    rules: Rules, model: Model, position: Position, actions: int, room: Pass, prior: Array
) -> tuple[float, int]:
    """Fill `prior` for these actions. Returns the value, and how many inputs were on."""
    network = model.second_side if side_to_move(position) else model.first_side
    count = encode(rules, position, len(network.first) - 1, room.inputs)
    forward(network, room.inputs[:count], actions | 1 << rules.actions, room)
    softmax(room.outputs[: rules.actions], actions, prior)
    return tanh(float(room.outputs[rules.actions])), count
