"""What the transport bar drives: something that can be stepped, dragged and run at a speed."""

import time
from collections.abc import Callable, Mapping, Sequence
from enum import Enum

from PySide6.QtCore import QObject, QTimer, Signal

FRAME_SECONDS = 1 / 30


class Speed(Enum):
    SLOW = "Slow motion"
    WALK = "Walk"
    BRISK = "Brisk"
    LAPSE = "Time-lapse"
    FLAT_OUT = "Flat out"


STEPS_PER_SECOND = {Speed.SLOW: 0.7, Speed.WALK: 3.0, Speed.BRISK: 15.0}


def stop_after(stops: Sequence[int], cursor: int, direction: int) -> int | None:
    """The nearest of the sorted stops that lies ahead of (+1) or behind (−1) the cursor."""
    ordered = stops if direction > 0 else reversed(stops)
    return next((stop for stop in ordered if (stop - cursor) * direction > 0), None)


class Timeline(QObject):
    """Subclasses say where they are and how to move. Pacing is done here."""

    moved = Signal()
    changed = Signal()
    """It started or stopped running, or its size or speed changed."""

    def __init__(self, parent: QObject, sizes: Mapping[str, str]) -> None:
        super().__init__(parent)
        self.sizes = dict(sizes)
        """The label of each step size, by id."""
        self.size = next(iter(sizes))
        self.speed = Speed.LAPSE
        self.running = False
        self._owed = self._last_tick = 0.0
        self._timer = QTimer(self, interval=round(1000 * FRAME_SECONDS))
        self._timer.timeout.connect(self._tick)

    @property
    def position(self) -> int:
        raise NotImplementedError

    @property
    def extent(self) -> int:
        raise NotImplementedError

    @property
    def label(self) -> str:
        """Where it stands, in words."""
        raise NotImplementedError

    def step(self, count: int) -> None:
        """Move by steps of the chosen size; backward if `count` is negative."""
        raise NotImplementedError

    def seek(self, position: int) -> None:
        raise NotImplementedError

    def reset(self) -> None:
        self.pause()
        self.seek(0)

    def choose(self, size: str | None = None, speed: Speed | None = None) -> None:
        self.size, self.speed = size or self.size, speed or self.speed
        if self.running:
            self.pause()
            self.play()
        self.changed.emit()

    def play(self) -> None:
        self.running, self._owed, self._last_tick = True, 1.0, time.monotonic()
        self._timer.start()
        self.changed.emit()

    def pause(self) -> None:
        self.running = False
        self._timer.stop()
        self.changed.emit()

    def _pace(self) -> float:
        """How many steps a second the speed asks for."""
        raise NotImplementedError

    def _run_on(self, count: int) -> None:
        """Take the steps that have come due, and pause at the end."""
        raise NotImplementedError

    def _tick(self) -> None:
        now = time.monotonic()
        self._owed += self._pace() * min(now - self._last_tick, 0.2)
        self._last_tick = now
        if due := int(self._owed):
            self._owed -= due
            self._run_on(due)


class Playback(Timeline):
    """A cursor through something that has been computed already, such as a recorded game."""

    def __init__(self, parent: QObject, sizes: Mapping[str, str]) -> None:
        super().__init__(parent, sizes)
        self.speed = Speed.WALK
        self.cursor = self._last = 0
        self._next: Callable[[str, int, int], int | None] = lambda _size, _cursor, _direction: None
        self._describe: Callable[[int], str] = str

    def load(
        self,
        last: int,
        next_stop: Callable[[str, int, int], int | None],
        describe: Callable[[int], str],
        cursor: int = 0,
    ) -> None:
        """Cursors run from 0 to `last`. `next_stop(size, cursor, ±1)` is None past either end."""
        self._last, self._next, self._describe = last, next_stop, describe
        self.seek(cursor)

    @property
    def position(self) -> int:
        return self.cursor

    @property
    def extent(self) -> int:
        return self._last

    @property
    def label(self) -> str:
        return self._describe(self.cursor)

    def step(self, count: int) -> None:
        cursor, direction = self.cursor, 1 if count > 0 else -1
        for _ in range(abs(count)):
            stop = self._next(self.size, cursor, direction)
            if stop is None:
                cursor = self._last if count > 0 else 0
                break
            cursor = stop
        self.seek(cursor)

    def seek(self, position: int) -> None:
        self.cursor = min(max(position, 0), self._last)
        self.moved.emit()

    def play(self) -> None:
        if self.cursor == self._last:
            self.seek(0)
        super().play()

    def _pace(self) -> float:
        return STEPS_PER_SECOND.get(self.speed, 60.0)

    def _run_on(self, count: int) -> None:
        if self.speed is Speed.FLAT_OUT:
            self.seek(self._last)
        else:
            self.step(count)
        if self.cursor == self._last:
            self.pause()
