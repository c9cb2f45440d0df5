"""Experiments on one network. What breaks when a part is changed shows what the part does."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from ai.lab.arrays import Array
from ai.memory.network import ACTIVATIONS, Network
from ai.memory.puzzle import Case, Cases, all_cases, encode_all_cases, encode_cases
from ai.memory.scoring import Games, score, unpack_winners, watch


class Overwrite(NamedTuple):
    """Overwrite all neurons in one frame of every game."""

    frame: int
    donor: int | None = None
    """The case whose neurons in that frame are transplanted. None wipes them to zero."""


@dataclass(frozen=True)
class Surgery:
    """Everything that has been done to a network. The network itself is never changed."""

    overwrites: tuple[Overwrite, ...] = ()
    silenced: frozenset[int] = frozenset()
    edits: tuple[tuple[int, int, float], ...] = ()
    """(neuron, column, new weight)."""
    wait: int = 0
    """Face-down frames added to every case."""

    def applied(self, network: Network) -> Network:
        """The network with the changes that are changes of weights."""
        for edit in self.edits:
            network = network.with_weight(*edit)
        for neuron in self.silenced:
            network = network.silenced(neuron)
        return network


@dataclass(frozen=True, eq=False)
class Evaluation:
    """A network's games, frame by frame."""

    network: Network
    cases: Sequence[Case]
    games: Games

    @property
    def wins(self) -> int:
        return int(self.games.won.sum())

    def face_up(self, case: int) -> list[tuple[int, ...]]:
        """The positions that show in each frame, the last with the first pick."""
        return [*self.network.puzzle.face_up(self.cases[case]), (int(self.games.picks[case, 0]),)]

    def probabilities(self, case: int, frame: int) -> Array:
        """softmax(V·h). It is for display: the pick is always the largest."""
        preferences = self.games.preferences[case, frame].astype(float)
        odds: Array = np.exp(preferences - preferences.max())
        return odds / float(odds.sum())

    def flow(self, case: int, frame: int) -> Array:
        """Each weight times the value that it carries in this frame, laid out as the weights."""
        h, (loop, bias, picks, _) = self.games.h[case], self.network.columns
        carried = np.zeros_like(self.network.weights)
        carried[:, [self.cases[case].input_at(up) for up in self.face_up(case)[frame]]] = 1
        carried[:, loop:bias] = h[frame - 1] if frame else 0
        carried[:, bias] = 1
        carried[:, picks:] = h[frame, :, None]
        flow: Array = carried * self.network.weights
        return flow


INTACT = Surgery()


def evaluate(
    network: Network, surgery: Surgery = INTACT, cases: Sequence[Case] | None = None
) -> Evaluation:
    """Play some cases, by default all, with a network after surgery."""
    network = surgery.applied(network)
    cases, encoded = _cases_to_play(network, surgery, cases)
    forced = np.full((encoded.frames.shape[1] + 1, network.neurons), np.nan, np.float32)
    forced[:, list(surgery.silenced)] = 0

    def play() -> Games:
        return watch(network.weights, encoded, ACTIVATIONS.index(network.activation), forced)

    for frame, donor in sorted(surgery.overwrites, key=lambda overwrite: overwrite.frame):
        if frame < len(forced):
            forced[frame] = 0 if donor is None else play().h[donor, frame]
    return Evaluation(network, cases, play())


def needs(subject: Network, surgery: Surgery = INTACT) -> Array:
    """Which cases are won with each neuron and lost without it, (neurons × cases)."""
    won = evaluate(subject, surgery).games.won
    lesions = (
        replace(surgery, silenced=surgery.silenced | {neuron}) for neuron in range(subject.neurons)
    )
    return np.array([won & ~evaluate(subject, lesion).games.won for lesion in lesions])


def results(networks: Sequence[Network]) -> Array:
    """Who wins what, (networks × cases), for networks of one shape, activation and puzzle."""
    encoded, activation = (
        encode_all_cases(networks[0].puzzle),
        ACTIVATIONS.index(networks[0].activation),
    )
    winners, _ = score(np.stack([network.weights for network in networks]), encoded, activation)
    return unpack_winners(winners, len(networks))


def _cases_to_play(
    network: Network, surgery: Surgery, cases: Sequence[Case] | None
) -> tuple[Sequence[Case], Cases]:
    if cases is None and not surgery.wait:
        return all_cases(network.puzzle), encode_all_cases(network.puzzle)
    cases = cases or all_cases(network.puzzle)
    cases = [case._replace(wait=case.wait + surgery.wait) for case in cases]
    return cases, encode_cases(network.puzzle, cases)
