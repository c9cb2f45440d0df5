"""What can be seen one move ahead, for all moves at once. Sets of moves here are sets of cells."""

from ai.compile.kernel import inner
from ai.inarow.rules import Position, Rules, directions, playable


@inner
def _completing(rules: Rules, cells: int, direction: tuple[int, int]) -> int:
    step, starts = direction
    first, second, third = cells & starts, cells >> step & starts, cells >> 2 * step & starts
    if rules.run == 3:
        return second & third | (first & third) << step | (first & second) << 2 * step
    fourth = cells >> 3 * step
    head, tail = first & second, third & fourth
    ends = second & tail | (head & third) << 3 * step
    return ends | (first & tail) << step | (head & fourth) << 2 * step


@inner
def threats(rules: Rules, cells: int, others: int) -> int:
    """The empty cells that would complete a line of `cells`, whether or not they are playable."""
    across, down, falling, rising = directions(rules)
    straight = _completing(rules, cells, across) | _completing(rules, cells, down)
    slanting = _completing(rules, cells, falling) | _completing(rules, cells, rising)
    return (straight | slanting) & ~(cells | others)


@inner
def winning_cells(rules: Rules, position: Position) -> int:
    return threats(rules, position.mine, position.theirs) & playable(rules, position)


@inner
def safe_cells(rules: Rules, position: Position) -> int:
    """The moves after which the other player cannot win at once."""
    moves, dangers = playable(rules, position), threats(rules, position.theirs, position.mine)
    blocks = moves & dangers
    if blocks:
        moves = 0 if blocks & blocks - 1 else blocks
    if rules.floor != rules.board:
        moves &= ~(dangers << rules.columns)  # A piece under a threat makes it playable.
    return moves


@inner
def actions_of(rules: Rules, cells: int) -> int:
    actions = 0
    for action in range(rules.actions):
        actions |= (cells & rules.reach << action != 0) << action
    return actions
