"""What the players' loader needs for each board game: the fixed players, agents and model files."""

from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

import numpy as np

from ai.coursework.agent import Agent
from ai.inarow import board
from ai.inarow.agents.referee import ADAPTER, AgentPlayer
from ai.inarow.board import Variant
from ai.inarow.declaration import GAMES
from ai.inarow.network import MAX_UNITS
from ai.inarow.players import PUCT, MinimaxPlayer, PerfectPlayer, Player, RandomPlayer, SearchPlayer
from ai.inarow.search.inputs import input_count
from ai.inarow.search.model import Model
from ai.lab import files
from ai.lab.arena import AgentFile, Source
from ai.lab.arrays import checked
from ai.lab.errors import UserError
from ai.lab.output import replacing


def load(variant: Variant, source: Source) -> Player:
    player: Player = GAMES[variant.id].load(source)
    return player


def save_model(player: Player, path: Path) -> None:
    """An AlphaZero player with nothing of its run, which is far smaller."""
    if not (isinstance(player, SearchPlayer) and player.search.uses_network):
        raise UserError("Only an alphazero player can be written as .npz. Name a .json file.")
    units = [len(biases) for _, biases in player.model.first_side.layers[:-1]]
    search = np.array([player.search.c, player.search.tactics], float)
    with replacing(path) as file:
        files.write_arrays(
            file, {"units": np.array(units), "search": search, **player.model.pack()}
        )


@dataclass(frozen=True)
class Sources:
    variant: Variant

    @cached_property
    def fixed(self) -> dict[str, Player]:
        kinds = {"random": RandomPlayer, "minimax": MinimaxPlayer, "mcts": SearchPlayer}
        return {
            name: kind(self.variant) for name, kind in (kinds | {"perfect": PerfectPlayer}).items()
        }

    def agent(self, file: AgentFile) -> Player:
        return AgentPlayer(self.variant, Agent(file, ADAPTER))

    def read_model(self, path: Path) -> Player:
        """The reverse of `save_model`."""
        with files.reading(path) as archive:
            arrays = files.read_arrays(archive)
            units = checked(arrays, "units", np.int64, (None,), (1, MAX_UNITS)).tolist()
            c, tactics = checked(arrays, "search", np.float64, (2,), (0, 10)).tolist()
            inputs = len(arrays["first"]) - 1
            if inputs not in (input_count(self.variant, lines) for lines in (False, True)):
                raise UserError(f"it is not a player of {self.variant.id}")
            if not 1 <= len(units) <= 2:
                raise UserError("a network has one or two hidden layers")
            model = Model.zeros([inputs, *units, self.variant.rules.actions + 1]).unpack(arrays)
        return SearchPlayer(self.variant, PUCT._replace(c=c, tactics=bool(tactics)), model)


TIC_TAC_TOE, CONNECT_FOUR = Sources(board.TIC_TAC_TOE), Sources(board.CONNECT_FOUR)
