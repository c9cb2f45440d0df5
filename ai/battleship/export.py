"""A forest as plain data, for other programs."""

from pathlib import Path

import numpy as np

from ai.battleship.declaration import GAME
from ai.battleship.players import opponents
from ai.battleship.players.placers import ForestPlacer, Placer
from ai.battleship.players.shooters import ForestShooter, Shooter
from ai.battleship.rules import SQUARE_NAMES
from ai.battleship.trees.feature_names import FEATURES
from ai.battleship.trees.forest import LEAF, Forest
from ai.lab.errors import UserError


def model(name: str, rules: str) -> dict[str, object]:
    """The model of a shooter or a placer, by name or from a file. Of a duel, its last shooter."""
    key = name.strip().lower()
    if key not in opponents.PLAYERS and Path(name).is_file():
        is_placer = GAME.open_run(Path(name)).learner.roles[0] == "placer"
    else:
        is_placer = key in opponents.PLACERS
    return as_json(opponents.placer(name) if is_placer else opponents.shooter(name, rules))


def as_json(player: Shooter | Placer) -> dict[str, object]:
    if isinstance(player, ForestShooter):
        features = [feature.name for feature in FEATURES[: player.width]]
        about: dict[str, object] = {"kind": "shooter", "rules": player.rules, "features": features}
    elif isinstance(player, ForestPlacer):
        about = {"kind": "placer", "candidates": player.candidates, "features": SQUARE_NAMES}
    else:
        raise UserError(
            f"{player.name} follows a fixed rule and has no model. Export a forest instead."
        )
    forest = player.forest
    return about | {"trees": [_tree(forest.part(n, n + 1)) for n in range(forest.trees)]}


def _tree(tree: Forest) -> dict[str, list[float]]:
    nodes = tree.nodes
    leaf, no = tree.threshold[nodes] == LEAF, tree.child[nodes].astype(int) - nodes.start
    asks = {"feature": tree.feature[nodes], "threshold": tree.threshold[nodes]}
    asks |= {"no": no, "yes": no + 1}
    columns = {name: np.where(leaf, -1, values.astype(int)) for name, values in asks.items()}
    columns |= {"rows": tree.rows[nodes], "value": tree.total[nodes] / tree.rows[nodes]}
    return {name: values.tolist() for name, values in columns.items()}
