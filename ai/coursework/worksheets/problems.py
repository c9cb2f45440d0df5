"""What a game offers for worksheets: a maker of problems from the moments of a run."""

import hashlib
import math
from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import Any, NamedTuple

from numpy.random import Generator

from ai.lab.run import Moment
from ai.lab.tasks import Cell

DECIMALS = 3
"""Of the numbers that are printed."""
SLACK = 0.6 * 10**-DECIMALS
"""How far an answer may be off because it was rounded so."""
TOLERANCE = 0.01
"""As a share of an answer."""
Table = Sequence[Sequence[Cell]]
"""Its first row is the header. Its numbers are already rounded."""


class Answer(NamedTuple):
    name: str
    value: float
    """By `ai/methods`, from the numbers as they are printed."""
    actual: float
    """The learner's own, from the numbers before they were rounded."""
    slack: float = 0.0
    """The tolerance, where a share of the value would be the wrong measure."""

    @property
    def key(self) -> float:
        return self.value if isinstance(self.value, int) else float(f"{self.value + 0.0:.5g}")

    @property
    def tolerance(self) -> float:
        if isinstance(self.value, int) or not self.value:
            return 0
        allowed = self.slack or TOLERANCE * abs(self.value)
        return round(allowed, 1 - math.floor(math.log10(allowed)))


class Problem(NamedTuple):
    source: str
    """Where in the run it happened: "game 12, update 3"."""
    story: str
    equations: Sequence[str]
    tables: Sequence[Table]
    answers: Sequence[Answer]

    @property
    def code(self) -> str:
        """The same for two problems with the same tables. It names one in the key and the bank."""
        return hashlib.sha256(repr(self.tables).encode()).hexdigest()[:8]


class Maker(NamedTuple):
    title: str
    learner: str
    """The name of the learner whose runs it reads."""
    pose: Callable[[Moment[Any, Any, Any], Generator, int], Iterator[Problem]]
    """A round's problems in a random order, with so many decimals. It leaves out the degenerate."""
    rounds: int
    """The length of the small run that is trained when none is given."""
    reach: int
    """Of a saved run, only so many rounds are used. Reaching a round means training up to it."""
    changes: Mapping[str, object] = {}
    """To the settings of the small run."""
