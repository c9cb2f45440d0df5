"""Where the trainer writes down its own arithmetic, so that the window shows nothing else."""

from typing import NamedTuple

import numpy as np

from ai.compile.kernel import inner
from ai.lab.arrays import Array
from ai.sevens.model.network import Network, blend
from ai.sevens.rules import MAX_MOVES

UPDATE = np.dtype(
    [("seat", "i8"), ("index", "i8")] + [(name, "f8") for name in ("target", "y", "rate", "change")]
)
MOVE = np.dtype([("card", "i8"), ("explored", "?"), ("value", "f8"), ("updates_before", "i8")])


class UpdateLog(NamedTuple):
    """The latest game. Updates are always counted, and written down while there is room."""

    deck: Array
    moves: Array
    updates: Array
    update_count: Array
    """Shape (1,)."""
    snapshot: Network
    """Gets the weights as they are after the last update that there is room for."""
    trace: Network
    """Gets the trace that the same update used, under the rule that has one."""

    @classmethod
    def blank(cls, network: Network, room: int) -> "UpdateLog":
        deck, count = np.zeros(52, np.int64), np.zeros(1, np.int64)
        moves, updates = np.empty(MAX_MOVES, MOVE), np.zeros(room, UPDATE)
        trace = Network.zeros(network.kind, network.hidden)
        return cls(deck, moves, updates, count, network.copy(), trace)


@inner
def log_update(
    log: UpdateLog,
    network: Network,
    seat: int,
    index: int,
    target: float,
    y: float,
    rate: float,
    change: float,
) -> None:
    """Write down an update of position `index` in a seat's trajectory."""
    count = log.update_count[0]
    log.update_count[0] = count + 1
    if count < len(log.updates):
        row = log.updates[count]
        row["seat"], row["index"], row["target"] = seat, index, target
        row["y"], row["rate"], row["change"] = y, rate, change
        if count + 1 == len(log.updates):
            blend(log.snapshot, 0.0, network, 1.0)


@inner
def note_trace(log: UpdateLog, trace: Network) -> None:
    """Write down the trace of the update that has just been noted."""
    if log.update_count[0] == len(log.updates):
        blend(log.trace, 0.0, trace, 1.0)
