"""The players of the board games. Each chooses moves for many positions at once."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from enum import StrEnum, auto
from functools import cached_property
from typing import ClassVar, NamedTuple

import numpy as np

from ai.compile.kernel import kernel
from ai.inarow.board import Board, Variant, positions_of
from ai.inarow.network import Network, Pass, outputs_of
from ai.inarow.rules import Position, Rules, best_action, legal_actions, random_action
from ai.inarow.search import mcts, minimax
from ai.inarow.search.mcts import Search, Tree
from ai.inarow.search.minimax import Minimax
from ai.inarow.search.model import NO_MODEL, Model
from ai.inarow.search.solving import answer, best_move, results
from ai.inarow.table import ABSENT, Table, index_of, rows_of
from ai.inarow.truth import Solved
from ai.lab.arrays import Array
from ai.lab.errors import UserError
from ai.lab.priority import give_way
from ai.lab.rng import new_stream
from ai.lab.threads import share, slices
from ai.methods.backprop import softmax

SIMULATIONS, DEPTH = 600, 5
UCT = Search(math.sqrt(2), uses_network=False)
PUCT = Search(1.5, uses_network=True, tactics=True)
CHOOSING = 8
"""The purpose of the random streams that players draw from."""


class Meaning(StrEnum):
    """What a player's number for each move is."""

    VALUE = auto()
    PROBABILITY = auto()
    VISITS = auto()
    """Its share of a search's simulations."""


class Thinking(NamedTuple):
    action: int
    value: float
    """Of the position, for the player to move. NaN if the player has no idea of it."""
    meaning: Meaning
    scores: dict[int, float]
    """By legal action."""
    prior: dict[int, float] | None = None


@kernel
def streams(seed: int, numbers: Array) -> Array:
    """A random stream for each of these numbers."""
    found = np.empty(len(numbers), np.uint64)
    for row in range(len(numbers)):
        found[row] = new_stream(seed, CHOOSING, numbers[row])[0]
    return found


@dataclass(frozen=True, eq=False)
class Player:
    variant: Variant

    at_once: ClassVar[int] = 512
    """How many positions it likes to be given in one call."""

    def choose(self, positions: Array, luck: Array) -> tuple[Array, Array]:
        """An action and a value for each of (n × 2) positions. `luck` has a stream for each."""
        raise NotImplementedError

    def think(self, board: Board, seed: int = 0) -> Thinking:
        """Its move, with a number for each legal one."""
        raise NotImplementedError

    def tuned(self, simulations: int = SIMULATIONS, depth: int = DEPTH) -> "Player":
        """The same player with this much search, if it searches."""
        return self

    def export(self) -> dict[str, object]:
        raise UserError("That player follows fixed rules, and has no model. Export a trained one.")

    def reply(self, boards: Sequence[Board], luck: Array) -> tuple[Array, Array]:
        """The same as `choose`. Only an agent cares how a position came about."""
        return self.choose(positions_of(boards), luck)

    def move(self, board: Board, seed: int = 0) -> tuple[int, float]:
        actions, values = self.reply([board], streams(seed, np.array([board.pieces])))
        return int(actions[0]), float(values[0])

    def costs(self, solved: Solved, seed: int = 0) -> Iterator[Array]:
        """What its move costs in each position so far, again and again. A mistake costs 1 or 2."""
        rows, costs = np.arange(len(solved)), np.zeros(len(solved), np.int8)
        for part in np.split(rows, rows[self.at_once :: self.at_once]):
            actions, _ = self.choose(solved.positions[part], streams(seed, part))
            costs[part] = solved.costs[part, actions]
            yield costs[: part[-1] + 1]

    def mistakes(self, solved: Solved) -> Array:
        *_, costs = self.costs(solved)
        return costs > 0


@kernel
def _at_random(rules: Rules, positions: Array, luck: Array) -> Array:
    actions = np.empty(len(positions), np.int64)
    for row in range(len(positions)):
        legal = legal_actions(rules, Position(positions[row, 0], positions[row, 1]))
        actions[row] = random_action(legal, luck[row : row + 1].copy())
    return actions


