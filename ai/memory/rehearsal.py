"""A little of everything that calls a kernel, so that all of them get compiled."""

from ai.lab.run import Run
from ai.memory.learner import MEMORY
from ai.memory.surgery import examine


def rehearse() -> None:
    run = Run.begin(MEMORY)
    examine(run.seek(1).state.network(0, run.settings))
