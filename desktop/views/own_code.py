"""Training with a student's own function, beside the reference on the same seed."""

from collections.abc import Callable, Iterator
from functools import partial
from time import monotonic
from typing import Any
from weakref import WeakKeyDictionary

from PySide6.QtCore import QObject

from ai.coursework.exercises.watching import Difference, Reference, compare
from ai.lab.code import REFERENCE, file_name, is_missing
from ai.lab.files import AnyRun
from ai.lab.game import Homework
from ai.lab.run import Run
from desktop.base.worker import Worker
from desktop.views.code_bar import CodeBar
from desktop.views.timeline import Speed
from desktop.views.trainer import AnyTrainer

REDRAW_SECONDS = 0.3


class OwnCode(QObject):
    def __init__(
        self, trainer: AnyTrainer, homework: Homework, cursor_of_call: Callable[[Any, int], int]
    ) -> None:
        super().__init__(trainer)
        self.bar = CodeBar(homework.exercise)
        self._trainer, self._homework, self._cursor_of_call = trainer, homework, cursor_of_call
        self._references: WeakKeyDictionary[AnyRun, Reference] = WeakKeyDictionary()
        self._finding = ""
        self._worker = Worker(self)
        self._worker.refused.connect(trainer.refused)
        self._worker.refused.connect(self._forget)
        self.bar.chosen.connect(partial(self._run, is_again=False))
        self.bar.again.connect(partial(self._run, is_again=True))
        self.bar.compared.connect(self._compare)
        self.bar.closed.connect(self._leave)
        trainer.switched.connect(self._forget)
        trainer.moved.connect(self._refresh)

    @property
    def _theirs(self) -> AnyRun | None:
        """The run that is shown, if a student's function has had a part in it."""
        place = self._trainer.place
        return place.run if place and place.run.code not in ("", REFERENCE) else None

    def _run(self, is_again: bool) -> None:
        """With the settings of the run before, or else the exercise's."""
        trainer, homework, before = self._trainer, self._homework, self._theirs
        path = self.bar.path
        assert path
        seed = trainer.place.run.seed if trainer.place else 0
        lacked = before.code if before and is_missing(before.code) else ""

        def begin() -> AnyRun:
            label = self.bar.load(path)
            if before and label == lacked:
                return before
            if before and (is_again or not lacked):
                return Run.begin(
                    trainer.learner, before.preset, before.settings, seed, {"code": label}
                )
            changes = {**homework.changes, "code": label}
            return Run.begin(trainer.learner, homework.preset, None, seed, changes)

        def go() -> None:
            if self._theirs is not before:
                trainer.play_when_ready(Speed.FLAT_OUT)

        self._tell()
        trainer.switch("your code", begin, None if lacked else 0, then=go)

    def _forget(self) -> None:
        self._worker.cancel()
        self._finding = ""

    def _leave(self) -> None:
        self._trainer.stop()  # The file may not even have been read yet.
        if run := self._theirs:
            self._trainer.begin(run.preset, run.settings.changed({"code": ""}))
        self._tell()

    def _tell(self) -> None:
        bar, run = self.bar, self._theirs
        if not run:
            bar.tell(bar.path.name if bar.path else "", "This run does not use it.", False)
        elif is_missing(run.code):
            state = "A saved run holds no code, so only its stored states can be shown."
            bar.tell(file_name(run.code), state, False, is_missing=True)
        else:
            state = self._finding or f"Your {bar.function} trains this run."
            bar.tell(file_name(run.code), state, True)

    def _refresh(self) -> None:
        self._tell()
        run = self._theirs
        if run and run not in self._references:
            self._references[run] = Reference(run)
        reference = self._trainer.reference = self._references[run] if run else None
        if run and reference and not self._worker.busy and reference.is_behind(run):
            self._worker.stream(lambda: _seldom(reference.follow(run)), self._show, self._refresh)

    def _compare(self) -> None:
        if run := self._theirs:
            self._trainer.pause()
            self._finding = "Looking for the first answer that differs from the reference's…"
            self._tell()
            reference = self._references[run]

            def work() -> Iterator[Difference | str | None]:
                for found in _seldom(compare(self.bar.exercise, run, reference)):
                    if isinstance(found, Difference):
                        record = run.seek(found.round).record
                        found = found._replace(call=self._cursor_of_call(record, found.call))
                    yield found

            self._worker.stream(work, self._show, self._refresh)

    def _show(self, found: Difference | str | None) -> None:
        """A difference comes with the cursor of its call."""
        self._trainer.measured.emit()
        if isinstance(found, Difference):
            where = f"{self._trainer.learner.noun} {found.round:,}"
            self._finding = f"The first difference is in {where}: {found.words}"
            self._trainer.visit(found.call, found.round)
        elif found:
            self._finding = found
        self._tell()


def _seldom(work: Iterator[Any]) -> Iterator[Any]:
    """Pass on what it finds, but None only now and then, and at the end."""
    due = monotonic() + REDRAW_SECONDS
    for found in work:
        if found or monotonic() > due:
            yield found
            due = monotonic() + REDRAW_SECONDS
    yield None
