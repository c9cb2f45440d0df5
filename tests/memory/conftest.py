import pytest

from ai.lab.run import Run
from ai.memory import players
from ai.memory.evolution.learner import MEMORY


def begin(preset="classic", seed=0, **changes):
    return Run.begin(MEMORY, preset, MEMORY.presets[preset].settings.changed(changes), seed)


def finished(preset="classic", seed=0, **changes):
    run = begin(preset, seed, **changes)
    run.seek(run.length)
    return run


@pytest.fixture(scope="session")
def champion():
    return players.load("champion")
