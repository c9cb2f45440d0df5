"""The Battleship tab."""

from desktop.battleship.classroom.view import ClassView
from desktop.battleship.duel.view import DuelView
from desktop.battleship.placer.view import PlacerView
from desktop.battleship.play.view import BattleshipPlay
from desktop.battleship.shooter.view import ShooterView
from desktop.declaration import Views
from desktop.experiment.section import SectionKind

VIEWS = Views(
    play=BattleshipPlay,
    train={"battleship": ShooterView, "placer": PlacerView, "duel": DuelView},
    experiments={"class": SectionKind("Class", lambda _: ClassView())},
)
