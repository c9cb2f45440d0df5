"""The Experiment view: a few sections, of which one is shown."""

from collections.abc import Callable, Mapping
from functools import partial

from PySide6.QtWidgets import QStackedWidget

from desktop.experiment.players import PlayersSection
from desktop.experiment.runs import RunsSection
from desktop.experiment.section import Bench
from desktop.experiment.sweep import SweepSection
from desktop.shell.desk import Desk, Keepsake
from desktop.shell.view import Pose, View
from desktop.widgets.controls import Segments


class Experiment(QStackedWidget):
    def __init__(
        self, bench: Bench, extras: Mapping[str, Callable[[], View]], desk: Desk | None
    ) -> None:
        super().__init__()
        self._desk, self._learner = desk, bench.trainer.learner.name
        self._makers: dict[str, Callable[[], View]] = {
            "Runs": partial(RunsSection, bench),
            "Sweep": partial(SweepSection, bench),
            "Players": partial(PlayersSection, bench),
            **extras,
        }
        self.sections: dict[str, View] = {}
        self.switch = Segments("Kind of experiment", self._makers)
        self.switch.chosen.connect(self.turn_to)
        self.turn_to("Runs")

    @property
    def section(self) -> View:
        return self.sections[self.switch.value]

    def keepsakes(self) -> dict[str, Keepsake]:
        return {
            f"{self._learner}.{name}.json": Keepsake.of(*record)
            for name, section in self.sections.items()
            if (record := section.record())
        }

    def pose(self) -> Pose:
        record = self.section.record()
        found = {"found": record.as_json()} if record else {}
        return {"section": self.switch.value, **self.section.pose(), **found}

    def strike(self, pose: Pose) -> None:
        self.turn_to(pose.get("section", "Runs"))
        if "found" in pose:
            self.section.recover(pose["found"])
        self.section.strike(pose)

    def turn_to(self, name: str) -> None:
        if name not in self.sections:
            self.sections[name] = self._makers[name]()
            section = self.sections[name]
            if self._desk:
                self._desk.recall(f"{self._learner}.{name}.json", section.recover)
            self.addWidget(section)
        self.switch.select(name)
        self.section.top.addWidget(self.switch)
        self.setCurrentWidget(self.section)
        self.switch.show()
        self.section.setFocus()
