"""A learner's runs in the window: which one is shown, where its timeline stands, and its curve."""

from collections import deque
from collections.abc import Callable, Iterator, Sequence
from typing import Any, Generic

from PySide6.QtCore import QObject, Qt, QTimer, Signal
from PySide6.QtGui import QUndoCommand, QUndoStack

from ai.lab.learner import Learner, R, S, St
from ai.lab.run import Run
from desktop.shell.heap import release_memory
from desktop.shell.shelf import Shelf
from desktop.shell.stepping import END, Place, Size, Walker
from desktop.shell.timeline import STEPS_PER_SECOND, Speed, Timeline
from desktop.shell.worker import Worker

PATIENCE_MS = 700
LAPSE_GROWTH = 0.3
"""A time-lapse starts at a round a second, then grows the run by this share each second."""


class Change(QUndoCommand):
    """An undoable change that has two directions."""

    def __init__(self, text: str, do: Callable[[], object], undo: Callable[[], object]) -> None:
        super().__init__(text)
        self._do, self._undo = do, undo

    def redo(self) -> None:
        self._do()

    def undo(self) -> None:
        self._undo()


class Trainer(Timeline, Generic[S, St, R]):
    """Nothing replaces a run: Reset, a preset, a setting or an edit adds one, and can be undone."""

    measured = Signal()
    switched = Signal()
    """Another run is shown."""
    refused = Signal(str)

    def __init__(
        self,
        parent: QObject,
        learner: Learner[S, St, R],
        sizes: Sequence[Size[R]],
        walker: Walker[S, St, R],
        describe: Callable[[Place[S, St, R]], str],
    ) -> None:
        super().__init__(parent, [size.label for size in sizes])
        self.learner = learner
        self.place: Place[S, St, R] | None = None
        """None until the kernels are ready."""
        self.shelf: Shelf[S, St, R] = Shelf()
        self.undo_stack = QUndoStack(self, undoLimit=30)
        self._sizes = {size.label: size for size in sizes}
        self._walker, self._describe = walker, describe
        self._worker, self._measurer = Worker(self), Worker(self)
        self._worker.refused.connect(self._give_up)
        self._measurer.refused.connect(self.refused)
        self._steps: deque[tuple[Size[R], int]] = deque()
        self._goal = 0
        self._is_slow = False
        self._patience = QTimer(self, singleShot=True, interval=PATIENCE_MS)
        self._patience.timeout.connect(self._own_up)

    @property
    def runs(self) -> list[Run[S, St, R]]:
        return self.shelf.runs

    def number(self, run: Run[S, St, R]) -> int:
        return self.shelf.number(run)

    @property
    def position(self) -> int:
        return self.place.done if self.place else 0

    @property
    def extent(self) -> int:
        if not self.place:
            return 1
        run = self.place.run
        planned = min(self.learner.usual_length or run.length, run.length)
        return run.rounds if run.state.ending else max(run.rounds, planned)

    @property
    def label(self) -> str:
        if self._is_slow and self.busy and self.place:
            return "Working… (Ctrl+. stops)"
        return self._describe(self.place) if self.place else ""

    @property
    def busy(self) -> bool:
        return self._worker.busy

    @property
    def moves_by_rounds(self) -> bool:
        is_fast = self.running and self.speed not in STEPS_PER_SECOND
        return is_fast or not self._sizes[self.size].stops

    def step(self, count: int) -> None:
        self._queue(self._sizes[self.size], count)

    def seek(self, position: int) -> None:
        self.go(position)

    def go(self, round_: int, cursor: int = END) -> None:
        """Show any place in the run, training as far as needed."""
        if place := self.place:
            self._steps.clear()
            self._work(lambda: self._walker.go(place.run, round_, cursor), patient=True)

    def play(self) -> None:
        if not (place := self.place):
            return
        if place.is_ending:
            self.refused.emit(place.moment.state.ending)
            return
        length = max(place.run.length, 1)
        self._goal = (place.done // length + 1) * length
        super().play()
        if self.speed is Speed.FLAT_OUT:
            self.go(self._goal)

    def play_when_ready(self, speed: Speed) -> None:
        self.choose(speed=speed)
        if self.place:
            self.play()
        else:
            self.moved.connect(self.play, Qt.ConnectionType.SingleShotConnection)

    def pause(self) -> None:
        if self.running:
            self.stop()

    def stop(self) -> None:
        """Pause, and give up any long step or seek as well."""
        if self.place:
            self._steps.clear()
            self._worker.cancel()
        super().pause()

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

    def _queue(self, size: Size[R], count: int) -> None:
        """Steps wait their turn, so that quick presses all count."""
        if self._steps and self._steps[-1][0] is size and self._steps[-1][1] * count > 0:
            count += self._steps.pop()[1]
        self._steps.append((size, count))
        if not self._worker.busy:
            self._take_step()

    def _take_step(self) -> None:
        if self._steps and (place := self.place):
            size, count = self._steps.popleft()
            self._work(lambda: self._walker.step(place, size, count))

    def _work(
        self, work: Callable[[], Iterator[Place[S, St, R] | None]], patient: bool = False
    ) -> None:
        self._patience.start()
        self._worker.stream(work, self._show, self._take_step, patient)

    def _own_up(self) -> None:
        """A single round can take seconds, and the transport should say that it is under way."""
        if self.busy:
            self._is_slow = True
            self.changed.emit()

    def _show(self, place: Place[S, St, R] | None) -> None:
        if place:
            self.place, self._is_slow = place, False
            self._patience.start()
            if self.running and (place.is_ending or place.done >= self._goal):
                self.stop()
            self.moved.emit()
            self._measure()

    def _give_up(self, reason: str) -> None:
        self.stop()
        self.refused.emit(reason)
        if not self.place:
            self.begin()

    def _pace(self) -> float:
        if self.speed is Speed.LAPSE:
            return max(1.0, LAPSE_GROWTH * self.position)
        return STEPS_PER_SECOND.get(self.speed, 0.0)

    def _run_on(self, count: int) -> None:
        size = Size[R]("round") if self.speed is Speed.LAPSE else self._sizes[self.size]
        if self._worker.busy:
            return
        if size.stops:
            self._queue(size, count)
        else:
            self.go(min(self.position + count * size.rounds, self._goal))

    def _measure(self) -> None:
        """Fill in the curve behind the training."""
        if not self.place or self._measurer.busy:
            return
        run = self.place.run

        def points() -> Iterator[object]:
            yield run.measure_baselines()
            yield from map(run.measure, run.unmeasured())

        if run.unmeasured() or run.baselines is None:
            self._measurer.stream(points, lambda _: self.measured.emit(), then=self._measure)


AnyTrainer = Trainer[Any, Any, Any]
