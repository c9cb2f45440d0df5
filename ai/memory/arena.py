"""Memory for any networks. Every case is played, so a score is exact."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass

from ai.lab.arena import Source
from ai.lab.arrays import Array
from ai.lab.learner import choose
from ai.lab.stats import Estimate, exact
from ai.lab.verdicts import Scale
from ai.memory import players
from ai.memory.puzzle import PUZZLES
from ai.memory.surgery import results


@dataclass
class MemoryArena:
    games: int
    seed: int
    puzzle: str = "classic"
    scale = Scale("cases won", percent=True)
    is_sampled = False
    function = ""
    baselines = ("champion", "tiny")

    @staticmethod
    def options() -> Mapping[str, Sequence[str]]:
        return {"puzzle": [name for name in PUZZLES if name != "no-memory"]}

    def play(self, source: Source) -> Iterator[tuple[Array, str]]:
        won = results(
            [players.facing(players.load(source), choose(PUZZLES, self.puzzle, "puzzle"))]
        )[0]
        yield won, f"{won.sum():,} of {len(won):,} cases"

    def score(self, results: Array) -> Estimate:
        return exact(results.mean(), len(results))
