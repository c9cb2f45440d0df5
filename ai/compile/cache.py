"""Compiled kernels, kept between starts in the user's cache folder.

numba's own cache misses an edit to a kernel that another calls, raises when a file is damaged or
cannot be written, and shares an index between processes without a lock. Here each compiled form is
one file with a checksum, and any trouble costs only the time to compile it again.
"""

import hashlib
import os
import pickle
import sys
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Any

from numba.core.caching import NullCache
from numba.core.compiler import CompileResult
from numba.core.runtime import rtsys
from numba.core.serialize import dumps
from platformdirs import user_cache_path

from ai.compile import progress
from ai.compile.fingerprint import fingerprint, layout

KEPT = 1000
"""How many files the cache keeps. One version of Glassbox needs about a tenth of them."""
_CHECKSUM_BYTES = 32


def _checksum(content: bytes) -> bytes:
    return hashlib.sha256(content).digest()


def _folder() -> Path:
    return user_cache_path("glassbox", appauthor=False) / "kernels"


class Compiled(NullCache):  # type: ignore[misc]
    """One kernel's cache, as numba's dispatcher calls it."""

    def __init__(self, function: Callable[..., Any], version: str) -> None:
        self._function, self._version = function, version

    def load_overload(self, signature: Any, context: Any) -> Any:
        # Machine code needs numba's runtime, but not its compiler, which takes 0.3 s to set up.
        rtsys.initialize(context)
        with suppress(OSError):
            file = self._file(signature, context.codegen())
            stored = file.read_bytes()
            checksum, content = stored[:_CHECKSUM_BYTES], stored[_CHECKSUM_BYTES:]
            if checksum == _checksum(content):
                with suppress(OSError):
                    os.utime(file)
                return CompileResult._rebuild(context, *pickle.loads(content))
        progress.note(self._function)
        return None

    def save_overload(self, signature: Any, result: Any) -> None:
        # A constant may have been set anew since the version was taken, as in a notebook.
        is_current = fingerprint(self._function) == self._version
        # Code that holds an address, or belongs to no module, is good for this process alone.
        is_portable = self._function.__module__ in sys.modules
        if is_current and is_portable and not result.library.has_dynamic_globals:
            content = dumps(result._reduce())
            with suppress(OSError):
                _folder().mkdir(parents=True, exist_ok=True)
                # A reader that meets half of a file finds that the checksum is wrong.
                self._file(signature, result.codegen).write_bytes(_checksum(content) + content)
                by_age = sorted(_folder().iterdir(), key=os.path.getmtime, reverse=True)
                for unused in by_age[KEPT:]:
                    unused.unlink()

    def _file(self, signature: Any, codegen: Any) -> Path:
        """Named for the processor too: a lab's machines may share one home folder."""
        form = (self._version, [*map(layout, signature)], codegen.magic_tuple())
        return _folder() / _checksum(repr(form).encode()).hex()[:32]
