"""Arrays as kernels need them. numba checks no bounds, so whatever is loaded is checked here."""

from collections.abc import Mapping
from typing import Any

import numpy as np
from numpy.typing import DTypeLike, NDArray

from ai.lab.errors import UserError

Array = NDArray[Any]
Arrays = Mapping[str, Array]


def checked(
    arrays: Arrays,
    name: str,
    dtype: DTypeLike,
    shape: tuple[int | None, ...],
    within: tuple[float, float] = (-np.inf, np.inf),
) -> Array:
    """Return `arrays[name]` if it has this type and shape (None: any length) and sane values."""
    if name not in arrays:
        raise UserError(f"the array '{name}' is missing")
    array = arrays[name]
    if array.dtype != dtype:
        raise UserError(f"the array '{name}' holds {array.dtype}, not {np.dtype(dtype)}")
    if array.ndim != len(shape) or any(
        wanted not in (None, found) for wanted, found in zip(shape, array.shape, strict=True)
    ):
        raise UserError(f"the array '{name}' has the wrong shape, {array.shape}")
    if not np.isfinite(array).all():
        raise UserError(f"the array '{name}' holds values that are not finite")
    if array.size and not within[0] <= array.min() <= array.max() <= within[1]:
        raise UserError(f"the array '{name}' holds values outside {within[0]} to {within[1]}")
    # A read-only or strided array would be a new signature, and compile every kernel again.
    return np.require(array, requirements=("C", "W"))


def same(first: Arrays, second: Arrays) -> bool:
    """Whether two sets of arrays are equal, value for value."""
    return first.keys() == second.keys() and all(
        np.array_equal(first[name], second[name]) for name in first
    )
