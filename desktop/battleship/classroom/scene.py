"""What the class's panels show."""

from dataclasses import dataclass

from ai.battleship import classroom
from ai.battleship.classroom import Rematch, Survey
from ai.battleship.game import Target
from ai.battleship.roster import Roster
from ai.battleship.shooting import Games


@dataclass(frozen=True, eq=False)
class Class:
    """A table of fleets that has been read, and its habits beside chance's."""

    source: str
    roster: Roster
    own: Survey
    chance: Survey

    @classmethod
    def of(cls, source: str, found: Roster) -> "Class":
        return cls(source, found, classroom.survey(found.fleets), classroom.chance())


@dataclass(frozen=True, eq=False)
class Scene:
    group: Class
    shooter: str
    games: Games
    """The shooter's game against each fleet."""
    chosen: int
    rematch: Rematch | None = None

    @property
    def target(self) -> Target:
        return self.games.target(self.chosen)
