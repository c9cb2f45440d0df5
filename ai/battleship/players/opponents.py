"""Shooters and placers by name or from a file."""

from dataclasses import replace
from pathlib import Path
from typing import TypeVar, cast

import numpy as np

from ai.battleship.declaration import GAME
from ai.battleship.fleets import checked_fleets
from ai.battleship.players.placers import (
    MAX_CANDIDATES,
    ClassPlacer,
    ForestPlacer,
    Placer,
)
from ai.battleship.players.shooters import ForestShooter, Shooter
from ai.battleship.rules import RULES, SQUARES
from ai.battleship.trees import forest as forests
from ai.battleship.trees.features import FEATURES
from ai.lab import files, tables
from ai.lab.arena import Source
from ai.lab.arrays import Arrays, checked
from ai.lab.errors import UserError
from ai.lab.learner import choose

Player = TypeVar("Player", Shooter, Placer)

PLAYERS, PLACERS = GAME.players(), GAME.players("placer")


def shooter(source: Source, rules: str = "hit-miss") -> Shooter:
    choose(RULES, rules, "rule set")
    found: Shooter = GAME.load(source, rules=rules)
    return found


def placer(source: Source) -> Placer:
    found: Placer = GAME.load(source, "placer")
    return found


def named(player: Player, name: str) -> Player:
    """A run's player under the name of its file, which has to hold trees. No name leaves it be."""
    if not name:
        return player
    if isinstance(player, ForestShooter) and player.forest.trees:
        return cast(Player, replace(player, name=name))
    if isinstance(player, ForestPlacer) and player.forest.trees:
        return cast(Player, player._replace(name=name))
    kind = "shooter" if hasattr(player, "scores") else "placer"
    raise UserError(f"{name} holds no trained {kind} yet. Train it further.")


def shipped_path(name: str) -> Path:
    return GAME.folder / f"{name}{files.SUFFIX}"


# A run keeps a copy of an opponent that came from a user's file, so it never needs the file again.


def pack_placer(opponent: Placer) -> Arrays:
    if isinstance(opponent, ClassPlacer):
        return {"placer_fleets": opponent.models}
    if opponent.name in PLACERS or not isinstance(opponent, ForestPlacer):
        return {}
    candidates = np.array([opponent.candidates], np.int64)
    return {**forests.pack(opponent.forest, "placer_"), "placer_candidates": candidates}


def unpack_placer(arrays: Arrays, name: str) -> Placer:
    if name.lower() in PLACERS:
        return placer(name)
    if name.lower().endswith(tables.SUFFIXES):
        if not len(models := checked_fleets(arrays, "placer_fleets")):
            raise UserError("it holds none of the class's fleets")
        return ClassPlacer(name, models)
    candidates = checked(arrays, "placer_candidates", np.int64, (1,), (1, MAX_CANDIDATES))
    forest = forests.unpack(arrays, SQUARES, SQUARES, "placer_")
    return ForestPlacer(name, forest, int(candidates[0]))


def pack_shooter(opponent: Shooter) -> Arrays:
    if opponent.name in PLAYERS or not isinstance(opponent, ForestShooter):
        return {}
    rules = np.array([list(RULES).index(opponent.rules)], np.int64)
    return {**forests.pack(opponent.forest, "shooter_"), "shooter_rules": rules}


def unpack_shooter(arrays: Arrays, name: str, rules: str) -> Shooter:
    if name.lower() in PLAYERS:
        return shooter(name, rules)
    trained = checked(arrays, "shooter_rules", np.int64, (1,), (0, len(RULES) - 1))
    forest = forests.unpack(arrays, FEATURES, 1, "shooter_")
    return ForestShooter(name, forest, list(RULES)[trained[0]])