class RandomPlayer(Player):
    def choose(self, positions: Array, luck: Array) -> tuple[Array, Array]:
        return _at_random(self.variant.rules, positions, luck), np.full(len(positions), np.nan)

    def think(self, board: Board, seed: int = 0) -> Thinking:
        even = dict.fromkeys(board.legal, 1 / len(board.legal))
        return Thinking(*self.move(board, seed), Meaning.PROBABILITY, even)


@kernel
def _greedily(rules: Rules, positions: Array, scores: Array) -> Array:
    actions = np.empty(len(positions), np.int64)
    for row in range(len(positions)):
        legal = legal_actions(rules, Position(positions[row, 0], positions[row, 1]))
        actions[row] = best_action(legal, scores[row])
    return actions


class GreedyPlayer(Player):
    """It scores every action, and takes the best that is legal."""

    meaning = Meaning.VALUE
    at_once = 8192

    def scores(self, positions: Array) -> Array:
        """(n × actions). A policy's are logits, and one more may follow them: its value."""
        raise NotImplementedError

    def choose(self, positions: Array, luck: Array) -> tuple[Array, Array]:
        scores = self.scores(positions)
        actions = _greedily(self.variant.rules, positions, scores)
        if self.meaning is Meaning.VALUE:
            return actions, scores[np.arange(len(actions)), actions].astype(float)
        has_value = scores.shape[1] > self.variant.rules.actions
        return actions, scores[:, -1].astype(float) if has_value else np.full(len(actions), np.nan)

    def think(self, board: Board, seed: int = 0) -> Thinking:
        scores = self.scores(positions_of([board]))[0, : self.variant.rules.actions].astype(float)
        shown = scores if self.meaning is Meaning.VALUE else softmax(scores, board.mask)
        return Thinking(*self.move(board), self.meaning, {a: float(shown[a]) for a in board.legal})


@dataclass(frozen=True, eq=False)
class NetworkPlayer(GreedyPlayer):
    network: Network
    meaning: Meaning = Meaning.VALUE

    def scores(self, positions: Array) -> Array:
        return outputs_of(self.variant.rules, self.network, positions, Pass.blank(self.network))

    def export(self) -> dict[str, object]:
        actions, (weights, bias) = self.variant.rules.actions, self.network.layers[-1]
        layers = [*self.network.layers[:-1], (weights[:actions], bias[:actions])]
        last = "linear" if self.meaning is Meaning.VALUE else "softmax"
        model: dict[str, object] = {"layers": _as_json(layers, last)}
        if len(bias) > actions:
            model["baseline"] = {"weights": weights[-1].tolist(), "bias": float(bias[-1])}
        return model


def _as_json(layers: list[tuple[Array, Array]], last: str) -> list[dict[str, object]]:
    activations = [*["relu"] * (len(layers) - 1), last]
    return [
        {"weights": weights.tolist(), "bias": bias.tolist(), "activation": activation}
        for (weights, bias), activation in zip(layers, activations, strict=True)
    ]


@dataclass(frozen=True, eq=False)
class TablePlayer(GreedyPlayer):
    table: Table

    @cached_property
    def _index(self) -> Array:
        return index_of(self.table)

    def rows(self, positions: Array) -> Array:
        return rows_of(self.variant.rules, self.table, self._index, positions)

    def scores(self, positions: Array) -> Array:
        rows = self.rows(positions)
        scores = np.zeros((len(rows), self.variant.rules.actions), np.float32)
        scores[rows != ABSENT] = self.table.values[rows[rows != ABSENT]]
        return scores

    def export(self) -> dict[str, object]:
        """Each position that it has met, as digits that lead to it."""
        found: dict[str, list[float]] = {}
        level = [Board(self.variant)]
        while level:
            rows = self.rows(positions_of(level)).tolist()
            met = {
                b.position: (b, row) for b, row in zip(level, rows, strict=True) if row != ABSENT
            }
            found |= {str(b) or "-": self.table.values[row].tolist() for b, row in met.values()}
            level = [board.then(action) for board, _ in met.values() for action in board.legal]
        return {"table": found}


