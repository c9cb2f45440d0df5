"""The features in plain words, and the questions that a tree asks about them."""

from typing import NamedTuple

from ai.battleship.rules import ROWS, WATER
from ai.battleship.trees import features
from ai.battleship.trees.features import AROUND, DIRECTIONS

GROUPS = {
    "basics": range(features.BASICS, features.NEIGHBOURS),
    "neighbours": range(features.NEIGHBOURS, features.RUNS),
    "runs": range(features.RUNS, features.FITS),
    "fits": range(features.FITS, features.SHARES),
    "shares": range(features.SHARES, features.FEATURES),
}
_WAYS = ("up", "down", "left", "right")
_SEEN = ("water", "hidden", "hit")


class Feature(NamedTuple):
    name: str
    kind: str = "count"
    """How a value reads: as a "square", a "row", a "column", a "count" or a "percent"."""
    offset: tuple[int, int] | None = None
    """For a square that is looked at: how many rows down and columns right it lies."""
    direction: tuple[int, int] | None = None
    """For a run: the way that it goes. Its value is its length in squares."""

    def show(self, value: int) -> str:
        """A value in words."""
        if self.kind == "square":
            return _SEEN[min(value, 2)]
        if self.kind == "row":
            return ROWS[min(value, len(ROWS) - 1)]
        return f"{value + (self.kind == 'column')}{'%' * (self.kind == 'percent')}"

    def question(self, threshold: int) -> str:
        """The question whose answer is yes for values above a threshold."""
        if self.kind == "square":
            return f"{self.name}: {'not water' if threshold == WATER else 'a hit'}?"
        if self.kind in ("row", "column"):
            return f"{self.name} past {self.show(threshold)}?"
        if self.kind == "count" and threshold == 0:
            return f"any {self.name}?"
        if self.kind == "count":
            return f"{threshold + 1} or more {self.name}?"
        return f"{self.name} over {self.show(threshold)}?"


def _neighbour(down: int, right: int) -> Feature:
    vertical = f"{abs(down)} {'down' if down > 0 else 'up'}" if down else ""
    sideways = f"{abs(right)} {'right' if right > 0 else 'left'}" if right else ""
    return Feature(", ".join(filter(None, (vertical, sideways))), "square", (down, right))


FEATURES = (
    Feature("row", "row"),
    Feature("column", "column"),
    Feature("this square", "square", (0, 0)),
    Feature("hits so far"),
    Feature("misses so far"),
    *(_neighbour(down, right) for down, right in AROUND),
    *(
        Feature(f"{what} {way}", direction=direction)
        for what in ("free squares", "hits running")
        for way, direction in zip(_WAYS, DIRECTIONS, strict=True)
    ),
    Feature("free squares up + down"),
    Feature("free squares left + right"),
    Feature("hits running up + down"),
    Feature("hits running left + right"),
    *(Feature(f"fits of length {length}") for length in (5, 4, 3, 2)),
    Feature("fits clear of hits"),
    Feature("fits through 1 hit"),
    Feature("fits through 2 hits"),
    Feature("fits through 3+ hits"),
    Feature("hits not known sunk"),
    Feature("ship squares afloat"),
    Feature("clear fits at the best square"),
    Feature("2+ hit fits at the best square"),
    Feature("clear fits behind the best"),
    Feature("share of hit ships", "percent"),
    Feature("share of unfound ships", "percent"),
    Feature("share of all ships", "percent"),
    Feature("share against the best", "percent"),
    Feature("the best square's share", "percent"),
    Feature("squares of unfound ships"),
)
"""Every feature, by its column. A "fit" is a placement that agrees with the view."""


def width_for(feature: int) -> int:
    """How many columns have to be made to get this one."""
    return max(features.RUNS, next(group.stop for group in GROUPS.values() if feature in group))
