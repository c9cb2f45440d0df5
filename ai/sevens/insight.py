"""Looking inside a network: what it makes of a position, and why."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

import numpy as np

from ai.lab.arrays import Array
from ai.lab.run import Run
from ai.sevens.cards import cards_in
from ai.sevens.inputs import encode
from ai.sevens.learner import SevensState
from ai.sevens.network import Activity, Network, forward, sigmoid
from ai.sevens.record import GameRecord
from ai.sevens.settings import SevensSettings
from ai.sevens.view import View, after, options


class Reading(NamedTuple):
    """One forward pass, with its intermediate values."""

    inputs: Array
    """Those that are on, the bias last."""
    units: Array
    total: float
    chance: float


class Weight(NamedTuple):
    """From an input to a unit (0 with no hidden layer), or from a unit to the output."""

    input: int | None
    unit: int

    def of(self, network: Network) -> float:
        if self.input is None:
            return float(network.output[self.unit])
        return float(network.weights[self.input, self.unit])

    def set_to(self, value: float, network: Network) -> Network:
        """A copy of the network with this weight changed."""
        edited = network.copy()
        if self.input is None:
            edited.output[self.unit] = value
        else:
            edited.weights[self.input, self.unit] = value
        return edited


def read(network: Network, position: View) -> Reading:
    activity = Activity.blank(network.hidden)
    active = activity.inputs[: encode(network.kind, position, activity.inputs)]
    total = forward(network, active, activity.units)
    return Reading(active, activity.units, total, sigmoid(total))


def card_values(network: Network, view: View) -> dict[int, float]:
    """The win chance after each legal card, best first."""
    readings = {card: read(network, after(view, card)) for card in cards_in(options(view))}
    ranked = sorted(readings, key=lambda card: -readings[card].total)
    return {card: readings[card].chance for card in ranked}


def chances(network: Network, positions: Iterable[View]) -> Array:
    return np.array([read(network, position).chance for position in positions])


def pulls(network: Network, reading: Reading) -> Array:
    """What each input, the bias last, adds to the sum in this position when it is on.

    With no hidden layer that is its weight. With one, it is the input's weights to the units that
    fire now, each times that unit's own weight, so it changes from position to position.
    """
    if not network.hidden:
        return network.weights[:, 0]
    return np.asarray(network.weights @ (network.output[:-1] * (reading.units > 0)))


def unit_shares(network: Network, reading: Reading) -> Array:
    """What each hidden unit adds to the sum."""
    return np.asarray(network.output[:-1] * reading.units)


def with_edits(network: Network, plain: Network, edited: Network) -> Network:
    """`network`, with every weight that was edited set to its new value."""
    return Network(
        network.kind,
        np.where(plain.weights == edited.weights, network.weights, edited.weights),
        np.where(plain.output == edited.output, network.output, edited.output),
    )


def weight_history(
    run: Run[SevensSettings, SevensState, GameRecord], weight: Weight, points: int = 60
) -> Iterator[tuple[Array, Array]]:
    """(games, values) over the run: from its checkpoints at once, then with the gaps replayed."""
    values = {state.round: weight.of(state.network) for state in run.checkpoints.all()}
    last = max(values)
    gap = max(last // points, 1)
    for round_ in range(0, last + 1, gap):
        if round_ == 0 or min(abs(round_ - known) for known in values) > gap // 2:
            values[round_] = weight.of(run.state_at(round_).network)
            games, weights = np.array(sorted(values.items())).T
            yield games, weights
