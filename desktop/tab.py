"""A game's tab. Its code is imported, and each view is built, when it is first needed."""

import time
from collections.abc import Callable
from functools import partial
from pkgutil import resolve_name
from typing import TYPE_CHECKING

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QStackedWidget, QWidget

from ai.lab.files import AnyRun
from ai.lab.game import Game
from ai.lessons import course
from ai.lessons.lesson import EXPERIMENT, PLAY, TRAIN
from desktop.base.worker import Worker
from desktop.declaration import Views
from desktop.views.autosave import Autosave, Items, items_of
from desktop.views.play import PlayView
from desktop.views.preparing import Preparing
from desktop.views.saved_runs import SavedRuns
from desktop.views.train import AnyTrainView
from desktop.views.view import View
from desktop.widgets.cover import Question

if TYPE_CHECKING:
    from desktop.experiment.view import Experiment
    from desktop.views.results import ResultsView

MODES = {PLAY: "Play", TRAIN: "Train", EXPERIMENT: "Experiment"}


class Tab(QStackedWidget):
    turned = Signal()
    """Another view is shown."""

    def __init__(self, game: Game, autosave: Autosave | None) -> None:
        super().__init__()
        self._autosave = autosave
        self.game, self.mode, self.learner = game, TRAIN, next(iter(game.methods))
        self.search = ""
        """The search that Train shows in place of the learner, if any."""
        self.searches: dict[str, View] = {}
        self.views: Views | None = None
        self.trains: dict[str, AnyTrainView] = {}
        self.experiments: dict[str, Experiment] = {}
        self._shared: dict[str, ResultsView] = {}
        self.play: PlayView | None = None
        self._waiting: list[Callable[[], object]] = []
        self.question: Question | None = None
        self._saved_runs: dict[str, SavedRuns] = {}
        self._before: tuple[str, str, str] | None = None
        self._kept: dict[QWidget, Callable[[], object]] = {}
        """For each part that a lesson has changed, what puts it back."""
        self._loader = Worker(self)
        self.addWidget(Preparing())

    @property
    def view(self) -> View | None:
        shown = self.currentWidget()
        for experiment in self.experiments.values():
            if experiment is shown:
                return experiment.section
        return shown if isinstance(shown, View) else None

    def lesson(self) -> course.Entry:
        """The shipped lesson that fits the method on show."""
        return course.fitting(self.game.id, self.search or self.learner)

    def all_views(self) -> list[View]:
        sections = [view for each in self.experiments.values() for view in each.sections.values()]
        return [
            *self.trains.values(),
            *self.searches.values(),
            *([self.play] if self.play else []),
            *sections,
        ]

    def when_loaded(self, action: Callable[[], object]) -> None:
        """Do something once the game's code has been imported: now, if it has."""
        if self.views:
            action()
            return
        self._waiting.append(action)
        if not self._loader.busy:
            self._loader.ask(self.game.import_code, self._import_views)

    def turn_to(self, mode: str = "", method: str = "") -> None:
        """`method` is the name of a learner or of a search."""
        self.mode = mode or self.mode
        if method in self.game.searches:
            self.search = method
        elif method:
            self.learner, self.search = method, ""
        self.when_loaded(self._show)
        self.turned.emit()

    def choose(self, method: str) -> None:
        """Turn to another method. In Experiment, the same kind of experiment stays on show."""
        before = self.experiments.get(self.learner) if self.mode == EXPERIMENT else None
        self.turn_to(method=method)
        if before and (now := self.experiments.get(self.learner)):
            now.turn_to(before.switch.value)

    def open(self, run: AnyRun) -> None:
        def adopt() -> None:
            self.train_view(run.learner.name, begin=False).trainer.switch(
                "opening a run", lambda: run
            )

        self.when_loaded(adopt)
        self.turn_to(TRAIN, run.learner.name)

    def cover(self, question: Question | None) -> None:
        """Keep a question over whichever view is shown."""
        self.question = question
        for view in self.all_views():
            view.cover(question if view is self.view else None)

    def lend(self, learner: str = "") -> None:
        """Note how the tab stands, and a learner's Train view, before a lesson changes them."""
        self._before = self._before or (self.mode, self.learner, self.search)
        if learner and (view := self.train_view(learner, begin=False)) not in self._kept:
            self._kept[view] = partial(view.trainer.lend(), view.keep())

    def lend_shown(self, section: str) -> None:
        """The same for the view on show. `section` is the part of an experiment that is wanted."""
        view = self.view
        if self.mode == EXPERIMENT:
            experiment = self.experiments[self.learner]
            self._kept.setdefault(experiment, partial(experiment.turn_to, experiment.switch.value))
            view = experiment.section_named(section)
        if view and view not in self._kept:
            self._kept[view] = view.keep()

    def end_lesson(self) -> None:
        """Put back all that was lent."""
        self.cover(None)
        kept, self._kept = self._kept, {}
        for give_back in kept.values():
            give_back()
        for learner, view in self.trains.items():
            if view in kept and not view.trainer.place:
                saved = self._saved_runs.get(learner)
                (saved.show if saved else view.trainer.begin)()
        if self._before:
            (self.mode, self.learner, self.search), self._before = self._before, None

    def trained(self, learner: str) -> tuple[AnyRun, int] | None:
        view = self.trains.get(learner)
        return (place.run, view.learned(place)) if view and (place := view.trainer.place) else None

    def train_view(self, learner: str, begin: bool = True) -> AnyTrainView:
        """A new one begins a run, unless the caller has one for it."""
        assert self.views
        if learner not in self.trains:
            self.trains[learner] = self.views.train[learner]()
            self.addWidget(self.trains[learner])
            if self._autosave:
                view = self.trains[learner]
                self._saved_runs[learner] = SavedRuns(self._autosave, view.trainer, begin)
                view.restore(self._autosave)
            elif begin:
                self.trains[learner].trainer.begin()
        return self.trains[learner]

    def autosave_items(self) -> Items:
        """Its runs, where each timeline stands, and what its views and experiments have made."""
        return items_of(
            *self._saved_runs.values(), *self.trains.values(), *self.experiments.values()
        )

    def _import_views(self, _: None) -> None:
        """On the window's thread: PySide can crash if a Qt class is defined on another."""
        views = resolve_name(self.game.views)
        # The window answers the user before it goes on to build a view.
        self._loader.ask(partial(time.sleep, 0.005), lambda _: self._loaded(views))

    def _loaded(self, views: Views) -> None:
        self.views = views
        while self._waiting:
            self._waiting.pop(0)()

    def _show(self) -> None:
        if self.mode == TRAIN:
            self.setCurrentWidget(self._search() if self.search else self.train_view(self.learner))
        else:
            self.setCurrentWidget(self._play() if self.mode == PLAY else self._experiment())
        self.cover(self.question)
        if self.view and self.isVisible():
            self.view.setFocus()
        self.turned.emit()

    def _search(self) -> QWidget:
        assert self.views
        if self.search not in self.searches:
            self.searches[self.search] = self.views.searches[self.search](self.trained)
            self.addWidget(self.searches[self.search])
        return self.searches[self.search]

    def _play(self) -> QWidget:
        assert self.views
        if not self.play:
            self.play = self.views.play(self.trained)
            self.addWidget(self.play)
            self.play.new_game()
        return self.play

    def _experiment(self) -> QWidget:
        # The window does not wait for these when it opens.
        from desktop.experiment.section import Context
        from desktop.experiment.view import Experiment

        assert self.views
        if self.learner not in self.experiments:
            context = Context(
                self.game,
                self.train_view(self.learner).trainer,
                lambda: [view.trainer for view in self.trains.values()],
                partial(self.turn_to, TRAIN, self.learner),
                partial(self._face, self.learner),
            )
            self.experiments[self.learner] = Experiment(
                context, self.views.experiments, self._shared, self._autosave
            )
            self.addWidget(self.experiments[self.learner])
        return self.experiments[self.learner]

    def _face(self, learner: str) -> None:
        self.turn_to(PLAY)
        if self.play:
            self.play.face_trained(learner)
