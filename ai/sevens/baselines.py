"""The two fixed players that learners are measured against."""

from ai.compile.kernel import count_bits, inner, lowest_bit
from ai.lab.rng import Stream, below
from ai.sevens.cards import BEFORE, BEYOND, SEVEN
from ai.sevens.observation import PLAYING, Observation, legal_actions


@inner
def random_card(cards: int, stream: Stream) -> int:
    for _ in range(below(stream, count_bits(cards))):
        cards &= cards - 1
    return lowest_bit(cards)


@inner
def _merit(view: Observation, card: int) -> int:
    """Two counts as one number, in which the second only breaks a tie in the first."""
    theirs = ~(view.hand | view.table)
    if view.giving == PLAYING:
        return 16 * count_bits(view.hand & BEYOND[card]) - count_bits(theirs & BEYOND[card])
    return 16 * count_bits(theirs & BEFORE[card]) + abs(card % 13 - SEVEN)


@inner
def heuristic_card(view: Observation) -> int:
    """Play the card that frees the most of your own. Give the one that waits longest for others."""
    cards = legal_actions(view)
    best = lowest_bit(cards)
    while cards:
        card = lowest_bit(cards)
        cards &= cards - 1
        if _merit(view, card) > _merit(view, best):
            best = card
    return best
