"""The settings that more than one of the learners has, worded once."""

from ai.lab.settings import setting


def epsilon(default: float) -> float:
    about = "The chance of a random move in place of the best one."
    return setting(default, "ε, exploration", about, within=(0, 1), live=True)


def gamma() -> float:
    about = "What a reward is worth if it comes one move later."
    return setting(1.0, "γ, discount", about, within=(0, 1), live=True)


def games(default: int) -> int:
    return setting(default, "Games", "How long the run is.", within=(1, 100_000_000), live=True)
