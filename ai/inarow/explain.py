"""One update of a network, opened up: every unit's value and error, and any weight's chain rule.

The δ shown here is −∂loss/∂sum, the way that a unit's sum should move. So every weight's change is
α · δ · input.
"""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from ai.inarow.board import Board
from ai.inarow.network import Network, Pass, look
from ai.lab.arrays import Array
from ai.methods import backprop

NUDGE = 1e-6
"""So small that it hardly ever switches a unit on or off."""
BIAS = -1


class Weight(NamedTuple):
    """Into a unit of a layer, both counted from 0. Its source is an input, a unit or the BIAS."""

    layer: int
    unit: int
    source: int

    def of(self, network: Network) -> float:
        weights, biases = network.layers[self.layer]
        return float(biases[self.unit] if self.source == BIAS else weights[self.unit, self.source])

    def is_in(self, network: Network) -> bool:
        if self.layer >= len(network.layers):
            return False
        units, sources = network.layers[self.layer][0].shape
        return bool(self.unit < units and self.source < sources)

    def hidden_unit(self, network: Network) -> tuple[int, int] | None:
        """The layer and the unit that it leads into, or else out of, if that is a hidden one."""
        if self.layer + 1 < len(network.layers):
            return self.layer, self.unit
        return (self.layer - 1, self.source) if self.layer and self.source != BIAS else None

    def set_in(self, network: Network, value: float) -> None:
        weights, biases = network.layers[self.layer]
        if self.source == BIAS:
            biases[self.unit] = value
        else:
            weights[self.unit, self.source] = value


def silence(network: Network, layer: int, unit: int) -> None:
    """Set every weight into and out of a hidden unit to 0. It is then off, and so never learns."""
    (weights, biases), (onward, _) = network.layers[layer : layer + 2]
    weights[unit] = biases[unit] = onward[:, unit] = 0


class Path(NamedTuple):
    """One way from a hidden unit toward the loss: through a unit of the next layer."""

    unit: int
    weight: float
    delta: float


class Chain(NamedTuple):
    """The chain rule for one weight. `delta` is `slope` times the sum over its paths."""

    paths: list[Path]
    """The largest first. An output has none."""
    slope: float
    """ReLU′ of its unit."""
    delta: float
    input: float
    alpha: float
    change: float
    """What the update really added to the weight."""

    @property
    def gradient(self) -> float:
        """∂loss/∂w."""
        return -self.delta * self.input


