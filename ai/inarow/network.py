"""The network: an input for each of my cells and theirs, ReLU layers, and an output an action.

`forward`, `backward` and `descend` are the fast forms of those in `ai/methods/backprop.py`. They
work only on the outputs in a bit set, since a taken square needs no value.
"""

import math
from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from ai.compile.kernel import inner, kernel, lowest_bit
from ai.inarow.rules import Position, Rules
from ai.lab.arithmetic import add_scaled, aligned, dot, exp, sum_rows
from ai.lab.arrays import Array, Arrays, checked
from ai.lab.rng import Stream, uniform

Layer = tuple[Array, Array]
"""Weights with a row for each unit, and biases."""
ZERO = np.float32(0)
MOST_ACTIVE = 128
MAX_UNITS = 512
MAX_WEIGHT = 1e6
"""A run has diverged once a weight is this large."""


class Network(NamedTuple):
    """Float32 arrays. A layer that it does not have has no units."""

    first: Array
    """A row for each input and then the biases, so that a sum adds the rows that are on.

    With no hidden layer its units are the outputs.
    """
    second: Array
    second_bias: Array
    last: Array
    last_bias: Array

    @classmethod
    def zeros(cls, sizes: Sequence[int]) -> "Network":
        """`sizes` counts the inputs, the units of each hidden layer, and the outputs."""
        later = [(units, inputs) for inputs, units in pairwise(sizes[1:])]
        second, last = [(0, 0), (0, 0), *later][-2:]
        shapes = ((sizes[0] + 1, sizes[1]), second, second[:1], last, last[:1])
        return cls(*(np.zeros(shape, np.float32) for shape in shapes))

    @property
    def layers(self) -> list[Layer]:
        """Views of its weights, as the plain form has them."""
        later = [(self.second, self.second_bias), (self.last, self.last_bias)]
        return [(self.first[:-1].T, self.first[-1]), *(layer for layer in later if len(layer[1]))]

    @property
    def nbytes(self) -> int:
        return sum(part.nbytes for part in self)

    def copy(self) -> "Network":
        return Network(*map(aligned, self))

    def is_sound(self) -> bool:
        parts = (part for part in self if part.size)
        return all(part.min() > -MAX_WEIGHT and part.max() < MAX_WEIGHT for part in parts)

    def tame(self, *others: Array) -> None:
        """After it has diverged, leave numbers that can still be saved, opened and drawn."""
        for array in (*self, *others):
            np.clip(np.nan_to_num(array, nan=MAX_WEIGHT), -MAX_WEIGHT, MAX_WEIGHT, out=array)

    def pack(self, prefix: str = "") -> dict[str, Array]:
        return {prefix + name: part for name, part in self._asdict().items() if part.size}

    def unpack(self, arrays: Arrays, prefix: str = "") -> "Network":
        """A network of this one's shape, from a file's arrays."""
        within = (-MAX_WEIGHT, MAX_WEIGHT)
        names = (name for name, part in self._asdict().items() if part.size)
        found = {
            n: checked(arrays, prefix + n, np.float32, getattr(self, n).shape, within)
            for n in names
        }
        return self._replace(**found).copy()


class Pass(NamedTuple):
    """Room for one forward and one backward pass. An error is ∂loss/∂ a unit's sum."""

    inputs: Array
    """Those that are on."""
    first: Array
    second: Array
    outputs: Array
    first_error: Array
    second_error: Array
    error: Array

    @classmethod
    def blank(cls, network: Network) -> "Pass":
        sizes = (network.first.shape[1], len(network.second), len(network.layers[-1][1]))
        rows = (aligned(np.zeros(size, np.float32)) for size in 2 * sizes)
        return cls(np.zeros(MOST_ACTIVE, np.uint16), *rows)


@kernel
def _uniform_numbers(count: int, stream: Stream) -> Array:
    numbers = np.empty(count)
    for index in range(count):
        numbers[index] = 2 * uniform(stream) - 1
    return numbers


def randomise(weights: Array, spread: float, stream: Stream) -> None:
    weights[...] = spread * _uniform_numbers(weights.size, stream).reshape(weights.shape)


def initialise(layers: Sequence[Layer], stream: Stream) -> None:
    """Small random weights, scaled so that a layer's size hardly changes that of the outputs."""
    for depth, (weights, _) in enumerate(layers):
        units, inputs = weights.shape
        is_last = depth == len(layers) - 1
        variance = 1 / inputs if is_last else 6 / inputs if depth else 2 / units
        randomise(weights, math.sqrt(variance), stream)


@inner
def copy_weights(network: Network, into: Network) -> None:
    for source, target in (
        (network.first, into.first),
        (network.second, into.second),
        (network.last, into.last),
    ):
        for row in range(len(source)):
            _copy_row(source[row], target[row])
    _copy_row(network.second_bias, into.second_bias)
    _copy_row(network.last_bias, into.last_bias)


