"""A Battleship agent: fire beside a hit if you can, and otherwise on a checkerboard."""


def shoot(view):
    hits = {(ord(square[0]), int(square[1:])) for square in view.hits}

    def promise(square):
        row, column = ord(square[0]), int(square[1:])
        beside = {(row - 1, column), (row + 1, column), (row, column - 1), (row, column + 1)}
        return len(beside & hits), (row + column) % 2

    return max(view.hidden, key=promise)
