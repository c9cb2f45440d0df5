"""The players: shipped chromosomes, saved ones, and the best network of a saved run."""

import zipfile
from dataclasses import replace
from pathlib import Path

from ai.lab import files
from ai.lab.errors import UserError
from ai.memory import chromosomes
from ai.memory.network import Network
from ai.memory.puzzle import Puzzle
from assets import PLAYERS as SHIPPED

PLAYERS = {
    "champion": "A perfect player of the classic puzzle, as evolution left it.",
    "tiny": "A perfect player, pruned and evolved again down to a few neurons.",
    "six-cards": "A perfect player of three pairs, with weights shared between the positions.",
}


def load(name_or_path: str | Path) -> Network:
    """A network with the puzzle that it was evolved for."""
    name, path = str(name_or_path).strip().lower(), Path(name_or_path)
    if name in PLAYERS:
        return chromosomes.read(SHIPPED / "memory" / f"{name}.json")
    if not path.suffix and not path.exists():
        raise UserError(
            f"There is no memory player '{name_or_path}'. Choose from: {', '.join(PLAYERS)}, "
            f"a saved {files.SUFFIX} run, or a .json chromosome."
        )
    if path.suffix != files.SUFFIX and not zipfile.is_zipfile(path):
        return chromosomes.read(path)
    from ai.memory.learner import MEMORY

    run = files.load_as(path, MEMORY)
    return run.state.network(run.state.best, run.settings)


def facing(network: Network, puzzle: Puzzle) -> Network:
    """The same network, set another puzzle."""
    if puzzle.cards != network.puzzle.cards:
        raise UserError(
            f"This network plays with {network.puzzle.cards} cards, and that puzzle has "
            f"{puzzle.cards}. Choose a puzzle with {network.puzzle.cards}, or another player."
        )
    return replace(network, puzzle=puzzle)
