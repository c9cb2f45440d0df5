"""The runs that a learner has had in this window."""

from typing import Generic
from weakref import WeakKeyDictionary

from ai.lab.learner import R, S, St
from ai.lab.run import Run

MOST_UNNAMED = 100


class Shelf(Generic[S, St, R]):
    def __init__(self) -> None:
        self.runs: list[Run[S, St, R]] = []
        self._borrowed: WeakKeyDictionary[Run[S, St, R], tuple[str, int]] = WeakKeyDictionary()
        self._numbers: WeakKeyDictionary[Run[S, St, R], int] = WeakKeyDictionary()

    def number(self, run: Run[S, St, R]) -> int:
        """From 1, or 0 for a run that was never listed. It stays when others are removed."""
        return self._numbers.get(run, 0)

    def keep(self, run: Run[S, St, R]) -> None:
        """List a run. Past the limit, the oldest that has no name makes room."""
        self._numbers.setdefault(run, max(self._numbers.values(), default=0) + 1)
        self.runs = sorted({*self.runs, run}, key=self.number)
        unnamed = [other for other in self.runs if not other.name and other is not run]
        if len(unnamed) >= MOST_UNNAMED:
            self.remove(unnamed[0])

    def remove(self, run: Run[S, St, R]) -> None:
        self.runs = [other for other in self.runs if other is not run]
        run.checkpoints.shrink()  # Undo may hold on to it for a while.

    def borrow(self, run: Run[S, St, R]) -> None:
        """A lesson shows this run. Unless it is the user's already, it is to leave again."""
        if not self.number(run):
            self._borrowed[run] = run.name, run.rounds

    def is_borrowed(self, run: Run[S, St, R]) -> bool:
        """Renaming a lesson's run, or training it further, makes it the user's own."""
        return self._borrowed.get(run) == (run.name, run.rounds)

    def give_back(self, shown: Run[S, St, R]) -> None:
        """A lesson has ended. The run that is shown stays for now, though it is not put by."""
        for run in self.runs:
            if self.is_borrowed(run) and run is not shown:
                self.remove(run)

    def put_aside(self, run: Run[S, St, R]) -> None:
        """Another run is shown. One that was only a stop on the way is not worth listing."""
        if run.rounds <= run.chapters[-1].start + 1 and not (run.name or run.chapters[-1].change):
            self.remove(run)
            self._numbers.pop(run, None)
        elif not self.is_borrowed(run):
            run.checkpoints.shrink()
