"""A student's agent as a player of a board game."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from ai.coursework.agent import Agent, AgentError
from ai.inarow.agents import adapter
from ai.inarow.board import Board
from ai.inarow.players import Meaning, Player, Thinking
from ai.lab.arrays import Array

ADAPTER = Path(adapter.__file__)


def ask(agent: Agent, board: Board) -> int:
    """Its action, which is legal."""
    rules = board.variant.rules
    cells = (0 if owner is None else 1 + (owner != board.mover) for owner in board.owners)
    try:
        answer = agent.ask(bytes([rules.columns, rules.actions, *cells]) + f" {board}".encode())
        text = answer[:80].decode(errors="replace").strip()
        if text not in (legal := [str(action + 1) for action in board.legal]):
            problem = f"chose '{text}', and the legal moves were {', '.join(legal)}"
            raise AgentError(agent.file, problem)
    except AgentError as error:
        raise error.at(
            f"after the moves {board}" if board.moves else "on the empty board"
        ) from None
    return int(text) - 1


@dataclass(frozen=True, eq=False)
class AgentPlayer(Player):
    agent: Agent

    at_once = 1

    def choose(self, positions: Array, luck: Array) -> tuple[Array, Array]:
        return self.reply([Board.at(self.variant, p).traced() for p in positions], luck)

    def reply(self, boards: Sequence[Board], luck: Array) -> tuple[Array, Array]:
        return np.array([ask(self.agent, board) for board in boards]), np.full(len(boards), np.nan)

    def think(self, board: Board, seed: int = 0) -> Thinking:
        action = ask(self.agent, board)
        scores = {each: float(each == action) for each in board.legal}
        return Thinking(action, np.nan, Meaning.PROBABILITY, scores)
