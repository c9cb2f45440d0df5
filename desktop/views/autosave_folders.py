"""The folders that hold autosaved work. A running copy locks all that no other copy has locked."""

import re
import secrets
import time
from contextlib import suppress
from pathlib import Path

from PySide6.QtCore import QLockFile

from ai.lab.errors import UserError
from ai.lab.output import remove_drafts

DAMAGED = "damaged"
_NAME = re.compile(r"(?P<kind>.+?)(-(?P<stamp>\d{1,20}))?(?P<suffix>\.\w+)")


def _kind(path: Path) -> str:
    """What a file holds: its name without the number. `sevens-17.glassbox` is `sevens.glassbox`."""
    found = _NAME.fullmatch(path.name.lower())
    return found["kind"] + found["suffix"] if found else ""


def _stamp(path: Path) -> int:
    """Files that were begun later have higher numbers."""
    found = _NAME.fullmatch(path.name)
    return int((found and found["stamp"]) or 0)


class Folders:
    def __init__(self, root: Path) -> None:
        self.root = root
        self._locks: dict[Path, QLockFile] = {}
        self._unread: dict[Path, float] = {}
        """The files that were here at the start, and when each was written."""
        free = []
        with suppress(OSError):
            free = [folder for folder in sorted(root.glob("*-*/")) if self._is_free(folder)]
        for path in (path for folder in free for path in folder.glob("[!.]*.*")):
            with suppress(OSError):
                self._unread[path] = path.stat().st_mtime
        for folder in self._locks:
            remove_drafts(folder)
        self._own = next(iter(self._locks), root / f"autosave-{secrets.token_hex(4)}")
        self._stamp = max(map(_stamp, self._unread), default=0)

    def take(self, kind: str) -> list[Path]:
        """The files of a kind that have not been taken yet, the last written last."""
        found = sorted((p for p in self._unread if _kind(p) == kind), key=self._unread.__getitem__)
        for path in found:
            del self._unread[path]
        return found

    def new_path(self, kind: str) -> Path:
        self._stamp = max(self._stamp + 1, time.time_ns())  # A clock can repeat, or go back.
        return self._own / f"{Path(kind).stem}-{self._stamp}{Path(kind).suffix}"

    def hold(self, folder: Path) -> None:
        """Make sure of a folder before changing it. A full disk may have kept it from locking."""
        try:
            folder.mkdir(parents=True, exist_ok=True)
        except OSError as error:
            raise UserError(f"Cannot write {folder}: {error.strerror}.") from error
        if not (self._is_free(folder) and folder in self._locks):
            raise UserError(f"Cannot write in {folder}. The disk may be full.")

    def set_aside(self, path: Path) -> Path:
        """Move a file that will not open to where nothing touches it. Returns where it is."""
        with suppress(OSError):
            (self.root / DAMAGED).mkdir(exist_ok=True)
            return path.rename(self.root / DAMAGED / f"{secrets.token_hex(4)}-{path.name}")
        return path

    def release(self) -> None:
        while self._locks:
            folder, lock = self._locks.popitem()
            lock.unlock()
            with suppress(OSError):  # It has work in it.
                folder.rmdir()

    def _is_free(self, folder: Path) -> bool:
        """Whether no other running copy holds a folder. If none does, this one locks it."""
        if folder in self._locks:
            return True
        lock = QLockFile(str(folder / "lock"))
        lock.setStaleLockTime(0)
        # Qt trusts a lock that names another computer. But the system lets a lock file be removed
        # only if no process holds it, so that tells a crash there from a copy that still runs.
        if lock.tryLock(0) or (lock.removeStaleLockFile() and lock.tryLock(0)):
            self._locks[folder] = lock
            return True
        return not (folder / "lock").exists()
