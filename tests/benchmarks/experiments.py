"""Sweeps, on all cores, and the board games' experiments in the window."""

import time
from itertools import product

from ai import catalog
from ai.lab.sweep import Sweep
from tests.benchmarks.stopwatch import ms, open_window, rest, wait
from tests.benchmarks.timing import Row, seconds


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


def bench_board_experiments():
    """As each section first offers it."""
    with open_window() as window:
        for game, name in product(("tic-tac-toe", "connect-four"), ("compare", "round-robin")):
            window.turn_to(game, "experiment")
            rest()
            window.tab.experiments[window.tab.learner].turn_to(name)
            rest()
            section, began = window.tab.view, time.perf_counter()
            section.go.click()
            stall = wait(lambda section=section: not section.working)
            took = f"{time.perf_counter() - began:.1f} s"
            yield Row(f"Experiment: {game}, {name}", took, f"longest stall {ms(stall)}; 100 ms")
