"""A little of everything that calls a kernel, so that all of them get compiled."""

from ai.lab.run import Run
from ai.memory.evolution.learner import MEMORY
from ai.memory.surgery import evaluate


def warm_up() -> None:
    run = Run.begin(MEMORY)
    evaluate(run.seek(1).state.network(0, run.settings))
