"""Compiled kernels, kept between starts in the user's cache folder.

numba's own cache misses an edit to a kernel that another calls, raises when a file is damaged or
cannot be written, and shares an index between processes without a lock. Here each compiled form is
one file with a checksum, and any trouble costs only the time to compile it again.
"""

import hashlib
import os
import pickle
import shutil
import sys
from collections.abc import Callable
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Any

import numba
import numpy as np
from numba.core.caching import NullCache
from numba.core.compiler import CompileResult
from numba.core.serialize import dumps
from platformdirs import user_cache_path

from ai.lab import progress
from ai.lab.errors import UserError
from ai.lab.output import replacing

KEPT = 8
"""For each package, how many versions of its sources keep their compiled code."""
_LAB = Path(__file__).parent
_CHECKSUM_BYTES = 32


def _checksum(content: bytes) -> bytes:
    return hashlib.sha256(content).digest()


def _version(package: Path) -> str:
    """A name for all that a package's kernels are made from, wherever it is installed."""
    sources = [_LAB / f"{name}.py" for name in ("kernel", "inlining", "chance", "compiled")]
    if package != _LAB:
        sources += sorted(package.glob("[!.]*.py"))
    tools = f"{sys.version} {numba.__version__} {np.__version__}".encode()
    digest = _checksum(tools + b"".join(path.read_bytes() for path in sources))
    return f"{package.name}-{digest.hex()[:16]}"


@cache
def _folder(package: Path) -> Path:
    """Mark this version's folder as in use, and delete those that were used longest ago."""
    folder = user_cache_path("glassbox", appauthor=False) / _version(package)
    with suppress(OSError):
        folder.mkdir(parents=True, exist_ok=True)
        os.utime(folder)
        others = set(folder.parent.glob(f"{package.name}-{'[0-9a-f]' * 16}")) - {folder}
        for old in sorted(others, key=os.path.getmtime, reverse=True)[KEPT - 1 :]:
            shutil.rmtree(old, ignore_errors=True)
    return folder


class Compiled(NullCache):  # type: ignore[misc]
    """One kernel's cache, as numba's dispatcher calls it."""

    def __init__(self, function: Callable[..., Any]) -> None:
        assert not function.__closure__, "A kernel is known by its name, so it cannot be a closure."
        self._function = function
        self._name = f"{function.__module__}.{function.__qualname__}"
        self._package = Path(function.__code__.co_filename).parent
        self._folder = _folder(self._package)

    def load_overload(self, signature: object, context: Any) -> Any:
        context.refresh()
        with suppress(OSError):
            stored = self._file(signature, context.codegen()).read_bytes()
            checksum, content = stored[:_CHECKSUM_BYTES], stored[_CHECKSUM_BYTES:]
            if checksum == _checksum(content):
                return CompileResult._rebuild(context, *pickle.loads(content))
        progress.note(self._function)
        return None

    def save_overload(self, signature: object, result: Any) -> None:
        with suppress(OSError, UserError):
            # After an edit, this process may hold a mix of old and new sources.
            is_current = _version(self._package) == self._folder.name
            # Code that holds an address is good for this process alone.
            if is_current and not result.library.has_dynamic_globals:
                content = dumps(result._reduce())
                self._folder.mkdir(parents=True, exist_ok=True)
                with replacing(self._file(signature, result.codegen)) as file:
                    file.write(_checksum(content) + content)

    def _file(self, signature: object, codegen: Any) -> Path:
        """Named for the processor too: a lab's machines may share one home folder."""
        form = _checksum(repr((self._name, signature, codegen.magic_tuple())).encode())
        return self._folder / form.hex()[:24]
