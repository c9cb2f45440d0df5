"""The solver at work on boards: every move's result, test positions, and the opening book."""

from collections.abc import Iterable, Iterator
from functools import cache
from itertools import count, islice
from typing import TypeVar

import numpy as np

from ai.inarow.board import Board, Variant, members
from ai.inarow.rules import mirrored, random_action
from ai.inarow.search.solver import Solver
from ai.inarow.tactics import actions_of, safe_cells, winning_cells
from ai.inarow.truth import ILLEGAL, SIGNS
from ai.lab.rng import new_stream, shuffle
from assets import PLAYERS

T = TypeVar("T")
TEST_POSITIONS = 7
"""The purpose of their random streams."""
FEWEST_PIECES, MOST_PIECES = 9, 28
SLICES_A_SECOND = 40
BOOK_WORK = 14
"""The book keeps what took the solver 2¹⁴ positions or more."""


@cache
def solver_of(variant: Variant) -> Solver:
    """One for all threads, so that nothing is solved twice. It starts from the shipped book."""
    book = PLAYERS / variant.id / "book.npy"
    return Solver(variant.rules, np.load(book) if book.exists() else None)


def answer(slices: Iterator[T | None]) -> T:
    """Wait for the solver, however long it takes."""
    return next(found for found in slices if found is not None)


def for_a_while(slices: Iterator[T | None], patience: float = 1) -> Iterator[T | None]:
    """What the solver finds in about `patience` seconds of searching."""
    left = patience * SLICES_A_SECOND
    for found in slices:
        yield found
        if (left := left - (found is None)) < 0:
            return


def within(slices: Iterator[T | None], most: int) -> T | None:
    """The solver's answer, unless it takes more than so many slices."""
    return next((found for found in islice(slices, most) if found is not None), None)


def results(board: Board) -> Iterator[dict[int, int] | None]:
    """What each legal move leads to, for the player who makes it."""
    found = {}
    for action in board.legal:
        for value in solver_of(board.variant).value(board.then(action).position):
            if value is None:
                yield None
            else:
                found[action] = -value
    yield found


def best_move(board: Board, seed: int) -> Iterator[tuple[int, int] | None]:
    """A win at once, or else one of the best moves at random, with the position's value."""
    rules, solver = board.variant.rules, solver_of(board.variant)
    if wins := winning_cells(rules, board.position):
        yield members(actions_of(rules, wins))[0], 1
        return
    for value in solver.value(board.position):  # noqa: B007
        yield None
    # A lost game is at least not lost at once. Any move keeps its value.
    actions = np.array(sensible_actions(board) or board.legal)
    shuffle(np.array([seed], np.uint64), actions)
    assert value is not None
    for action in actions.tolist():
        for spoils in (
            solver.exceeds(board.then(action).position, -value) if value >= 0 else [False]
        ):
            if spoils is None:
                yield None
        if not spoils:
            yield action, value
            return


def openings(variant: Variant, moves: int) -> list[Board]:
    """Every position of up to so many moves, the shortest first, without mirror images."""
    found, level = [Board(variant)], [Board(variant)]
    for _ in range(moves):
        following = (board.then(action) for board in level for action in board.legal)
        level = [
            *{min(b.position, mirrored(variant.rules, b.position)): b for b in following}.values()
        ]
        found += level
    return found


def solve_all(solver: Solver, boards: Iterable[Board]) -> Iterator[str | None]:
    """A line for each board as it is solved. What the solver learns stays in its table."""
    for board in boards:
        for value in solver.value(board.position):
            yield None if value is None else f"{board} {SIGNS[value]}"


def sensible_actions(board: Board) -> list[int]:
    """Those that do not lose at once. None if the player to move can win at once."""
    rules, position = board.variant.rules, board.position
    if board.is_over or winning_cells(rules, position):
        return []
    return members(actions_of(rules, safe_cells(rules, position)))


def solved_lines(variant: Variant, seed: int) -> Iterator[str | None]:
    """Positions from random play in which looking one move ahead is not enough, with results."""
    seen, spread = set(), MOST_PIECES - FEWEST_PIECES + 1
    for number in count():
        board, stream = Board(variant), new_stream(seed, TEST_POSITIONS, number)
        while (
            actions := sensible_actions(board)
        ) and board.pieces < FEWEST_PIECES + number % spread:
            board = board.then(random_action(sum(1 << action for action in actions), stream))
        if len(actions) > 1 and board.position not in seen:
            seen.add(board.position)
            for found in results(board):  # noqa: B007
                yield None
            if found and len({found[action] for action in actions}) > 1:
                signs = (SIGNS[found.get(a, ILLEGAL)] for a in range(variant.rules.actions))
                yield f"{board} {''.join(signs)}"
