"""The operating theatre: one network, and the undoable list of what has been done to it."""

import time
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from functools import partial
from typing import Any, NamedTuple

import numpy as np
from PySide6.QtCore import QObject, Signal
from PySide6.QtGui import QUndoStack

from ai.memory.network import Network
from ai.memory.pruning import living, prune
from ai.memory.puzzle import MAX_DELAY
from ai.memory.surgery import INTACT, Examination, Implant, Surgery, examine
from desktop.memory.scene import Focus, Scene
from desktop.shell.theme import theme
from desktop.shell.trainer import Change
from desktop.shell.worker import Worker
from desktop.widgets.pen import signed

PRUNING_PAUSE = 0.012
"""Seconds between cuts, so that they can be seen."""


class Operation(NamedTuple):
    """One line of the record, with the state that it left."""

    name: str
    patient: Network
    surgery: Surgery
    examination: Examination


Record = tuple[Operation, ...]


@dataclass(frozen=True, eq=False, kw_only=True)
class TheatreScene(Scene):
    record: Record
    is_pruning: bool


def _operation(name: str, patient: Network, surgery: Surgery = INTACT) -> Operation:
    return Operation(name, patient, surgery, examine(patient, surgery))


class Theatre(QObject):
    changed = Signal()
    refused = Signal(str)

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self.record: Record = ()
        self.focus = Focus()
        self.is_pruning = False
        self.undo_stack = QUndoStack(self)
        self._worker = Worker(self)
        self._worker.refused.connect(self.refused)
        self.undo_stack.canUndoChanged.connect(self.changed)
        self._unpruned: Record = ()

    def scene(self) -> TheatreScene:
        _, _, surgery, examination = self.record[-1]
        self.focus = self.focus.within(examination)
        return TheatreScene(
            examination=examination,
            who=self.record[0].name,
            focus=self.focus,
            choose=self.choose,
            surgery=surgery,
            changed=tuple(edit[:2] for edit in surgery.edits),
            compares=True,
            record=self.record,
            is_pruning=self.is_pruning,
        )

    def choose(self, **changes: Any) -> None:
        self.focus = replace(self.focus, **changes)
        self.changed.emit()

    def admit(self, name: str, load: Callable[[], Network]) -> None:
        """Begin with another network. `load` is called on the worker."""

        def begin(intact: Operation) -> None:
            focus, picks = self.focus.within(intact.examination), intact.examination.games.picks
            # The most telling deal to compare is one in which it picks differently.
            other = int(np.argmax(picks[:, 0] != picks[focus.case, 0]))
            self.focus = replace(focus, other=other, frame=intact.patient.puzzle.pairs)
            if len(self.record) > 1:
                self._commit(self.record, (intact,))
            else:
                self._show((intact,))

        self.stop_pruning()
        self._worker.ask(lambda: _operation(name, load()), begin)

    def wipe(self) -> None:
        self._implant(f"Wiped frame {self.focus.frame + 1}", None)

    def transplant(self) -> None:
        frame, donor = self.focus.frame, self.focus.other
        if frame < len(self.record[-1].examination.face_up(donor)):
            self._implant(f"Transplanted frame {frame + 1} from case {donor + 1:,}", donor)
        else:
            self.refused.emit(f"Deal B has no frame {frame + 1}. Click an earlier frame.")

    def add_frame(self) -> None:
        if (wait := self._surgery.wait) < MAX_DELAY:
            self._operate("Added a face-down frame", wait=wait + 1)
        else:
            self.refused.emit(f"{MAX_DELAY} frames is the most that can be added.")

    def silence(self) -> None:
        if (neuron := self.focus.neuron) is None:
            self.refused.emit("Click a neuron first, in any panel.")
        else:
            verb = "Woke" if neuron in self._surgery.silenced else "Silenced"
            self._operate(f"{verb} neuron {neuron + 1}", silenced=self._surgery.silenced ^ {neuron})

    def set_weight(self, value: float) -> None:
        neuron, column = self.focus.neuron, self.focus.column
        if neuron is not None and column is not None:
            name = f"Set {self.record[-1].patient.describe(neuron, column)} to {signed(value)}"
            self._operate(name, edits=(*self._surgery.edits, (neuron, column, value)))

    def prune(self) -> None:
        """Prune the weights as they stand, in the ordinary puzzle. Or stop, keeping the cuts."""
        if self.is_pruning:
            self.stop_pruning()
            return
        before = self._unpruned = self.record
        start, pause = before[-1].examination.network, PRUNING_PAUSE * theme.animate

        def cuts() -> Iterator[Record]:
            for network in prune(start):
                left = (
                    f"{len(living(network))} neurons, {np.count_nonzero(network.weights):,} weights"
                )
                yield (*before, _operation(f"Pruned to {left}", network))
                time.sleep(pause)

        def finish() -> None:
            self.stop_pruning()
            if self.record is before:
                self.refused.emit("Nothing can be cut: every weight is needed for some case.")

        self.is_pruning = True
        self._worker.stream(cuts, self._show, finish)
        self.changed.emit()

    def stop_pruning(self) -> None:
        if self.is_pruning:
            self._worker.cancel()
            self.is_pruning = False
            if self.record is not self._unpruned:
                self._commit(self._unpruned, self.record)
            self.changed.emit()

    def undo(self) -> None:
        self.stop_pruning()
        self._worker.cancel()
        self.undo_stack.undo()

    def redo(self) -> None:
        self.stop_pruning()
        self.undo_stack.redo()

    @property
    def _surgery(self) -> Surgery:
        return self.record[-1].surgery

    def _implant(self, name: str, donor: int | None) -> None:
        frame = self.focus.frame
        others = (implant for implant in self._surgery.implants if implant.frame != frame)
        self._operate(name, implants=(*others, Implant(frame, donor)))

    def _operate(self, name: str, **changes: Any) -> None:
        self.stop_pruning()
        before, surgery = self.record, replace(self._surgery, **changes)
        self._worker.ask(
            lambda: (*before, _operation(name, before[-1].patient, surgery)),
            partial(self._commit, before),
        )

    def _commit(self, before: Record, after: Record) -> None:
        self.undo_stack.push(
            Change(after[-1].name, partial(self._show, after), partial(self._show, before))
        )

    def _show(self, record: Record) -> None:
        self.record = record
        self.changed.emit()
