"""AlphaZero's settings and presets."""

from dataclasses import dataclass, replace

from ai.inarow.alphazero.selfplay import SelfPlay
from ai.inarow.learners import fields
from ai.inarow.network import MAX_UNITS
from ai.inarow.search.mcts import Search
from ai.lab.code import code_setting
from ai.lab.learner import Preset
from ai.lab.settings import Settings, setting


@dataclass(frozen=True)
class AlphaZeroSettings(Settings):
    simulations: int = setting(
        32, "Simulations", "How many the search makes for each move.", within=(2, 2000), live=True
    )
    c: float = setting(
        1.5, "c, exploration", "How much the prior counts against Q.", within=(0, 10), live=True
    )
    noise: float = setting(
        0.25, "Noise", "The share of the root's prior that is random.", within=(0, 1), live=True
    )
    tactics: bool = setting(
        True,
        "One-move tactics",
        "The search takes a win in one move, drops moves that lose in one, and remembers both.",
        live=True,
    )
    opening: int = fields.opening(24)
    sampled: int = setting(
        12,
        "Sampled moves",
        "Until this move, it draws by the visits. After it, it plays the most visited.",
        within=(0, 42),
        live=True,
    )
    lambda_: float = setting(
        0.5,
        "λ, of the value's target",
        "1 is the game's result, 0 is the search's value, and between them is a λ-return.",
        within=(0, 1),
        live=True,
    )
    alpha: float = setting(
        0.03,
        "α, learning rate",
        "For the first layer. Later ones get a thirtieth. It falls to 5% by the run's end.",
        within=(0, 0.3),
        live=True,
    )
    updates: int = setting(
        4, "Updates an example", "How many follow each new example.", within=(1, 32), live=True
    )
    games: int = fields.games(150_000)
    lines: bool = setting(
        True, "Line inputs", "Show the network the pattern on each line, and not just the cells."
    )
    hidden: int = setting(
        128, "Hidden units", "The size of the first layer.", within=(1, MAX_UNITS)
    )
    hidden2: int = fields.hidden2()
    code: str = code_setting("select_move")

    @property
    def self_play(self) -> SelfPlay:
        search = Search(self.c, True, self.tactics, self.noise)
        return SelfPlay(search, self.simulations, self.opening, self.sampled, self.lambda_)

    @property
    def knowledge(self) -> str:
        """What it is given beyond the rules."""
        given = ["line inputs"] * self.lines + ["one-move tactics"] * self.tactics
        return "Given: rules, symmetry" + "".join(f", {each}" for each in given)


def presets(
    quick: AlphaZeroSettings, strong: AlphaZeroSettings
) -> dict[str, Preset[AlphaZeroSettings]]:
    return {
        "quick": Preset(
            "Quick: line inputs", "It is given inputs for the lines, and one-move tactics.", quick
        ),
        "cells": Preset(
            "Cells only: the control",
            "The same run, but its network sees only the cells. It keeps the tactics.",
            replace(quick, lines=False),
        ),
        "strong": Preset(
            "Strong: a long run",
            "Given the same as quick, with a wider network, more simulations and more games.",
            strong,
        ),
    }
