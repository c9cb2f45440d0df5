"""A Q table: a row of values for each position that has been met, as far as there is room."""

from typing import NamedTuple

import numpy as np

from ai.compile.kernel import inner, kernel
from ai.inarow.rules import Position, Rules, key_of
from ai.lab.arrays import Array

ABSENT = -1


class Table(NamedTuple):
    """Rows are in the order that their positions were first met."""

    keys: Array
    values: Array
    """Float32, (rows × actions). A position with no row counts as all 0."""
    visits: Array
    """How many updates each row has had. A row with none is not in use yet."""

    @classmethod
    def zeros(cls, rules: Rules, rows: int) -> "Table":
        values = np.zeros((rows, rules.actions), np.float32)
        return cls(np.zeros(rows, np.int64), values, np.zeros(rows, np.int64))

    def resized(self, rows: int) -> "Table":
        """A copy with this many rows."""
        kept = (part[:rows] for part in self)
        return Table(*(np.pad(p, [(0, rows - len(p)), (0, 0)][: p.ndim]) for p in kept))


@inner
def slot_of(index: Array, keys: Array, key: int) -> int:
    """The place in a hash table that holds this key's row, or else the free one that would."""
    slot = key * 0x1E3779B97F4A7C15 >> 24 & len(index) - 1
    while index[slot] != ABSENT and keys[index[slot]] != key:
        slot = slot + 1 & len(index) - 1
    return slot


@kernel
def index_of(table: Table) -> Array:
    """A hash table of its rows, which stays under half full."""
    size = 2
    while size <= 2 * len(table.keys):
        size *= 2
    index = np.full(size, ABSENT, np.int32)
    for row in range(len(table.keys)):
        if table.visits[row]:
            index[slot_of(index, table.keys, table.keys[row])] = row
    return index


@kernel
def rows_of(rules: Rules, table: Table, index: Array, positions: Array) -> Array:
    """Each position's row, or ABSENT."""
    rows = np.empty(len(positions), np.int64)
    for at in range(len(positions)):
        key = key_of(rules, Position(positions[at, 0], positions[at, 1]))
        rows[at] = index[slot_of(index, table.keys, key)]
    return rows
