"""Writing a user's files without ever losing one."""

import csv
import io
import os
import secrets
import stat
import tempfile
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, suppress
from itertools import count
from pathlib import Path
from typing import BinaryIO

from ai.lab.errors import UserError

DRAFTS = f".{'[0-9a-f]' * 12}.part"
ABANDONED_SECONDS = 600
"""A draft that has not grown for this long was left by a program that was killed."""
PRIVATE, USUAL = 0o600, 0o666


def real(path: Path) -> Path:
    """Through any links. `Path.resolve` raises on a loop of them before Python 3.13."""
    return Path(os.path.realpath(path))


def _draft_of(path: Path) -> Path:
    return path.with_name(f".{secrets.token_hex(6)}.part")


def remove_drafts(folder: Path, before: float = float("inf")) -> None:
    """Delete the drafts in a folder that were last written before this time."""
    for draft in folder.glob(DRAFTS):
        with suppress(OSError):
            if draft.stat().st_mtime < before:
                draft.unlink()


def _copy_permissions(old: Path, new: Path) -> None:
    found = old.stat()
    mode = stat.S_IMODE(found.st_mode) | stat.S_IWUSR
    if hasattr(os, "chown") and new.stat().st_gid != found.st_gid:
        try:
            os.chown(new, -1, found.st_gid)
        except OSError:
            mode &= ~stat.S_IRWXG  # What one group may read is not for another.
    with suppress(OSError):  # A USB stick may have no permissions.
        new.chmod(mode)


@contextmanager
def replacing(path: Path) -> Iterator[BinaryIO]:
    """Write beside `path`, and take its place and permissions only when all is on the disk."""
    path = real(path)
    draft = _draft_of(path)
    try:
        draft.touch(PRIVATE if path.exists() else USUAL, exist_ok=False)
        remove_drafts(path.parent, before=draft.stat().st_mtime - ABANDONED_SECONDS)
        if path.exists():
            _copy_permissions(path, draft)
        with draft.open("wb") as file:
            yield file
            file.flush()
            os.fsync(file.fileno())
        draft.replace(path)
    except OSError as error:
        raise UserError(f"Cannot write {path}: {error.strerror}.") from error
    finally:
        with suppress(OSError):
            draft.unlink()


def write_text(path: Path, text: str, encoding: str = "utf-8") -> None:
    with replacing(path) as file:
        file.write(text.encode(encoding, errors="backslashreplace"))


def write_result(path: Path, write: Callable[[Path], object]) -> Path:
    """Write what took long to find, and return where it went. Tell the user that.

    If `path` cannot be written, as when Excel has it open, the result goes beside it under another
    name. Failing that, it goes to the home folder, or the temporary one.
    """
    try:
        write(path)
    except UserError:
        for folder in (path.parent, Path.home(), Path(tempfile.gettempdir())):
            with suppress(OSError, UserError):
                return _write_anew(folder / path.name, write)
        raise
    return path


def _write_anew(like: Path, write: Callable[[Path], object]) -> Path:
    names = (like.with_stem(f"{like.stem} ({number})") for number in count(2))
    path = next(name for name in names if not os.path.lexists(name))
    path.touch(PRIVATE, exist_ok=False)  # The user did not choose who can see this place.
    try:
        write(path)
    except UserError:
        path.unlink()
        raise
    return path


def whereabouts(wanted: Path, written: Path) -> str:
    """Where `write_result` put a file, for a message."""
    return str(written) if written == wanted else f"{written}, as {wanted} could not be written"


def make_folder(folder: Path) -> None:
    try:
        folder.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise UserError(f"Cannot make the folder {folder}: {error.strerror}.") from error


def claim(*paths: Path | None, force: bool) -> None:
    """Make sure, before long work, that its results can be written."""
    wanted = [path for path in paths if path]
    if len({real(path) for path in wanted}) < len(wanted):
        raise UserError("Two outputs name the same file. Give each its own.")
    for path in wanted:
        if path.suffix.lower() in (".xlsx", ".xls", ".ods"):
            raise UserError(f"Glassbox writes no workbooks. Name {path.stem}.csv: Excel opens it.")
        if path.exists() and not path.is_file():
            raise UserError(f"{path} is not a file. Name a file to write.")
        if path.exists() and not force:
            raise UserError(f"{path} exists. Choose another name, or add --force to replace it.")
        try:
            draft = _draft_of(real(path))
            draft.touch()
            draft.unlink()
        except OSError as error:
            raise UserError(f"Cannot write {path}: {error.strerror}.") from error


def write_table(path: Path, rows: Iterable[Iterable[object]]) -> Path:
    """Write CSV for a spreadsheet, as a result. An apostrophe keeps text from being run."""

    def defused(value: object) -> object:
        is_formula = isinstance(value, str) and value.lstrip().startswith(("=", "+", "-", "@"))
        return f"'{value}" if is_formula else value

    text = io.StringIO()
    csv.writer(text).writerows(map(defused, row) for row in rows)
    # Without the byte-order mark, Excel reads accented letters wrongly.
    return write_result(path, lambda place: write_text(place, text.getvalue(), "utf-8-sig"))
