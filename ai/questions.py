"""Ready-made sweeps for each learner, short enough to run in front of a class."""

from collections.abc import Mapping
from typing import NamedTuple


class Question(NamedTuple):
    text: str
    preset: str
    varied: Mapping[str, str]
    """Values as they would be typed."""
    seeds: int
    changes: Mapping[str, object] = {}


QUESTIONS = {
    "sevens": (
        Question(
            "How far back should credit reach?", "classic", {"lambda": "0, 0.3, 0.7, 0.9, 1"}, 10
        ),
        Question(
            "Better inputs, or a hidden layer?",
            "strong",
            {"inputs": "cards, patterns", "hidden": "0, 32"},
            5,
            {"games": 20_000},
        ),
        Question("Does exploring help?", "classic", {"epsilon": "0, 0.2, 0.6, 1"}, 10),
    ),
    "memory": (
        Question(
            "Does it matter how parents are chosen?",
            "classic",
            {"selection": "lexicase, tournament"},
            16,
            {"generations": 2000},
        ),
        Question(
            "How many neurons does it take?",
            "classic",
            {"neurons": "2, 4, 8, 16"},
            6,
            {"generations": 2000},
        ),
        Question(
            "Does crossover help?", "classic", {"crossover": "0, 0.5, 1"}, 8, {"generations": 2000}
        ),
    ),
    "battleship": (
        Question(
            "How deep should the trees be?", "classic", {"depth": "2, 5, 10, 14"}, 3, {"trees": 10}
        ),
        Question(
            "Better data, or better features?",
            "own-play",
            {"positions": "random, own-play", "runs": "no, yes"},
            3,
            {"trees": 10, "stages": 1, "boards": 1000, "rows": 50_000},
        ),
    ),
    "placer": (
        Question(
            "How many candidates should it rank?",
            "classic",
            {"candidates": "1, 10, 100"},
            3,
            {"fleets": 2000},
        ),
        Question("How many games does it need?", "classic", {"fleets": "100, 500, 2000"}, 3),
    ),
    "duel": (
        Question(
            "Train on all games, or the latest?",
            "classic",
            {"games_kept": "all, latest"},
            2,
            {"turns": 4},
        ),
    ),
}
