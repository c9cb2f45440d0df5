"""The Battleship tab."""

from desktop.battleship.classroom.view import ClassView
from desktop.battleship.duel.train import DuelView
from desktop.battleship.placer.train import PlacerView
from desktop.battleship.play import BattleshipPlay
from desktop.battleship.train import ShooterView
from desktop.shell.tab import Views

VIEWS = Views(
    play=BattleshipPlay,
    train={"battleship": ShooterView, "placer": PlacerView, "duel": DuelView},
    labels={"battleship": "Shooter", "placer": "Placer", "duel": "Duel"},
    experiments={"Class": ClassView},
)
