"""Autosave: open work is written every few seconds, and comes back after a quit or a kill."""

import json
import logging
import time
from collections.abc import Callable, Hashable, Iterable, Mapping
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple, Protocol, Self, TypeVar

from PySide6.QtCore import QObject, QTimer, Signal

from ai.lab import files
from ai.lab.errors import MISREAD, UserError
from ai.lab.files import AnyRun
from ai.lab.output import write_text
from desktop.base.heap import release_memory
from desktop.base.worker import Worker
from desktop.views.autosave_folders import Folders

T = TypeVar("T")
INTERVAL_MS = 3000
REST, LONGEST_REST = 8, 20
"""After a slow save, the next waits this many times as long, but at most this many seconds."""
UNREADABLE = (OSError, UserError, RecursionError, *MISREAD)


class AutosaveItem(NamedTuple):
    kind: str
    """Its file's name, but for a number that makes it unique: `sevens.glassbox`."""
    version: object
    """It is written again when this changes."""
    write: Callable[[Path], object]
    """Called on a worker."""

    @classmethod
    def of_json(cls, kind: str, version: object, data: Callable[[], object]) -> Self:
        return cls(kind, version, lambda path: write_text(path, json.dumps(data())))

    @classmethod
    def of_run(cls, run: AnyRun) -> Self:
        version = (run.rounds, len(run.curve), run.name)
        return cls(run.learner.key + files.SUFFIX, version, partial(files.save, run))


Items = dict[Hashable, AutosaveItem]
"""By whatever tells one piece of work from another: a run, or the view that holds results."""


class HoldsWork(Protocol):
    def autosave_items(self) -> Items: ...


def items_of(*parts: HoldsWork) -> Items:
    return {key: item for part in parts for key, item in part.autosave_items().items()}


def read_json(path: Path) -> Any:
    return json.loads(path.read_bytes())


class Autosave(QObject):
    """It deletes only files whose work has been open here, so unopened tabs keep theirs."""

    complained = Signal(str)

    def __init__(
        self, parent: QObject, root: Path, gather: Callable[[], Mapping[Hashable, AutosaveItem]]
    ) -> None:
        super().__init__(parent)
        self._folders, self._gather = Folders(root), gather
        self._paths: dict[Hashable, Path] = {}
        self._written: dict[Hashable, object] = {}
        self._has_failed = False
        self._worker = Worker(self)
        self._worker.refused.connect(self._report)
        self._timer = QTimer(self, interval=INTERVAL_MS)
        self._timer.timeout.connect(self.save)
        self._timer.start()
        self._not_before = 0.0

    def restore(
        self, kind: str, read: Callable[[Path], T], use: Callable[[dict[Path, T]], object]
    ) -> None:
        """Read the files of a kind on a worker, and hand over what they hold, the latest last."""
        paths = self._folders.take(kind)
        Worker(self).ask(partial(self._read, paths, read), use)

    def restore_now(self, kind: str) -> dict[Path, Any]:
        """The same for small JSON files, which need no worker."""
        return self._read(self._folders.take(kind), read_json)

    def own(self, key: Hashable, path: Path, version: object = None) -> None:
        """This file's work is open now. The file follows it, and goes when it is removed."""
        self._paths[key], self._written[key] = path, version

    def path_of(self, key: Hashable, kind: str) -> Path:
        if key not in self._paths:
            self._paths[key] = self._folders.new_path(kind)
        return self._paths[key]

    def set_aside(self, path: Path, error: object) -> None:
        """Keep a file that cannot be restored, and say so."""
        logging.warning("Cannot restore %s: %r", path, error)
        self.complained.emit(
            f"Some autosaved work could not be opened. Its file is kept as "
            f"{self._folders.set_aside(path)}."
        )

    def save(self) -> None:
        """Write whatever has changed, off the interface thread."""
        began = time.monotonic()

        def rest(_: None) -> None:
            """A large run takes seconds to write, and training must keep most of the time."""
            now = time.monotonic()
            self._not_before = now + min(REST * (now - began), LONGEST_REST) * (now - began > 0.5)

        if not self._worker.busy and began >= self._not_before and (job := self._job()):
            self._worker.ask(job, rest)

    def close(self) -> str:
        """Write the last changes. Returns why some work is not safe, or nothing if all is."""
        self._worker.finish()
        for key, path in self._paths.items():
            if not path.is_file():
                self._written.pop(key, None)
        try:
            if job := self._job():
                job()
        except UserError as error:
            return str(error)
        return ""

    def release(self) -> None:
        self._folders.release()

    def _read(self, paths: Iterable[Path], read: Callable[[Path], T]) -> dict[Path, T]:
        found = {}
        for path in paths:
            try:
                found[path] = read(path)
            except UNREADABLE as error:
                self.set_aside(path, error)
        return found

    def _job(self) -> Callable[[], None] | None:
        wanted = self._gather()
        changed = [
            (key, item, self.path_of(key, item.kind))
            for key, item in wanted.items()
            if self._written.get(key) != item.version
        ]
        gone = {key: path for key, path in self._paths.items() if key not in wanted}

        def job() -> None:
            failures = []
            for key, item, path in changed:
                try:
                    self._folders.hold(path.parent)
                    item.write(path)
                    self._written[key] = item.version
                except UserError as error:
                    failures.append(error)
            release_memory()
            if failures:  # What is gone may have been merged into what could not be written.
                raise failures[0]
            for key, path in gone.items():
                self._delete(key, path)

        return job if changed or gone else None

    def _delete(self, key: Hashable, path: Path) -> None:
        try:
            self._folders.hold(path.parent)
            path.unlink(missing_ok=True)
        except (OSError, UserError):
            return  # It is tried again with the next save.
        self._written.pop(key, None)
        del self._paths[key]

    def _report(self, reason: str) -> None:
        if not self._has_failed:
            self._has_failed = True
            self.complained.emit(f"Autosave is not working, so save what matters. {reason}")
