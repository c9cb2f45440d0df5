"""The truth that learners are measured against: what each move leads to under perfect play."""

from dataclasses import dataclass
from functools import cache, cached_property

import numpy as np

from ai.compile.kernel import kernel
from ai.inarow.board import Board, Variant, positions_of
from ai.inarow.rules import Position, Rules, key_of, legal_actions, mirrored, play, reward
from ai.lab.arrays import Array
from assets import PLAYERS

ILLEGAL = -2
SIGNS = {1: "+", 0: "=", -1: "-", ILLEGAL: "."}
"""How a file of solved positions writes each move's result."""


@dataclass(frozen=True, eq=False)
class Solved:
    """Positions with a move to make."""

    positions: Array
    """(n × 2): mine and theirs."""
    results: Array
    """(n × actions): +1 if a move wins, 0 if it draws, −1 if it loses, or ILLEGAL."""

    def __len__(self) -> int:
        return len(self.positions)

    @cached_property
    def legal(self) -> Array:
        return np.asarray(self.results != ILLEGAL)

    @cached_property
    def costs(self) -> Array:
        """How far each move falls short of the best: a mistake costs 1 or 2."""
        return np.asarray(self.results.max(axis=1, keepdims=True) - self.results)

    @cached_property
    def pieces(self) -> Array:
        return np.asarray(np.bitwise_count(self.positions).sum(axis=1), np.int64)

    @cached_property
    def random_mistakes(self) -> float:
        """The share of positions in which a random move is a mistake."""
        return float((self.costs > 0).mean(axis=1, where=self.legal).mean())

    @cached_property
    def _rows(self) -> dict[tuple[int, ...], int]:
        return {tuple(position): row for row, position in enumerate(self.positions.tolist())}

    def row(self, position: Position) -> int | None:
        return self._rows.get(position)

    @cached_property
    def good_shares(self) -> Array:
        """(n × actions): an equal share for each move that is no mistake."""
        good = self.legal & (self.costs == 0)
        return np.asarray(good / good.sum(axis=1, keepdims=True))

    def keys(self, rules: Rules) -> Array:
        """Of its positions and their mirror images, sorted."""
        return np.sort(_keys(rules, self.positions))


@kernel
def _children(rules: Rules, positions: Array) -> tuple[Array, Array]:
    """Where each move leads, and its result if it ends the game. Otherwise that is left at 2."""
    children = np.zeros((len(positions), rules.actions, 2), np.int64)
    results = np.full((len(positions), rules.actions), ILLEGAL, np.int8)
    for row in range(len(positions)):
        position = Position(positions[row, 0], positions[row, 1])
        for action in range(rules.actions):
            if legal_actions(rules, position) >> action & 1:
                after = play(rules, position, action)
                children[row, action, 0], children[row, action, 1] = after
                results[row, action] = 2 if legal_actions(rules, after) else reward(rules, after)
    return children, results


@cache
def every_position(rules: Rules) -> Solved:
    """Of a small game, with fewer pieces first. Values are worked back from the fullest boards."""
    levels, positions = [], np.zeros((1, 2), np.int64)
    while len(positions):
        children, results = _children(rules, positions)
        following, links = np.unique(children[results == 2], axis=0, return_inverse=True)
        levels.append((positions, results, links.ravel()))
        positions = following
    values = np.zeros(0, np.int8)
    for _, results, links in reversed(levels):
        results[results == 2] = -values[links]
        values = results.max(axis=1)
    return Solved(*(np.concatenate([level[part] for level in levels]) for part in (0, 1)))


@cache
def solved_positions(variant: Variant) -> Solved:
    """All of tic-tac-toe's, or for a larger game those that `glassbox solve` drew and solved."""
    if variant.is_small:
        return every_position(variant.rules)
    text = (PLAYERS / variant.id / "positions.txt").read_text(encoding="utf-8")
    moves, results = zip(*map(str.split, text.splitlines()), strict=True)
    values = {sign: value for value, sign in SIGNS.items()}
    table = np.array([[values[sign] for sign in signs] for signs in results], np.int8)
    return Solved(positions_of(Board.read(variant, each) for each in moves), table)


@kernel
def _keys(rules: Rules, positions: Array) -> Array:
    keys = np.empty(2 * len(positions), np.int64)
    for row in range(len(positions)):
        position = Position(positions[row, 0], positions[row, 1])
        keys[2 * row] = key_of(rules, position)
        keys[2 * row + 1] = key_of(rules, mirrored(rules, position))
    return keys
