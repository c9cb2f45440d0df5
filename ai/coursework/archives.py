"""Reading a folder or a zip into memory, within limits, and writing files into a work folder."""

import io
import lzma
import re
import zipfile
import zlib
from collections.abc import Collection, Mapping
from pathlib import Path

from ai.lab.errors import UserError
from ai.lab.output import real

Files = Mapping[str, bytes]
"""By their paths, written with /. A folder's path ends with one, so that an empty folder counts."""

MAX_BYTES = 2**30
MAX_FILES = 100_000
MAX_INNER_BYTES = 200 * 2**20
"""For a zip that one student sent."""
CLUTTER = {"__MACOSX", "__pycache__", "site-packages", "venv", "Thumbs.db", "desktop.ini"}
_UNREADABLE = (
    zipfile.BadZipFile, zlib.error, lzma.LZMAError, EOFError, OSError, RuntimeError, ValueError
)  # fmt: skip


class TooLargeError(UserError):
    """The class's files together are past the limit."""


class Reader:
    """Counts what it reads, so that zips inside zips share one limit."""

    def __init__(self) -> None:
        self._bytes = self._files = 0

    def read(self, source: Path, ignored: Collection[Path] = ()) -> Files:
        try:
            if source.is_dir():
                return self._folder(source, {real(path) for path in ignored})
            if not source.is_file():
                raise UserError("there is no such folder or zip")
            return self._zip(source, None)
        except OSError as error:
            raise UserError(f"Cannot read {error.filename}: {error.strerror}.") from error
        except UserError as error:
            raise UserError(f"Cannot read {source}: {error}.") from error

    def unzip(self, content: bytes) -> Files:
        return self._zip(io.BytesIO(content), MAX_INNER_BYTES)

    def _count(self, size: int, files: int) -> None:
        self._bytes, self._files = self._bytes + size, self._files + files
        if self._bytes > MAX_BYTES or self._files > MAX_FILES:
            limit = f"{MAX_BYTES >> 30} GB or {MAX_FILES:,} files"
            raise TooLargeError(f"it unpacks to more than the limit of {limit}")

    def _folder(self, top: Path, ignored: set[Path]) -> Files:
        found: dict[str, Path | None] = {}
        waiting, seen = [top], {real(top), *ignored}
        while waiting:
            for path in sorted(waiting.pop().iterdir()):
                name = path.relative_to(top).as_posix()
                if _is_clutter(path.name) or real(path) in seen:
                    continue
                if path.is_dir():
                    self._count(0, 1)
                    found[f"{name}/"] = None
                    seen.add(real(path))  # Links may form a loop.
                    waiting.append(path)
                elif path.is_file():
                    self._count(path.stat().st_size, 1)
                    found[name] = path
        return {name: path.read_bytes() if path else b"" for name, path in found.items()}

    def _zip(self, source: Path | io.BytesIO, most: int | None) -> Files:
        try:
            with zipfile.ZipFile(source) as archive:
                members = {n: m for m in archive.infolist() if (n := _tidied(m.filename))}
                size = sum(member.file_size for member in members.values())
                if most and size > most:
                    raise UserError(f"it unpacks to more than the limit of {most >> 20} MB")
                self._count(size, len(members))
                # One byte more than it claims makes zipfile check the member, and no more is read.
                return {n: archive.open(m).read(m.file_size + 1) for n, m in members.items()}
        except _UNREADABLE as error:
            raise UserError("it is not a zip, or is damaged or has a password") from error


def _is_clutter(name: str) -> bool:
    """Names that start with a dot are an editor's or a Mac's companions of the real files."""
    return name in CLUTTER or name.startswith(".")


def _tidied(member: str) -> str:
    """A member's path with no way out of its folder, or nothing if it is clutter."""
    parts = [part for part in re.split(r"[/\\]", member) if part.strip(". ")]
    if not parts or any(map(_is_clutter, parts)):
        return ""
    return "/".join(parts) + "/" * member.endswith(("/", "\\"))


def safe_name(name: str) -> str:
    """One part of a path, as every system accepts it."""
    name = re.sub(r'[\x00-\x1f<>:"/\\|?*]', "_", name).rstrip(". ") or "_"
    is_device = re.match(r"(con|prn|aux|nul|com\d|lpt\d) *(\.|$)", name, re.IGNORECASE)
    return f"_{name}" if is_device else name


def write_files(files: Files, folder: Path) -> dict[str, Path]:
    """Returns where each went."""
    paths = {}
    for name, content in files.items():
        path = paths[name] = folder.joinpath(*map(safe_name, name.rstrip("/").split("/")))
        if name.endswith("/"):
            path.mkdir(parents=True, exist_ok=True)
        else:
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes(content)
    return paths
