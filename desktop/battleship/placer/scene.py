"""What the placer's panels show at one place in a run."""

from collections.abc import Callable
from dataclasses import dataclass

from ai.battleship.placer.learner import FLEETS_A_ROUND, Labelling, PlacerState
from ai.battleship.placer.settings import PlacerSettings
from ai.battleship.players.placers import RANDOM, Placer
from desktop.views.stepping import Place

PlacerPlace = Place[PlacerSettings, PlacerState, Labelling]
GROWN = FLEETS_A_ROUND + 1
"""Cursors 1 to 100 are a batch's fleets, and at this one its trees have grown."""


@dataclass(frozen=True)
class Scene:
    place: PlacerPlace
    learned: PlacerState
    """The state that the finished batches left."""
    go: Callable[[int], object]
    """Move to another cursor of this batch."""

    @property
    def batch(self) -> Labelling:
        return self.place.moment.record

    @property
    def labelled(self) -> int:
        """How many of this batch's fleets have been played."""
        return min(self.place.cursor, FLEETS_A_ROUND)

    @property
    def index(self) -> int:
        """The fleet on show, within its batch."""
        return max(self.labelled - 1, 0)

    @property
    def number(self) -> int:
        """The fleet on show, within the run."""
        return (self.place.round - 1) * FLEETS_A_ROUND + self.index

    @property
    def placer(self) -> Placer:
        return self.learned.placer if self.learned.round else RANDOM
