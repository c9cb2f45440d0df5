"""An agent for tic-tac-toe or Connect Four: play as near to the middle as you can."""


def move(view):
    middle = 5 if len(view.board) == 3 else 4
    return min(view.legal, key=lambda digit: abs(digit - middle))
