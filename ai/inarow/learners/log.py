"""Where a training kernel writes down one round, so that the window shows nothing else."""

from typing import NamedTuple

import numpy as np

from ai.compile.kernel import inner
from ai.inarow.rules import Position, Rules
from ai.lab.arrays import Array

MOST_OUTPUTS = 10
MOVE = np.dtype([("action", "i8"), ("is_random", "?")])
UPDATE = np.dtype(
    [
        *((name, "i8") for name in ("moves", "mine", "theirs", "action", "source", "outputs")),
        *((name, "f8") for name in ("estimate", "target")),
        ("error", "f4", MOST_OUTPUTS),
    ]
)
"""How many of the game's moves came before it. The position and action that it learns from, and
which example or past move that is. The outputs that have an error. The estimate that is corrected,
its target, and ∂loss/∂output."""


class Log(NamedTuple):
    moves: Array
    updates: Array
    """Empty for rounds that nobody will look at."""
    counts: Array
    """How many moves, and how many updates, the latest round has had."""

    @classmethod
    def blank(cls, rules: Rules, updates: int) -> "Log":
        return cls(np.zeros(rules.cells, MOVE), np.zeros(updates, UPDATE), np.zeros(2, np.int64))

    def trimmed(self) -> tuple[Array, Array]:
        return self.moves[: self.counts[0]], self.updates[: self.counts[1]]


@inner
def log_move(log: Log, action: int, is_random: bool) -> None:
    row = log.moves[log.counts[0]]
    row["action"], row["is_random"] = action, is_random
    log.counts[0] += 1


@inner
def log_update(
    log: Log,
    position: Position,
    action: int,
    source: int,
    correction: tuple[float, float],
    outputs: int,
    error: Array,
) -> None:
    if len(log.updates):
        row = log.updates[log.counts[1]]
        row["moves"], row["action"], row["source"] = log.counts[0], action, source
        row["mine"], row["theirs"] = position
        row["estimate"], row["target"] = correction
        row["outputs"] = outputs
        for output in range(len(error)):
            row["error"][output] = error[output]
        log.counts[1] += 1
