"""Memory: the time to a perfect player, the scoring kernel, and neat-python on the same puzzle."""

import tempfile
import time
from functools import partial
from pathlib import Path

import numpy as np

from ai.lab.run import Run
from ai.memory.evolution.learner import MEMORY
from ai.memory.scoring import score
from tests.benchmarks.timing import Row, seconds
from tests.reference import memory as reference

NEAT_SECONDS = 60
NEAT_CONFIG = """
[NEAT]
fitness_criterion = max
fitness_threshold = 48
pop_size = 256
reset_on_extinction = True
no_fitness_termination = False
seed = {seed}
[DefaultGenome]
num_inputs = 8
num_outputs = 4
num_hidden = 0
feed_forward = False
initial_connection = full_direct
activation_default = relu
activation_options = relu
activation_mutate_rate = 0
aggregation_default = sum
aggregation_options = sum
aggregation_mutate_rate = 0
compatibility_disjoint_coefficient = 1.0
compatibility_weight_coefficient = 0.5
conn_add_prob = 0.5
conn_delete_prob = 0.2
node_add_prob = 0.2
node_delete_prob = 0.05
single_structural_mutation = False
structural_mutation_surer = default
enabled_default = True
enabled_mutate_rate = 0.01
enabled_rate_to_true_add = 0
enabled_rate_to_false_add = 0
{numbers}
[DefaultSpeciesSet]
compatibility_threshold = 3.0
[DefaultStagnation]
species_fitness_func = max
max_stagnation = 30
species_elitism = 2
[DefaultReproduction]
elitism = 2
survival_threshold = 0.2
min_species_size = 2
"""
NEAT_NUMBER = """
{0}_init_type = gaussian
{0}_init_mean = {1}
{0}_init_stdev = {2}
{0}_min_value = -30
{0}_max_value = 30
{0}_mutate_power = 1.0
{0}_mutate_rate = {3}
{0}_replace_rate = 0
"""


def evolve_seeds(preset, seeds, **changes):
    """Each seed's processor seconds, generations and best score, as `glassbox train` runs it."""
    settings = MEMORY.presets[preset].settings.changed(changes)
    Run.begin(MEMORY, preset, settings).seek(1)
    for seed in range(seeds):
        began = time.process_time()
        run = Run.begin(MEMORY, preset, settings, seed)
        run.seek(run.length)
        yield time.process_time() - began, run.rounds, run.summaries.rows[:, 0].max()


def evolution_row(preset, seeds, beside="", **changes):
    times, rounds, best = np.array(list(evolve_seeds(preset, seeds, **changes))).T
    cases = MEMORY.presets[preset].settings.changed(changes).puzzle.ceilings()["perfect"]
    return Row(
        f"Memory {preset}" + "".join(f", {key}={value}" for key, value in changes.items()),
        f"{np.sum(best == cases)} of {seeds} seeds perfect; median {np.median(times):.2f} s, "
        f"{np.median(rounds):,.0f} generations (most {rounds.max():,.0f}), "
        f"{np.median(best):,.0f} of {cases:,} cases",
        beside,
    )


def bench_classic():
    yield evolution_row("classic", 100, "target: 100 of 100, 0.6 s")


def bench_scoring():
    """The kernel skips silent neurons, so it is timed on populations from all along a real run."""
    run, batched, ours, theirs = Run.begin(MEMORY), reference.Batched(), [], []
    # Once it has freed a large block, malloc recycles NumPy's temporaries, which doubles its speed.
    np.ones(2**21)
    hyperparameters, size = run.settings.hyperparameters(), run.settings.population
    for generation in np.linspace(0, run.seek(run.length).round, 11).astype(int).tolist():
        state = run.state_at(generation)
        networks = [state.network(place, run.settings).matrices() for place in range(size)]
        matrices = [np.stack([network[name] for network in networks]) for name in "WUbV"]
        kernel = partial(
            score, state.population.weights, hyperparameters.encoded, hyperparameters.activation
        )
        ours.append(seconds(kernel, repeats=50))
        theirs.append(seconds(partial(batched.won, *matrices), repeats=50))
    ratios = np.divide(theirs, ours)
    yield Row(
        "Memory scoring, 256 networks on 48 cases",
        f"{size / np.mean(ours):,.0f} networks/s",
        f"batched NumPy: {size / np.mean(theirs):,.0f} ({sum(theirs) / sum(ours):.1f}×; "
        f"{ratios[0]:.1f}× on the first generation, {ratios[-1]:.1f}× on the last)",
    )


def bench_presets():
    for preset in ("no-memory", "one-at-a-time", "delay", "six-cards"):
        yield evolution_row(preset, 10)


def bench_settings():
    for changes in ({"selection": "tournament"}, {"activation": "tanh"}, {"crossover": 0}):
        yield evolution_row("classic", 10, generations=3000, **changes)
    yield evolution_row("six-cards", 1, shared=False)


def bench_neat():
    """NEAT grows its networks from direct links, as it is meant to. It gets our activation, inputs,
    population size and mutation size, and wins as its fitness."""
    best, generations = np.array([run_neat(seed) for seed in range(3)]).T
    yield Row(
        f"neat-python on Memory classic, {NEAT_SECONDS} s for each of 3 seeds",
        f"{', '.join(map(str, best))} of 48 cases, in about {generations.mean():.0f} generations",
    )


def run_neat(seed):
    import neat

    numbers = [("weight", 0, 0.5, 0.1), ("bias", 0, 0.1, 0.1), ("response", 1, 0, 0)]
    numbers.append(("time_constant", 1, 0, 0))
    text = "".join(NEAT_NUMBER.format(*number) for number in numbers)
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "neat.ini")
        path.write_text(NEAT_CONFIG.format(seed=seed, numbers=text))
        parts = neat.DefaultReproduction, neat.DefaultSpeciesSet, neat.DefaultStagnation
        config = neat.Config(neat.DefaultGenome, *parts, str(path))
    config.genome_config.activation_defs.add("relu", lambda total: min(1.0, max(0.0, total)))
    games = [(case[0], [x.tolist() for x in reference.frames(case)]) for case in reference.cases()]

    def pick(network, x):
        # A signal crosses one link in a tick, so it needs two to pass through a hidden neuron.
        network.activate(x)
        preferences = network.activate(x)
        return preferences.index(max(preferences))

    def judge(genomes, config):
        for _, genome in genomes:
            network, genome.fitness = neat.nn.RecurrentNetwork.create(genome, config), 0
            for deal, frames in games:
                network.reset()
                first = [pick(network, x) for x in frames][-1]
                second = pick(network, reference.inputs(deal, [first]).tolist())
                genome.fitness += first != second and deal[first] == deal[second]

    population, began, best = neat.Population(config), time.process_time(), 0
    while best < 48 and time.process_time() - began < NEAT_SECONDS:
        best = population.run(judge, 1).fitness
    return best, population.generation
