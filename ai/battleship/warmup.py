"""A little of everything that calls a kernel, so that all of them get compiled."""

from ai.battleship import classroom, study
from ai.battleship.players import opponents
from ai.battleship.shooter.learner import SHOOTER
from ai.lab.run import Run


def warm_up() -> None:
    Run.begin(SHOOTER, "own-play", changes={"trees": 1, "boards": 100}).seek(2)
    fleets = study.fresh_fleets(1)
    for name in opponents.PLAYERS:
        _ = study.replay(opponents.shooter(name, "sunk"), fleets[0], "sunk").target.wrecks
    classroom.survey(fleets)
