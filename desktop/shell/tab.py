"""A game's tab. Its code is imported, and each view is built, when it is first needed."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from pkgutil import resolve_name
from typing import Any

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QStackedWidget

from ai.lab.files import AnyRun
from desktop.shell.play import PlayView, Trained
from desktop.shell.train import TrainView
from desktop.shell.view import Preparing, View
from desktop.shell.worker import Worker

MODES = ("Play", "Train")
AnyTrainView = TrainView[Any, Any, Any]


@dataclass(frozen=True)
class Views:
    """What `desktop/<game>/tab.py` offers, as `VIEWS`."""

    play: Callable[[Trained], PlayView]
    train: Mapping[str, Callable[[], AnyTrainView]]
    """By the learner's name."""
    labels: Mapping[str, str] | None = None
    """For a game with several learners, what the switch calls each."""


class Tab(QStackedWidget):
    turned = Signal()
    """Another view is shown."""

    def __init__(self, game: str) -> None:
        super().__init__()
        self.game, self.mode, self.learner = game, "Train", game
        self.views: Views | None = None
        self.trains: dict[str, AnyTrainView] = {}
        self.play: PlayView | None = None
        self._opened: AnyRun | None = None
        self._loader = Worker(self)
        self.addWidget(Preparing())

    @property
    def view(self) -> View | None:
        shown = self.currentWidget()
        return shown if isinstance(shown, View) else None

    def turn_to(self, mode: str = "", learner: str = "") -> None:
        self.mode, self.learner = mode or self.mode, learner or self.learner
        if self.views:
            view = self._play(self.views) if self.mode == "Play" else self._train(self.views)
            if self.indexOf(view) < 0:
                self.addWidget(view)
            self.setCurrentWidget(view)
            view.setFocus()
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

    def _play(self, views: Views) -> View:
        if not self.play:
            self.play = views.play(self.trained)
            self.play.new_game()
        return self.play

    def _train(self, views: Views) -> View:
        run, self._opened = self._opened, None
        if is_new := self.learner not in self.trains:
            self.trains[self.learner] = views.train[self.learner]()
        trainer = self.trains[self.learner].trainer
        if run:
            trainer.switch("opening a run", lambda: run)
        elif is_new:
            trainer.begin()
        return self.trains[self.learner]
