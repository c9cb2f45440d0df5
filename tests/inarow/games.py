"""Seeded positions, and learners' small runs."""

import numpy as np
import pytest

from ai import catalog
from ai.inarow.board import VARIANTS, Board
from ai.inarow.search.solving import sensible_actions
from ai.lab.run import Run
from tests.reference.inarow import Position

both_games = pytest.mark.parametrize("variant", VARIANTS.values(), ids=VARIANTS)


def plain(board):
    return Position.after(board.variant.id, board.moves)


def boards(variant, count, fewest, most):
    """With so many pieces, no win in one, and a move that does not lose at once."""
    rng, found = np.random.default_rng(1), []
    while len(found) < count:
        board, pieces = Board(variant), rng.integers(fewest, most + 1)
        while (actions := sensible_actions(board)) and board.pieces < pieces:
            board = board.then(int(rng.choice(actions)))
        found += [board] * bool(actions)
    return found


def begin(variant, name, seed=3, **changes):
    return Run.begin(catalog.learner(name, variant.id), seed=seed, changes=changes)


def layers_of(network):
    return [(weights.astype(float), bias.astype(float)) for weights, bias in network.layers]


def flat(layers):
    return np.concatenate([part.ravel() for layer in layers for part in layer])


def assert_same_change(before, after, expected):
    """Between two of a kernel's networks, as in the plain form's layers."""
    start = flat(layers_of(before))
    assert np.abs(flat(expected) - start).max() > 1e-5
    np.testing.assert_allclose(flat(after.layers) - start, flat(expected) - start, 1e-3, 3e-7)
