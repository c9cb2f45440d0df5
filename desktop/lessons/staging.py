"""Between a lesson's step and the window: setting the one up as the other, both ways."""

import json
from collections.abc import Callable
from dataclasses import replace
from typing import TYPE_CHECKING

from ai.lab.errors import UserError
from ai.lab.files import AnyRun
from ai.lessons.lesson import END, EXPERIMENT, PLAY, TRAIN, Lesson, Step
from desktop.tab import Tab
from desktop.views.saved_state import checking_state
from desktop.views.view import View

if TYPE_CHECKING:
    from desktop.experiment.view import Experiment


def _stateful(tab: Tab) -> "View | Experiment":
    assert tab.view
    return tab.experiments[tab.learner] if tab.mode == EXPERIMENT else tab.view


def stage(tab: Tab, lesson: Lesson, step: Step, is_wanted: Callable[[], bool]) -> None:
    """Show a step in its game's tab, unless another has been asked for by the time it is ready."""
    assert tab.game.id == step.game_id

    def restore() -> None:
        if not is_wanted():
            return
        tab.turn_to(step.view, step.search or step.learner)
        assert tab.view
        try:
            with checking_state():
                _stateful(tab).restore_state(step.state)
        except UserError as error:
            tab.view.refuse(str(error))
        tab.view.focus_on(step.panels)
        tab.cover(tab.question)  # The state may have turned to another section.

    def place() -> None:
        if not is_wanted():
            return
        if not step.runs:
            restore()
            return
        shown, *others = (lesson.runs[key] for key in step.runs)
        view = tab.train_view(step.learner, begin=False)
        view.transport.timeline.pause()
        if not view.trainer.place:
            # Its kernels may take a while, and the last step's view must not stand in for it.
            tab.turn_to(TRAIN, step.learner)
        run_list = view.trainer.run_list
        run_list.borrow(shown)
        for run in others:
            run_list.borrow(run)
            run_list.keep(run)
        view.trainer.switch("a lesson's step", lambda: shown, step.round, step.cursor, then=restore)

    tab.when_loaded(place)


def capture(tab: Tab, runs: dict[str, AnyRun]) -> Step | None:
    """What the tab shows now, as a step. Its runs are added to `runs`."""
    view = tab.view
    if not view or not view.panels:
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
        view.sentence.text(),
        learner,
        tab.mode,
        state=state,
        panels=[page.id for page in pages],
        game=tab.game.id,
        search=tab.search * (tab.mode == TRAIN),
    )
    if not place or step.search:
        return step
    listed = tab.trains[learner].trainer.runs if tab.mode == EXPERIMENT else []
    keys = []
    for run in dict.fromkeys([place.run, *listed]):
        keys.append(next((key for key in runs if runs[key] is run), f"run {len(runs) + 1}"))
        runs[keys[-1]] = run
    return replace(step, runs=keys, round=place.round, cursor=min(place.cursor, END))
