"""Runs in an agent's process, and turns the referee's requests into views.

It imports nothing of Glassbox. A request is the board's width, its number of actions, a byte for
each cell (0 empty, 1 mine, 2 theirs), a space, and the moves as digits.
"""

from collections import namedtuple
from collections.abc import Callable

View = namedtuple("View", "board legal moves")


def call(move: Callable[[View], object], request: bytes) -> object:
    width, actions = request[:2]
    cells, _, moves = request[2:].partition(b" ")
    marks = [(0, 1, -1)[cell] for cell in cells]
    board = [marks[start : start + width] for start in range(0, len(marks), width)]
    legal = [action + 1 for action in range(actions) if not marks[action]]
    return move(View(board, legal, moves.decode()))
