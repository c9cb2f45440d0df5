"""Shooters and placers by name or from a file."""

from dataclasses import replace
from functools import cache
from pathlib import Path

import numpy as np

from ai.battleship import forest as forests
from ai.battleship import roster
from ai.battleship.features import FEATURES
from ai.battleship.fleets import checked_fleets
from ai.battleship.placing import APART, MAX_CANDIDATES, RANDOM, ClassPlacer, ForestPlacer, Placer
from ai.battleship.rules import RULES, SQUARES
from ai.battleship.shooting import ForestShooter, Shooter
from ai.battleship.yardsticks import YARDSTICKS
from ai.lab import files, tables
from ai.lab.arrays import Arrays, checked
from ai.lab.errors import UserError
from ai.lab.learner import AnyLearner, choose
from assets import PLAYERS as SHIPPED

PLAYERS = {name: yardstick.about for name, yardstick in YARDSTICKS.items()} | {
    "classic": "The original forest: 1,000 trees on 17 features.",
    "champion": "The strongest forest. There is one for each rule set.",
}
PLACERS = {
    "random": "Drops the ships anywhere. They may touch.",
    "apart": "Drops the ships so that no two share an edge.",
    "learned": "A forest that has learned where classic looks last.",
}


def shooter(name: str, rules: str = "hit-miss") -> Shooter:
    """A shooter from `PLAYERS`, or that of a saved shooter or duel."""
    choose(RULES, rules, "rule set")
    key = name.strip().lower()
    if key in YARDSTICKS:
        return YARDSTICKS[key]
    if key in PLAYERS:
        run = shipped(f"{key}-{rules}" if key == "champion" else key)
    else:
        key, run = name, _open(name, "player", PLAYERS, ("battleship", "duel"))
    found: Shooter = run.state.shooter
    if not isinstance(found, ForestShooter) or not found.forest.trees:
        raise UserError(f"{name} holds no trained shooter yet. Train it further.")
    return replace(found, name=key)


def placer(name: str) -> Placer:
    """A placer from `PLACERS`, that of a saved placer or duel, or a table of a class's fleets."""
    key = name.strip().lower()
    if key.endswith(tables.SUFFIXES):
        return ClassPlacer(name, roster.read_fleets(Path(name)))
    if key in ("random", "apart"):
        return APART if key == "apart" else RANDOM
    if key in PLACERS:
        run = shipped(key)
    else:
        key, run = name, _open(name, "placer", PLACERS, ("placer", "duel"))
    found: Placer = run.state.placer
    if not isinstance(found, ForestPlacer) or not found.forest.trees:
        raise UserError(f"{name} holds no trained placer yet. Train it for a round or more.")
    return found._replace(name=key)


def either(name: str, rules: str) -> Shooter | Placer:
    """Whichever of the two a name or a file stands for."""
    key = name.strip().lower()
    if key in PLAYERS:
        return shooter(name, rules)
    kinds = ("battleship", "placer", "duel")
    if key in PLACERS or _open(name, "player", PLAYERS | PLACERS, kinds).learner.name == "placer":
        return placer(name)
    return shooter(name, rules)


def shipped_path(name: str) -> Path:
    return SHIPPED / "battleship" / f"{name}{files.SUFFIX}"


@cache
def shipped(name: str) -> files.AnyRun:
    """The run that made a shipped player. It is shared, so it is not to be trained further."""
    return _load(shipped_path(name), ("placer",) if name in PLACERS else ("battleship",))


def _open(name: str, what: str, names: dict[str, str], kinds: tuple[str, ...]) -> files.AnyRun:
    path = Path(name)
    if not path.suffix and len(path.parts) < 2 and not path.is_file():
        raise UserError(
            f"There is no {what} '{name}'. Choose from: {', '.join(names)}, or a saved file."
        )
    return _load(path, kinds)


def _load(path: Path, kinds: tuple[str, ...]) -> files.AnyRun:
    def find(kind: str) -> AnyLearner:
        # The learners name their opponents through this module, so it imports them late.
        from ai.battleship.duel import DUEL
        from ai.battleship.placer import PLACER
        from ai.battleship.shooter import SHOOTER

        if kind not in kinds:
            raise UserError(f"it holds a {kind} run, and a {' or '.join(kinds)} run is needed here")
        learners: dict[str, AnyLearner] = {"battleship": SHOOTER, "placer": PLACER, "duel": DUEL}
        return learners[kind]

    return files.load(path, find)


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
