"""The Experiment view: a few sections, of which one is shown."""

from collections.abc import Callable, Mapping
from functools import partial

from PySide6.QtWidgets import QStackedWidget

from desktop.experiment.players import PlayersSection
from desktop.experiment.results import ResultsView
from desktop.experiment.runs import RunsSection
from desktop.experiment.section import Bench
from desktop.experiment.sweep import SweepSection
from desktop.shell.desk import Desk, Keepsake
from desktop.shell.view import Pose
from desktop.widgets.controls import Segments


class Experiment(QStackedWidget):
    def __init__(
        self, bench: Bench, extras: Mapping[str, Callable[[], ResultsView]], desk: Desk | None
    ) -> None:
        super().__init__()
        self._desk, self._learner = desk, bench.trainer.learner.name
        self._makers: dict[str, Callable[[], ResultsView]] = {
            "Runs": partial(RunsSection, bench),
            "Sweep": partial(SweepSection, bench),
            "Players": partial(PlayersSection, bench),
            **extras,
        }
        self._own: dict[str, ResultsView] = {}
        self._lent: dict[str, ResultsView] = {}
        """A lesson's results have sections of their own, and so never replace the user's."""
        self.switch = Segments("Kind of experiment", self._makers)
        self.switch.chosen.connect(self.turn_to)
        self.turn_to("Runs")

    @property
    def section(self) -> ResultsView:
        shown = self.currentWidget()
        assert isinstance(shown, ResultsView)
        return shown

    @property
    def sections(self) -> list[ResultsView]:
        return [*self._own.values(), *self._lent.values()]

    def keepsakes(self) -> dict[str, Keepsake]:
        return {
            f"{self._learner}.{name}.json": Keepsake.of(*record)
            for name, section in self._own.items()
            if (record := section.latest())
        }

    def pose(self) -> Pose:
        record = self.section.record()
        found = {"found": record.as_json()} if record else {}
        return {"section": self.switch.value, **self.section.pose(), **found}

    def strike(self, pose: Pose) -> None:
        name = pose.get("section", "Runs")
        if "found" in pose:
            if name not in self._lent:
                self._lent[name] = self._make(name)
            self._lent[name].recover(pose["found"])
            self._show(name, self._lent[name])
        else:
            self.turn_to(name)
        self.section.strike(pose)

    def turn_to(self, name: str) -> None:
        if name not in self._own:
            self._own[name] = self._make(name)
            if self._desk:
                self._desk.recall(f"{self._learner}.{name}.json", self._own[name].recover)
        self._show(name, self._own[name])

    def _make(self, name: str) -> ResultsView:
        self.addWidget(section := self._makers[name]())
        return section

    def _show(self, name: str, section: ResultsView) -> None:
        self.switch.select(name)
        section.top.addWidget(self.switch)
        self.setCurrentWidget(section)
        self.switch.show()
        section.setFocus()
