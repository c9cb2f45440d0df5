"""Sevens for any players: networks, baselines and students' agents."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from ai.coursework.agent import Agent
from ai.coursework.boards import Position
from ai.coursework.tournament import PlayGame
from ai.lab.arena import Source
from ai.lab.arrays import Array
from ai.lab.stats import Estimate, proportion
from ai.lab.verdicts import Scale
from ai.sevens import coach, logs, match, players
from ai.sevens.agents import feedback
from ai.sevens.agents.referee import ADAPTER, Contestant, Referee
from ai.sevens.history import History, log_entry
from ai.sevens.match import Result


def reply(contestant: Contestant, history: History, seed: int) -> int:
    """The mover's card in a game with a person."""
    if not isinstance(contestant, Agent):
        return coach.reply(contestant, history, seed)
    return Referee(contestant, contestant).reply(history)


def play_match(
    player: Contestant,
    rival: Contestant,
    games: int,
    seed: int,
    log: list[logs.Entry] | None = None,
) -> Iterator[Result]:
    """The result so far, again and again. Agents meet the same deals as any other player."""
    if not (isinstance(player, Agent) or isinstance(rival, Agent)):
        yield from match.play_match(player, rival, games, seed)
        if log is not None:
            log += logs.match_log(player, rival, games, seed)
        return
    referee, winners = Referee(player, rival), np.empty(games, np.int8)
    for number in range(games):
        moves = bytearray()
        winners[number] = referee.play(seed, number, moves)
        if log is not None:
            log.append(log_entry(referee.workspace.deck, moves, winners[number]))
        yield Result(winners[: number + 1], referee.workspace.bins)


@dataclass
class SevensArena:
    games: int
    seed: int
    against: Source = "heuristic"
    scale = Scale("games won", percent=True)
    is_sampled = True
    function = "choose"
    baselines = ("random", "heuristic", "classic", "champion")
    adapter = ADAPTER
    forfeit = 0.0

    @staticmethod
    def options() -> Mapping[str, Sequence[str]]:
        return {"against": ("heuristic", "random", "classic", "champion")}

    def play(self, source: Source) -> Iterator[tuple[Array, str]]:
        player = players.load(source)
        for result in play_match(player, players.load(self.against), self.games, self.seed):
            yield result.won, player.note if isinstance(player, Agent) else ""

    def score(self, results: Array) -> Estimate:
        return proportion(int(results.sum()), len(results))

    @property
    def task(self) -> str:
        rival = self.against if isinstance(self.against, str) else "another player"
        return f"Sevens against two of {rival}"

    def referee(self, agent: Agent) -> PlayGame:
        referee = Referee(agent, players.load(self.against))
        return lambda number, moves: referee.play(self.seed, number, moves) == number % 3

    def worst_games(self, results: Array, moves: Sequence[bytes]) -> list[int]:
        lost = [number for number in range(len(moves)) if not results[number]]
        return feedback.costliest_first(self.seed, {number: moves[number] for number in lost})

    def replay(self, number: int, moves: bytes) -> list[Position]:
        return feedback.replay(self.seed, number, moves)
