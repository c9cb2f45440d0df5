import pytest

from ai.battleship.shooter.learner import SHOOTER
from ai.lab.run import Run

QUICK = {"trees": 4, "boards": 200, "rows": 4000, "stages": 1}


def trained(preset, seed=0, **changes):
    settings = SHOOTER.presets[preset].settings.changed(QUICK | changes)
    run = Run.begin(SHOOTER, preset, settings, seed)
    run.seek(run.length)
    return run


@pytest.fixture(scope="session")
def small_classic():
    return trained("classic")


@pytest.fixture(scope="session")
def small_strong():
    return trained("strong", rules="sunk", shares=True, leaf=5)
