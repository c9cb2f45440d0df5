"""Work on all cores. Kernels and scikit-learn release the interpreter, so threads are enough."""

import os
import threading
from collections.abc import Callable, Iterable, Iterator, Sequence
from multiprocessing.pool import ThreadPool
from typing import TypeVar

Job = TypeVar("Job")
Result = TypeVar("Result")

CORES = min(os.cpu_count() or 1, 4)


def share(work: Callable[[Job], Result], items: Sequence[Job]) -> list[Result]:
    """Map in order, on daemon threads, so that quitting never waits for a long fit."""
    if len(items) < 2 or CORES < 2:
        return [work(item) for item in items]
    with ThreadPool(CORES) as pool:
        return pool.map(work, items, chunksize=1)


def slices(count: int, most: int) -> list[slice]:
    """Cut `count` items into slices of at most `most`, and into one for each core at least."""
    size = max(1, min(most, -(-count // CORES)))
    return [slice(start, min(start + size, count)) for start in range(0, count, size)]


def as_finished(
    work: Callable[[Job, threading.Event], Result | None],
    jobs: Iterable[Job],
    workers: int = 0,
    cores_each: int = 1,
    stop: threading.Event | None = None,
) -> Iterator[Result]:
    """Many long jobs: yield results as they come.

    `work` gives up, with None, when its event is set.
    Setting `stop`, or leaving the loop, abandons what has not finished.
    """
    from joblib import Parallel, cpu_count, delayed

    event = stop or threading.Event()
    workers = workers or max(1, cpu_count() // cores_each)
    pool = Parallel(workers, backend="threading", return_as="generator_unordered")
    guarded = delayed(lambda job: None if event.is_set() else work(job, event))
    results = pool(guarded(job) for job in jobs if not event.is_set())
    try:
        yield from (result for result in results if result is not None)
    except GeneratorExit:
        event.set()
        list(results)  # Wait for the threads, which joblib would otherwise leave running.
        raise
    except BaseException:
        event.set()
        raise
