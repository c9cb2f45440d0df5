"""The learners and players by name. Nothing is imported until it is asked for."""

from pathlib import Path
from pkgutil import resolve_name

from ai.lab import files
from ai.lab.arena import Arena
from ai.lab.learner import AnyLearner, choose

GAMES = ("sevens", "memory", "battleship")
LEARNERS = {
    "sevens": "ai.sevens.learner:SEVENS",
    "memory": "ai.memory.learner:MEMORY",
    "battleship": "ai.battleship.shooter:SHOOTER",
    "placer": "ai.battleship.placer:PLACER",
    "duel": "ai.battleship.duel:DUEL",
}


def learner(name: str) -> AnyLearner:
    found: AnyLearner = resolve_name(choose(LEARNERS, name, "learner"))
    return found


def game_of(learner: str) -> str:
    return LEARNERS[learner].split(".")[1]


def arena(game: str) -> type[Arena]:
    game = choose({name: name for name in GAMES}, game, "game")
    found: type[Arena] = resolve_name(f"ai.{game}.arena:{game.capitalize()}Arena")
    return found


def players(game: str) -> dict[str, str]:
    """A game's built-in players, each with a line about it."""
    return dict(resolve_name(f"ai.{game}.players:PLAYERS"))


def rehearse(game: str) -> None:
    """Compile a game's kernels, unless they are in the cache."""
    if resolve_name("ai.lab.kernel:IS_COMPILING"):
        resolve_name(f"ai.{game}.rehearsal:rehearse")()


def placers() -> dict[str, str]:
    return dict(resolve_name("ai.battleship.players:PLACERS"))


def open_run(path: Path) -> files.AnyRun:
    return files.load(path, learner)
