"""Memory: the time to a perfect player, the scoring kernel, and neat-python on the same puzzle."""

import tempfile
import time
from pathlib import Path

import numpy as np

from ai.lab.run import Run
from ai.memory.learner import MEMORY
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
seed = 0
[DefaultGenome]
num_inputs = 8
num_outputs = 4
num_hidden = {hidden}
feed_forward = False
initial_connection = {wiring}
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
compatibility_threshold = {threshold}
[DefaultStagnation]
species_fitness_func = max
max_stagnation = 30
species_elitism = 2
[DefaultReproduction]
elitism = 2
survival_threshold = 0.2
min_species_size = 1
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
    moment = Run.begin(MEMORY).seek(100)
    weights, recipe = moment.state.population.weights, moment.settings.recipe()
    networks = [moment.state.network(place, moment.settings) for place in range(len(weights))]
    matrices = [np.stack([network.matrices()[name] for network in networks]) for name in "WUbV"]
    batched = reference.Batched()
    ours = seconds(lambda: score(weights, recipe.exam, recipe.activation), repeats=200)
    theirs = seconds(lambda: batched.won(*matrices), repeats=50)
    yield Row(
        "Memory scoring, 256 networks on 48 cases",
        f"{len(weights) / ours:,.0f} networks/s",
        f"batched NumPy: {len(weights) / theirs:,.0f} ({theirs / ours:.1f}×)",
    )


def bench_presets():
    for preset in ("no-memory", "one-at-a-time", "delay", "six-cards"):
        yield evolution_row(preset, 10)


def bench_settings():
    for changes in ({"selection": "tournament"}, {"activation": "tanh"}, {"crossover": 0}):
        yield evolution_row("classic", 10, generations=3000, **changes)
    yield evolution_row("six-cards", 1, shared=False)


def bench_neat():
    """NEAT gets our neurons, inputs, population size and mutation size, and wins as its fitness."""
    for hidden, wiring, threshold in ((0, "full_direct", 3), (12, "full_direct", 1.5)):
        best, generations, spent = run_neat(hidden, wiring, threshold)
        yield Row(
            f"neat-python on Memory classic, starting with {hidden} hidden neurons",
            f"{best} of 48 after {spent:.0f} s and {generations} generations",
        )


def run_neat(hidden, wiring, threshold):
    import neat

    numbers = [("weight", 0, 0.5, 0.1), ("bias", 0, 0.1, 0.1), ("response", 1, 0, 0)]
    numbers.append(("time_constant", 1, 0, 0))
    text = "".join(NEAT_NUMBER.format(*number) for number in numbers)
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "neat.ini")
        path.write_text(
            NEAT_CONFIG.format(hidden=hidden, wiring=wiring, threshold=threshold, numbers=text)
        )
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
    return best, population.generation, time.process_time() - began
