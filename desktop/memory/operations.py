"""The record of what has been done to a network. Each line can be redone from a few values."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import islice
from typing import Any, NamedTuple

import numpy as np

from ai.lab.errors import UserError
from ai.memory import chromosomes
from ai.memory.network import MAX_WEIGHT, Network
from ai.memory.pruning import living, prune
from ai.memory.puzzle import MAX_DELAY
from ai.memory.surgery import INTACT, Examination, Implant, Surgery, examine
from desktop.shell.poses import index
from desktop.widgets.pen import signed

FROM_FILE = "file"
"""The source of a patient that is neither this run's nor shipped."""
Act = Sequence[Any]
"""A verb and its numbers, counted from 0, as a lesson file holds them: ("wipe", 2)."""


class Operation(NamedTuple):
    """One line of the record, with the state that it left."""

    name: str
    act: Act
    patient: Network
    surgery: Surgery
    examination: Examination


Record = tuple[Operation, ...]


def admitted(name: str, source: str, network: Network) -> Operation:
    """The first line of a record."""
    return Operation(name, ("admit", source), network, INTACT, examine(network))


def redone(name: str, source: str, network: Network, acts: Sequence[Act]) -> Record:
    record: Record = (admitted(name, source, network),)
    for act in acts:
        record += (perform(record[-1], act),)
    return record


def as_json(record: Record) -> dict[str, Any]:
    intact, *done = record
    acts = [operation.act for operation in done]
    return {"name": intact.name, "patient": chromosomes.as_json(intact.patient), "acts": acts}


def from_json(written: Any) -> Record:
    network = chromosomes.from_json(written["patient"])
    return redone(str(written["name"]), FROM_FILE, network, written["acts"])


def perform(last: Operation, act: Act) -> Operation:
    """The line that follows. An act may come from a file, so its numbers are checked."""
    patient, surgery, examination = last.patient, last.surgery, last.examination
    frames = examination.games.h.shape[1]
    match act:
        case ["wipe", frame]:
            surgery = _implanted(surgery, Implant(index(frame, frames)))
            name = f"Wiped frame {frame + 1}"
        case ["transplant", frame, donor]:
            index(donor, len(examination.cases))
            if index(frame, frames) >= len(examination.face_up(donor)):
                raise UserError(f"Deal B has no frame {frame + 1}. Click an earlier frame.")
            surgery = _implanted(surgery, Implant(frame, donor))
            name = f"Transplanted frame {frame + 1} from case {donor + 1:,}"
        case ["wait"]:
            if surgery.wait == MAX_DELAY:
                raise UserError(f"{MAX_DELAY} frames is the most that can be added.")
            name, surgery = "Added a face-down frame", replace(surgery, wait=surgery.wait + 1)
        case ["silence", neuron]:
            silenced = surgery.silenced ^ {index(neuron, patient.neurons)}
            name = f"{'Silenced' if neuron in silenced else 'Woke'} neuron {neuron + 1}"
            surgery = replace(surgery, silenced=silenced)
        case ["set", neuron, column, value] if abs(value) <= MAX_WEIGHT:
            weight = index(neuron, patient.neurons), index(column, patient.columns.width)
            name = f"Set {patient.describe(*weight)} to {signed(value)}"
            surgery = replace(surgery, edits=(*surgery.edits, (*weight, value)))
        case ["prune", cuts]:
            *_, smallest = examination.network, *islice(prune(examination.network), cuts)
            return _pruned(smallest, cuts)
        case _:
            raise ValueError(act)
    return Operation(name, act, patient, surgery, examine(patient, surgery))


def prunings(last: Operation) -> Iterator[Operation]:
    """The line that follows, after each cut. It is the weights as they stand that are pruned."""
    for cuts, network in enumerate(prune(last.examination.network), 1):
        yield _pruned(network, cuts)


def _pruned(network: Network, cuts: int) -> Operation:
    left = f"{len(living(network))} neurons, {np.count_nonzero(network.weights):,} weights"
    return Operation(f"Pruned to {left}", ("prune", cuts), network, INTACT, examine(network))


def _implanted(surgery: Surgery, implant: Implant) -> Surgery:
    others = (other for other in surgery.implants if other.frame != implant.frame)
    return replace(surgery, implants=(*others, implant))
