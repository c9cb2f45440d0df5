"""Making a network as small as it can be without losing a case."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import count

import numpy as np

from ai.memory.evolution import evolve, is_perfect, scored
from ai.memory.lanes import WIDTH
from ai.memory.network import Network
from ai.memory.settings import settings_for
from ai.memory.surgery import results

RETRAINING_PATIENCE = 1500


def prune(network: Network) -> Iterator[Network]:
    """Set neurons and weights to zero, one at a time, until any other would cost a case.

    Yields the network after each cut. Whole neurons go first, and then the smallest weights.
    """
    while smaller := _first_harmless(network, _cuts(network)):
        network = smaller
        yield network


def _cuts(network: Network) -> Iterator[Network]:
    for neuron in living(network):
        yield network.silenced(neuron)
    sizes = np.abs(network.weights)
    for weight in np.argsort(sizes, axis=None, kind="stable")[np.sum(sizes == 0) :]:
        neuron, column = divmod(int(weight), sizes.shape[1])
        yield network.with_weight(neuron, column, 0)


def _first_harmless(network: Network, cuts: Iterator[Network]) -> Network | None:
    while batch := [cut for _, cut in zip(range(WIDTH - 1), cuts, strict=False)]:
        won = results([network, *batch])
        for cut, its_wins in zip(batch, won[1:], strict=True):
            if its_wins[won[0]].all():
                return cut
    return None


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
        recipe = replace(settings, neurons=network.neurons - 1).recipe()
        # Each attempt drops another neuron, so a neuron that cannot be replaced is no dead end.
        damaged = network.without(attempt % network.neurons).weights
        population = scored(np.stack([damaged] * settings.population), recipe)
        while not is_perfect(population) and population.stalled < RETRAINING_PATIENCE:
            if (generation := next(rounds)) > generations:
                return
            population, _ = evolve(population, recipe, seed, generation)
            yield network
        if is_perfect(population):
            best = population.weights[population.wins.argmax()].copy()
            network = replace(network, weights=best)
            yield network
