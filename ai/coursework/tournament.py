"""Marking students' agents: each plays the same games, in a private copy of its files."""

import math
import secrets
import threading
from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import partial
from pathlib import Path
from typing import NamedTuple, Protocol, cast

import numpy as np

from ai.coursework.agent import Agent, AgentError
from ai.coursework.boards import Position
from ai.coursework.submissions import Submission
from ai.lab.arena import MOVE_SECONDS, AgentFile, Arena, Entry, Source, compete, measure
from ai.lab.arrays import Array
from ai.lab.errors import UserError
from ai.lab.settings import MAX_SEED
from ai.lab.words import counted

GAME_SECONDS = 0.5
MOST_FAILED = 0.1
"""The share of its games in which an agent may fail and still get a score."""
KEPT_GAMES = 1000
"""How many of each agent's games keep their moves, for feedback."""

PlayGame = Callable[[int, bytearray], float]
"""Play the game with this number, and give its result. Its moves go into the array."""


class AgentArena(Arena, Protocol):
    """What a game adds to its arena to take agents."""

    adapter: Path
    """The module that turns the referee's requests into views, in the agent's process."""
    forfeit: float
    """The result of a game in which the agent fails."""

    @property
    def task(self) -> str:
        """The game and its conditions, in words."""

    def referee(self, agent: Agent) -> PlayGame:
        """A game raises `AgentError` if the agent fails or makes an illegal move."""

    def worst_games(self, results: Array, moves: Sequence[bytes]) -> list[int]:
        """Of the games whose moves were kept, those with the most to learn from, first."""

    def replay(self, number: int, moves: bytes) -> list[Position]:
        """Each move of a game, and then the position where it ended."""


class Limits(NamedTuple):
    seconds: float = MOVE_SECONDS
    """For one move."""
    budget: float = GAME_SECONDS
    """For a game, on average."""


def fresh_seed() -> int:
    """Games that no student can have seen."""
    return 1 + secrets.randbelow(MAX_SEED)


def run(
    arena: Arena,
    players: Mapping[str, Source | Submission],
    limits: Limits,
    stop: threading.Event,
) -> Iterator[Entry]:
    """Yield each player's entry as it finishes. One's fault is only its own."""

    def job(name: str, stop: threading.Event) -> Entry | None:
        player = players[name]
        if isinstance(player, Submission) or (isinstance(player, AgentFile) and arena.function):
            return mark(cast(AgentArena, arena), name, player, limits, stop)
        return measure(arena, name, player, stop)

    return compete([partial(job, name) for name in players], stop)


def mark(
    arena: AgentArena,
    name: str,
    work: Submission | AgentFile,
    limits: Limits,
    stop: threading.Event,
) -> Entry | None:
    """None if it was stopped: whatever happened to the agent then is no fault of its own."""
    if isinstance(work, AgentFile):
        file, files, note = work, None, ""
    elif work.problem:
        return Entry(name, None, work.problem, work.note)
    else:
        file = AgentFile(Path(work.program), arena.function, limits.seconds)
        files, note = work.files, work.note
    agent = None
    try:
        agent = Agent(file, arena.adapter, files, limits.budget, stop)
        entry = _play(arena, name, agent)
    except AgentError as error:
        problem = error.problem if error.file is file else f"could not play: {error}"
        entry = Entry(name, None, problem, code=error.code * (error.file is file))
    except UserError as error:
        entry = Entry(name, None, str(error))
    finally:
        if agent:
            agent.close()
    notes = "; ".join(filter(None, (note, agent.note if agent else "")))
    return None if stop.is_set() else entry._replace(note=notes)


def _play(arena: AgentArena, name: str, agent: Agent) -> Entry:
    play, results = arena.referee(agent), np.full(arena.games, arena.forfeit)
    allowed = min(math.ceil(MOST_FAILED * arena.games), arena.games - 1)
    kept: list[bytes] = []
    errors: dict[int, AgentError] = {}
    for number in range(arena.games):
        agent.begin_game()
        moves = bytearray()
        try:
            results[number] = play(number, moves)
        except AgentError as error:
            if error.file is not agent.file:
                raise
            errors[number] = error
        if number < KEPT_GAMES:
            kept.append(bytes(moves))
        if number in errors and errors[number].fatal:
            last = errors[number]
            return Entry(name, None, last.problem, "", last.code, kept, [number])
        if len(errors) > allowed:
            break
    if not errors:
        return Entry(name, results, moves=kept)
    first, is_scored = next(iter(errors.values())), len(errors) <= allowed
    count = f"failed in {len(errors):,} of its first {number + 1:,} games, which is too many"
    if is_scored:
        count = f"forfeited {counted(len(errors), 'game')} of {arena.games:,}"
    problem = f"{first.problem}; {count}"
    return Entry(name, results if is_scored else None, problem, "", first.code, kept, [*errors])
