"""Between a lesson's step and the window: setting the one up as the other, both ways."""

import json
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import TYPE_CHECKING

from PySide6.QtCore import QObject, Signal

from ai.lab.code import REFERENCE, file_name
from ai.lab.errors import UserError
from ai.lab.files import AnyRun
from ai.lab.run import Run
from ai.lessons.lesson import END, EXPERIMENT, PLAY, START, TRAIN, USE, WAIT, Lesson, Step
from ai.lessons.migration import as_markdown
from desktop.tab import Tab
from desktop.views.saved_state import checking_state
from desktop.views.timeline import Speed
from desktop.views.trainer import AnyTrainer
from desktop.views.view import View
from desktop.widgets.cover import Question

if TYPE_CHECKING:
    from desktop.experiment.view import Experiment

WHY = "a lesson's step"


def _stateful(tab: Tab) -> "View | Experiment":
    assert tab.view
    return tab.experiments[tab.learner] if tab.mode == EXPERIMENT else tab.view


class Stage(QObject):
    """Sets the tabs up as steps, and gives them back to the user afterwards."""

    changed = Signal()
    """`is_waiting` may have."""

    def __init__(self, show_tab: Callable[[str], Tab]) -> None:
        super().__init__()
        self.trains_live = True
        self._show_tab = show_tab
        self._tabs: set[Tab] = set()
        self._tab: Tab | None = None
        self._turns = 0
        self._live: dict[AnyRun, AnyRun] = {}
        """The runs that are trained in the room, by the carried run that each stands in for."""
        self._waiting: AnyTrainer | None = None

    @property
    def is_waiting(self) -> bool:
        """Whether the step's live run has yet to be started."""
        return self._waiting is not None

    def train(self) -> None:
        if self._waiting:
            self._waiting.play()

    def show(self, lesson: Lesson, step: Step, question: Question | None) -> None:
        self._leave_step()
        if step.is_slide:
            return
        self._tab = tab = self._show_tab(step.game_id)
        self._tabs.add(tab)
        tab.lend()
        tab.cover(question)  # It goes on first, so that the answer is never glimpsed.
        turn = self._turns
        tab.when_loaded(lambda: self._place(tab, lesson, step, turn))

    def ask(self, question: Question | None) -> None:
        if self._tab:
            self._tab.cover(question)

    def clear(self) -> None:
        self._leave_step()
        self._live.clear()
        while self._tabs:
            self._tabs.pop().end_lesson()

    def _leave_step(self) -> None:
        self._turns += 1
        self.ask(None)
        self._tab = None
        self._stop_waiting()

    def _stop_waiting(self) -> None:
        if trainer := self._waiting:
            self._waiting = None
            trainer.changed.disconnect(self._notice_start)

    def _notice_start(self) -> None:
        if self._waiting and self._waiting.running:
            self._stop_waiting()
            self.changed.emit()

    def _place(self, tab: Tab, lesson: Lesson, step: Step, turn: int) -> None:
        """Show the step's run, unless another step has been asked for meanwhile."""
        if turn != self._turns:
            return
        restore = partial(self._restore, tab, step, turn)
        if not step.runs:
            restore()
            return
        shown, *others = (lesson.runs[key] for key in step.runs)
        tab.lend(step.learner)
        view = tab.trains[step.learner]
        trainer = view.trainer
        if not trainer.place:
            # Its kernels may take a while, and the last step's view must not stand in for it.
            tab.turn_to(TRAIN, step.learner)
        for run in others:
            trainer.run_list.borrow(run)
            trainer.run_list.keep(run)
        live = self._live.get(shown)
        is_under_way = trainer.running and trainer.place and trainer.place.run is live
        has_learned = live is not None and (live.rounds > 1 or is_under_way)
        if self.trains_live and step.live and (step.live != USE or has_learned):
            self._go_live(trainer, shown, restore)
        else:
            view.transport.timeline.pause()
            trainer.run_list.borrow(shown)
            trainer.switch(WHY, lambda: shown, step.round, step.cursor, then=restore)

    def _go_live(self, trainer: AnyTrainer, carried: AnyRun, then: Callable[[], object]) -> None:
        def begin() -> AnyRun:
            run = Run.begin(
                carried.learner, carried.preset, carried.chapters[0].settings, carried.seed
            )
            run.name, run.baselines = "trained in the room", carried.baselines
            return run

        def adopt() -> None:
            assert trainer.place
            self._live[carried] = trainer.place.run
            trainer.run_list.borrow_live(trainer.place.run)
            then()

        if not (live := self._live.get(carried)):
            trainer.switch(WHY, begin, 0, then=adopt)
        elif trainer.place and trainer.place.run is live and (trainer.running or not trainer.busy):
            then()
        else:
            trainer.switch(WHY, lambda: live, then=then)

    def _restore(self, tab: Tab, step: Step, turn: int) -> None:
        if turn != self._turns:
            return
        tab.turn_to(step.view, step.search or step.learner)
        assert tab.view
        try:
            with checking_state():
                tab.lend_shown(step.state.get("section", "runs"))
                _stateful(tab).restore_state(step.state)
        except UserError as error:
            tab.view.refuse(str(error))
        tab.view.focus_on(step.panels)
        tab.cover(tab.question)  # The state may have turned to another section.
        if self.trains_live and step.live in (START, WAIT):
            self._offer_training(tab.trains[step.learner].trainer, step.live == START)

    def _offer_training(self, trainer: AnyTrainer, at_once: bool) -> None:
        if trainer.running or not trainer.place or trainer.place.run.is_finished:
            return
        trainer.choose(speed=Speed.FLAT_OUT)
        if at_once:
            trainer.play()
        else:
            self._waiting = trainer
            trainer.changed.connect(self._notice_start)
            self.changed.emit()


def capture(tab: Tab, runs: dict[str, AnyRun]) -> Step | None:
    """What the tab shows now, as a step. Its runs are added to `runs`."""
    view = tab.view
    if not (view and view.panels and view.isVisible()):
        return None
    learner = next(iter(tab.game.methods)) if tab.mode == PLAY else tab.learner
    place = tab.trains[learner].trainer.place if learner in tab.trains else None
    state = _stateful(tab).save_state()
    state = json.loads(json.dumps(state))  # As it will be when it comes from a file.
    # A projector may have room for only the first.
    ranked = dict.fromkeys([*view.foremost(view.panels), *view.panels.panels])
    pages = [panel.page for panel in ranked if panel.isVisible()]
    step = Step(
        pages[0].title,
        as_markdown(view.sentence.text()),
        learner,
        tab.mode,
        state=state,
        panels=[page.id for page in pages],
        game=tab.game.id,
        search=tab.search * (tab.mode == TRAIN),
    )
    if not place or step.search:
        return step
    if (code := place.run.code) not in ("", REFERENCE):
        raise UserError(
            f"A lesson holds no code, so it cannot show a run that was trained with "
            f"{file_name(code)}. Choose another run or a preset in Train first."
        )
    listed = tab.trains[learner].trainer.runs if tab.mode == EXPERIMENT else []
    keys = []
    for run in dict.fromkeys([place.run, *listed]):
        keys.append(next((key for key in runs if runs[key] is run), f"run {len(runs) + 1}"))
        runs[keys[-1]] = run
    return replace(step, runs=keys, round=place.round, cursor=min(place.cursor, END))
