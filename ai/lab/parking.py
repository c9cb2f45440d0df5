"""Arrays that wait on disk until they are wanted again.

They share one temporary SQLite database. It reuses the space of those that are let go, needs one
open file however many there are, and is deleted by the system, also after a crash.
"""

import io
import sqlite3
import threading
import weakref
from functools import cache

import numpy as np

from ai.lab.arrays import Array, Arrays

_lock = threading.Lock()
_unwanted: list[tuple[int]] = []


@cache
def _database() -> sqlite3.Connection:
    database = sqlite3.connect("", check_same_thread=False)
    database.executescript("PRAGMA secure_delete = OFF; CREATE TABLE arrays (content BLOB)")
    return database


def _write(array: Array) -> int:
    np.save(content := io.BytesIO(), array, allow_pickle=False)
    with _lock, _database() as database:
        while _unwanted:
            database.execute("DELETE FROM arrays WHERE rowid = ?", _unwanted.pop())
        added = database.execute("INSERT INTO arrays VALUES (?)", [content.getbuffer()])
    return added.lastrowid or 0


def _read(row: int) -> Array:
    with _lock:
        (content,) = _database().execute("SELECT * FROM arrays WHERE rowid = ?", [row]).fetchone()
    return np.asarray(np.load(io.BytesIO(content)))


class Parked:
    """It raises `sqlite3.Error` if the disk is full."""

    def __init__(self, arrays: Arrays) -> None:
        self._rows: dict[str, int] = {}
        for name, array in arrays.items():
            self._rows[name] = row = _write(array)
            # This may run on any thread, even one that holds the lock. So the next write deletes.
            weakref.finalize(self, _unwanted.append, (row,))

    def read(self) -> Arrays:
        return {name: _read(row) for name, row in self._rows.items()}
