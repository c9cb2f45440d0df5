"""A name for all that a kernel's machine code is made from.

It is taken from the running program, and not from files: the kernel's bytecode, and every
function, constant and table that it can reach, in whichever module. So any edit that matters gives
a new name, and one that does not, such as a comment, costs no compiling.
"""

import hashlib
import inspect
import sys
from collections.abc import Callable, Iterator
from enum import EnumType
from functools import cache
from pathlib import Path
from types import CodeType, FunctionType, ModuleType
from typing import Any

import numba
import numpy as np
from numba.core.extending import _Intrinsic

LIBRARIES = {"numba", "llvmlite", "numpy", *sys.stdlib_module_names}
"""Their versions stand for their code."""


@cache
def _tools() -> bytes:
    """The compiler, and the files that tell it how to compile."""
    sources = [Path(__file__).with_name(f"{name}.py") for name in ("kernel", "inlining")]
    versions = f"{sys.version} {numba.__version__} {np.__version__}".encode()
    return versions + b"".join(path.read_bytes() for path in sources)


def fingerprint(function: Callable[..., Any]) -> str:
    digest = hashlib.sha256(_tools())
    for part in _parts(function, (), set()):
        digest.update(b"%d:%b" % (len(part), part))
    return digest.hexdigest()[:24]


def stamped(function: Callable[..., Any], version: str) -> Callable[..., Any]:
    """A copy with its version in its name, since the linker knows machine code by name alone."""
    copy = FunctionType(
        function.__code__, function.__globals__, None, function.__defaults__, function.__closure__
    )
    copy.__qualname__ = f"{function.__qualname__}_{version}"
    return copy


def layout(kind: Any) -> object:
    """A numba type in full. Its own name leaves out the order of a named tuple's fields."""
    if not isinstance(kind, numba.types.BaseTuple):
        return str(kind)
    named = getattr(kind, "instance_class", tuple)
    return named.__module__, named.__name__, getattr(kind, "fields", ()), [*map(layout, kind)]


def _parts(value: Any, names: tuple[str, ...], seen: set[object]) -> Iterator[bytes]:
    """`names` are those that the calling code uses, some of which may be a module's."""
    if isinstance(value, _Intrinsic):
        yield getattr(value, "source", b"")
    value = getattr(value, "py_func", value)
    value = inspect.unwrap(value) if callable(value) else value
    if isinstance(value, np.ndarray):
        yield from (f"{value.dtype} {value.shape}".encode(), value.tobytes())
    elif isinstance(value, tuple):
        yield f"{type(value).__name__} {getattr(value, '_fields', len(value))}".encode()
        for item in value:
            yield from _parts(item, names, seen)
    elif isinstance(value, CodeType):
        yield from (value.co_code, repr((value.co_names, value.co_varnames)).encode())
        yield from _parts(value.co_consts, names, seen)
    elif isinstance(value, frozenset):
        yield repr(sorted(map(repr, value))).encode()
    elif isinstance(value, ModuleType):
        yield value.__name__.encode()
        if value.__name__.partition(".")[0] not in LIBRARIES and (value, names) not in seen:
            seen.add((value, names))
            yield from _parts(tuple(vars(value).get(name) for name in names), names, seen)
    elif callable(value) and hasattr(value, "__qualname__"):
        module = getattr(value, "__module__", None) or "numpy"
        yield f"{module}.{value.__qualname__}".encode()
        if module.partition(".")[0] not in LIBRARIES and value not in seen:
            seen.add(value)
            yield from _definition(value, seen)
    else:
        yield repr(value).encode()


def _definition(value: Any, seen: set[object]) -> Iterator[bytes]:
    if isinstance(value, FunctionType):
        names = _names(value.__code__)
        used = tuple(value.__globals__.get(name) for name in names)
        enclosed = tuple(cell.cell_contents for cell in value.__closure__ or ())
        about = (value.__defaults__, getattr(value, "is_inner", None))
        yield from _parts((value.__code__, used, enclosed, about), names, seen)
    elif isinstance(value, EnumType):
        yield repr([*value]).encode()
    else:
        defaults = tuple(getattr(value, "_field_defaults", {}).values())
        yield from _parts((getattr(value, "_fields", ()), defaults), (), seen)


def _names(code: CodeType) -> tuple[str, ...]:
    nested = (constant for constant in code.co_consts if isinstance(constant, CodeType))
    return (*code.co_names, *(name for inner in nested for name in _names(inner)))
