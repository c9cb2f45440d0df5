"""What one seat may know. Every player chooses from a `Observation`, and never sees a `Game`."""

from typing import NamedTuple

import numpy as np

from ai.compile.kernel import count_bits, inner
from ai.lab.arrays import Array
from ai.sevens.rules import Game, fitting, legal_cards, next_seat

PLAYING, TO_NEXT, TO_PREVIOUS = 0, 1, 2


class Rival(NamedTuple):
    """What a seat knows of another."""

    size: int
    gifts: int
    """The cards that I gave it and have not seen since."""
    lacks: int
    """The cards that fitted when it was stuck, so that it did not hold them then."""


class Observation(NamedTuple):
    hand: int
    table: int
    giving: int
    """PLAYING, or to whom the card goes."""
    next: Rival
    previous: Rival
    doubtful: int
    """My gifts that may have been passed on: their holder has since given to the third seat."""


class Memories(NamedTuple):
    """What each seat remembers of a game, as sets of cards."""

    gifts: Array
    """(giver × receiver)"""
    doubtful: Array
    """(giver,)"""
    lacks: Array
    """(seat,). Everyone sees a stuck turn, so this is common knowledge."""

    @classmethod
    def blank(cls) -> "Memories":
        return cls(np.zeros((3, 3), np.int64), np.zeros(3, np.int64), np.zeros(3, np.int64))


@inner
def forget(memories: Memories) -> None:
    for seat in range(3):
        memories.doubtful[seat] = memories.lacks[seat] = 0
        for other in range(3):
            memories.gifts[seat, other] = 0


@inner
def remember(memories: Memories, game: Game, card: int) -> None:
    """Note what the seats learn from the mover's choice. Only gifts teach anything."""
    giver, receiver = game.mover, game.turn
    if giver != receiver:
        third = 3 - giver - receiver
        memories.lacks[receiver] |= fitting(game.table)
        memories.gifts[giver, receiver] |= 1 << card
        memories.gifts[giver, third] &= ~(1 << card)
        memories.doubtful[giver] &= ~(1 << card)
        memories.doubtful[third] |= memories.gifts[third, giver]


@inner
def _rival(game: Game, memories: Memories, other: int) -> Rival:
    unseen = ~(game.hands[game.mover] | game.table)
    lacks = memories.lacks[other] | (fitting(game.table) if other == game.turn else 0)
    gifts = memories.gifts[game.mover, other]
    return Rival(count_bits(game.hands[other]), gifts & unseen, lacks & unseen)


@inner
def observe(game: Game, memories: Memories) -> Observation:
    """The mover's view."""
    seat, following = game.mover, next_seat(game.mover)
    giving = PLAYING if game.turn == seat else TO_NEXT if game.turn == following else TO_PREVIOUS
    next_, previous = (
        _rival(game, memories, following),
        _rival(game, memories, next_seat(following)),
    )
    doubtful = memories.doubtful[seat] & (next_.gifts | previous.gifts)
    return Observation(game.hands[seat], game.table, giving, next_, previous, doubtful)


@inner
def legal_actions(view: Observation) -> int:
    """The legal cards."""
    return legal_cards(view.hand, view.table, view.giving != PLAYING)


@inner
def _given(rival: Rival, card: int) -> Rival:
    return Rival(rival.size + 1, rival.gifts | 1 << card, rival.lacks)


@inner
def afterstate(view: Observation, card: int) -> Observation:
    """The position that this card would leave: what a network is asked to value."""
    return Observation(
        view.hand & ~(1 << card),
        view.table | (1 << card if view.giving == PLAYING else 0),
        view.giving,
        _given(view.next, card) if view.giving == TO_NEXT else view.next,
        _given(view.previous, card) if view.giving == TO_PREVIOUS else view.previous,
        view.doubtful,
    )
