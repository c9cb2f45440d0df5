"""What AlphaZero's network is shown: the cells, whose move it is, and perhaps the lines.

A line is any run of cells that would win. While just one player has pieces on it, it switches on
one input for its pattern: which cells are theirs, and which of the empty ones are playable now.
"""

from itertools import product

import numpy as np

from ai.compile.kernel import count_bits, inner, lowest_bit
from ai.inarow.board import Variant
from ai.inarow.rules import Position, Rules, directions, line_starts, playable
from ai.lab.arrays import Array

PATTERNS = [
    (owned, open_) for owned, open_ in product(range(1, 15), range(16)) if not owned & open_
]
"""Two sets of a line's four cells: those with a piece, and those that are playable."""
_PATTERN = np.zeros(256, np.uint8)
_PATTERN[[owned | open_ << 4 for owned, open_ in PATTERNS]] = range(len(PATTERNS))
_COUNT = len(PATTERNS)


def input_count(variant: Variant, has_lines: bool) -> int:
    """The first player's cells, the second's, "the second is to move", and then the lines."""
    return 2 * variant.rules.cells + 1 + has_lines * len(variant.lines) * 2 * _COUNT


@inner
def side_to_move(position: Position) -> int:
    return count_bits(position.mine | position.theirs) & 1


@inner
def _along(cells: int, step: int) -> int:
    """Every `step`th bit, side by side."""
    return cells & 1 | cells >> step - 1 & 2 | cells >> 2 * step - 2 & 4 | cells >> 3 * step - 3 & 8


@inner
def encode(rules: Rules, position: Position, bias: int, active: Array) -> int:
    """List the inputs that are on, and return how many. `bias` comes after the last input."""
    cells, side, count = rules.rows * rules.columns, side_to_move(position), 0
    sides = (position.theirs, position.mine) if side else (position.mine, position.theirs)
    for owner, pieces in enumerate(sides):
        while pieces:
            active[count] = owner * cells + lowest_bit(pieces)
            count, pieces = count + 1, pieces & pieces - 1
    active[count] = 2 * cells
    count += side
    if bias > 2 * cells + 1:
        count = _add_lines(rules, sides, playable(rules, position), active, count)
    active[count] = bias
    return count + 1


@inner
def _add_lines(rules: Rules, sides: tuple[int, int], open_: int, active: Array, count: int) -> int:
    first, whole = 2 * rules.rows * rules.columns + 1, (1 << rules.run) - 1
    for direction in directions(rules):
        step, starts = direction
        empty = line_starts(rules, ~(sides[0] | sides[1]), direction)
        for owner in range(2):
            lines = line_starts(rules, ~sides[1 - owner], direction) & ~empty
            while lines:
                start = lowest_bit(lines)
                owned, near = _along(sides[owner] >> start, step), _along(open_ >> start, step)
                line = count_bits(starts & (1 << start) - 1)
                pattern = int(_PATTERN[owned & whole | (near & whole) << 4])
                active[count] = first + (2 * line + owner) * _COUNT + pattern
                count, lines = count + 1, lines & lines - 1
        first += 2 * _COUNT * count_bits(starts)
    return count
