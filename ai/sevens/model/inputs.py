"""Three ways to show a position to a network.

Nearly all inputs are 0, so a position is the list of those that are on. An input that is listed
twice has the value 2. The bias is the last input, and is always on.
"""

import numpy as np

from ai.compile.kernel import count_bits, highest_bit, inner, lowest_bit
from ai.lab.arrays import Array
from ai.sevens.cards import BEFORE, BEYOND, DECK, SEVEN
from ai.sevens.observation import PLAYING, TO_NEXT, Observation, Rival
from ai.sevens.rules import fitting

KINDS = ("cards", "patterns", "history")
CARDS, PATTERNS, HISTORY = range(3)
MAX_ACTIVE = 80

# `cards`: 52 for the hand, then 14 for each suit's stack, low end A to 7 and high end 7 to K.
STACK_ENDS = 52

# `patterns`: 256 for the half-suits, then one-hot numbers, each cut off at its group's last unit.
SIZES, FEW = 32, 9
MY_SIZE = 256
NEXT_SIZE = MY_SIZE + SIZES
PREVIOUS_SIZE = NEXT_SIZE + SIZES
GAVE = PREVIOUS_SIZE + SIZES
MY_PLAYABLE = GAVE + 2
THEIR_PLAYABLE = MY_PLAYABLE + FEW
AWAITED = THEIR_PLAYABLE + FEW

# `history` adds, for each rival: how many cards it might play, and a pattern for each card that it
# is thought to hold, whether surely or not.
GAVE_NEXT = AWAITED + SIZES
RIVALS = GAVE_NEXT + 1
RIVAL_INPUTS = FEW + 2 * 256

COUNTS = np.array([108, GAVE_NEXT, RIVALS + 2 * RIVAL_INPUTS])
"""How many inputs each kind has, without the bias."""

_MIRRORED = np.array([int(f"{bits:07b}"[::-1], 2) for bits in range(128)])


@inner
def half_suit(cards: int, half: int) -> int:
    """Seven bits, from the seven outward. Half 2·suit runs down to the ace, the next up."""
    suit = cards >> 13 * (half >> 1)
    return suit >> SEVEN & 127 if half & 1 else int(_MIRRORED[suit & 127])


@inner
def _card_inputs(view: Observation, active: Array) -> int:
    count, hand = 0, view.hand
    while hand:
        active[count] = lowest_bit(hand)
        hand &= hand - 1
        count += 1
    for suit in range(4):
        stack = view.table >> 13 * suit & 0x1FFF
        if stack:
            active[count] = STACK_ENDS + 14 * suit + lowest_bit(stack)
            active[count + 1] = STACK_ENDS + 14 * suit + highest_bit(stack) + 1
            count += 2
    return count


@inner
def _pattern_inputs(view: Observation, active: Array) -> int:
    """Which of the cards still to come in each half-suit I hold. All eight share their units."""
    awaited = 0
    for half in range(8):
        mine, played = half_suit(view.hand, half), count_bits(half_suit(view.table, half))
        # A leading 1 marks where the pattern ends, so that each length has its own units.
        active[half] = (128 | mine) >> played
        if mine:
            farthest = highest_bit(mine) if half & 1 else -highest_bit(mine)
            awaited |= BEFORE[13 * (half >> 1) + SEVEN + farthest]
    theirs, fits = DECK & ~(view.hand | view.table), fitting(view.table)
    active[8] = MY_SIZE + min(count_bits(view.hand), SIZES - 1)
    active[9] = NEXT_SIZE + min(view.next.size, SIZES - 1)
    active[10] = PREVIOUS_SIZE + min(view.previous.size, SIZES - 1)
    active[11] = GAVE + (view.giving != PLAYING)
    active[12] = MY_PLAYABLE + count_bits(view.hand & fits)
    active[13] = THEIR_PLAYABLE + count_bits(theirs & fits)
    active[14] = AWAITED + min(count_bits(theirs & awaited), SIZES - 1)
    return 15


@inner
def _rival_inputs(
    view: Observation, rival: Rival, other: Rival, first: int, active: Array, at: int
) -> int:
    """A rival holds my gifts to it, and whatever the other rival was seen to lack."""
    playable = fitting(view.table) & ~(view.hand | view.table | other.gifts)
    active[at] = first + count_bits(playable & (rival.gifts | ~rival.lacks))
    at += 1
    held = rival.gifts | (other.lacks & playable & ~rival.lacks)
    while held:
        card = lowest_bit(held)
        held &= held - 1
        half = 2 * (card // 13) + (card % 13 > SEVEN)
        played, distance = count_bits(half_suit(view.table, half)), abs(card % 13 - SEVEN)
        # Which of the cards before it are mine, and whether any beyond it are.
        before = (half_suit(view.hand, half) & (1 << distance) - 1 | 1 << distance) >> played
        blocks_me = view.hand & BEYOND[card] != 0
        active[at] = first + FEW + 256 * (view.doubtful >> card & 1) + 128 * blocks_me + before
        at += 1
    return at


@inner
def encode(kind: int, view: Observation, active: Array) -> int:
    """Fill `active` with the inputs that are on, and return how many they are."""
    count = _card_inputs(view, active) if kind == CARDS else _pattern_inputs(view, active)
    if kind == HISTORY:
        if view.giving == TO_NEXT:
            active[count] = GAVE_NEXT
            count += 1
        count = _rival_inputs(view, view.next, view.previous, RIVALS, active, count)
        count = _rival_inputs(view, view.previous, view.next, RIVALS + RIVAL_INPUTS, active, count)
    active[count] = COUNTS[kind]
    return count + 1
