"""The decorators that compile a function with numba, and a few processor instructions."""

import hashlib
import inspect
from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import Any, TypeVar, cast

import numba
from numba.cpython.unsafe.numbers import leading_zeros, trailing_zeros
from numba.extending import intrinsic
from platformdirs import user_cache_path

Function = TypeVar("Function", bound=Callable[..., Any])

_SHARED_SOURCES = [Path(__file__), Path(__file__).with_name("chance.py")]


@cache
def _cache_folder(package: Path) -> str:
    """Name a package's compiled code after its sources.

    numba notices an edit to a kernel's own file, but not to a kernel that it calls.
    """
    sources = [*_SHARED_SOURCES]
    if package != Path(__file__).parent:
        sources += sorted(package.glob("*.py"))
    digest = hashlib.sha256(b"".join(path.read_bytes() for path in sources)).hexdigest()
    return str(user_cache_path("glassbox", appauthor=False) / f"{package.name}-{digest[:16]}")


def _compile(function: Function, **options: bool) -> Function:
    numba.config.CACHE_DIR = _cache_folder(Path(inspect.getfile(function)).parent)
    jit = numba.njit(cache=True, nogil=True, error_model="numpy", **options)
    return cast(Function, jit(function))


def kernel(function: Function) -> Function:
    """Compile a function. It runs without the interpreter's lock, so the window stays live."""
    return _compile(function)


def inner(function: Function) -> Function:
    """Compile a function of a hot loop, which may neither make nor return an array.

    In exchange it counts no references to its arguments, which can cost more than its work.
    """
    return _compile(function, _nrt=False, forceinline=True)


def _population_count(_context: Any, bits: Any) -> Any:
    return bits(bits), lambda _target, builder, _signature, values: builder.ctpop(values[0])


_count = intrinsic(_population_count)


@inner
def count_bits(bits: int) -> int:
    """How many members a bit set has."""
    return int(_count(bits))


@inner
def lowest_bit(bits: int) -> int:
    """The smallest member of a bit set that is not empty."""
    return int(trailing_zeros(bits))


@inner
def highest_bit(bits: int) -> int:
    """The largest member of a 64-bit set that is not empty."""
    return 63 - int(leading_zeros(bits))
