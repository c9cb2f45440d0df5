"""The desk: a folder where open work is put by, so that it comes back after a quit or a kill."""

import itertools
import json
import logging
import secrets
import time
from collections.abc import Callable, Mapping
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple
from weakref import WeakKeyDictionary

from PySide6.QtCore import QLockFile, QObject, QTimer, Signal

from ai.lab import files
from ai.lab.errors import MISREAD, UserError
from ai.lab.files import AnyRun
from ai.lab.learner import AnyLearner
from ai.lab.output import write_text
from desktop.shell.worker import Worker

INTERVAL_MS = 3000


class Keepsake(NamedTuple):
    version: object
    """It is written again when this changes."""
    write: Callable[[Path], object]
    """Called on a worker."""

    @classmethod
    def of(cls, version: object, data: Callable[[], object]) -> "Keepsake":
        return cls(version, lambda path: write_text(path, json.dumps(data())))


def _claim(root: Path) -> tuple[Path, QLockFile]:
    """The latest desk that no running copy has locked, or a new one."""
    used = sorted(root.glob("desk-*/"), key=lambda folder: -folder.stat().st_mtime)
    for folder in itertools.chain(used, [root / f"desk-{secrets.token_hex(4)}"]):
        folder.mkdir(parents=True, exist_ok=True)
        lock = QLockFile(str(folder / "lock"))
        lock.setStaleLockTime(0)  # Only the end of its process frees a lock, however long that is.
        if lock.tryLock(0):
            return folder, lock
    raise OSError(f"{root} cannot be written")


class Desk(QObject):
    """It deletes only what this copy has read or written, so unopened tabs keep theirs."""

    failed = Signal(str)

    def __init__(
        self, parent: QObject, root: Path, gather: Callable[[], Mapping[str, Keepsake]]
    ) -> None:
        super().__init__(parent)
        self.folder, self._lock = _claim(root)
        self._gather = gather
        self._written: dict[str, object] = {}
        self._names: WeakKeyDictionary[AnyRun, str] = WeakKeyDictionary()
        self._has_failed = False
        self._worker = Worker(self)
        self._worker.refused.connect(self._report)
        self._timer = QTimer(self, interval=INTERVAL_MS)
        self._timer.timeout.connect(self.tidy)
        self._timer.start()

    def name_of(self, run: AnyRun) -> str:
        """Names sort in the order that the runs were begun."""
        return self._names.setdefault(run, f"{run.learner.name}-{time.time_ns()}{files.SUFFIX}")

    def keepsake(self, run: AnyRun) -> Keepsake:
        return Keepsake((run.rounds, len(run.curve), run.name), partial(files.save, run))

    def read_runs(self, learner: AnyLearner) -> dict[str, AnyRun]:
        """Call on a worker, then `own` each. A file that will not open is left as it is."""
        found = {}
        for path in sorted(self.folder.glob(f"{learner.name}-*{files.SUFFIX}")):
            try:
                found[path.name] = files.load_as(path, learner)
            except UserError as error:
                logging.warning(error)
        return found

    def own(self, name: str, run: AnyRun | None = None) -> None:
        """What was read from this file is open now, so the file goes when that is removed."""
        self._written[name] = self.keepsake(run).version if run else None
        if run:
            self._names[run] = name

    def recall(self, name: str, use: Callable[[Any], object]) -> None:
        """Hand over a small JSON file, if there is one and it still makes sense."""
        try:
            use(json.loads((self.folder / name).read_bytes()))
            self.own(name)
        except FileNotFoundError:
            pass
        except (OSError, UserError, *MISREAD) as error:
            logging.warning("Cannot restore %s: %r", name, error)

    def tidy(self) -> None:
        """Write whatever has changed, off the interface thread."""
        if not self._worker.busy and (job := self._job()):
            self._worker.ask(job, lambda _: None)

    def close(self) -> bool:
        """Write the last changes. Returns whether all is safe."""
        self._worker.finish()
        try:
            if job := self._job():
                job()
        except UserError as error:
            logging.warning(error)
            return False
        return True

    def release(self) -> None:
        self._lock.unlock()

    def _job(self) -> Callable[[], None] | None:
        wanted = self._gather()
        changed = {n: k for n, k in wanted.items() if self._written.get(n) != k.version}
        gone = set(self._written) - set(wanted)

        def job() -> None:
            for name, keepsake in changed.items():
                keepsake.write(self.folder / name)
                self._written[name] = keepsake.version
            for name in gone:
                (self.folder / name).unlink(missing_ok=True)
                del self._written[name]

        return job if changed or gone else None

    def _report(self, reason: str) -> None:
        if not self._has_failed:
            self._has_failed = True
            self.failed.emit(f"Your work is not being put by, so save what matters. {reason}")
