"""Cards and sets of cards. A card is 13 · suit + rank, and a set has one bit for each card."""

from collections.abc import Iterable

import numpy as np

SUITS = "HDCS"
RANKS = ("A", "2", "3", "4", "5", "6", "7", "8", "9", "10", "J", "Q", "K")
NAMES = tuple(rank + suit for suit in SUITS for rank in RANKS)
SEVEN = 6
"""The rank of a seven, and so the card 7H."""


def card_set(cards: Iterable[int]) -> int:
    return sum(1 << int(card) for card in cards)


def cards_in(cards: int) -> list[int]:
    return [card for card in range(52) if cards >> card & 1]


def _outward(card: int) -> range:
    """The cards of its suit that cannot be played before this one."""
    ace, rank = card - card % 13, card % 13
    return range(ace if rank <= SEVEN else card, ace + 13 if rank >= SEVEN else card)


DECK = card_set(range(52))
SEVENS = card_set(card for card in range(52) if card % 13 == SEVEN)
LOW = card_set(card for card in range(52) if card % 13 < SEVEN)
HIGH = card_set(card for card in range(52) if card % 13 > SEVEN)
BEYOND = np.array([card_set(_outward(card)) & ~(1 << card) for card in range(52)])
"""For each card, those that wait for it: outward in its suit, and both ways from a seven."""
BEFORE = np.array([card_set(c for c in range(52) if BEYOND[c] >> card & 1) for card in range(52)])
"""For each card, those that it waits for, back to the seven."""
