"""Writing a user's files without ever losing one."""

import csv
import io
import os
import secrets
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import BinaryIO

from ai.lab.errors import UserError


def real(path: Path) -> Path:
    """Through any links. `Path.resolve` raises on a loop of them before Python 3.13."""
    return Path(os.path.realpath(path))


def _draft_of(path: Path) -> Path:
    return path.with_name(f".{secrets.token_hex(6)}.part")


@contextmanager
def replacing(path: Path) -> Iterator[BinaryIO]:
    """Write beside `path`, and take its place only when all is on the disk."""
    path = real(path)
    draft = _draft_of(path)
    try:
        with draft.open("xb") as file:
            yield file
            file.flush()
            os.fsync(file.fileno())
        draft.replace(path)
    except OSError as error:
        raise UserError(f"Cannot write {path}: {error.strerror}.") from error
    finally:
        with suppress(OSError):
            draft.unlink()


def write_text(path: Path, text: str) -> None:
    with replacing(path) as file:
        file.write(text.encode(errors="backslashreplace"))


def claim(*paths: Path | None, force: bool) -> None:
    """Make sure, before long work, that its results can be written."""
    wanted = [path for path in paths if path]
    if len({real(path) for path in wanted}) < len(wanted):
        raise UserError("Two outputs name the same file. Give each its own.")
    for path in wanted:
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


def write_table(path: Path, rows: Iterable[Iterable[object]]) -> None:
    """Write CSV in which text stays text: an apostrophe keeps a spreadsheet from running it."""

    def defused(value: object) -> object:
        is_formula = isinstance(value, str) and value.lstrip().startswith(("=", "+", "-", "@"))
        return f"'{value}" if is_formula else value

    text = io.StringIO()
    csv.writer(text).writerows(map(defused, row) for row in rows)
    write_text(path, text.getvalue())
