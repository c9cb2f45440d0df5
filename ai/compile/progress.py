"""What is being compiled, for a window that has to wait. Importing this does not load numba."""

from collections.abc import Callable
from typing import Any

begun: list[str] = []
"""The functions whose compiling this process has begun, in order."""


def note(function: Callable[..., Any]) -> None:
    begun.append(function.__name__.lstrip("_"))
