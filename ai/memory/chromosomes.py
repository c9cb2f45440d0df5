"""A chromosome: one network as a JSON file."""

import json
from dataclasses import asdict
from pathlib import Path
from typing import Any

import numpy as np

from ai.lab.arrays import checked
from ai.lab.errors import UserError
from ai.lab.learner import choose
from ai.lab.output import write_text
from ai.memory.network import ACTIVATIONS, MAX_NEURONS, MAX_WEIGHT, Network, columns_of
from ai.memory.puzzle import MAX_DELAY, PUZZLES, Puzzle

MAX_BYTES = 2**22


def as_json(network: Network) -> dict[str, object]:
    names = [name for name, puzzle in PUZZLES.items() if puzzle == network.puzzle]
    chromosome = {name: matrix.tolist() for name, matrix in network.matrices().items()}
    chromosome["activation"] = network.activation
    chromosome["puzzle"] = names[0] if names else asdict(network.puzzle)
    return chromosome


def save(network: Network, path: Path) -> None:
    write_text(path, json.dumps(as_json(network)) + "\n")


def read(path: Path) -> Network:
    try:
        with path.open("rb") as file:
            content = file.read(MAX_BYTES + 1)
        if len(content) > MAX_BYTES:
            raise UserError(f"it is larger than the limit of {MAX_BYTES >> 20} MB")
        return from_json(json.loads(content))
    except OSError as error:
        raise UserError(f"Cannot open {path}: {error.strerror}.") from error
    except UserError as error:
        raise UserError(f"Cannot open {path}: {str(error).rstrip('.')}.") from error
    except (ValueError, TypeError, LookupError, OverflowError, RecursionError) as error:
        raise UserError(
            f"Cannot open {path}: it is not a chromosome. That is a JSON object with the tables "
            "W, U, b and V, an activation and a puzzle, as `glassbox export memory` writes it."
        ) from error


def from_json(chromosome: Any) -> Network:
    """The reverse of `as_json`, for values that may be anything."""
    puzzle = _puzzle(chromosome["puzzle"])
    activation = choose({a: a for a in ACTIVATIONS}, str(chromosome["activation"]), "activation")
    tables = {name: np.array(chromosome[name], float) for name in "WUbV"}
    neurons = len(tables["b"])
    if not 1 <= neurons <= MAX_NEURONS:
        raise UserError(f"it has {neurons} neurons, and a network has 1 to {MAX_NEURONS}")
    weights = np.empty((neurons, columns_of(puzzle.cards, neurons).width), np.float32)
    network = Network(weights, activation, puzzle)
    for name, matrix in network.matrices().items():
        matrix[:] = checked(tables, name, float, matrix.shape, (-MAX_WEIGHT, MAX_WEIGHT))
    return network


def _puzzle(written: Any) -> Puzzle:
    if isinstance(written, str):
        return choose(PUZZLES, written, "puzzle")
    cards, delay = written["cards"], written["delay"]
    if cards not in (4, 6) or delay not in range(MAX_DELAY + 1):
        raise UserError(f"its puzzle needs 4 or 6 cards and a delay of 0 to {MAX_DELAY}")
    return Puzzle(int(cards), bool(written["one_at_a_time"]), int(delay))
