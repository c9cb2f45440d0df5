"""Games of so many in a row: tic-tac-toe, and the ways to learn it."""
