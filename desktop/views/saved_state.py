"""Reading a view's saved state, which comes from a lesson file and may hold anything."""

from collections.abc import Iterator
from contextlib import contextmanager

from ai.lab.errors import MISREAD, UserError


@contextmanager
def checking_state() -> Iterator[None]:
    """Turn whatever is wrong with a saved state into a message."""
    try:
        yield
    except MISREAD as error:
        raise UserError("This step asks for something that its view does not have.") from error
