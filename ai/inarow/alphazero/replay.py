"""The examples that AlphaZero has made. They only grow, so a run's checkpoints share them."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from ai.inarow.alphazero.selfplay import EXAMPLE
from ai.lab.arrays import Array

BLOCK = 2**15
_RAW = np.dtype((np.void, EXAMPLE.itemsize))
"""NumPy copies records a field at a time, and plain bytes many times faster."""


@dataclass(frozen=True, eq=False)
class Examples:
    """Numbered from the run's first, in blocks. The oldest blocks are let go."""

    blocks: tuple[Array, ...] = ()
    count: int = 0

    @classmethod
    def of(cls, newest: Array, count: int) -> Self:
        start = count - len(newest)
        return cls((np.zeros(BLOCK, _RAW),) * bool(start % BLOCK), start).extended(newest)

    def own(self, needed: int) -> Self:
        """A copy that can be extended without changing this one, with the newest `needed`."""
        kept = self.blocks[-(needed // BLOCK + 2) :]
        return type(self)((*kept[:-1], *(block.copy() for block in kept[-1:])), self.count)

    def extended(self, new: Array) -> Self:
        """It writes in the last block, so call `own` before the first of a series."""
        blocks, count, new = self.blocks, self.count, new.view(_RAW)
        while len(new):
            if not (at := count % BLOCK):
                blocks += (np.zeros(BLOCK, _RAW),)
            part, new = new[: BLOCK - at], new[BLOCK - at :]
            blocks[-1][at : at + len(part)] = part
            count += len(part)
        return type(self)(blocks, count)

    def newest(self, count: int) -> Array:
        first = self.count - count - ((self.count - 1) // BLOCK + 1 - len(self.blocks)) * BLOCK
        return np.concatenate([np.zeros(0, _RAW), *self.blocks])[first:][:count].view(EXAMPLE)

    def take(self, numbers: Array) -> Array:
        found, order = np.empty(len(numbers), _RAW), np.argsort(numbers)
        first = (self.count - 1) // BLOCK + 1 - len(self.blocks)
        edges = np.searchsorted(numbers[order], (first + np.arange(len(self.blocks) + 1)) * BLOCK)
        places = numbers[order] % BLOCK
        for block, start, end in zip(self.blocks, edges.tolist(), edges[1:].tolist(), strict=False):
            if start < end:
                found[order[start:end]] = block[places[start:end]]
        return found.view(EXAMPLE)
