"""What the benchmarks share."""

import time
from pathlib import Path
from typing import NamedTuple


class Row(NamedTuple):
    """One line of the report."""

    what: str
    result: str
    beside: str = ""
    """The peer or baseline with its ratio, or the target."""


def seconds(work, repeats=3, warm=True):
    """The best wall time of a few calls, after one that loads or compiles the kernels."""
    if warm:
        work()
    times = []
    for _ in range(repeats):
        began = time.perf_counter()
        work()
        times.append(time.perf_counter() - began)
    return min(times)


def megabytes(key):
    """From Linux's account of this process: VmRSS is now, and VmHWM the most so far."""
    lines = Path("/proc/self/status").read_text().splitlines()
    return next(int(line.split()[1]) for line in lines if line.startswith(key)) // 1024


def processor_seconds(work):
    """Of one call, and its result. Other programs change this far less than the time on a clock."""
    began = time.process_time()
    result = work()
    return time.process_time() - began, result
