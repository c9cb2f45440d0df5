"""A board game for any players: each meets the same opponent, and begins every other game."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import ClassVar

import numpy as np

from ai.coursework.agent import Agent
from ai.coursework.boards import Position
from ai.coursework.tournament import PlayGame
from ai.inarow.agents import feedback
from ai.inarow.agents.referee import ADAPTER, AgentPlayer, ask
from ai.inarow.board import CONNECT_FOUR, TIC_TAC_TOE, Board, Variant
from ai.inarow.loading import load
from ai.inarow.match import luck_of, play_match, score
from ai.lab.arena import Source
from ai.lab.arrays import Array
from ai.lab.stats import Estimate
from ai.lab.verdicts import Scale


@dataclass
class BoardArena:
    games: int
    seed: int
    against: Source = ""

    variant: ClassVar[Variant]
    opponents: ClassVar[tuple[str, ...]]
    """The default first. It has to vary its play, or every game would be one of two."""
    scale = Scale("points won", percent=True)
    is_sampled = True
    function = "move"
    baselines = ("random", "minimax", "mcts", "champion")
    adapter = ADAPTER
    forfeit = 0.0

    def __post_init__(self) -> None:
        self.against = self.against or self.opponents[0]

    @classmethod
    def options(cls) -> Mapping[str, Sequence[str]]:
        return {"against": cls.opponents}

    def play(self, source: Source) -> Iterator[tuple[Array, str]]:
        player, rival = load(self.variant, source), load(self.variant, self.against)
        for games in play_match(player, rival, self.games, self.seed):
            note = player.agent.note if isinstance(player, AgentPlayer) else ""
            yield games.points, note or games.repetition

    def score(self, results: Array) -> Estimate:
        return score(results)

    @property
    def task(self) -> str:
        rival = self.against if isinstance(self.against, str) else "another player"
        return f"{self.variant.title} against {rival}"

    def referee(self, agent: Agent) -> PlayGame:
        rival = load(self.variant, self.against)

        def play(number: int, moves: bytearray) -> float:
            board, side = Board(self.variant), number % 2
            while not board.is_over:
                if board.mover == side:
                    moves.append(ask(agent, board))
                else:
                    luck = luck_of(self.seed, np.array([number]), board.pieces)
                    moves.append(int(rival.reply([board], luck)[0][0]))
                board = board.then(moves[-1])
            return 0.5 if board.winner is None else float(board.winner == side)

        return play

    def worst_games(self, results: Array, moves: Sequence[bytes]) -> list[int]:
        """The quickest losses first."""
        unwon = (number for number in range(len(moves)) if results[number] < 1)
        return sorted(unwon, key=lambda number: (results[number], len(moves[number])))

    def replay(self, number: int, moves: bytes) -> list[Position]:
        return feedback.replay(Board.of(self.variant, moves), number)


class TicTacToeArena(BoardArena):
    variant, opponents = TIC_TAC_TOE, ("random", "perfect", "mcts")


class ConnectFourArena(BoardArena):
    variant, opponents = CONNECT_FOUR, ("mcts", "random", "minimax", "champion")
