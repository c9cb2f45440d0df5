"""The players: shipped chromosomes, saved ones, and the best network of a saved run."""

from dataclasses import replace
from pathlib import Path

from ai.lab.arena import Source
from ai.lab.errors import UserError
from ai.memory.declaration import GAME
from ai.memory.network import Network
from ai.memory.puzzle import Puzzle

PLAYERS = GAME.players()


def load(source: Source | Path) -> Network:
    """A network with the puzzle that it was evolved for."""
    network: Network = GAME.load(source)
    return network


def facing(network: Network, puzzle: Puzzle) -> Network:
    """The same network, set another puzzle."""
    if puzzle.cards != network.puzzle.cards:
        raise UserError(
            f"This network plays with {network.puzzle.cards} cards, and that puzzle has "
            f"{puzzle.cards}. Choose a puzzle with {network.puzzle.cards}, or another player."
        )
    return replace(network, puzzle=puzzle)