@dataclass(frozen=True, eq=False)
class MinimaxPlayer(Player):
    how: Minimax = Minimax(DEPTH)  # noqa: RUF009

    def tuned(self, simulations: int = SIMULATIONS, depth: int = DEPTH) -> Player:
        return replace(self, how=self.how._replace(depth=depth))

    def _search(self, how: Minimax, position: Position) -> tuple[int, float]:
        give_way()
        return minimax.search(self.variant.rules, how, position, np.zeros(0, minimax.NODE))[:2]

    def choose(self, positions: Array, luck: Array) -> tuple[Array, Array]:
        found = np.array([self._search(self.how, Position(*p)) for p in positions.tolist()])
        return found[:, 0].astype(np.int64), found[:, 1]

    def think(self, board: Board, seed: int = 0) -> Thinking:
        below = self.how._replace(depth=self.how.depth - 1)
        scores = {a: 0.0 - self._search(below, board.then(a).position)[1] for a in board.legal}
        return Thinking(*self.move(board), Meaning.VALUE, scores)


@dataclass(frozen=True, eq=False)
class SearchPlayer(Player):
    """Monte Carlo tree search: UCT, or with a model, AlphaZero."""

    search: Search = UCT
    model: Model = NO_MODEL
    simulations: int = SIMULATIONS

    def tuned(self, simulations: int = SIMULATIONS, depth: int = DEPTH) -> "SearchPlayer":
        return replace(self, simulations=simulations)

    def grow(self, positions: Array, luck: Array) -> tuple[Array, Array, Tree]:
        """The actions, the values, and the last position's tree."""
        rules, room = self.variant.rules, Pass.blank(self.model.first_side)
        # With no simulations it is the network alone, so it is not told about tactics either.
        search = self.search._replace(tactics=self.search.tactics and self.simulations > 0)
        tree = Tree.blank(rules, self.simulations)
        found = mcts.search_each(
            rules, search, self.model, tree, positions, self.simulations, room, luck
        )
        return *found, tree

    def choose(self, positions: Array, luck: Array) -> tuple[Array, Array]:
        most = max(20_000 // (self.simulations + 1), 1)
        parts = slices(len(positions), most) if len(positions) > most else [slice(None)]
        found = share(lambda p: self.grow(positions[p], luck[p])[:2], parts)  # Trees are large.
        actions, values = zip(*found, strict=True)
        return np.concatenate(actions), np.concatenate(values)

    def think(self, board: Board, seed: int = 0) -> Thinking:
        actions, values, tree = self.grow(
            positions_of([board]), streams(seed, np.array([board.pieces]))
        )
        root, shares = tree.nodes[0], np.zeros(mcts.MOST_ACTIONS)
        mcts.share_visits(tree, shares)
        prior = {action: float(root["prior"][action]) for action in board.legal}
        visits = {action: float(shares[action]) for action in board.legal}
        if not self.simulations and self.search.uses_network:
            return Thinking(int(actions[0]), float(values[0]), Meaning.PROBABILITY, prior)
        known = prior if any(prior.values()) else None
        return Thinking(int(actions[0]), float(values[0]), Meaning.VISITS, visits, known)

    def export(self) -> dict[str, object]:
        if not self.search.uses_network:
            return super().export()
        sides = [_as_json(side.layers, "linear") for side in self.model]
        return {"shared": sides[0][0], "first_player": sides[0][1:], "second_player": sides[1][1:]}


class PerfectPlayer(Player):
    """It wins at once if it can, and otherwise takes any best move, at random."""

    at_once = 8

    def moves(self, positions: Array, luck: Array) -> Iterator[tuple[int, int]]:
        for position, seed in zip(positions, luck.tolist(), strict=True):
            yield answer(best_move(Board.at(self.variant, position), seed))

    def choose(self, positions: Array, luck: Array) -> tuple[Array, Array]:
        parts = [slice(None)] if self.variant.is_small else slices(len(positions), 1)
        found = np.concatenate(share(lambda p: [*self.moves(positions[p], luck[p])], parts))
        return found[:, 0], found[:, 1].astype(float)

    def think(self, board: Board, seed: int = 0) -> Thinking:
        scores = {action: float(result) for action, result in answer(results(board)).items()}
        return Thinking(*self.move(board, seed), Meaning.VALUE, scores)
