"""What the sections of the Experiment view share."""

import threading
import time
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import NamedTuple, TypeVar

from PySide6.QtCore import QEvent
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QLineEdit, QProgressBar, QWidget

from ai.lab.files import AnyRun
from ai.lab.game import Game
from ai.lab.settings import Field, Settings
from ai.lab.verdicts import heading
from desktop.base.worker import Worker
from desktop.views.results import ResultsView
from desktop.views.trainer import AnyTrainer
from desktop.widgets.controls import Caption, Segments, button, frame, row, styled

T = TypeVar("T")


@dataclass(frozen=True)
class Context:
    """What experiments need of their tab."""

    game: Game
    trainer: AnyTrainer
    trainers: Callable[[], Iterable[AnyTrainer]]
    """Those of all the game's learners that have been opened."""
    go_train: Callable[[], object]
    go_play: Callable[[], object]
    """Against the player where the trainer's timeline stands."""


class SectionKind(NamedTuple):
    label: str
    make: Callable[[Context], ResultsView]
    is_shared: bool = False
    """Whether a game has just one, whichever learner is chosen."""


def name_of(run: AnyRun, trainer: AnyTrainer) -> str:
    return run.name or f"Run {trainer.number(run)}"


def score_heading(name: str, is_sampled: bool = True) -> str:
    return heading(name.capitalize(), is_sampled)


def variable(settings: Settings) -> dict[str, Field]:
    return {field.key: field for field in settings.fields()}


def entry(name: str) -> QLineEdit:
    made = QLineEdit()
    made.setAccessibleName(name)
    return made


def metric_switch(trainer: AnyTrainer, changed: Callable[[], object]) -> Segments:
    switch = Segments("What to plot", trainer.learner.curve.metrics)
    switch.chosen.connect(lambda _: changed())
    return switch


class Section(ResultsView):
    """A view with one long job, which shows the time left and can be cancelled."""

    def __init__(self, context: Context, verb: str) -> None:
        super().__init__()
        self.context, self.trainer = context, context.trainer
        self.worker = Worker(self)
        self.worker.refused.connect(self._give_up)
        self.go = button(verb, self._toggle, style="primary")
        self.working = False
        self.jobs = 0
        """How many it has begun."""
        self._verb, self._began = verb, 0.0
        self._progress = styled(QProgressBar(textVisible=False), name="Progress")
        self._progress.hide()
        self._left = Caption()
        self.bind(self.go.click, "Ctrl+Return")

    def build_bar(
        self, *before: QWidget | tuple[QWidget, int], after: Iterable[QWidget] = ()
    ) -> None:
        status = row((self._progress, 1), (self._left, 1))
        layout = row(*before, self.go, *after, (status, 3), gap=7, margins=(14, 9, 14, 9))
        self.set_bar(frame("bar", layout))

    def start(self) -> None:
        """The button was pressed: call `work`."""
        raise NotImplementedError

    def refresh(self) -> None:
        raise NotImplementedError

    def work(
        self, job: Callable[[threading.Event], Iterable[T]], show: Callable[[T], object]
    ) -> None:
        """Run a job that gives up when its event is set."""
        if isinstance(self.focusWidget(), QLineEdit):
            self.setFocus()  # It would take Ctrl+Z for its own.
        self._began = time.monotonic()
        self.jobs += 1
        self._set_working(True)
        self.worker.stream_until_stopped(job, show, self.halt)

    def halt(self) -> None:
        """Stop, and keep what has finished."""
        self.worker.cancel()
        self._set_working(False)
        self.refresh()

    def changeEvent(self, event: QEvent) -> None:
        super().changeEvent(event)
        # Tables and charts hold the colours of the theme that they were made in.
        if event.type() == QEvent.Type.StyleChange and self.isVisible():
            self.refresh()

    def showEvent(self, event: QShowEvent) -> None:
        self.refresh()

    def report(self, done: float, total: float) -> None:
        self._progress.setRange(0, 1000)
        self._progress.setValue(round(1000 * done / max(total, 1)))
        left = round((time.monotonic() - self._began) * (total - done) / max(done, 1e-9))
        self._left.setText(f"{left // 60}:{left % 60:02} left" if done and self.working else "")

    def _toggle(self) -> None:
        if self.working:
            self.halt()
        else:
            self.start()

    def _give_up(self, reason: str) -> None:
        self.halt()
        self.refuse(reason)

    def _set_working(self, working: bool) -> None:
        self.working = working
        self.go.setText("Cancel" if working else self._verb)
        self._progress.setRange(0, 0)
        self._progress.setVisible(working)
        self._left.setText("")
