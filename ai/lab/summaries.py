"""The few numbers that a learner reports for each round."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from ai.lab.arrays import Array

MAX_ROWS = 2**16


@dataclass(frozen=True)
class Summaries:
    """A row for every round, or in a long run for every 2nd, 4th, 8th... round."""

    rows: Array
    """Float32, (rows × the learner's columns). Row i is round (i + 1) · `every`."""
    every: int = 1

    @property
    def rounds(self) -> Array:
        return np.arange(1, len(self.rows) + 1) * self.every

    def extended(self, done: int, new: Array) -> Self:
        """Add the rows of the rounds that follow round `done`."""
        kept = new[-(done + 1) % self.every :: self.every]
        rows, every = np.concatenate([self.rows, kept]), self.every
        while len(rows) > MAX_ROWS:
            rows, every = rows[1::2], every * 2
        return type(self)(rows, every)

    def until(self, round_: int) -> Self:
        return type(self)(self.rows[: round_ // self.every], self.every)
