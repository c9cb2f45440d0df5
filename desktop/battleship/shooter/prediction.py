"""Following a forest's predictions: shot by shot, tree by tree and question by question."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property, partial
from typing import NamedTuple

from PySide6.QtCore import QObject

from ai.battleship.players.shooters import ForestShooter, aim
from ai.battleship.rules import HIDDEN, SQUARE_NAMES, Observation
from ai.battleship.shooter.explain import Explanation, Node, explain, lineage
from ai.battleship.study import Replay, replay
from ai.lab.arrays import Array
from ai.lab.words import counted
from desktop.base.worker import Worker
from desktop.views.timeline import Playback, stop_after

QUESTION, TREE, SHOT = SIZES = ("question", "tree", "shot")
LABELS = {QUESTION: "Question", TREE: "Tree", SHOT: "Shot"}


class Reading(NamedTuple):
    """A forest's map of one position, and how it came to one square's chance."""

    shooter: ForestShooter
    view: Observation
    chances: Array
    best: int
    square: int
    explanation: Explanation


def read(shooter: ForestShooter, view: Observation, square: int | None = None) -> Reading:
    """By default for the square that it would fire at. Call this on a worker."""
    best, chances = aim(shooter, view)
    square = best if square is None else square
    return Reading(shooter, view, chances, best, square, explain(shooter, view, square))


def read_game(shooter: ForestShooter, fleet: Array) -> tuple[list[Reading], Replay]:
    """A whole game against one fleet. Call this on a worker."""
    game, readings = replay(shooter, fleet, shooter.rules), []
    for shot, (square, chances) in enumerate(zip(game.target.shots, game.maps, strict=True)):
        view = game.target.until(shot).view
        why = explain(shooter, view, square)
        readings.append(Reading(shooter, view, chances, square, square, why))
    return readings, game


@dataclass(frozen=True)
class Predicting:
    """What the Predict and Sandbox panels show."""

    reading: Reading
    game: Replay | None
    shot: int
    tree: int
    asked: int | None
    """The depth that the square has come to in the tree, or None once all have voted."""
    opened: Node | None
    """A branch that the user has opened, off the square's own path."""
    picked: int | None
    """A feature that the user has clicked."""

    @property
    def name(self) -> str:
        return SQUARE_NAMES[self.reading.square]

    @property
    def trees(self) -> int:
        return self.reading.shooter.forest.trees

    @cached_property
    def own_path(self) -> list[Node]:
        return self.reading.explanation.path(self.tree)

    @cached_property
    def path(self) -> list[Node]:
        """The square's own path, or the one that it would take from the opened branch."""
        if not self.opened:
            return self.own_path
        why = self.reading.explanation
        path = lineage(why.forest, self.tree, self.opened.number)
        while not (node := path[-1]).is_leaf:
            path.append(node.yes if why.answer(node) else node.no)
        return path

    @property
    def node(self) -> Node | None:
        return None if self.asked is None else self.own_path[self.asked]

    @property
    def feature(self) -> int | None:
        """The feature to light up in every panel."""
        if self.picked is None and self.node and not self.node.is_leaf:
            return self.node.feature
        return self.picked

    @property
    def voted(self) -> int:
        """How many trees have voted."""
        return self.tree + self.node.is_leaf if self.node else self.trees

    def sentence(self) -> str:
        why, tree = self.reading.explanation, f"Tree {self.tree + 1:,}"
        if self.opened:
            return (
                f"{self.name} does not come this way. If it did, {tree.lower()} would vote "
                f"{self.path[-1].chance:.0%}."
            )
        if not (node := self.node):
            return self._verdict()
        if node.is_leaf:
            so_far = f" The first {self.voted:,} average {why.votes[: self.voted].mean():.0%}."
            return (
                f"{tree} votes {node.chance:.0%} for {self.name}: of {counted(node.rows, 'row')} "
                f"that trained this leaf, {node.ships:,} held a ship.{so_far * (self.voted > 1)}"
            )
        return (
            f"{tree} asks of {self.name}: “{node.question}” {'Yes' if why.answer(node) else 'No'}, "
            f"so its chance goes from {node.chance:.1%} to "
            f"{self.own_path[node.depth + 1].chance:.1%}."
        )

    def _verdict(self) -> str:
        _, view, chances, best, square, why = self.reading
        give = f"{counted(self.trees, 'tree')} give{'s' * (self.trees == 1)}"
        if view.squares[square] != HIDDEN:
            return f"{self.name} has been fired at, so the forest passes it over."
        if square != best:
            return (
                f"Its {give} {self.name} a {why.chance:.1%} chance of hiding a ship. "
                f"The forest prefers {SQUARE_NAMES[best]}, at {chances[best]:.1%}."
            )
        reason = f"its {give} it a {why.chance:.0%} chance, the best on the board."
        if not self.game:
            return f"The forest would fire at {self.name}: {reason}"
        log = self.game.target.log
        result = "It hits." if log[self.shot].hit else "It misses."
        if self.shot == len(log) - 1:
            result = f"That sinks the fleet, in {len(log)} shots."
        return f"The forest fires at {self.name}: {reason} {result}"


class Bookmark(NamedTuple):
    """A place in a prediction. What another forest does not have is taken as near as may be."""

    shot: int = 0
    tree: int = 0
    asked: int | None = None
    square: int | None = None


