"""The rules of any game of three or four in a row, on bit sets.

Cells are numbered from 0 in reading order. An action is a cell, or a column if pieces fall.
"""

from typing import NamedTuple

from ai.compile.kernel import count_bits, inner, kernel, lowest_bit
from ai.lab.arrays import Array
from ai.lab.rng import Stream, below, uniform


class Rules(NamedTuple):
    rows: int
    columns: int
    run: int
    """How many in a row win."""
    actions: int
    board: int
    """All the cells."""
    floor: int
    """The cells that need no piece under them."""
    reach: int
    """The cells that action 0 can fill."""
    starts: int
    """The cells from which a line can run to the right."""

    @classmethod
    def of(cls, rows: int, columns: int, run: int, pieces_fall: bool) -> "Rules":
        board, column = (1 << rows * columns) - 1, sum(1 << row * columns for row in range(rows))
        starts = sum(column << shift for shift in range(columns - run + 1))
        if not pieces_fall:
            return cls(rows, columns, run, rows * columns, board, board, 1, starts)
        return cls(rows, columns, run, columns, board, board ^ board >> columns, column, starts)

    @property
    def cells(self) -> int:
        return self.rows * self.columns


class Position(NamedTuple):
    """The cells of the player to move, and of the other."""

    mine: int
    theirs: int


@inner
def directions(rules: Rules) -> tuple[tuple[int, int], ...]:
    """Across, down, falling and rising: the step from cell to cell, and where a line can start."""
    width, high_enough = rules.columns, rules.board >> (rules.run - 1) * rules.columns
    return (
        (1, rules.starts),
        (width, high_enough),
        (width + 1, high_enough & rules.starts),
        (width - 1, high_enough & rules.starts << rules.run - 1),
    )


@inner
def line_starts(rules: Rules, cells: int, direction: tuple[int, int]) -> int:
    """The first cell of each line in this direction that lies wholly within `cells`."""
    step, starts = direction
    pairs = cells & cells >> step
    return pairs & pairs >> (rules.run - 2) * step & starts


@inner
def has_line(rules: Rules, cells: int) -> bool:
    across, down, falling, rising = directions(rules)
    straight = line_starts(rules, cells, across) | line_starts(rules, cells, down)
    return straight | line_starts(rules, cells, falling) | line_starts(rules, cells, rising) != 0


@inner
def playable(rules: Rules, position: Position) -> int:
    """The empty cells that a piece could rest on now."""
    taken = position.mine | position.theirs
    return ~taken & (rules.floor | taken >> rules.columns)


@inner
def legal_actions(rules: Rules, position: Position) -> int:
    """None once the game is over. A column is open while its top cell is empty."""
    if has_line(rules, position.theirs):
        return 0
    return ~(position.mine | position.theirs) & (1 << rules.actions) - 1


@inner
def play(rules: Rules, position: Position, action: int) -> Position:
    """The next position, which is the other player's."""
    cell = playable(rules, position) & rules.reach << action
    return Position(position.theirs, position.mine | cell)


@inner
def reward(rules: Rules, after: Position) -> float:
    """For the move that led to this position: 1 if it won, and otherwise 0."""
    return 1.0 if has_line(rules, after.theirs) else 0.0


@inner
def key_of(rules: Rules, position: Position) -> int:
    """One number, from 1 to 2⁴⁹, that no other position has."""
    if rules.floor == rules.board:
        return (position.mine << rules.actions | position.theirs) + 1
    # My pieces, and a mark above the top of each column. An extra row makes room for that.
    taken = (position.mine | position.theirs) << rules.columns
    marks = ~taken & (taken >> rules.columns | rules.floor << rules.columns)
    return position.mine << rules.columns | marks


@inner
def mirrored(rules: Rules, position: Position) -> Position:
    """With left and right swapped."""
    first_column, mine, theirs = rules.board // ((1 << rules.columns) - 1), 0, 0
    for column in range(rules.columns):
        mine |= (position.mine >> column & first_column) << rules.columns - 1 - column
        theirs |= (position.theirs >> column & first_column) << rules.columns - 1 - column
    return Position(mine, theirs)


@inner
def random_action(actions: int, stream: Stream) -> int:
    for _ in range(below(stream, count_bits(actions))):
        actions &= actions - 1
    return lowest_bit(actions)


@inner
def best_action(actions: int, values: Array) -> int:
    """The one with the highest value, and the lowest on a tie."""
    best = lowest_bit(actions)
    while actions:
        if values[lowest_bit(actions)] > values[best]:
            best = lowest_bit(actions)
        actions &= actions - 1
    return best


@inner
def draw_action(weights: Array, stream: Stream) -> int:
    """An action, with a chance in proportion to its weight."""
    total, last = 0.0, 0
    for action in range(len(weights)):
        total += float(weights[action])
    left = total * uniform(stream)
    for action in range(len(weights)):
        # A network that has diverged gives NaN, and its move must be legal all the same.
        if weights[action] != 0 and not left < 0:
            left, last = left - float(weights[action]), action
    return last


@kernel
def play_all(rules: Rules, actions: Array) -> tuple[Position, int]:
    """From the empty board, as far as the actions are legal. Also returns how many were."""
    position, made = Position(0, 0), 0
    for action in actions:
        if not (0 <= action < rules.actions and legal_actions(rules, position) >> action & 1):
            break
        position, made = play(rules, position, action), made + 1
    return position, made


@inner
def has_a_move(rules: Rules, position: Position) -> bool:
    """Whether numbers from a file are a position in which the game goes on."""
    taken = position.mine | position.theirs
    rests = taken & ~(rules.floor | taken >> rules.columns) == 0
    is_board = taken & ~rules.board == 0 and position.mine & position.theirs == 0
    return is_board and rests and legal_actions(rules, position) != 0


@kernel
def are_possible(rules: Rules, moves: Array) -> bool:
    """For rows of mine, theirs and an action."""
    for row in range(len(moves)):
        position = Position(moves[row, 0], moves[row, 1])
        if not (
            has_a_move(rules, position) and legal_actions(rules, position) >> moves[row, 2] & 1
        ):
            return False
    return True
