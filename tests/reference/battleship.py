"""Battleship the slow, obvious way. Squares are (row, column), and a ship is a set of them."""

from itertools import product

import numpy as np

from ai.methods import tree

LENGTHS = (5, 4, 3, 3, 2)
BOARD = list(product(range(10), repeat=2))


def ways(length):
    """Every set of squares that a ship can cover."""
    across = [{(r, c + i) for i in range(length)} for r, c in BOARD if c + length <= 10]
    return across + [{(c, r) for r, c in ship} for ship in across]


def told(ships, shots, rules):
    """What a shooter hears after each shot: whether it hit, and which ship sank."""
    answers = []
    for count, shot in enumerate(shots, 1):
        struck = [number for number, ship in enumerate(ships) if shot in ship]
        sank = [n for n in struck if rules == "sunk" and ships[n] <= set(shots[:count])]
        answers.append((bool(struck), sank))
    return answers


def consistent_fleets(ships, shots, rules):
    """Every fleet that would have given the same answers."""
    answers = told(ships, shots, rules)
    hits = {shot for shot, (hit, _) in zip(shots, answers, strict=True) if hit}
    misses = set(shots) - hits
    fleets = [[]]
    for length in LENGTHS:
        fitting = [ship for ship in ways(length) if not ship & misses]
        fleets = [
            [*fleet, ship]
            for fleet in fleets
            for ship in fitting
            if not any(ship & other for other in fleet)
        ]
    covering = [fleet for fleet in fleets if hits <= set().union(*fleet)]
    return [fleet for fleet in covering if told(fleet, shots, rules) == answers]


def classic_features(board):
    """The 17 features of each square of a 10 × 10 board of water 0, hidden 1 and ship 2."""
    near = [(r, c) for r in range(-2, 3) for c in range(-2, 3) if 0 < abs(r) + abs(c) <= 2]
    hits, misses = int(np.sum(board == 2)), int(np.sum(board == 0))

    def seen(row, column):
        return board[row, column] if 0 <= row < 10 and 0 <= column < 10 else 0

    return [
        [
            row,
            column,
            board[row, column],
            hits,
            misses,
            *(seen(row + r, column + c) for r, c in near),
        ]
        for row, column in BOARD
    ]


def run_length(board, square, direction, values):
    """How many squares in a row, from the next one on, hold one of these values."""
    after = (square[0] + direction[0], square[1] + direction[1])
    if after not in BOARD or board[after] not in values:
        return 0
    return 1 + run_length(board, after, direction, values)


def fits(board, square):
    """The length, and the hits covered, of each way that a ship fits over a square."""
    return [
        (length, sum(board[part] == 2 for part in ship))
        for length in LENGTHS
        for ship in ways(length)
        if square in ship and all(board[part] != 0 for part in ship)
    ]


def read_tree(exported, node=0):
    if exported["feature"][node] < 0:
        return exported["value"][node]
    children = (read_tree(exported, exported[answer][node]) for answer in ("no", "yes"))
    return tree.Node(exported["feature"][node], exported["threshold"][node], *children)


def vote(trees, row):
    """The vote of exported trees."""
    return tree.vote([read_tree(exported) for exported in trees], row)
