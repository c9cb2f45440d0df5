"""The record of what has been done to a network. Each line can be redone from a few values."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import islice
from typing import Any, NamedTuple

import numpy as np

from ai.lab.errors import UserError
from ai.lab.files import index
from ai.lab.numerals import signed
from ai.memory import chromosomes
from ai.memory.network import MAX_WEIGHT, Network
from ai.memory.pruning import living, prune
from ai.memory.puzzle import MAX_DELAY
from ai.memory.surgery import INTACT, Evaluation, Overwrite, Surgery, evaluate

FROM_FILE = "file"
"""The source of a subject that is neither this run's nor shipped."""
Act = Sequence[Any]
"""A verb and its numbers, counted from 0, as a lesson file holds them: ("wipe", 2)."""


class Operation(NamedTuple):
    """One line of the record, with the state that it left."""

    name: str
    act: Act
    subject: Network
    surgery: Surgery
    evaluation: Evaluation


Record = tuple[Operation, ...]


def first_operation(name: str, source: str, network: Network) -> Operation:
    """The first line of a record."""
    return Operation(name, ("admit", source), network, INTACT, evaluate(network))


def redone(name: str, source: str, network: Network, acts: Sequence[Act]) -> Record:
    record: Record = (first_operation(name, source, network),)
    for act in acts:
        record += (perform(record[-1], act),)
    return record


def as_json(record: Record) -> dict[str, Any]:
    intact, *done = record
    acts = [operation.act for operation in done]
    return {"name": intact.name, "subject": chromosomes.as_json(intact.subject), "acts": acts}


def from_json(written: Any) -> Record:
    network = chromosomes.from_json(written["subject"])
    return redone(str(written["name"]), FROM_FILE, network, written["acts"])


def perform(last: Operation, act: Act) -> Operation:
    """The line that follows. An act may come from a file, so its numbers are checked."""
    subject, surgery, evaluation = last.subject, last.surgery, last.evaluation
    frames = evaluation.games.h.shape[1]
    match act:
        case ["wipe", frame]:
            surgery = _overwritten(surgery, Overwrite(index(frame, frames)))
            name = f"Wiped frame {frame + 1}"
        case ["transplant", frame, donor]:
            index(donor, len(evaluation.cases))
            if index(frame, frames) >= len(evaluation.face_up(donor)):
                raise UserError(f"Deal B has no frame {frame + 1}. Click an earlier frame.")
            surgery = _overwritten(surgery, Overwrite(frame, donor))
            name = f"Transplanted frame {frame + 1} from case {donor + 1:,}"
        case ["wait"]:
            if surgery.wait == MAX_DELAY:
                raise UserError(f"{MAX_DELAY} frames is the most that can be added.")
            name, surgery = "Added a face-down frame", replace(surgery, wait=surgery.wait + 1)
        case ["silence", neuron]:
            silenced = surgery.silenced ^ {index(neuron, subject.neurons)}
            name = f"{'Silenced' if neuron in silenced else 'Woke'} neuron {neuron + 1}"
            surgery = replace(surgery, silenced=silenced)
        case ["set", neuron, column, value] if abs(value) <= MAX_WEIGHT:
            weight = index(neuron, subject.neurons), index(column, subject.columns.width)
            name = f"Set {subject.describe(*weight)} to {signed(value)}"
            surgery = replace(surgery, edits=(*surgery.edits, (*weight, value)))
        case ["prune", cuts]:
            *_, smallest = evaluation.network, *islice(prune(evaluation.network), cuts)
            return _pruned(smallest, cuts)
        case _:
            raise ValueError(act)
    return Operation(name, act, subject, surgery, evaluate(subject, surgery))


def prunings(last: Operation) -> Iterator[Operation]:
    """The line that follows, after each cut. It is the weights as they stand that are pruned."""
    for cuts, network in enumerate(prune(last.evaluation.network), 1):
        yield _pruned(network, cuts)


def _pruned(network: Network, cuts: int) -> Operation:
    left = f"{len(living(network))} neurons, {np.count_nonzero(network.weights):,} weights"
    return Operation(f"Pruned to {left}", ("prune", cuts), network, INTACT, evaluate(network))


def _overwritten(surgery: Surgery, overwrite: Overwrite) -> Surgery:
    others = (other for other in surgery.overwrites if other.frame != overwrite.frame)
    return replace(surgery, overwrites=(*others, overwrite))
