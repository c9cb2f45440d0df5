"""Letting the window go first.

A loop of short calls, such as those of a student's function, lets go of the interpreter's lock and
takes it again so soon that a waiting thread can miss it for 60 ms. Drawing needs that lock after
each stroke. So such loops wait while the window draws, and leave it a gap in which to begin.
"""

import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager

LONGEST_WAIT = 0.1
PERIOD, GAP = 0.015, 0.0005

_until: float | None = None
"""None if there is no window."""


@contextmanager
def going_first() -> Iterator[None]:
    """For the window's thread, while it draws."""
    global _until
    before, _until = _until, time.perf_counter() + LONGEST_WAIT
    try:
        yield
    finally:
        _until = before or 0.0


def give_way() -> None:
    """For a loop of many short calls, before each."""
    if _until is not None and threading.current_thread() is not threading.main_thread():
        while (now := time.perf_counter()) < _until or now % PERIOD < GAP:
            time.sleep(0.004 if now < _until else GAP)
