"""The one way to do work off the interface thread."""

import os
import sys
import threading
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from functools import partial
from typing import Any, ClassVar, TypeVar
from weakref import WeakSet

from PySide6.QtCore import QObject, Qt, Signal
from shiboken6 import isValid

from ai.lab.errors import UserError
from ai.lab.priority import going_first

T = TypeVar("T")
NICENESS = 4
"""When every core is busy, painting goes first."""


@dataclass(eq=False)
class _Job:
    work: Callable[[], Iterable[Any]]
    show: Callable[[Any], object]
    then: Callable[[], object] | None
    stop: threading.Event = field(default_factory=threading.Event)
    """It is to do no more slices."""
    stale: bool = False
    """Nobody wants its answers."""


class Worker(QObject):
    """Does one job at a time. A new job replaces the old. Answers arrive on the main thread.

    The thread lives only while there is work. It is a daemon, so quitting never has to wait for a
    call that cannot be interrupted.
    """

    refused = Signal(str)
    """A job raised `UserError`. Any other exception is raised again on the window's thread."""
    _posted = Signal(object, object)
    _all: ClassVar["WeakSet[Worker]"] = WeakSet()

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self._lock = threading.Lock()
        self._thread: threading.Thread | None = None
        self._waiting: _Job | None = None
        self._jobs: list[_Job] = []
        self._posted.connect(self._receive, Qt.ConnectionType.QueuedConnection)
        Worker._all.add(self)

    @property
    def busy(self) -> bool:
        """Whether an answer is still expected."""
        return bool(self._jobs)

    def ask(
        self, work: Callable[[], T], show: Callable[[T], object], patient: bool = False
    ) -> None:
        """Compute one answer."""
        self.stream(lambda: [work()], show, patient=patient)

    def stream(
        self,
        work: Callable[[], Iterable[T]],
        show: Callable[[T], object],
        then: Callable[[], object] | None = None,
        patient: bool = False,
    ) -> None:
        """Show each answer that `work` yields, and call `then` after the last.

        With `patient`, the answer that the old job is working on is still shown. That keeps a
        picture moving while requests come faster than they can be met.
        """
        if not patient:
            self.cancel()
        self._begin(_Job(work, show, then))

    def stream_until_stopped(
        self,
        work: Callable[[threading.Event], Iterable[T]],
        show: Callable[[T], object],
        then: Callable[[], object],
    ) -> None:
        """For work that may be long between answers: it gets an event, set when it is to stop."""
        self.cancel()
        stop = threading.Event()
        self._begin(_Job(partial(work, stop), show, then, stop))

    def _begin(self, job: _Job) -> None:
        with self._lock:
            for old in self._jobs:
                old.stop.set()
            self._jobs = [*(old for old in self._jobs if old is not self._waiting), job]
            self._waiting = job
            if not self._thread:
                self._thread = threading.Thread(target=self._serve, name="worker", daemon=True)
                self._thread.start()

    def cancel(self) -> None:
        """Stop at the end of the current slice, and show nothing more."""
        with self._lock:
            for job in self._jobs:
                job.stale = True
                job.stop.set()
            self._jobs, self._waiting = [], None

    def finish(self) -> None:
        """Wait for work that must not be cut off, such as a save."""
        if thread := self._thread:
            thread.join()

    @classmethod
    def any_busy(cls) -> bool:
        return any(worker.busy for worker in cls._all)

    @classmethod
    def stop_all(cls, seconds: float) -> None:
        """Cancel every worker, and give each thread a moment to finish its slice."""
        for worker in cls._all:
            worker.cancel()
        for thread in [worker._thread for worker in cls._all]:
            if thread:
                thread.join(seconds)

    def _serve(self) -> None:
        if sys.platform == "linux":
            os.nice(NICENESS)  # Only Linux takes this to mean the one thread.
        while True:
            with self._lock:
                job, self._waiting = self._waiting, None
                if not job:
                    self._thread = None
                    return
            self._do(job)

    def _do(self, job: _Job) -> None:
        failure = None
        try:
            for answer in job.work():
                self._post(job, partial(job.show, answer))
                if job.stop.is_set():
                    break
        except Exception as error:
            failure = error
        self._post(job, partial(self._finish, job, failure))

    def _post(self, job: _Job, call: Callable[[], object]) -> None:
        if not job.stale and isValid(self):
            self._posted.emit(job, call)

    def _receive(self, job: _Job, call: Callable[[], object]) -> None:
        if not job.stale:
            with going_first():
                call()

    def _finish(self, job: _Job, failure: Exception | None) -> None:
        self._jobs.remove(job)
        if isinstance(failure, UserError):
            self.refused.emit(str(failure))
        elif failure:
            raise failure
        elif job.then and not job.stop.is_set():
            job.then()
