"""The opponents that Play offers, from beatable to perfect."""

from typing import NamedTuple

from ai.inarow.board import Variant
from ai.inarow.loading import load
from ai.inarow.players import Player


class Opponent(NamedTuple):
    title: str
    about: str
    player: str
    simulations: int = 0
    depth: int = 0

    def load(self, variant: Variant) -> Player:
        return load(variant, self.player).tuned(self.simulations, self.depth)


_RANDOM = Opponent("random", "Any legal move.", "random")
_PERFECT = Opponent("perfect", "The solver. It never makes a mistake.", "perfect")
OPPONENTS = {
    "tic-tac-toe": {
        "random": _RANDOM,
        "easy": Opponent(
            "easy", "Monte Carlo tree search with 20 random games a move.", "mcts", 20
        ),
        "medium": Opponent(
            "medium", "Minimax, two moves ahead. A fork beats it.", "minimax", depth=2
        ),
        "champion": Opponent(
            "champion", "A network trained by DQN. It does not search.", "champion"
        ),
        "perfect": _PERFECT,
    },
    "connect-four": {
        "random": _RANDOM,
        "easy": Opponent(
            "easy", "Monte Carlo tree search with 60 random games a move.", "mcts", 60
        ),
        "medium": Opponent("medium", "Monte Carlo tree search with 600 random games.", "mcts", 600),
        "minimax": Opponent("minimax", "Minimax, five moves ahead.", "minimax", depth=5),
        "hard": Opponent("hard", "The champion's network alone, with no search.", "champion"),
        "champion": Opponent(
            "champion", "AlphaZero with 600 simulations: nearly perfect.", "champion", 600
        ),
        "perfect": _PERFECT._replace(about="The solver. An early move can take it many seconds."),
    },
}
