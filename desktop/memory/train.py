"""Memory's Train view: watching evolution, and operating on what it has made."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
from PySide6.QtWidgets import QMenu

from ai.lab.files import SUFFIX
from ai.memory import chromosomes, players
from ai.memory.learner import MEMORY, Breeding, Generation, read_in
from ai.memory.network import Network
from ai.memory.pruning import compact
from ai.memory.settings import MemorySettings
from ai.memory.surgery import Examination, examine
from desktop.memory import operations, stages
from desktop.memory.cases import Cases
from desktop.memory.curves import Ancestry, WinsCurve
from desktop.memory.frames import Frames
from desktop.memory.operations import FROM_FILE, Act, Record
from desktop.memory.population import Population
from desktop.memory.scene import Focus
from desktop.memory.stages import MemoryPlace, Stage, Step, StepScene
from desktop.memory.step import ThisStep
from desktop.memory.surgery import SurgeryPanels
from desktop.memory.theatre import Theatre
from desktop.memory.weights import Weights
from desktop.memory.wiring import Wiring
from desktop.shell import dialogs
from desktop.shell.autosave import Autosave, AutosaveItem, Items, read_json
from desktop.shell.play import TRAINED
from desktop.shell.poses import index, striking
from desktop.shell.train import TrainView
from desktop.shell.view import Pose
from desktop.shell.worker import Worker
from desktop.widgets.controls import Segments, button
from desktop.widgets.panel import Panel
from desktop.widgets.panels import Panels

EVOLUTION, SURGERY = "Evolution", "Surgery"
KEPT_EXAMINATIONS = 6
AUTOSAVED = "memory.surgery.json"


class MemoryTrain(TrainView[MemorySettings, Generation, Breeding]):
    def __init__(self) -> None:
        super().__init__(MEMORY, stages.SIZES)
        self.focus = Focus()
        self.theatre = Theatre(self)
        self.evolution = Panels(
            [
                (Panel(Frames()), 45),
                (Panel(Weights(), Wiring()), 29),
                (Panel(ThisStep(self.trainer.visit)), 26),
            ],
            [
                (Panel(Cases()), 34),
                (Panel(Population()), 28),
                (Panel(WinsCurve(self.trainer), Ancestry(self.trainer)), 38),
            ],
        )
        self.surgery = SurgeryPanels(self.theatre)
        self.mode = Segments("What to look at", (EVOLUTION, SURGERY))
        self.chromosomes = button("Chromosomes  ▾", tip="Save a network, or read one in")
        self.chromosomes.setMenu(self._chromosome_menu())
        self.top.addWidget(self.mode)
        self.top.addWidget(self.chromosomes)

        self._examined: dict[tuple[Generation, int], Examination] = {}
        self._place: MemoryPlace | None = None
        self._offered: tuple[Generation, int] | None = None
        """The run's network when Surgery last looked."""
        self._examiner, self._writer = Worker(self), Worker(self)
        self._writer.refused.connect(self.refuse)
        self.theatre.refused.connect(self.refuse)
        self.theatre.changed.connect(self.refresh)
        self.mode.chosen.connect(self._turn)
        self.surgery.patient.chosen.connect(self._admit)
        self.surgery.patient.add_command(
            "A file…", partial(self._ask_for_file, partial(self.theatre.admit, FROM_FILE))
        )

    def last_cursor(self, record: Breeding) -> int:
        return stages.last_cursor(record)

    def prepare(self, place: MemoryPlace) -> None:
        self._examine(Step(place))

    def locate(self, place: MemoryPlace) -> str:
        return f"Generation {place.done:,}"

    def present(self, place: MemoryPlace) -> None:
        if place is not self._place:
            self._place, self.focus = place, replace(self.focus, network=None, sieve=None)
        step = Step(place, self.focus.network)
        if self.mode.value == SURGERY:
            self._present_surgery(step)
        elif examination := self._examined.get(step.watched[:2]):
            self._present_evolution(step, examination)
        else:
            self._examiner.ask(partial(self._examine, step), lambda _: self.refresh())

    def foremost(self, panels: Panels) -> Sequence[Panel]:
        return panels.panels[:1] if panels is self.surgery else super().foremost(panels)

    def close_up(self, panels: Panels) -> Panel:
        return panels.holding([ThisStep.title], turn=False)[0]

    def pose(self) -> Pose:
        pose = {**super().pose(), "mode": self.mode.value, **self.focus.pose()}
        if self.mode.value != SURGERY or not self.theatre.record:
            return pose
        intact, *done = self.theatre.record
        source = intact.act[1]
        is_named = source in players.PLAYERS or (
            source == TRAINED and np.array_equal(intact.patient.weights, self._watched().weights)
        )
        return {
            **pose,
            **replace(self.theatre.focus, network=self.focus.network).pose(),
            "patient": source if is_named else chromosomes.as_json(intact.patient),
            "acts": [operation.act for operation in done],
        }

    def strike(self, pose: Pose) -> None:
        assert self.trainer.place
        focus, step = Focus.posed(pose), Step(self.trainer.place)
        if focus.network is not None:
            index(focus.network, len(step.generation.wins))
        if focus.sieve:
            index(focus.sieve[0], len(step.birth.parents))
        self.mode.select(pose.get("mode", EVOLUTION))
        self.focus = focus
        if self.mode.value == SURGERY:
            self._admit(pose.get("patient", TRAINED), list(pose.get("acts", ())), focus)
        super().strike(pose)
        self.refresh()

    def model(self) -> Callable[[], Mapping[str, object]]:
        network = self._network()
        assert network
        return partial(chromosomes.as_json, network)

    def autosave_items(self) -> Items:
        record, is_shown = self.theatre.own, self.mode.value == SURGERY
        version = ([operation.examination for operation in record], is_shown)
        item = AutosaveItem.of_json(
            AUTOSAVED, version, lambda: {**operations.as_json(record), "shown": is_shown}
        )
        return {self: item} if len(record) > 1 else {}

    def restore(self, autosave: Autosave) -> None:
        """The surgery of other copies is a few undos away, and keeps its files."""

        def read(path: Path) -> tuple[Record, bool]:
            written = read_json(path)
            return operations.from_json(written), bool(written["shown"])

        def take(found: dict[Path, tuple[Record, bool]]) -> None:
            if found and not self.theatre.record:
                for record, is_shown in found.values():
                    self.mode.select(SURGERY if is_shown else EVOLUTION)
                    self.theatre.restore(record)
                autosave.own(self, [*found][-1])

        autosave.restore(AUTOSAVED, read, take)

    def choose(self, **changes: Any) -> None:
        self.focus = replace(self.focus, **changes)
        self.refresh()

    def undo(self) -> None:
        """In Surgery the operations go first, and then whatever was done to the run."""
        is_operated = self.theatre.undo_stack.canUndo() or self.theatre.is_pruning
        (self.theatre.undo if self.mode.value == SURGERY and is_operated else super().undo)()

    def redo(self) -> None:
        is_undone = self.theatre.undo_stack.canRedo()
        (self.theatre.redo if self.mode.value == SURGERY and is_undone else super().redo)()

    def save_network(self) -> None:
        network = self._network()
        if network and (path := dialogs.file_to_save(self, "Save this network", "network.json")):
            said = f"Saved {path.name}. It can play, or be read into a population."
            save = partial(chromosomes.save, compact(network), path)
            self._writer.ask(save, lambda _: self.say(said), patient=True)

    def read_in(self, name: str, load: Callable[[], Network]) -> None:
        """Fork the run, with a chromosome among the networks that are alive."""
        if not (place := self.trainer.place):
            return
        run, alive, change = place.run, Step(place).generation, f"read in {name}"
        settings = run.settings_after(alive.round)
        self.mode.select(EVOLUTION)
        self.refresh()
        self.trainer.switch(
            change,
            lambda: run.fork(alive.round, change, state=read_in(alive, settings, load())),
            alive.round + 1,
            cursor=0,
        )

    def _present_evolution(self, step: Step, examination: Examination) -> None:
        generation, network, who = step.watched
        is_newborn = generation is step.breeding.after and step.stage is not Stage.CROSS
        mutations = step.breeding.birth(network).mutations if is_newborn else ()
        scene = StepScene(
            examination=examination,
            who=who,
            focus=self.focus.within(examination),
            choose=self.choose,
            changed=tuple(weight for mutation in mutations for weight in mutation.weights),
            step=step,
        )
        self.show_panels(self.evolution)
        self.evolution.present(scene)
        self.say(step.sentence if step.clicked is None else scene.story)

    def _present_surgery(self, step: Step) -> None:
        offered, self._offered = self._offered, step.watched[:2]
        if self.theatre.source == TRAINED and offered != self._offered:
            self._admit(TRAINED)
        if self.theatre.record:
            self.show_panels(self.surgery)
            self.say(self.surgery.show_theatre())

    def _examine(self, step: Step) -> None:
        """Play the watched network's games. Called on a worker."""
        generation, network, _ = step.watched
        if (generation, network) not in self._examined:
            examination = examine(generation.network(network, step.settings))
            kept = [*self._examined.items()][1 - KEPT_EXAMINATIONS :]
            self._examined = {**dict(kept), (generation, network): examination}

    def _network(self) -> Network | None:
        """The network on show."""
        if self.mode.value == SURGERY and self.theatre.record:
            return self.theatre.record[-1].examination.network
        return self._watched() if self.trainer.place else None

    def _step(self) -> Step:
        assert self.trainer.place
        return Step(self.trainer.place, self.focus.network)

    def _watched(self) -> Network:
        """The network that Evolution shows."""
        step = self._step()
        return step.watched[0].network(step.watched[1], step.settings)

    def _turn(self, mode: str) -> None:
        self.trainer.pause()
        if mode == SURGERY and not self.theatre.record and not self.trainer.position:
            # Nothing has evolved yet, and a random network has no memory to find.
            self.surgery.patient.pick("champion")
        self.refresh()

    def _admit(self, patient: Any, acts: Sequence[Act] = (), focus: Focus | None = None) -> None:
        """The patient is an option's name, or a chromosome that a lesson carries."""
        if isinstance(patient, dict):
            source, name = FROM_FILE, "The lesson's network"
            load = striking()(partial(chromosomes.from_json, patient))
        elif patient in players.PLAYERS:
            source, name, load = patient, f"The shipped {patient}", partial(players.load, patient)
        elif patient == TRAINED:
            (generation, network, who), settings = self._step().watched, self._step().settings
            self._offered = generation, network
            source, name = TRAINED, f"{who.capitalize()} of generation {generation.round:,}"
            load = partial(generation.network, network, settings)
        else:
            raise ValueError(patient)
        self.theatre.admit(source, name, load, acts, focus)

    def _ask_for_file(self, use: Callable[[str, Callable[[], Network]], None]) -> None:
        if path := dialogs.file_to_open(self, "Open a network", f"Networks (*.json *{SUFFIX})"):
            use(path.name, partial(players.load, path))

    def _read_in_shown(self) -> None:
        if network := self._network():
            self.read_in("the network on show", lambda: network)

    def _chromosome_menu(self) -> QMenu:
        menu = QMenu(self)
        menu.addAction("Save this network…", self.save_network)
        menu.addSeparator()
        for name in players.PLAYERS:
            load = partial(players.load, name)
            menu.addAction(f"Read in {name}", partial(self.read_in, name, load))
        menu.addAction("Read in this network", self._read_in_shown)
        menu.addAction("Read in a file…", partial(self._ask_for_file, self.read_in))
        return menu
