"""A game's tab. Its code is imported, and each view is built, when it is first needed."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from functools import partial
from pkgutil import resolve_name
from typing import TYPE_CHECKING, Any

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QStackedWidget, QWidget

from ai.lab.files import AnyRun
from desktop.shell.play import PlayView, Trained
from desktop.shell.train import TrainView
from desktop.shell.view import Preparing, View
from desktop.shell.worker import Worker

if TYPE_CHECKING:
    from desktop.experiment.view import Experiment

MODES = ("Play", "Train", "Experiment")
AnyTrainView = TrainView[Any, Any, Any]


@dataclass(frozen=True)
class Views:
    """What `desktop/<game>/tab.py` offers, as `VIEWS`."""

    play: Callable[[Trained], PlayView]
    train: Mapping[str, Callable[[], AnyTrainView]]
    """By the learner's name."""
    labels: Mapping[str, str] | None = None
    """For a game with several learners, what the switch calls each."""
    experiments: Mapping[str, Callable[[], View]] = field(default_factory=dict)
    """The game's own sections of the Experiment view, by label."""


class Tab(QStackedWidget):
    turned = Signal()
    """Another view is shown."""

    def __init__(self, game: str) -> None:
        super().__init__()
        self.game, self.mode, self.learner = game, "Train", game
        self.views: Views | None = None
        self.trains: dict[str, AnyTrainView] = {}
        self.experiments: dict[str, Experiment] = {}
        self.play: PlayView | None = None
        self._opened: AnyRun | None = None
        self._loader = Worker(self)
        self.addWidget(Preparing())

    @property
    def view(self) -> View | None:
        shown = self.currentWidget()
        if shown in self.experiments.values():
            return self.experiments[self.learner].section
        return shown if isinstance(shown, View) else None

    def turn_to(self, mode: str = "", learner: str = "") -> None:
        self.mode, self.learner = mode or self.mode, learner or self.learner
        if self.views:
            makers = {"Play": self._play, "Train": self._train, "Experiment": self._experiment}
            view = makers[self.mode](self.views)
            if self.indexOf(view) < 0:
                self.addWidget(view)
            self.setCurrentWidget(view)
            (self.view or view).setFocus()
        elif not self._loader.busy:
            self._loader.ask(lambda: resolve_name(f"desktop.{self.game}.tab:VIEWS"), self._loaded)
        self.turned.emit()

    def open(self, run: AnyRun) -> None:
        self._opened = run
        self.turn_to("Train", run.learner.name)

    def trained(self, learner: str) -> tuple[AnyRun, int] | None:
        place = self.trains[learner].trainer.place if learner in self.trains else None
        return (place.run, place.done) if place else None

    def _loaded(self, views: Views) -> None:
        self.views = views
        self.turn_to()

    def _play(self, views: Views) -> QWidget:
        if not self.play:
            self.play = views.play(self.trained)
            self.play.new_game()
        return self.play

    def _train(self, views: Views) -> QWidget:
        run, self._opened = self._opened, None
        if is_new := self.learner not in self.trains:
            self.trains[self.learner] = views.train[self.learner]()
        trainer = self.trains[self.learner].trainer
        if run:
            trainer.switch("opening a run", lambda: run)
        elif is_new:
            trainer.begin()
        return self.trains[self.learner]

    def _experiment(self, views: Views) -> QWidget:
        # These bring in the plots, which the window does not wait for when it opens.
        from desktop.experiment.section import Bench
        from desktop.experiment.view import Experiment

        if self.learner not in self.experiments:
            if self.indexOf(train := self._train(views)) < 0:
                self.addWidget(train)
            bench = Bench(
                self.game,
                self.trains[self.learner].trainer,
                lambda: [view.trainer for view in self.trains.values()],
                partial(self.turn_to, "Train", self.learner),
                partial(self._face, self.learner),
            )
            self.experiments[self.learner] = Experiment(bench, views.experiments)
        return self.experiments[self.learner]

    def _face(self, learner: str) -> None:
        self.turn_to("Play")
        if self.play:
            self.play.face_trained(learner)
