import numpy as np
import pytest

from ai.lab.rng import new_stream
from ai.memory.evolution.breeding import BREEDING
from ai.methods import genetic
from tests.memory.conftest import begin
from tests.reference.stream import StreamGenerator


@pytest.mark.parametrize(
    "changes",
    [
        {},
        {"selection": "tournament", "population": 70},
        {"population": 65, "neurons": 5, "crossover": 1, "mutations": 9, "mutation_size": 0.3},
    ],
    ids=str,
)
def test_the_kernel_breeds_the_same_generation_to_the_bit(changes):
    run = begin(seed=3, **changes)
    settings = run.settings
    for generation in (1, 2, 60):
        moment = run.seek(generation)
        before = moment.record.before
        children = genetic.next_generation(
            before.population.weights,
            before.won(),
            StreamGenerator(new_stream(3, BREEDING, generation)),
            getattr(genetic, settings.selection),
            crossover=settings.crossover,
            mutations=settings.mutations,
            sigma=settings.mutation_size,
        )
        assert np.array_equal(children, moment.state.population.weights)


def test_lexicase_keeps_a_specialist_that_a_tournament_drops():
    won, rng = np.array([[1, 1, 1, 0], [1, 1, 0, 0], [0, 0, 0, 1]], bool), np.random.default_rng(0)
    assert {genetic.lexicase(won, rng) for _ in range(50)} == {0, 2}
    assert {genetic.tournament(won, rng, size=30) for _ in range(50)} == {0}


def test_evolution_makes_every_weight_positive_and_changes_no_parent():
    rng, population = np.random.default_rng(0), np.zeros((20, 4, 3))
    for _ in range(40):
        population.flags.writeable = False
        population = genetic.next_generation(population, population.reshape(20, -1) > 0, rng)
    assert (population[0] > 0).all()
