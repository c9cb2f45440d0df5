"""The training boards of a shooter, one at a time, to be shown."""

from typing import NamedTuple

import numpy as np

from ai.battleship.rules import Observation
from ai.battleship.shooter.learner import Pool, ShooterState, training_boards
from ai.battleship.shooter.settings import ShooterSettings
from ai.battleship.trees.feature_names import width_for
from ai.battleship.trees.features import describe
from ai.lab.arrays import Array


class Example(NamedTuple):
    """A training board, and the labelled rows that it gives."""

    fleet: Array
    view: Observation
    squares: Array
    """The square of each row."""
    columns: tuple[int, ...]
    """The feature of each column."""
    rows: Array
    labels: Array


def example(
    state: ShooterState, settings: ShooterSettings, seed: int, pool: Pool, board: int = 0
) -> Example:
    """One of the real boards in a pool."""
    one = pool._replace(first=pool.first + board % pool.boards)
    boards = training_boards(state, settings, seed, one, fleets=1)
    at, columns = board % len(boards.fleets), settings.columns
    squares = np.flatnonzero(boards.used[at])
    rows = describe(boards.views, width_for(max(columns)))[at, squares][:, columns]
    view = Observation(*(part[at] for part in boards.views))
    return Example(boards.fleets[at], view, squares, columns, rows, boards.labels[at, squares])