@inner
def _copy_row(source: Array, target: Array) -> None:
    for index in range(len(source)):
        target[index] = source[index]


@inner
def encode(rules: Rules, position: Position, active: Array) -> int:
    """List the inputs that are on: my cells, then theirs, then the bias. Returns how many."""
    count, cells = 0, rules.rows * rules.columns
    for side, pieces in enumerate(position):
        while pieces:
            active[count] = side * cells + lowest_bit(pieces)
            count, pieces = count + 1, pieces & pieces - 1
    active[count] = 2 * cells
    return count + 1


@inner
def forward(network: Network, active: Array, outputs: int, room: Pass) -> None:
    has_hidden = len(network.last) > 0
    h = room.first if has_hidden else room.outputs
    sum_rows(network.first, active, h)
    if not has_hidden:
        return
    for unit in range(len(h)):
        h[unit] = max(h[unit], ZERO)
    if len(network.second):
        for unit in range(len(network.second)):
            room.second[unit] = max(dot(network.second[unit], h) + network.second_bias[unit], ZERO)
        h = room.second
    while outputs:
        output = lowest_bit(outputs)
        room.outputs[output] = dot(network.last[output], h) + network.last_bias[output]
        outputs &= outputs - 1


@inner
def _through_relu(error: Array, h: Array) -> None:
    """ReLU′ is 1 for a unit that is on, and 0 for one that is off."""
    for unit in range(len(h)):
        error[unit] = error[unit] if h[unit] > 0 else ZERO


@inner
def backward(network: Network, outputs: int, room: Pass) -> None:
    """Pass `room.error` back to the hidden units. Other outputs than these have no error."""
    for output in range(len(room.error)):
        room.error[output] = room.error[output] if outputs >> output & 1 else ZERO
    if not len(network.last):
        return
    error = room.second_error if len(network.second) else room.first_error
    error[:] = 0
    while outputs:
        add_scaled(error, room.error[lowest_bit(outputs)], network.last[lowest_bit(outputs)])
        outputs &= outputs - 1
    if len(network.second):
        _through_relu(error, room.second)
        room.first_error[:] = 0
        for unit in range(len(error)):
            if error[unit]:
                add_scaled(room.first_error, error[unit], network.second[unit])
    _through_relu(room.first_error, room.first)


@inner
def descend(
    network: Network, active: Array, outputs: int, room: Pass, alphas: tuple[float, float]
) -> None:
    """w −= α · (its unit's error) · (its input). The first layer has an α of its own."""
    step, has_hidden = np.float32(-alphas[1]), len(network.last) > 0
    error = room.first_error if has_hidden else room.error
    for input_ in active:
        add_scaled(network.first[input_], np.float32(-alphas[0]), error)
    for unit in range(len(network.second)):
        if room.second_error[unit]:
            add_scaled(network.second[unit], step * room.second_error[unit], room.first)
            network.second_bias[unit] += step * room.second_error[unit]
    h = room.second if len(network.second) else room.first
    while outputs and has_hidden:
        output = lowest_bit(outputs)
        add_scaled(network.last[output], step * room.error[output], h)
        network.last_bias[output] += step * room.error[output]
        outputs &= outputs - 1


@inner
def softmax(logits: Array, actions: int, probabilities: Array) -> None:
    """Over these actions alone. The others get 0."""
    highest, total = -np.inf, 0.0
    for action in range(len(logits)):
        if actions >> action & 1:
            highest = max(highest, float(logits[action]))
    for action in range(len(logits)):
        gap = float(logits[action]) - highest
        probabilities[action] = exp(gap) if actions >> action & 1 else 0.0
        total += float(probabilities[action])
    for action in range(len(logits)):
        share = float(probabilities[action]) / total
        probabilities[action] = share if actions >> action & 1 else 0.0


@inner
def look(rules: Rules, network: Network, position: Position, outputs: int, room: Pass) -> int:
    """A forward pass from a position's cells. Returns how many inputs are on."""
    count = encode(rules, position, room.inputs)
    forward(network, room.inputs[:count], outputs, room)
    return count


@kernel
def outputs_of(rules: Rules, network: Network, positions: Array, room: Pass) -> Array:
    """Every output for each of (n × 2) positions."""
    found = np.empty((len(positions), len(room.outputs)), np.float32)
    for row in range(len(positions)):
        position = Position(positions[row, 0], positions[row, 1])
        look(rules, network, position, (1 << len(room.outputs)) - 1, room)
        for output in range(len(room.outputs)):
            found[row, output] = room.outputs[output]
    return found
