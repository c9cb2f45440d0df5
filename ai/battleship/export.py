"""A forest as plain data, for other programs."""

import numpy as np

from ai.battleship import players
from ai.battleship.forest import LEAF, Forest
from ai.battleship.placing import ForestPlacer, Placer
from ai.battleship.questions import FEATURES
from ai.battleship.rules import SQUARE_NAMES
from ai.battleship.shooting import ForestShooter, Shooter
from ai.lab.errors import UserError


def model(name: str, rules: str) -> dict[str, object]:
    """The model of a shooter or a placer, by name or from a file. Of a duel, its last shooter."""
    return as_json(players.either(name, rules))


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
