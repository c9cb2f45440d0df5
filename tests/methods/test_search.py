"""The board games' searches are compared with these in `tests/inarow/test_search.py`."""

import numpy as np
import pytest

from ai.methods import mcts
from ai.methods.minimax import alphabeta, minimax
from tests.reference.inarow import Position, solve


@pytest.mark.parametrize("moves", [(4, 1, 0), (4, 0, 8), (4, 1, 0, 8), (0, 4, 8, 2)])
def test_alpha_beta_gives_the_value_or_a_bound_on_it(moves):
    position = Position.after("tic-tac-toe", moves)
    value = solve(position)
    assert minimax(position, 9) == alphabeta(position, 9) == value
    assert value <= alphabeta(position, 9, value + 0.1, value + 0.2) <= value + 0.1
    assert value >= alphabeta(position, 9, value - 0.2, value - 0.1) >= value - 0.1


def test_selections_worked_by_hand():
    prior, visits, q = np.array([0.2, 0.8]), np.array([1.0, 2.0]), np.array([0.0, -0.5])
    assert [mcts.select_move(prior, visits, q, c) for c in (1.4, 1.6)] == [0, 1]
    assert [mcts.select_uct(prior, visits, q[::-1], c) for c in (1.4, 1.5)] == [1, 0]
    assert mcts.select_uct(prior, np.array([5.0, 0.0]), q, 0) == 1


def test_uct_finds_the_only_move_that_does_not_lose():
    rng = np.random.default_rng(0)

    def evaluate(position):
        return np.zeros(len(position.legal)), mcts.playout(position, rng)

    root = mcts.Node(Position.after("tic-tac-toe", (0, 4, 1)), evaluate)
    for _ in range(300):
        mcts.simulate(root, evaluate, mcts.select_uct, 1.4)
    assert root.visits.sum() == 300
    assert root.position.legal[root.visits.argmax()] == 2
