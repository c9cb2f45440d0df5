"""For a game with a person in it: the machines' replies, and a review of the person's moves."""

from typing import NamedTuple

from ai.lab.chance import new_stream
from ai.sevens.history import History
from ai.sevens.insight import card_values
from ai.sevens.match import Player, choose
from ai.sevens.network import Activity, Network

PERSON_DEAL, PERSON_REPLY = 4, 5
"""Purposes of random streams."""


def new_deal(seed: int) -> History:
    return History.dealt(new_stream(seed, PERSON_DEAL, 0))


def reply(player: Player, history: History, seed: int) -> int:
    """The mover's card. Asking again at the same point of the same game gives the same card."""
    stream = new_stream(seed, PERSON_REPLY, len(history.moves))
    return choose(player, history.view, stream, Activity.blank(player.network.hidden))


class Verdict(NamedTuple):
    """A judge's opinion of one move, from what the mover knew."""

    number: int
    """The move's place in the game, from 0."""
    card: int
    values: dict[int, float]
    """The win chance after each legal card, best first."""

    @property
    def chance(self) -> float:
        return self.values[self.card]

    @property
    def best(self) -> int:
        return next(iter(self.values))

    @property
    def best_chance(self) -> float:
        return self.values[self.best]

    @property
    def cost(self) -> float:
        return self.best_chance - self.chance


def review(history: History, seat: int, judge: Network) -> list[Verdict]:
    return [
        Verdict(number, move.card, card_values(judge, move.view))
        for number, move in enumerate(history.moves)
        if move.seat == seat
    ]