class Prediction(Playback):
    """Each shot has a cursor for every level of every tree, and a last one for the vote."""

    def __init__(self, parent: QObject, sizes: Sequence[str] = SIZES) -> None:
        super().__init__(parent, {size: LABELS[size] for size in sizes})
        self._worker = Worker(self)
        self._readings: list[Reading] = []
        self._game: Replay | None = None
        self._inspected: dict[int, Reading] = {}
        """At most one: the square that the user chose at a shot."""
        self._levels = self._span = 1
        self._tree = 0
        self._opened: Node | None = None
        self._picked: int | None = None
        self.wanted: Bookmark | None = None
        """Where to stand in the next positions that it follows."""

    @property
    def shot(self) -> int:
        return self.cursor // self._span

    @property
    def scene(self) -> Predicting | None:
        if not self._readings:
            return None
        reading, asked = self._reading(self.shot), None
        if self.cursor != self._vote(self.shot):
            asked = min(self.cursor % self._span % self._levels, self._leaf(reading, self._tree))
        return Predicting(
            reading, self._game, self.shot, self._tree, asked, self._opened, self._picked
        )

    @property
    def bookmark(self) -> Bookmark:
        if not (scene := self.scene):
            return Bookmark()
        square = None if scene.reading.square == scene.reading.best else scene.reading.square
        return Bookmark(scene.shot, scene.tree, scene.asked, square)

    def follow(self, readings: list[Reading], game: Replay | None = None) -> None:
        """Take up these positions, by default at the vote of the same shot as before."""
        shot, tree, asked, square = self.wanted or Bookmark(self.shot, self._tree)
        forest = readings[0].shooter.forest
        self._worker.cancel()
        self._readings, self._game, self._inspected, self.wanted = readings, game, {}, None
        self._levels = int(forest.depths.max()) + 1
        self._span = forest.trees * self._levels + 1
        shot, self._tree = min(shot, len(readings) - 1), min(tree, forest.trees - 1)
        cursor = self._vote(shot)
        if asked is not None:
            cursor = shot * self._span + self._tree * self._levels + min(asked, self._levels - 1)
        self.load(self._vote(len(readings) - 1), self._next_stop, self._locate, cursor)
        if square is not None:
            self.inspect(square)

    def seek(self, position: int) -> None:
        shot, within = divmod(min(max(position, 0), self.extent), self._span)
        if within < self._span - 1:
            self._tree = within // self._levels
        if shot not in self._inspected:
            self._inspected = {}
        self._opened = self._picked = None
        super().seek(position)

    def show_shot(self, shot: int) -> None:
        self.pause()
        self.seek(self._vote(shot))

    def show_tree(self, tree: int, depth: int | None = None) -> None:
        """Go to a question of a tree, or by default to its leaf."""
        if not self._readings:
            return
        reading = self._reading(self.shot)
        tree = min(tree, reading.shooter.forest.trees - 1)
        depth = self._leaf(reading, tree) if depth is None else depth
        self.pause()
        self.seek(self.shot * self._span + tree * self._levels + depth)

    def open(self, node: Node) -> None:
        why = self._reading(self.shot).explanation
        if node.is_in(why.forest.part(self._tree, self._tree + 1)):
            self._opened = None if node in why.path(self._tree) else node
            self.moved.emit()

    def pick(self, feature: int) -> None:
        self._picked = None if feature == self._picked else feature
        self.moved.emit()

    def inspect(self, square: int) -> None:
        """Explain another square of this position."""
        shot, (shooter, view, *_) = self.shot, self._readings[self.shot]

        def show(reading: Reading) -> None:
            self._inspected = {shot: reading}
            self.seek(self.cursor)

        self.pause()
        self._worker.ask(partial(read, shooter, view, square), show)

    def _reading(self, shot: int) -> Reading:
        return self._inspected.get(shot) or self._readings[shot]

    def _vote(self, shot: int) -> int:
        return (shot + 1) * self._span - 1

    @staticmethod
    def _leaf(reading: Reading, tree: int) -> int:
        return reading.explanation.path(tree)[-1].depth

    def _stops(self, size: str, shot: int, trees: range) -> Iterator[int]:
        """The stops in some of a shot's trees, and its vote."""
        if not 0 <= shot < len(self._readings):
            return
        reading = self._reading(shot)
        for tree in trees if size != SHOT else ():
            if 0 <= tree < reading.shooter.forest.trees:
                root = shot * self._span + tree * self._levels
                leaf = root + self._leaf(reading, tree)
                yield from range(root if size == QUESTION else leaf, leaf + 1)
        yield self._vote(shot)

    def _next_stop(self, size: str, cursor: int, direction: int) -> int | None:
        shot, tree = cursor // self._span, cursor % self._span // self._levels
        nearby = [
            *self._stops(size, shot - 1, range(0)),
            *self._stops(size, shot, range(tree - 1, tree + 2)),
            *self._stops(size, shot + 1, range(1)),
        ]
        return stop_after(nearby, cursor, direction)

    def _locate(self, cursor: int) -> str:
        tree = "the vote" if cursor == self._vote(self.shot) else f"tree {self._tree + 1:,}"
        return f"Shot {self.shot + 1} · {tree}" if self._game else tree.capitalize()
