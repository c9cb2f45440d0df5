"""A tree's split to work out by hand."""

from collections.abc import Iterator

import numpy as np
from numpy.random import Generator

from ai.battleship.shooter.explain import Node
from ai.battleship.shooter.learner import Growth, ShooterState
from ai.battleship.shooter.settings import ShooterSettings
from ai.battleship.trees.forest import LEAF
from ai.coursework.worksheets.problems import SLACK, Answer, Maker, Problem, Table
from ai.lab.run import Moment
from ai.methods import tree

FEWEST_ROWS, MOST_ROWS, LEAST_GAIN = 40, 5000, 0.01


def pose(
    moment: Moment[ShooterSettings, ShooterState, Growth], rng: Generator, decimals: int
) -> Iterator[Problem]:
    """Counts are whole, so nothing is rounded."""
    forest = moment.record.tree
    rows, asks = forest.rows[forest.nodes], forest.threshold[forest.nodes] != LEAF
    for at in rng.permutation(np.flatnonzero(asks & (rows >= FEWEST_ROWS) & (rows <= MOST_ROWS))):
        if _is_telling(node := Node(forest, forest.nodes.start + int(at), 0)):
            yield _problem(node, f"tree {moment.round:,}, node {at + 1:,}")


def _is_telling(node: Node) -> bool:
    """Both sides are mixed and counted in whole ships, and leaving out their weights would show."""
    sides = node.no, node.yes
    return (
        node.gain >= LEAST_GAIN
        and all(0 < s.ships < s.rows and abs(s.chance * s.rows - s.ships) < 1e-3 for s in sides)
        and abs(sum(side.impurity for side in sides) / 2 - node.impurity_after) >= LEAST_GAIN
    )


def _problem(node: Node, source: str) -> Problem:
    no, yes = (np.arange(side.rows) < side.ships for side in (node.no, node.yes))
    labels = np.concatenate([no, yes])
    before, after = tree.gini(labels), tree.remainder(labels, np.arange(len(labels)) < len(no))
    counts: Table = [
        [name, side.ships, side.rows - side.ships]
        for name, side in (("no", node.no), ("yes", node.yes))
    ]
    return Problem(
        source,
        f"A Battleship tree splits its training rows by asking of each square “{node.question}” "
        "In a group of rows, p is the share of ships.",
        [
            "Gini = 2p(1 − p),    gain = before − after",
            "after = Σ the group's share of the rows · its Gini",
        ],
        [[["answer", "ship rows", "water rows"], *counts]],
        [
            Answer("the impurity before", before, node.impurity, SLACK),
            Answer("the impurity of the yes group", tree.gini(yes), node.yes.impurity, SLACK),
            Answer("the impurity after", after, node.impurity_after, SLACK),
            Answer("the gain", before - after, node.gain, SLACK),
        ],
    )


GINI = Maker("Gini split", "battleship", pose, 100, 5000, {"rows": 20_000, "depth": 14})
