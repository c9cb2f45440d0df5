"""Measuring any players on the same games, and ranking them."""

import threading
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any, NamedTuple, Protocol

from ai.contest.agent import AgentError, AgentFile
from ai.lab.arrays import Array
from ai.lab.errors import UserError
from ai.lab.files import AnyRun
from ai.lab.stats import Estimate, advantage, exact
from ai.lab.threads import as_finished
from ai.lab.verdicts import Scale

MAX_AGENTS = 1000


class Snapshot(NamedTuple):
    """The player that a run had after some rounds."""

    run: AnyRun
    round: int

    @property
    def state(self) -> Any:
        return self.run.state_at(self.round)


Source = str | AgentFile | Snapshot
"""A player: a name or a saved file's path, a student's agent, or a run's."""


class Arena(Protocol):
    """A game's fixed set of games. Every player meets the same ones."""

    scale: Scale
    is_sampled: bool
    """False if every case that there is gets played, so that nothing is luck."""
    function: str
    """What an agent's function is called. Empty if the game takes no agents."""
    yardsticks: tuple[str, ...]

    def __init__(self, games: int, seed: int, **options: Any) -> None: ...

    @staticmethod
    def options() -> Mapping[str, Sequence[str]]:
        """The constructor's options with their usual values, the default first."""

    @staticmethod
    def model(snapshot: Snapshot) -> Mapping[str, object]:
        """A run's player as `glassbox export` writes it."""

    def play(self, source: Source) -> Iterator[tuple[Array, str]]:
        """The result of each game so far, again and again, with any remark about the player."""

    def score(self, results: Array) -> Estimate: ...


class Entry(NamedTuple):
    """How one player did."""

    name: str
    results: Array | None
    problem: str = ""
    note: str = ""


class Standing(NamedTuple):
    entry: Entry
    score: Estimate | None
    behind: Estimate | None
    """Its difference from the best, game by game. None for the best itself."""


def agents_in(folder: Path, function: str, seconds: float) -> dict[str, AgentFile]:
    """Every Python file in a folder, by its name without `.py`."""
    if not folder.is_dir():
        raise UserError(f"{folder} is not a folder.")
    # Names that start with a dot are an editor's or a Mac's companions of the real files.
    paths = [p for p in folder.iterdir() if p.suffix.lower() == ".py" and p.name[0] != "."]
    if not 1 <= len(paths) <= MAX_AGENTS:
        raise UserError(
            f"{folder} has {len(paths):,} .py files. A tournament takes 1 to {MAX_AGENTS:,}."
        )
    return {path.stem: AgentFile(path, function, seconds) for path in sorted(paths)}


def compete(
    arena: Arena, players: Mapping[str, Source], stop: threading.Event | None = None
) -> Iterator[Entry]:
    """Measure players on all cores, and yield each as it finishes. One's fault is only its own."""

    def measure(name: str, stop: threading.Event) -> Entry | None:
        try:
            for results, note in arena.play(players[name]):  # noqa: B007
                if stop.is_set():
                    return None
        except UserError as error:
            return Entry(name, None, error.problem if isinstance(error, AgentError) else str(error))
        return Entry(name, results, note=note)

    return as_finished(measure, players, stop=stop)


def standings(arena: Arena, entries: Sequence[Entry]) -> list[Standing]:
    """The best first, and those with a problem last."""
    sign = 1 if arena.scale.lower_is_better else -1
    scored = [(arena.score(e.results), e, e.results) for e in entries if e.results is not None]
    scored.sort(key=lambda found: (sign * found[0].value, found[1].name))
    table = []
    for place, (score, entry, results) in enumerate(scored):
        behind = advantage(results, scored[0][2])
        if not arena.is_sampled:
            behind = exact(behind.value, behind.samples)
        table.append(Standing(entry, score, behind if place else None))
    failed = sorted((entry for entry in entries if entry.results is None), key=lambda e: e.name)
    return table + [Standing(entry, None, None) for entry in failed]
