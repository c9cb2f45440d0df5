"""The decorators that compile a function with numba, and a few processor instructions."""

from collections.abc import Callable
from functools import wraps
from typing import Any, TypeVar, cast

import numba
from numba.cpython.unsafe.numbers import leading_zeros, trailing_zeros
from numba.extending import intrinsic

from ai.lab.compiled import Compiled
from ai.lab.fingerprint import fingerprint, stamped
from ai.lab.inlining import inline

Function = TypeVar("Function", bound=Callable[..., Any])


_defined: set[str] = set()
_compiled: dict[Callable[..., Any], Any] = {}


def _dispatcher(function: Callable[..., Any], is_inner: bool) -> Any:
    """numba's handle on a function. It is made at the first call, once its callees all exist."""
    version = fingerprint(function)
    options = {"nogil": True, "error_model": "numpy", "no_cfunc_wrapper": True}
    dispatcher = numba.njit(stamped(function, version), _nrt=not is_inner, **options)
    dispatcher._cache = Compiled(function, version)
    return _compiled.setdefault(function, dispatcher)


def _compile(function: Function, is_inner: bool) -> Function:
    name = f"{function.__module__}.{function.__qualname__}"
    if name in _defined:  # As in a notebook. Its callers hold its old code.
        _compiled.clear()
    _defined.add(name)

    def from_python(*arguments: object) -> object:
        return (_compiled.get(function) or _dispatcher(function, is_inner))(*arguments)

    function.__dict__["is_inner"] = is_inner
    inline(from_python, function, is_inner)
    return cast(Function, wraps(function)(from_python))


def kernel(function: Function) -> Function:
    """Compile a function. It runs without the interpreter's lock, so the window stays live."""
    return _compile(function, is_inner=False)


def inner(function: Function) -> Function:
    """Compile a function of a hot loop, which may neither make nor return an array.

    In exchange it counts no references to its arguments, which can cost more than its work.
    """
    return _compile(function, is_inner=True)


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
