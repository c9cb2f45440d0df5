"""Letting the window go first.

A student's function, and the reference beside it, need the interpreter's lock for each call.
Drawing waits for that lock after each stroke, so beside them one picture would take over 100 ms.
"""

import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager

LONGEST_WAIT = 0.1

_until = 0.0


@contextmanager
def going_first() -> Iterator[None]:
    """For the window's thread, while it draws."""
    global _until
    before, _until = _until, time.monotonic() + LONGEST_WAIT
    try:
        yield
    finally:
        _until = before


def give_way() -> None:
    """For any other thread, before it runs Python."""
    while time.monotonic() < _until and threading.current_thread() is not threading.main_thread():
        time.sleep(0.004)
