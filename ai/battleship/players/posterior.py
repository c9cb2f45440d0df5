"""The chance of a ship on each square, over all whole fleets that agree with a view.

This is an exact cover problem. Every hit and every ship is an item that must be used once, and no
square may be used twice. Fleets are built a ship at a time, always for the first item still unused,
so each fleet is built in exactly one way. When a step would make too many part-built fleets, an
even sample of them goes on. So the work is bounded, and a small position is counted exactly.
"""

from typing import NamedTuple

import numpy as np

from ai.battleship.deduction import Options, deduce
from ai.battleship.fleets import Purpose
from ai.battleship.rules import (
    BOW,
    HIT,
    LENGTH,
    PLACEMENTS,
    SHIP,
    SHIPS,
    SQUARES,
    STEP,
    Observation,
    square_of,
)
from ai.compile.kernel import count_bits, inner, kernel, lowest_bit
from ai.lab.arrays import Array
from ai.lab.rng import Stream, new_stream, uniform

PLAYING_SAMPLE = 2_000
DRAWING_SAMPLE = 100_000
"""How many part-built fleets go on from each step: to choose a shot, and to draw a map."""

# A set of items is two words of bits. Items 0 to 99 are the squares, and 100 to 104 the ships.
ITEMS, WORD = SQUARES + SHIPS, 60


def _as_bits(items: list[int]) -> tuple[int, int]:
    high, low = divmod(sum(1 << int(item) for item in items), 1 << WORD)
    return low, high


_USES = np.array(
    [
        _as_bits([SQUARES + ship, *range(bow, bow + step * length, step)])
        for ship, bow, step, length in zip(SHIP, BOW, STEP, LENGTH, strict=True)
    ]
)
"""The items that each placement uses."""


class Posterior(NamedTuple):
    chances: Array
    """(100,): the share of the fleets that have a ship on each square."""
    fleets: float
    """How many fleets agree with the view. 0 if none was found."""
    exact: bool
    """Whether every fleet was counted. If not, the numbers are estimates from a sample."""


class _Choices(NamedTuple):
    """For each item, the placements that could use it, as two words of bits."""

    low: Array
    high: Array
    size: Array
    needed: tuple[int, int]
    """The items that a whole fleet has to use."""


def weigh(view: Observation, seeds: int = 0, sample: int = PLAYING_SAMPLE) -> Posterior:
    found = Posterior(*_weigh(view, sample, seeds))
    if not found.fleets and not found.exact and sample < DRAWING_SAMPLE:
        # Every fleet of the sample met a dead end. A larger one may get through.
        return weigh(view, seeds, DRAWING_SAMPLE)
    return found


@kernel
def _list_choices(view: Observation, options: Options) -> _Choices:
    most = PLACEMENTS // 4
    low, high = np.empty((ITEMS, most), np.int64), np.empty((ITEMS, most), np.int64)
    count = np.zeros(ITEMS, np.int64)
    for index, placement in enumerate(options.placements):
        # A ship's own item comes up only once all the hits are used.
        for part in range(LENGTH[placement] if options.hits[index] else 1):
            item = square_of(placement, part) if options.hits[index] else SQUARES + SHIP[placement]
            low[item, count[item]], high[item, count[item]] = _USES[placement]
            count[item] += 1
    needed = np.zeros(2, np.int64)
    for item in range(ITEMS):
        if item >= SQUARES or view.squares[item] == HIT:
            needed[item // WORD] |= 1 << item % WORD
    return _Choices(low, high, count, (needed[0], needed[1]))


@inner
def _next_item(choices: _Choices, low: int, high: int) -> int:
    unused = choices.needed[0] & ~low
    return lowest_bit(unused) if unused else WORD + lowest_bit(choices.needed[1] & ~high)


@inner
def _fits(choices: _Choices, item: int, choice: int, low: int, high: int) -> bool:
    return bool((choices.low[item, choice] & low) | (choices.high[item, choice] & high) == 0)


@kernel
def _add_ship(fleets: Array, choices: _Choices, sample: int, stream: Stream) -> tuple[Array, float]:
    """Every way to add a ship to these fleets, or an even sample and how many each stands for."""
    ways, all_ways = np.empty(len(fleets), np.int64), 0
    for fleet in range(len(fleets)):
        low, high = fleets[fleet, 0], fleets[fleet, 1]
        item, count = _next_item(choices, low, high), 0
        for choice in range(choices.size[item]):
            count += _fits(choices, item, choice, low, high)
        ways[fleet] = count
        all_ways += count

    # Number the ways, cut them into stretches of equal length, and keep one from each stretch.
    kept = np.empty((min(all_ways, sample), 2), np.int64)
    stretch = max(1.0, all_ways / sample)
    fleet = passed = 0
    choice, way = -1, -1
    for index in range(len(kept)):
        wanted = min(int((index + uniform(stream)) * stretch), all_ways - 1)
        while wanted >= passed + ways[fleet]:
            passed += ways[fleet]
            fleet, choice, way = fleet + 1, -1, passed - 1
        low, high = fleets[fleet, 0], fleets[fleet, 1]
        item = _next_item(choices, low, high)
        while way < wanted:
            choice += 1
            way += _fits(choices, item, choice, low, high)
        kept[index, 0] = low | choices.low[item, choice]
        kept[index, 1] = high | choices.high[item, choice]
    return kept, stretch


@inner
def _tally(counts: Array, low: int, high: int, times: int) -> None:
    for first, bits in ((0, low), (WORD, high)):
        for _ in range(count_bits(bits)):
            counts[first + lowest_bit(bits)] += times
            bits &= bits - 1


@kernel
def _weigh(view: Observation, sample: int, seeds: int) -> tuple[Array, float, bool]:
    choices = _list_choices(view, deduce(view))
    stream = new_stream(seeds, Purpose.AIMING.value, 0)
    fleets, stands_for = np.zeros((1, 2), np.int64), 1.0
    for _ in range(SHIPS - 1):
        fleets, stretch = _add_ship(fleets, choices, sample, stream)
        stands_for *= stretch

    # The last ship needs no sample: count every way that it completes a fleet.
    counts, endings = np.zeros(ITEMS), np.zeros(choices.low.shape, np.int32)
    whole = 0
    for fleet in range(len(fleets)):
        low, high = fleets[fleet, 0], fleets[fleet, 1]
        item, ways = _next_item(choices, low, high), 0
        for choice in range(choices.size[item]):
            unused = choices.needed[0] & ~(low | choices.low[item, choice])
            unused |= choices.needed[1] & ~(high | choices.high[item, choice])
            completes = _fits(choices, item, choice, low, high) & (unused == 0)
            endings[item, choice] += completes
            ways += completes
        _tally(counts, low, high, ways)
        whole += ways
    for item in range(ITEMS):
        for choice in range(choices.size[item]):
            last = choices.low[item, choice], choices.high[item, choice]
            _tally(counts, last[0], last[1], endings[item, choice])
    for square in range(SQUARES):
        counts[square] /= max(1, whole)
    return counts[:SQUARES], whole * stands_for, stands_for == 1.0
