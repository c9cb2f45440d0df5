"""What the duel's panels show at one place in a run."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property

from ai.battleship.duel import meetings
from ai.battleship.duel.settings import DuelSettings
from ai.battleship.duel.turns import DuelState, Turn
from ai.battleship.players.placers import Placer
from ai.battleship.players.shooters import Shooter
from ai.lab.stats import Estimate
from desktop.views.stepping import Place

DuelPlace = Place[DuelSettings, DuelState, Turn]
Pair = tuple[int, int]
"""A shooter and a placer, by their numbers."""


@dataclass(frozen=True)
class Scene:
    place: DuelPlace
    chosen: Pair | None
    choose: Callable[[Pair], object]

    @cached_property
    def state(self) -> DuelState:
        """The state that the finished turns left."""
        return self.place.moment.state.until(self.place.done)

    @property
    def latest(self) -> Pair:
        return len(self.state.shooters) - 1, len(self.state.placers) - 1

    @property
    def pair(self) -> Pair:
        """The meeting on show."""
        return self.chosen or self.latest

    @cached_property
    def shooter(self) -> Shooter:
        return self.state.shooters[self.pair[0]]

    @cached_property
    def placer(self) -> Placer:
        return self.state.placers[self.pair[1]]

    @property
    def meetings(self) -> dict[Pair, Estimate]:
        """Those that have been measured so far."""
        return meetings.table(self.state, self.place.run.curve.values())
