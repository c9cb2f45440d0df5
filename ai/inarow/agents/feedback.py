"""An agent's games as boards, with the solver's opinion of each move."""

from collections.abc import Mapping

from ai.coursework.boards import Cell, Look, Position
from ai.inarow.board import Board
from ai.inarow.coach import RESULTS
from ai.inarow.players import MinimaxPlayer
from ai.inarow.search.solving import results, within

KEY = {Look.MARKED: "your pieces", Look.USED: "your opponent's"}
MOST_EMPTY, SLICES = 26, 5
"""The solver is asked once this few cells are empty, and for this long. A class has many pages."""
OVERSIGHT = 0.5
"""The cost of a move that minimax finds fault with. One that the solver does costs 1 or 2."""


def _cells(board: Board, side: int, marks: Mapping[int, Cell]) -> list[list[Cell]]:
    rules, looks = board.variant.rules, {side: Look.MARKED, 1 - side: Look.USED}
    cells = [
        marks.get(cell, Cell("") if owner is None else Cell("XO"[owner], looks[owner]))
        for cell, owner in enumerate(board.owners)
    ]
    rows = [cells[start : start + rules.columns] for start in range(0, rules.cells, rules.columns)]
    numbers = [Cell(str(column + 1), Look.LABEL) for column in range(rules.columns)]
    return [numbers, *rows] if board.variant.pieces_fall else rows


def _opinion(board: Board, action: int) -> tuple[str, int, float]:
    """A remark on a move, the best move, and the cost. Minimax stands in for a slow solver."""
    place = board.variant.place.capitalize()
    if board.owners.count(None) <= MOST_EMPTY and (found := within(results(board), SLICES)):
        best = max(found, key=found.__getitem__)
        text = f" With perfect play that leads to {RESULTS[found[action]]}."
        if cost := found[best] - found[action]:
            text += f" {place} {best + 1} leads to {RESULTS[found[best]]}."
        return text, best, cost
    scores = MinimaxPlayer(board.variant).tuned(depth=6).think(board).scores
    best = max(scores, key=scores.__getitem__)
    if scores[action] < scores[best] == 1:
        return f" {place} {best + 1} forces a win within three moves.", best, OVERSIGHT
    if scores[best] > scores[action] == -1:
        text = f" That can be beaten within three moves. {place} {best + 1} cannot."
        return text, best, OVERSIGHT
    return "", action, 0


def replay(game: Board, number: int) -> list[Position]:
    """The agent begins the games with even numbers."""
    side, place, positions = number % 2, game.variant.place, []
    for board, action in list(zip(game.history(), game.moves, strict=False))[side::2]:
        remark, best, cost = _opinion(board, action)
        text = f"You chose {place} {action + 1}.{remark}"
        marks = {board.cell_of(action): Cell("◎", Look.NOW)}
        if cost:
            looks = {action: Look.CHOSEN, best: Look.BETTER}
            marks = {board.cell_of(each): Cell("", look) for each, look in looks.items()}
        title = f"Game {number + 1}, move {board.pieces + 1}"
        positions.append(Position(title, _cells(board, side, marks), text, KEY, cost))
    endings = {side: "You won.", 1 - side: "You lost.", None: "It was a draw."}
    ending = endings[game.winner] if game.is_over else "Your agent failed here."
    return [
        *positions,
        Position(f"Game {number + 1}, the end", _cells(game, side, {}), ending, KEY),
    ]
