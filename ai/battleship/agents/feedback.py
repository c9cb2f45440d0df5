"""An agent's games of Battleship as boards, with `posterior`'s opinion of each shot."""

from collections.abc import Mapping

import numpy as np

from ai.battleship.game import Target
from ai.battleship.players.posterior import weigh
from ai.battleship.rules import HIDDEN, HIT, ROWS, SIDE, SQUARE_NAMES, WATER, Observation
from ai.coursework.boards import Cell, Look, Position
from ai.lab.arrays import Array

KEY = {Look.MARKED: "a hit", Look.USED: "a miss"}
CELLS = {HIDDEN: Cell(""), WATER: Cell("·", Look.USED), HIT: Cell("●", Look.MARKED)}
NOISE = 0.05
"""The chances come from a sample of fleets, so a smaller difference says little."""


def _board(view: Observation, marks: Mapping[int, Cell]) -> list[list[Cell]]:
    cells = [marks.get(square, CELLS[seen]) for square, seen in enumerate(view.squares.tolist())]
    top = [Cell(str(column or ""), Look.LABEL) for column in range(SIDE + 1)]
    rows = [[Cell(name, Look.LABEL), *cells[SIDE * r :][:SIDE]] for r, name in enumerate(ROWS)]
    return [top, *rows]


def replay(fleet: Array, rules: str, number: int, shots: bytes) -> list[Position]:
    """A game as its shooter saw it."""
    target, positions = Target(fleet, rules, tuple(shots)), []
    for turn, shot in enumerate(target.log):
        view = target.until(turn).view
        chances = np.where(view.squares == HIDDEN, weigh(view).chances, 0)
        best, chance = int(chances.argmax()), chances[shot.square]
        text = f"You fired at {shot}. Its chance of a ship was {chance:.0%}."
        marks, cost = {shot.square: Cell("◎", Look.NOW)}, float(chances[best] - chance)
        if cost >= NOISE:
            marks = {shot.square: Cell("", Look.CHOSEN), best: Cell("", Look.BETTER)}
            text += f" {SQUARE_NAMES[best]} was better, with {chances[best]:.0%}."
        title = f"Game {number + 1}, shot {turn + 1}"
        positions.append(Position(title, _board(view, marks), text, KEY, cost * (cost >= NOISE)))
    title, ending = "the end", f"The fleet was sunk in {len(shots)} shots."
    if not target.over:
        title, ending = f"shot {len(shots) + 1}", "Your agent failed here."
    last = Position(f"Game {number + 1}, {title}", _board(target.view, {}), ending, KEY)
    return [*positions, last]
