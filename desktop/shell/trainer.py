"""A learner's runs in the window: beginning, forking, showing and removing them."""

from collections.abc import Callable, Iterator, Sequence
from typing import Any

from PySide6.QtCore import QObject, Signal
from PySide6.QtGui import QUndoCommand, QUndoStack

from ai.lab.learner import Learner, R, S, St
from ai.lab.run import Run
from desktop.shell.driver import Driver
from desktop.shell.heap import release_memory
from desktop.shell.shelf import Shelf
from desktop.shell.stepping import END, Place, Size, Walker


class Change(QUndoCommand):
    """An undoable change that has two directions."""

    def __init__(self, text: str, do: Callable[[], object], undo: Callable[[], object]) -> None:
        super().__init__(text)
        self._do, self._undo = do, undo

    def redo(self) -> None:
        self._do()

    def undo(self) -> None:
        self._undo()


class Trainer(Driver[S, St, R]):
    """Nothing replaces a run: Reset, a preset, a setting or an edit adds one, and can be undone."""

    switched = Signal()
    """Another run is shown."""

    def __init__(
        self,
        parent: QObject,
        learner: Learner[S, St, R],
        sizes: Sequence[Size[R]],
        walker: Walker[S, St, R],
        describe: Callable[[Place[S, St, R]], str],
    ) -> None:
        super().__init__(parent, learner, sizes, walker, describe)
        self.shelf: Shelf[S, St, R] = Shelf()
        self.undo_stack = QUndoStack(self, undoLimit=30)

    @property
    def runs(self) -> list[Run[S, St, R]]:
        return self.shelf.runs

    def number(self, run: Run[S, St, R]) -> int:
        return self.shelf.number(run)

    def begin(self, preset: str = "", settings: S | None = None, seed: int | None = None) -> None:
        """Start a new run, by default with the seed of the one that is shown."""
        chosen = seed if seed is not None else self.place.run.seed if self.place else 0
        self.switch("new run", lambda: Run.begin(self.learner, preset, settings, chosen), 0)

    def reset(self) -> None:
        if place := self.place:
            self.begin(place.run.preset, place.run.settings)

    def change_settings(self, settings: S) -> None:
        """Go on from here as a fork if the settings allow it, and otherwise start again."""
        if not (place := self.place):
            return
        run, done = place.run, place.done
        if place.is_ending or not settings.can_follow(run.settings_after(done)):
            done = 0
        self.switch("change of settings", lambda: run.what_if(done, settings), done + 1, 0)

    def edit(self, state: St, change: str, stay: bool = False) -> None:
        """Fork with an edited state. Go to the round that starts from it, or `stay` here."""
        if place := self.place:
            where = (place.round, place.cursor) if stay else (state.round + 1, 0)
            self.switch(change, lambda: place.run.fork(state.round, change, state=state), *where)

    def switch(
        self,
        why: str,
        make: Callable[[], Run[S, St, R]],
        round_: int | None = None,
        cursor: int = END,
        then: Callable[[], object] | None = None,
    ) -> None:
        """Show the run that `make` gives, by default at its end. `make` is called on the worker."""

        def arrive() -> Iterator[Place[S, St, R] | None]:
            run = make()
            where = self._walker.landing(run) if round_ is None else (round_, cursor)
            for place in self._walker.go(run, *where):  # noqa: B007
                yield None
            yield place

        def adopt(new: Place[S, St, R] | None) -> None:
            if not new:
                return
            if self.place and new.run is self.place.run:
                self._show(new)
            elif old := self.place:
                self.undo_stack.push(
                    Change(why, lambda: self._adopt(new), lambda: self._adopt(old))
                )
            else:
                self._adopt(new)
            if then:
                then()

        self.stop()
        self._patience.start()
        self._worker.stream(arrive, adopt, self._take_step)

    def remove(self, run: Run[S, St, R]) -> None:
        """Take a run off the list, which has to have another. This can be undone."""

        def drop() -> None:
            self.shelf.remove(run)
            release_memory()
            self.switched.emit()

        def restore() -> None:
            self.shelf.keep(run)
            self.switched.emit()

        def push() -> None:
            self.undo_stack.push(Change("removing a run", drop, restore))

        if self.place and self.place.run is run:
            other = next(other for other in reversed(self.runs) if other is not run)
            self.switch("leaving a run", lambda: other, then=push)
        else:
            push()

    def _adopt(self, place: Place[S, St, R]) -> None:
        if self.place:
            self.stop()
            self.shelf.put_aside(self.place.run)
            release_memory()
        self.shelf.keep(place.run)
        self._measurer.cancel()
        self.place = place
        self.switched.emit()
        self._show(place)

    def _give_up(self, reason: str) -> None:
        super()._give_up(reason)
        if not self.place:
            self.begin()


AnyTrainer = Trainer[Any, Any, Any]
