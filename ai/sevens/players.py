"""The players that can be named, and what they export."""

from functools import cache
from pathlib import Path

from ai.lab import files
from ai.lab.errors import UserError
from ai.sevens.learner import SEVENS
from ai.sevens.match import BY_NETWORK, HEURISTIC, RANDOM, Player
from ai.sevens.names import input_names
from ai.sevens.network import Network
from assets import PLAYERS as SHIPPED

PLAYERS = {
    "random": "Any legal card.",
    "heuristic": "Two rules: play what frees your own cards, give what waits longest for others.",
    "classic": "The one-layer network after 5,000 games.",
    "champion": "A hidden layer on pattern and history inputs, trained by self-play alone.",
}


def from_network(network: Network) -> Player:
    return Player(BY_NETWORK, network)


def _from_file(path: Path) -> Player:
    return from_network(files.load_as(path, SEVENS).state.network)


@cache
def _built_in(name: str) -> Player:
    fixed = {"random": RANDOM, "heuristic": HEURISTIC}
    return fixed.get(name) or _from_file(SHIPPED / "sevens" / f"{name}{files.SUFFIX}")


def load(name: str) -> Player:
    """A player by its name, or from a saved run."""
    if name.lower() in PLAYERS:
        return _built_in(name.lower())
    if not Path(name).suffix and not Path(name).exists():
        raise UserError(f"There is no player '{name}'. Use {', '.join(PLAYERS)} or a saved file.")
    return _from_file(Path(name))


def as_json(player: Player) -> dict[str, object]:
    if player.method != BY_NETWORK:
        raise UserError("That player follows fixed rules and has no weights. Export a network.")
    network = player.network
    names, weights, bias = input_names(network.kind), network.weights[:-1], network.weights[-1]
    if not network.hidden:
        return {"inputs": names, "weights": weights[:, 0].tolist(), "bias": float(bias[0])}
    return {
        "inputs": names,
        "hidden_weights": weights.T.tolist(),
        "hidden_bias": bias.tolist(),
        "activation": "relu",
        "output_weights": network.output[:-1].tolist(),
        "output_bias": float(network.output[-1]),
    }
