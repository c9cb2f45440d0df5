"""The states that a run keeps, so that any other can be reached by a short replay."""

import sqlite3
import threading
from collections import deque
from collections.abc import Callable, Iterable
from contextlib import suppress
from typing import Generic

from ai.lab.arrays import Arrays
from ai.lab.learner import CheckpointPolicy, St
from ai.lab.parking import Parked

MOST = 512


class Checkpoints(Generic[St]):
    """States by round, thinned by a learner's policy. Safe to share between threads."""

    def __init__(
        self, states: Iterable[St], pinned: Iterable[int], policy: CheckpointPolicy
    ) -> None:
        self._loaded = {state.round: state for state in states}
        self._parked: Callable[[], Iterable[St]] | None = None
        self._pinned, self._policy = frozenset(pinned), policy
        self._recent: deque[int] = deque(maxlen=1 + policy.recent)
        self._lock = threading.Lock()
        self._thin(policy.budget, policy.least)

    @property
    def _states(self) -> dict[int, St]:
        if self._parked:
            self._loaded, self._parked = {state.round: state for state in self._parked()}, None
        return self._loaded

    @property
    def nbytes(self) -> int:
        """Of those that are in memory."""
        return sum(state.nbytes for state in [*self._loaded.values()])

    def all(self) -> list[St]:
        with self._lock:
            return [self._states[round_] for round_ in sorted(self._states)]

    def before(self, round_: int) -> St:
        """The latest state at or before a round."""
        with self._lock:
            return self._states[max(kept for kept in self._states if kept <= round_)]

    def after(self, round_: int) -> St | None:
        """The earliest state at or after a round."""
        with self._lock:
            later = [kept for kept in self._states if kept >= round_]
            return self._states[min(later)] if later else None

    def add(self, state: St) -> None:
        with self._lock:
            self._states.setdefault(state.round, state)
            self._recent.append(state.round)
            self._thin(self._policy.budget, self._policy.least + self._policy.recent)

    def shrink(self) -> None:
        """Give back most of the memory, for a run that nobody is looking at."""
        self._keep_within(self._policy.resting)

    def park(self, pack: Callable[[St], Arrays], unpack: Callable[[Arrays, int], St]) -> None:
        """Keep only the states that no replay can make quickly: the pinned ones and the last.

        They wait on disk until they are asked for.
        """
        self._keep_within(0)
        with self._lock, suppress(sqlite3.Error):  # With a full disk, they stay in memory.
            if parked := {round_: Parked(pack(state)) for round_, state in self._loaded.items()}:
                self._parked = lambda: [unpack(parked[round_].read(), round_) for round_ in parked]
                self._loaded = {}

    def _keep_within(self, budget: int) -> None:
        if not self._parked:
            with self._lock:
                self._recent.clear()
                self._thin(budget, least=0)

    def discard(self, round_: int) -> None:
        with self._lock:
            if round_ not in self._pinned:
                self._states.pop(round_, None)

    def _thin(self, budget: int, least: int) -> None:
        """Drop the states whose loss leaves the shortest gaps, but no pin and not the last."""
        states = self._states
        while len(states) > least and (
            len(states) > MOST or sum(state.nbytes for state in states.values()) > budget
        ):
            rounds = sorted(states)
            gaps = [
                (after - before, round_)
                for before, round_, after in zip(rounds, rounds[1:], rounds[2:], strict=False)
                if round_ not in self._recent and round_ not in self._pinned
            ]
            if not gaps:
                return
            del states[min(gaps)[1]]
