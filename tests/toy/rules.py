"""Open one door, and perhaps win. A player is a value for each door, and opens the highest."""

import numpy as np

CHANCES = {"doors": (0.2, 0.4, 0.8), "gates": (0.2, 0.3, 0.4, 0.8, 0.1)}
FIXED = {"first": np.ones(1)}


def wins(game, player, games, seed):
    """Whether it wins each game. All players meet the same luck."""
    return np.random.default_rng(seed).random(games) < CHANCES[game][np.argmax(player)]
