"""Choosing a parent. A set of networks is a bit set, 64 to a word.

These are the fast forms. Read `ai/methods/genetic.py` first.
"""

from typing import NamedTuple

import numpy as np

from ai.compile.kernel import count_bits, inner, kernel, lowest_bit
from ai.lab.arrays import Array
from ai.lab.rng import Stream, below

SELECTIONS = ("lexicase", "tournament")
TOURNAMENT_SIZE = 4


class Candidates(NamedTuple):
    """A scored population, and room to choose among it."""

    winners: Array
    """Who wins each case, (cases × words)."""
    wins: Array
    everyone: Array
    field: Array
    """Who is still in the running."""
    order: Array
    """The cases, as last shuffled."""


@kernel
def new_candidates(winners: Array, wins: Array) -> Candidates:
    everyone = np.zeros(winners.shape[1], np.int64)
    for network in range(len(wins)):
        everyone[network // 64] |= np.int64(1) << network % 64
    return Candidates(winners, wins, everyone, everyone.copy(), np.arange(len(winners)))


@inner
def lexicase(candidates: Candidates, stream: Stream, draws: Array) -> int:
    """Go through the cases in a random order, and keep only each one's winners.

    A network with few wins can be chosen, if it wins a case that the others lose. That keeps rare
    skills alive. `draws` receives the cases that narrowed the field.
    """
    field, order, words = candidates.field, candidates.order, range(len(candidates.field))
    for word in words:
        field[word] = candidates.everyone[word]
    left, narrowings = len(candidates.wins), 0
    for turn in range(len(order)):
        # Shuffling as it goes costs nothing for the cases that are never reached.
        other = turn + below(stream, len(order) - turn)
        order[turn], order[other] = order[other], order[turn]
        winners = candidates.winners[order[turn]]
        survivors = 0
        for word in words:
            survivors += count_bits(field[word] & winners[word])
        if 0 < survivors < left:
            for word in words:
                field[word] &= winners[word]
            draws[narrowings] = order[turn]
            left, narrowings = survivors, narrowings + 1
            if left == 1:
                break
    return _member(field, below(stream, left))


@inner
def tournament(candidates: Candidates, stream: Stream, draws: Array) -> int:
    """Draw a few networks, into `draws`, and take the first with the most wins."""
    best = 0
    for turn in range(TOURNAMENT_SIZE):
        draws[turn] = entrant = below(stream, len(candidates.wins))
        if turn == 0 or candidates.wins[entrant] > candidates.wins[best]:
            best = entrant
    return best


@inner
def _member(networks: Array, place: int) -> int:
    """The member of a bit set that has `place` members before it."""
    word = 0
    while place >= count_bits(networks[word]):
        place -= count_bits(networks[word])
        word += 1
    bits = networks[word]
    for _ in range(place):
        bits &= bits - 1
    return 64 * word + lowest_bit(bits)


def narrowing(won: Array, draws: Array) -> Array:
    """Who was left after each case that lexicase drew, (cases drawn × networks)."""
    return np.logical_and.accumulate(won[:, draws[draws >= 0]].T)
