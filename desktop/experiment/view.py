"""The Experiment view: a few sections, of which one is shown."""

from collections.abc import Callable, Mapping
from functools import partial
from pathlib import Path

from PySide6.QtCore import Qt
from PySide6.QtGui import QDragEnterEvent, QDropEvent
from PySide6.QtWidgets import QStackedWidget

from desktop.experiment.players import PlayersSection
from desktop.experiment.results import Record, ResultsView
from desktop.experiment.runs import RunsSection
from desktop.experiment.section import Bench
from desktop.experiment.sweep import SweepSection
from desktop.shell.autosave import UNREADABLE, Autosave, AutosaveItem, Items
from desktop.shell.view import Pose
from desktop.widgets.controls import Segments


class Experiment(QStackedWidget):
    def __init__(
        self,
        bench: Bench,
        extras: Mapping[str, Callable[[], ResultsView]],
        autosave: Autosave | None,
    ) -> None:
        super().__init__()
        self._autosave, self._learner = autosave, bench.trainer.learner.name
        self._makers: dict[str, Callable[[], ResultsView]] = {
            "Runs": partial(RunsSection, bench),
            "Sweep": partial(SweepSection, bench),
            "Players": partial(PlayersSection, bench),
            **extras,
        }
        self.sections: dict[str, ResultsView] = {}
        self.switch = Segments("Kind of experiment", self._makers)
        self.switch.chosen.connect(self.turn_to)
        self.turn_to("Runs")
        self.setAcceptDrops(True)

    @property
    def section(self) -> ResultsView:
        return self.sections[self.switch.value]

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        urls = event.mimeData().urls()
        if len(urls) == 1 and urls[0].isLocalFile():
            event.acceptProposedAction()

    def dropEvent(self, event: QDropEvent) -> None:
        """A class's zip or folder, or a player's file, goes to Players."""
        players = self._section("Players")
        assert isinstance(players, PlayersSection)
        players.add(Path(event.mimeData().urls()[0].toLocalFile()))
        self.turn_to("Players")
        # A move would have the file manager delete the original.
        event.setDropAction(Qt.DropAction.CopyAction)
        event.accept()

    def autosave_items(self) -> Items:
        return {
            section: AutosaveItem.of_json(self._kind(name), *record)
            for name, section in self.sections.items()
            if (record := section.latest())
        }

    def pose(self) -> Pose:
        record = self.section.record()
        found = {"found": record.as_json()} if record else {}
        return {"section": self.switch.value, **self.section.pose(), **found}

    def strike(self, pose: Pose) -> None:
        name = pose.get("section", "Runs")
        if "found" in pose:
            # Before it is shown, or it would begin to find results of its own.
            self._section(name).borrow(pose["found"])
        self.turn_to(name)
        self.section.strike(pose)

    def turn_to(self, name: str) -> None:
        section = self._section(name)
        self.switch.select(name)
        section.top.addWidget(self.switch)
        self.setCurrentWidget(section)
        self.switch.show()
        section.setFocus()

    def _section(self, name: str) -> ResultsView:
        if name not in self.sections:
            self.sections[name] = self._makers[name]()
            if self._autosave:
                self._restore(self._autosave, name)
            self.addWidget(self.sections[name])
        return self.sections[name]

    def _kind(self, name: str) -> str:
        return f"{self._learner}.{name.lower()}.json"

    def _restore(self, autosave: Autosave, name: str) -> None:
        """Show the latest results. Those of other copies are on offer, and keep their files."""
        section, found = self.sections[name], autosave.restore_now(self._kind(name))
        if not found:
            return

        def take(path: Path) -> object:
            autosave.own(path, path)
            return found[path]

        def refuse(results: object) -> None:
            if results is found[latest]:
                autosave.set_aside(latest, "its results make no sense")

        *earlier, latest = found
        for path in earlier:
            section.inherit(Record(path, partial(take, path)))
        section.unreadable.connect(refuse)
        try:
            section.recover(found[latest])
        except UNREADABLE:
            refuse(found[latest])
        else:
            autosave.own(section, latest)
