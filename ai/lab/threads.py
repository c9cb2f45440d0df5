"""Many long jobs on all cores. Kernels release the interpreter, so threads are enough."""

import threading
from collections.abc import Callable, Iterable, Iterator
from typing import TypeVar

Job = TypeVar("Job")
Result = TypeVar("Result")


def as_finished(
    work: Callable[[Job, threading.Event], Result | None],
    jobs: Iterable[Job],
    workers: int = 0,
    cores_each: int = 1,
    stop: threading.Event | None = None,
) -> Iterator[Result]:
    """Yield results as they come. `work` gives up, with None, when its event is set.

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
