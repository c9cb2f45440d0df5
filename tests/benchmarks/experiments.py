"""Sweeps and tournaments, on all cores."""

from pathlib import Path

from ai import catalog
from ai.contest.agent import AgentFile
from ai.contest.arena import compete
from ai.lab.sweep import Sweep
from tests.benchmarks.timing import Row, seconds

EXAMPLES = Path(__file__).parents[2] / "docs" / "examples"


def bench_sweeps():
    lambdas = {"lambda": [0, 0.3, 0.7, 0.9, 1]}
    sweeps = {
        "5 values of λ × 10 seeds × 5,000 games, 8 points of 2 × 1,500 games": Sweep(
            catalog.learner("sevens"), "classic", lambdas, 10
        ),
        "20 Memory seeds": Sweep(catalog.learner("memory"), "classic", {}, 20),
    }
    for what, sweep in sweeps.items():
        together = seconds(lambda sweep=sweep: list(sweep.run()), 2)
        alone = seconds(lambda sweep=sweep: list(sweep.run(workers=1)), 1, warm=False)
        yield Row(f"Sweep: {what}", f"{together:.1f} s", f"one worker {alone:.1f} s; target 10 s")


def bench_agents():
    for game, file in {"sevens": "long_suits.py", "battleship": "neighbours.py"}.items():
        arena = catalog.arena(game)(1000, 0)
        agents = {str(n): AgentFile(EXAMPLES / file, arena.function) for n in range(2)}
        time = seconds(lambda arena=arena, agents=agents: list(compete(arena, agents)), 1)
        yield Row(f"Tournament: two {game} agents, 1,000 games each", f"{time:.1f} s")
