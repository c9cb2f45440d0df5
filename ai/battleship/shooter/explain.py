"""Opening a forest: its trees node by node, and why it gives a square the chance that it does."""

from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from ai.battleship.players.shooters import ForestShooter
from ai.battleship.rules import Observation
from ai.battleship.trees.feature_names import FEATURES
from ai.battleship.trees.forest import LEAF, Forest, paths
from ai.lab.arrays import Array


@dataclass(frozen=True, eq=False)
class Node:
    """A node of a shooter's forest. Its children and its numbers are read when asked for."""

    forest: Forest
    number: int
    depth: int

    @property
    def is_leaf(self) -> bool:
        return bool(self.forest.threshold[self.number] == LEAF)

    @property
    def feature(self) -> int:
        return int(self.forest.feature[self.number])

    @property
    def question(self) -> str:
        """Its question in plain words. A leaf has none."""
        threshold = int(self.forest.threshold[self.number])
        return "" if self.is_leaf else FEATURES[self.feature].question(threshold)

    @property
    def no(self) -> "Node":
        return Node(self.forest, int(self.forest.child[self.number]), self.depth + 1)

    @property
    def yes(self) -> "Node":
        return Node(self.forest, int(self.forest.child[self.number]) + 1, self.depth + 1)

    @property
    def rows(self) -> int:
        """How many training rows reached it. A row that was drawn twice counts twice."""
        return int(self.forest.rows[self.number])

    @property
    def ships(self) -> int:
        """How many of them were ships. Under a teacher's labels, how many it expected."""
        return round(float(self.forest.total[self.number]))

    @property
    def chance(self) -> float:
        return float(self.forest.total[self.number]) / self.rows

    @property
    def impurity(self) -> float:
        return float(gini(self.chance))

    @property
    def impurity_after(self) -> float:
        """Its children's impurity, weighted by their rows."""
        return (self.no.rows * self.no.impurity + self.yes.rows * self.yes.impurity) / self.rows

    @property
    def gain(self) -> float:
        """How far its question lowers the impurity. Each split is chosen to make this largest."""
        return self.impurity - self.impurity_after

    def is_in(self, forest: Forest) -> bool:
        """Whether it is a node of one of that forest's trees."""
        nodes = forest.nodes
        return forest.child is self.forest.child and nodes.start <= self.number < nodes.stop

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Node):
            return NotImplemented
        return other.number == self.number and other.forest.child is self.forest.child

    def __hash__(self) -> int:
        return self.number


def gini(chance: ArrayLike) -> Array:
    """Gini impurity, 2p(1 − p): the chance that two rows drawn at random have different labels."""
    p = np.asarray(chance, float)
    return np.asarray(2 * p * (1 - p))


def root(forest: Forest, tree: int) -> Node:
    return Node(forest, int(forest.roots[tree]), 0)


def splits(forest: Forest, tree: int) -> list[Node]:
    """A tree's questions, level by level. No split depends on those beside it."""
    nodes = [root(forest, tree)]
    for node in nodes:
        if not node.is_leaf:
            nodes += [node.no, node.yes]
    return [node for node in nodes if not node.is_leaf]


def lineage(forest: Forest, tree: int, number: int) -> list[Node]:
    """The nodes from a tree's root down to the one with this number."""
    start = int(forest.roots[tree])
    asking = start + np.flatnonzero(forest.threshold[start:number] != LEAF)
    numbers = [number]
    while numbers[-1] > start:
        numbers.append(int(asking[(numbers[-1] - start - 1) // 2]))
    return [Node(forest, number, depth) for depth, number in enumerate(reversed(numbers))]


def cut_back(shooter: ForestShooter, splits: int) -> ForestShooter:
    """The shooter as it would be if its last tree had only its first few splits."""
    forest = shooter.forest
    start, end = forest.roots[-2:]
    later = start + np.flatnonzero(forest.threshold[start:end] != LEAF)[splits:]
    threshold, child = forest.threshold.copy(), forest.child.copy()
    threshold[later], child[later] = LEAF, later
    return replace(shooter, forest=forest._replace(threshold=threshold, child=child))


def visits(shooter: ForestShooter, view: Observation, tree: int) -> Array:
    """The nodes that every square passes in one tree: (levels, 100)."""
    one = shooter.forest.part(tree, tree + 1)
    return paths(one, shooter.rows(view.batch())[0])[:, :, 0]


def importance(forest: Forest) -> Array:
    """Each feature's share of the impurity that a tree removes, averaged over the trees."""
    nodes = forest.nodes
    asking = nodes.start + np.flatnonzero(forest.threshold[nodes] != LEAF)

    def mixed(at: Array) -> Array:
        return np.asarray(forest.rows[at] * gini(forest.total[at] / forest.rows[at]))

    gains = mixed(asking) - mixed(forest.child[asking]) - mixed(forest.child[asking] + 1)
    tree = np.searchsorted(forest.roots, asking, side="right") - 1
    gains /= np.maximum(np.bincount(tree, gains)[tree], 1e-12)
    shares = np.bincount(forest.feature[asking], gains, len(FEATURES))
    return shares / max(float(shares.sum()), 1e-12)


class Explanation(NamedTuple):
    """How a forest came to its chance for one square."""

    forest: Forest
    values: Array
    """The square's features, as far as the forest uses them."""
    visits: Array
    """The nodes that it passes: (levels, trees)."""

    @property
    def votes(self) -> Array:
        """Each tree's chance."""
        return np.asarray(self.forest.value[self.visits[-1]], float)

    @property
    def chance(self) -> float:
        return float(self.votes.sum() / max(1, self.forest.trees))

    @property
    def base(self) -> float:
        """The chance before any question: the share of ships in the training rows."""
        roots = self.forest.value[self.visits[0]]
        return float(roots.sum(dtype=float) / max(1, self.forest.trees))

    @property
    def contributions(self) -> Array:
        """How far each feature's questions moved the chance. With `base` they sum to `chance`."""
        moves = np.diff(self.forest.value[self.visits].astype(float), axis=0)
        asked = self.forest.feature[self.visits[:-1]]
        sums = np.bincount(asked.ravel(), moves.ravel(), len(self.values))
        return sums / max(1, self.forest.trees)

    def path(self, tree: int) -> list[Node]:
        """The square's way through one tree, from the root to its leaf."""
        numbers = np.unique(self.visits[:, tree]).tolist()
        return [Node(self.forest, number, depth) for depth, number in enumerate(numbers)]

    def answer(self, node: Node) -> bool:
        return bool(self.values[node.feature] > self.forest.threshold[node.number])


def explain(shooter: ForestShooter, view: Observation, square: int) -> Explanation:
    values = shooter.rows(view.batch())[0, square]
    return Explanation(shooter.forest, values, paths(shooter.forest, values[None])[:, 0])
