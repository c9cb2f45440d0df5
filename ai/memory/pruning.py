"""Making a network as small as it can be without losing a case."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import partial
from itertools import count

import numpy as np

from ai.compile.simd import WIDTH
from ai.memory.evolution.breeding import evolve, is_perfect, scored
from ai.memory.evolution.settings import settings_for
from ai.memory.network import Network
from ai.memory.surgery import results

RETRAINING_PATIENCE = 1500
Cut = Callable[[Network], Network]


def prune(network: Network) -> Iterator[Network]:
    """Set neurons and weights to zero, one at a time, until any other would cost a case.

    Yields the network after each cut. Whole neurons go first, and then the smallest weights.
    """
    before = None
    while network is not before:
        before = network
        for plan in (_neuron_cuts, _weight_cuts):
            for smaller in _harmless(network, plan(network)):
                yield (network := smaller)


def _neuron_cuts(network: Network) -> list[Cut]:
    return [partial(Network.silenced, neuron=neuron) for neuron in living(network)]


def _weight_cuts(network: Network) -> list[Cut]:
    places = sorted(np.argwhere(network.weights).tolist(), key=lambda p: abs(network.weights[*p]))
    return [partial(Network.with_weight, neuron=i, column=j, value=0) for i, j in places]


def _harmless(network: Network, cuts: list[Cut]) -> Iterator[Network]:
    """Go through the cuts in turn, and make each one that loses no case."""
    while cuts:
        # Scoring a whole batch costs no more than scoring one network, so it looks ahead.
        tried = [cut(network) for cut in cuts[: WIDTH - 1]]
        won = results([network, *tried])
        passed = np.flatnonzero(won[1:, won[0]].all(axis=1))
        if len(passed):
            yield (network := tried[passed[0]])
        cuts = cuts[passed[0] + 1 if len(passed) else len(tried) :]


def living(network: Network) -> Sequence[int]:
    """The neurons that still have a weight."""
    reached = network.weights.any(axis=1) | network.matrices()["W"].any(axis=0)
    return [int(neuron) for neuron in np.flatnonzero(reached)]


def compact(network: Network) -> Network:
    """Without the neurons that have no weights left. One always stays."""
    alive = living(network) or [0]
    for neuron in reversed(range(network.neurons)):
        if neuron not in alive:
            network = network.without(neuron)
    return network


def pruned(network: Network) -> Network:
    """Where `prune` ends, made compact."""
    return compact([network, *prune(network)][-1])


def shrink(network: Network, neurons: int, seed: int, generations: int) -> Iterator[Network]:
    """Drop a neuron from a perfect player and evolve it until it is perfect again, over and over.

    Yields the smallest perfect player so far, once for each generation that it spends.
    """
    settings = replace(settings_for(network.puzzle), activation=network.activation, patience=0)
    rounds = count(1)
    for attempt in count():
        if network.neurons <= max(neurons, 1):
            return
        hyperparameters = replace(settings, neurons=network.neurons - 1).hyperparameters()
        # Each attempt drops another neuron, so a neuron that cannot be replaced is no dead end.
        damaged = network.without(attempt % network.neurons).weights
        population = scored(np.stack([damaged] * settings.population), hyperparameters)
        while not is_perfect(population) and population.stalled < RETRAINING_PATIENCE:
            if (generation := next(rounds)) > generations:
                return
            population, _ = evolve(population, hyperparameters, seed, generation)
            yield network
        if is_perfect(population):
            best = population.weights[population.wins.argmax()].copy()
            network = replace(network, weights=best)
            yield network
