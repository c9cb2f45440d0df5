"""The states that a run keeps, so that any other can be reached by a short replay."""

import threading
from collections import deque
from collections.abc import Iterable
from typing import Generic

from ai.lab.learner import CheckpointPolicy, St

MOST = 512


class Checkpoints(Generic[St]):
    """States by round, thinned by a learner's policy. Safe to share between threads."""

    def __init__(
        self, states: Iterable[St], pinned: Iterable[int], policy: CheckpointPolicy
    ) -> None:
        self._states = {state.round: state for state in states}
        self._pinned, self._policy = frozenset(pinned), policy
        self._recent: deque[int] = deque(maxlen=1 + policy.recent)
        self._lock = threading.Lock()
        self._thin(policy.budget, policy.least)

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
        with self._lock:
            self._recent.clear()
            self._thin(self._policy.resting, least=0)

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
