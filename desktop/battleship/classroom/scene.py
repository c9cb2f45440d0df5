"""What the class's panels show."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np

from ai.battleship import classroom
from ai.battleship.classroom import Rematch, Survey
from ai.battleship.fleets import checked_fleets
from ai.battleship.game import Target
from ai.battleship.players.opponents import PLAYERS
from ai.battleship.players.shooters import Games
from ai.battleship.roster import Roster
from ai.battleship.rules import RULES, SQUARES
from ai.lab.arrays import checked
from ai.lab.files import index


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

    def as_json(self) -> dict[str, object]:
        games, rematch = self.games, self.rematch
        return {
            "source": self.group.source,
            "names": self.group.roster.names,
            "fleets": games.fleets.tolist(),
            "shooter": self.shooter,
            "rules": games.rules,
            "turns": games.turns.tolist(),
            "chosen": self.chosen,
            "rematch": rematch and [shots.tolist() for shots in rematch],
        }

    @classmethod
    def from_json(cls, written: Mapping[str, Any]) -> "Scene":
        names, shooter, rules = (
            tuple(map(str, written["names"])),
            written["shooter"],
            written["rules"],
        )
        if shooter not in PLAYERS or rules not in RULES:
            raise ValueError(shooter, rules)
        kinds = {"fleets": np.int16, "turns": np.uint8, "rematch": np.float64}
        arrays = {key: np.array(written[key], kind) for key, kind in kinds.items() if written[key]}
        fleets = checked_fleets(arrays, "fleets", len(names))
        turns = checked(arrays, "turns", np.uint8, (len(names), SQUARES), (0, SQUARES))
        rematch = None
        if "rematch" in arrays:
            rematch = Rematch(*checked(arrays, "rematch", float, (2, len(names)), (0, SQUARES)))
        group = Class.of(str(written["source"]), Roster(names, fleets))
        chosen = index(written["chosen"], len(names))
        return cls(group, shooter, Games(fleets, turns, rules), chosen, rematch)