@dataclass(frozen=True, eq=False)
class Update:
    board: Board
    before: Network
    after: Network
    active: Array
    """The inputs that were on, the bias last."""
    room: Pass
    """As the trainer's forward and backward passes left it."""
    alphas: tuple[float, float]
    loss: Callable[[Array], float]
    """As a function of the outputs."""

    @cached_property
    def values(self) -> list[Array]:
        """The inputs, each hidden layer, and the outputs."""
        inputs = np.zeros(len(self.before.first) - 1)
        inputs[self.active[:-1]] = 1
        return [inputs, *self._hidden(self.room.first, self.room.second), self.room.outputs]

    @cached_property
    def deltas(self) -> list[Array]:
        """For each layer of weights, the δ of its units."""
        errors = (*self._hidden(self.room.first_error, self.room.second_error), self.room.error)
        return [0.0 - error for error in errors]

    @cached_property
    def outputs_after(self) -> Array:
        return self._outputs(self.after)

    @property
    def losses(self) -> tuple[float, float]:
        """Before the update and after it."""
        return self.loss(self._outputs(self.before)), self.loss(self.outputs_after)

    def scores(self, is_policy: bool, after: bool = False) -> dict[int, float]:
        """Each legal action's output, or for a policy its probability."""
        outputs = (self.outputs_after if after else self.values[-1])[: len(self.board.mask)]
        found = backprop.softmax(outputs.astype(float), self.board.mask) if is_policy else outputs
        return {action: float(found[action]) for action in self.board.legal}

    def value(self, after: bool) -> float:
        """AlphaZero's: the tanh of the last output."""
        return float(np.tanh((self.outputs_after if after else self.values[-1])[-1]))

    def terms(self, layer: int, unit: int) -> list[tuple[int, float, float]]:
        """The source, weight and input of each part of a unit's sum, the largest first."""
        weights, inputs = self.before.layers[layer][0][unit], self.values[layer]
        terms = [(s, float(weights[s]), float(inputs[s])) for s in np.flatnonzero(inputs).tolist()]
        return sorted(terms, key=lambda term: -abs(term[1] * term[2]))

    def sum_of(self, layer: int, unit: int) -> float:
        bias = Weight(layer, unit, BIAS).of(self.before)
        return bias + sum(weight * input_ for _, weight, input_ in self.terms(layer, unit))

    def pattern(self, layer: int, unit: int) -> Array:
        """(2 × cells): how a piece on each cell would change a unit's sum, in this position."""
        first = self.before.first[: 2 * self.board.variant.rules.cells]
        if not layer:
            return np.array(first[:, unit]).reshape(2, -1)
        through = self.before.layers[1][0][unit] * (self.values[1] > 0)
        return np.asarray(first @ through).reshape(2, -1)

    def chain(self, weight: Weight) -> Chain:
        layer, unit, source = weight
        paths, slope = [], 1.0
        if layer + 1 < len(self.deltas):
            onward, deltas = self.before.layers[layer + 1][0][:, unit], self.deltas[layer + 1]
            order = np.argsort(-np.abs(onward * deltas), kind="stable").tolist()
            paths = [Path(to, float(onward[to]), float(deltas[to])) for to in order if deltas[to]]
            slope = float(self.values[layer + 1][unit] > 0)
        return Chain(
            paths,
            slope,
            float(self.deltas[layer][unit]),
            1.0 if source == BIAS else float(self.values[layer][source]),
            self.alphas[layer > 0],
            weight.of(self.after) - weight.of(self.before),
        )

    def nudged(self, weight: Weight) -> float:
        """∂loss/∂w found with no calculus: the loss at w + NUDGE against that at w − NUDGE."""
        up, down = (self.loss(self._outputs(self.before, weight, by)) for by in (NUDGE, -NUDGE))
        return (up - down) / (2 * NUDGE)

    def largest_change(self) -> Weight:
        """Of the first layer's weights from the inputs, or else of its biases."""
        sizes = self.deltas[0] if self.deltas[0].any() else self.values[1]
        unit = int(np.abs(sizes).argmax())
        on = self.active[:-1]
        on = on[on < 2 * self.board.variant.rules.cells]
        weights = np.abs(self.before.first[on, unit])
        return Weight(0, unit, int(on[weights.argmax()]) if len(on) else BIAS)

    def importance(self, layer: int) -> Array:
        """How much each unit of a hidden layer matters now: its value times its weights onward."""
        onward, is_used = self.before.layers[layer + 1][0], self.deltas[layer + 1] != 0
        reach = np.abs(onward[is_used] if is_used.any() else onward).sum(axis=0)
        return np.asarray(self.values[layer + 1] * reach)

    def _hidden(self, first: Array, second: Array) -> list[Array]:
        return [first, second][: len(self.before.layers) - 1]

    def _outputs(self, network: Network, weight: Weight | None = None, by: float = 0) -> Array:
        """The plain forward pass, in float64, over just the inputs that are on."""
        on = self.active[:-1].tolist()
        (first, bias), *later = network.layers
        layers = [(w.astype(float), b.astype(float)) for w, b in ((first[:, on], bias), *later)]
        if weight and weight.source == BIAS:
            layers[weight.layer][1][weight.unit] += by
        elif weight and (weight.layer or weight.source in on):
            source = weight.source if weight.layer else on.index(weight.source)
            layers[weight.layer][0][weight.unit, source] += by
        return backprop.forward(layers, np.ones(len(on)))[-1]


def forward_pass(board: Board, network: Network) -> Update:
    """An update with no error, which changes nothing."""
    room = Pass.blank(network)
    count = look(board.variant.rules, network, board.position, (1 << len(room.outputs)) - 1, room)
    return Update(board, network, network, room.inputs[:count], room, (0, 0), lambda _: 0)
