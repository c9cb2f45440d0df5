"""Sharing work between cores. Kernels and scikit-learn's trees both release the interpreter."""

import os
from collections.abc import Callable, Sequence
from multiprocessing.pool import ThreadPool
from typing import TypeVar

T = TypeVar("T")
U = TypeVar("U")

CORES = min(os.cpu_count() or 1, 4)


def share(work: Callable[[T], U], items: Sequence[T]) -> list[U]:
    """Map in order, on daemon threads, so that quitting never waits for a long fit."""
    if len(items) < 2 or CORES < 2:
        return [work(item) for item in items]
    with ThreadPool(CORES) as pool:
        return pool.map(work, items, chunksize=1)


def slices(count: int, most: int) -> list[slice]:
    """Cut `count` items into slices of at most `most`, and into one for each core at least."""
    size = max(1, min(most, -(-count // CORES)))
    return [slice(start, min(start + size, count)) for start in range(0, count, size)]
