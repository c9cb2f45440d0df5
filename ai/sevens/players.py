"""Sevens' players by name or from a file, and what they export."""

from typing import Any

from ai.lab.arena import Source
from ai.lab.errors import UserError
from ai.sevens.declaration import GAME
from ai.sevens.match import BY_NETWORK, Player
from ai.sevens.model.names import input_names
from ai.sevens.model.network import Network

PLAYERS = GAME.players()


def from_network(network: Network) -> Player:
    return Player(BY_NETWORK, network)


def load(source: Source) -> Any:
    """A `Player`, or for an agent's file, an `Agent`."""
    return GAME.load(source)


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
