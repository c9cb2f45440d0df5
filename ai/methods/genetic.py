"""A genetic algorithm: select parents, recombine them, mutate the child.

See Russell and Norvig, *Artificial Intelligence: A Modern Approach*, chapter 4.

An individual is a network's weights, shape (neurons × weights of a neuron), and a population is
an array of individuals. Each is tried on the same cases, and won[i, c] says whether individual i
wins case c. Its fitness is the number of cases that it wins. No gradient is ever taken.
"""

from collections.abc import Callable

import numpy as np
from numpy.random import Generator
from numpy.typing import NDArray

Weights = NDArray[np.floating]
Won = NDArray[np.bool_]


def lexicase(won: Won, rng: Generator) -> int:
    """Choose a parent: take the cases in a random order, and keep only each one's winners.

    An individual of low fitness can be chosen, if it wins a case that the others lose.
    """
    candidates = np.arange(len(won))
    for case in rng.permutation(won.shape[1]):
        winners = candidates[won[candidates, case]]
        if len(winners):
            candidates = winners
        if len(candidates) == 1:
            break
    return int(rng.choice(candidates))


def tournament(won: Won, rng: Generator, size: int = 4) -> int:
    """Choose a parent: the fittest of a few that are drawn at random."""
    entrants = rng.integers(len(won), size=size)
    return int(entrants[won[entrants].sum(axis=1).argmax()])


def recombine(a: Weights, b: Weights, rng: Generator) -> Weights:
    """Uniform crossover: the child takes each neuron whole from one of its two parents."""
    from_b = rng.integers(2, size=len(a)) == 1
    return np.where(from_b[:, None], b, a)


def mutate(individual: Weights, rng: Generator, mutations: int, sigma: float) -> Weights:
    """A copy in which a few weights, drawn at random, have had N(0, σ²) added."""
    weights = individual.flatten()
    for _ in range(mutations):
        weights[rng.integers(len(weights))] += rng.normal(0, sigma)
    return weights.reshape(individual.shape)


def next_generation(
    population: Weights,
    won: Won,
    rng: Generator,
    select: Callable[[Won, Generator], int] = lexicase,
    elites: int = 2,
    crossover: float = 0.5,
    mutations: int = 4,
    sigma: float = 1.0,
) -> Weights:
    """A new population of the same size. `crossover` is the chance that a child has two parents."""
    # Elitism: the fittest go on unchanged. A tie goes to the later one, which is the younger.
    ranking = np.argsort(won.sum(axis=1), kind="stable")[::-1]
    children = list(population[ranking[:elites]])
    while len(children) < len(population):
        child = population[select(won, rng)]
        if rng.random() < crossover:
            child = recombine(child, population[select(won, rng)], rng)
        children.append(mutate(child, rng, mutations, sigma))
    return np.array(children)
