"""Keeping a long-lived window from stalling on its memory, or holding on to it."""

import ctypes
import gc
import sys
import time

LONGEST_COLLECTION = 0.008


def keep_collections_short() -> None:
    """Python's collector stops every thread while it walks all objects, most of them libraries'.

    That takes over 100 ms here. So what survives a slow walk is left out of later ones.
    """
    began = 0.0

    def watch(phase: str, details: dict[str, int]) -> None:
        nonlocal began
        if phase == "start":
            began = time.thread_time()
        elif details["generation"] == 2 and time.thread_time() - began > LONGEST_COLLECTION:
            gc.freeze()

    gc.callbacks.append(watch)


def release_memory() -> None:
    """glibc keeps freed memory for later unless it is asked to hand it back."""
    if sys.platform == "linux" and (trim := getattr(ctypes.CDLL(None), "malloc_trim", None)):
        trim(0)
