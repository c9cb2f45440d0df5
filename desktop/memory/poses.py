"""Reading a pose, which comes from a lesson file and may hold anything."""

from collections.abc import Iterator
from contextlib import contextmanager

from ai.lab.errors import UserError
from ai.lab.files import whole


def index(value: object, count: int) -> int:
    """One of `count` places, or a ValueError."""
    return whole(value, 0, count - 1)


@contextmanager
def striking() -> Iterator[None]:
    """For the part of a pose that is read on a worker, once the network is known."""
    try:
        yield
    except (ValueError, TypeError, LookupError, OverflowError) as error:
        raise UserError("This step asks for something that its network does not have.") from error
