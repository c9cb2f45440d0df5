"""A duel's state, and one turn of it: some games are played, and one side is retrained."""

from dataclasses import dataclass, replace
from functools import partial
from typing import NamedTuple

import numpy as np

from ai.battleship.duel.settings import MAX_TURNS, MOST_KEPT, SIDES, DuelSettings
from ai.battleship.fleets import Purpose
from ai.battleship.placer.learner import grow_placer
from ai.battleship.placer.settings import PlacerSettings
from ai.battleship.players.placers import RANDOM, ForestPlacer, Placer
from ai.battleship.players.shooters import ForestShooter, Games, Shooter, gather, play
from ai.battleship.shooter.boards import met_in_play, tabulate
from ai.battleship.shooter.learner import position_gap
from ai.battleship.shooter.settings import PRESETS
from ai.battleship.trees import forest as forests
from ai.battleship.trees.forest import Forest, join
from ai.battleship.trees.growing import Shape, grow
from ai.lab.threads import share

_SHOOTER, _PLACER = PRESETS["strong"].settings, PlacerSettings()


class Turn(NamedTuple):
    """The record of a round."""

    side: str
    games: Games
    """The games that were played for it."""
    trained_on: int
    """How many games the new forest learned from."""
    forest: Forest


@dataclass(frozen=True, eq=False)
class DuelState:
    opener: Shooter
    turns: tuple[Turn, ...]
    rules: str
    candidates: int

    @property
    def round(self) -> int:
        return len(self.turns)

    @property
    def ending(self) -> str:
        if self.round >= MAX_TURNS:
            return f"A duel has at most {MAX_TURNS} turns."
        return forests.outgrown(*(turn.forest for turn in self.turns))

    @property
    def nbytes(self) -> int:
        return sum(turn.forest.nbytes + turn.games.turns.nbytes for turn in self.turns)

    @property
    def shooters(self) -> list[Shooter]:
        """Every shooter so far, oldest first."""
        grown = enumerate((turn.forest for turn in self.turns if turn.side == "shooter"), 1)
        return [self.opener, *(ForestShooter(f"shooter {n}", f, self.rules) for n, f in grown)]

    @property
    def placers(self) -> list[Placer]:
        grown = enumerate((turn.forest for turn in self.turns if turn.side == "placer"), 1)
        return [RANDOM, *(ForestPlacer(f"placer {n}", f, self.candidates) for n, f in grown)]

    @property
    def shooter(self) -> Shooter:
        return self.shooters[-1]

    @property
    def placer(self) -> Placer:
        return self.placers[-1]

    def until(self, round_: int) -> "DuelState":
        return replace(self, turns=self.turns[:round_])


def next_side(state: DuelState, settings: DuelSettings) -> str:
    if settings.retrain in SIDES:
        return settings.retrain
    return "shooter" if state.turns and state.turns[-1].side == "placer" else "placer"


def take_turn(state: DuelState, settings: DuelSettings, seed: int) -> Turn:
    side = next_side(state, settings)
    first = sum(len(turn.games.fleets) for turn in state.turns)
    hider = RANDOM if side == "placer" else state.placer
    purpose = Purpose.LABELLING if side == "placer" else Purpose.TRAINING
    fleets = hider.fleets(seed, purpose, first + np.arange(settings.games))
    new = play(state.shooter, fleets, state.rules, seed, first)

    # A shooter can learn from any game. A placer's labels have to be of fleets drawn at random.
    earlier = [turn.games for turn in state.turns if side in ("shooter", turn.side)]
    games = gather([*earlier, new]) if settings.games_kept == "all" else new
    games = Games(games.fleets[-MOST_KEPT:], games.turns[-MOST_KEPT:], games.rules)
    numbers = range(state.round * 1000, state.round * 1000 + settings.trees)
    if side == "placer":
        forest = grow_placer(games.fleets, games.shots, _PLACER.depth, _PLACER.leaf, seed, numbers)
    else:
        gap = position_gap(settings.rows, len(games.fleets))
        rows = tabulate(met_in_play(games, gap, seed, first), _SHOOTER.columns)
        shape = Shape(_SHOOTER.depth, _SHOOTER.leaf, _SHOOTER.tries, settings.rows)
        forest = join(share(partial(grow, rows, shape, seed), numbers))
    return Turn(side, new, len(games.fleets), forest)
