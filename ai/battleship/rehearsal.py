"""A little of everything that calls a kernel, so that all of them get compiled."""

from ai.battleship import classroom, players, study
from ai.battleship.shooter import SHOOTER
from ai.lab.run import Run


def rehearse() -> None:
    Run.begin(SHOOTER, "own-play", changes={"trees": 1, "boards": 100}).seek(2)
    fleets = study.fresh_fleets(1)
    for name in players.PLAYERS:
        _ = study.replay(players.shooter(name, "sunk"), fleets[0], "sunk").target.wrecks
    classroom.survey(fleets)
