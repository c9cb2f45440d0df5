"""The rules in words, and what Play says about a game."""

from ai.inarow.board import Board

RULES = {
    "tic-tac-toe": """### Tic-tac-toe

Take turns to mark a free square. X begins. The first to get **three in a row** wins: across, down
or on a diagonal. A full board with no such row is a draw.

Click a square, or press its number from 1 to 9.
""",
    "connect-four": """### Connect Four

Take turns to drop a disc into a column. Red begins. The first to get **four in a row** wins:
across, down or on a diagonal. A full board with no such row is a draw.

Click a column, or press its number from 1 to 7. With perfect play, red wins by starting in the
middle.
""",
}


def announce(game: Board, side: int, opponent: str) -> str:
    place, yours = game.variant.place, game.variant.sides[side]
    if game.is_over:
        ends = {None: "It is a draw.", side: "**You win!**", 1 - side: f"You lose to {opponent}."}
        return f"{ends[game.winner]} Review shows where the game was decided."
    if game.mover != side:
        return f"Your opponent, {opponent}, is thinking…"
    last = f"It played {place} {game.moves[-1] + 1}. " if game.moves else ""
    return f"{last}You are {yours}: click a {place}, or press its number."
