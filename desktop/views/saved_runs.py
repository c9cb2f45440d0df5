"""A trainer's part in autosave: its runs, and where its timeline stands."""

from functools import partial
from pathlib import Path
from weakref import WeakValueDictionary

from ai.lab import files
from ai.lab.files import AnyRun, whole
from desktop.views.autosave import Autosave, AutosaveItem, Items, read_json
from desktop.views.run_list import RESTING_BYTES
from desktop.views.trainer import AnyTrainer

Where = tuple[str, int, int]
"""The name of a run's file, a round and a cursor."""


def _read_where(path: Path) -> Where:
    name, round_, cursor = read_json(path)
    return str(name), whole(round_, 1), whole(cursor)


def _is_blank(run: AnyRun, cursor: int) -> bool:
    """Whether it is the run that a tab begins by itself, and nothing has been done with it."""
    default = next(iter(run.learner.presets.values())).settings
    is_default = len(run.chapters) == 1 and (run.settings, run.seed, run.name) == (default, 0, "")
    return is_default and run.rounds <= 1 and not cursor


class SavedRuns:
    def __init__(self, autosave: Autosave, trainer: AnyTrainer, begin: bool) -> None:
        """List the runs that were saved. With `begin`, show one of them, or else a new one."""
        self._autosave, self._trainer, self._begins = autosave, trainer, begin
        self._kind = f"{trainer.learner.key}.json"
        self._where: Where | None = None
        """Where the timeline last stood in a run of the user's own, and not a lesson's."""
        self._runs: WeakValueDictionary[str, AnyRun] = WeakValueDictionary()
        autosave.restore(trainer.learner.key + files.SUFFIX, partial(self._read, []), self._list)

    def autosave_items(self) -> Items:
        run_list, place = self._trainer.run_list, self._trainer.place
        own = [run for run in run_list.runs if not run_list.is_borrowed(run)]
        if place and own == [place.run] and _is_blank(place.run, place.cursor):
            return {}
        found: Items = {run: AutosaveItem.of_run(run) for run in own}
        paths = {run: self._autosave.path_of(run, item.kind) for run, item in found.items()}
        if place and place.run in paths:
            self._where = (paths[place.run].name, place.round, place.cursor)
        if where := self._where:
            found[self] = AutosaveItem.of_json(self._kind, where, lambda: where)
        return found

    def _read(self, unparked: list[AnyRun], path: Path) -> AnyRun:
        """On a worker. Earlier runs are parked as later ones come: together they may not fit."""
        while sum(run.checkpoints.nbytes for run in unparked[:-1]) > RESTING_BYTES:
            unparked.pop(0).park()
        unparked.append(files.load_as(path, self._trainer.learner))
        return unparked[-1]

    def _list(self, runs: dict[Path, AnyRun]) -> None:
        for path in sorted(runs, key=lambda path: path.name):
            self._autosave.own(runs[path], path, AutosaveItem.of_run(runs[path]).version)
            self._trainer.run_list.keep(runs[path])
        by_name = {path.name: run for path, run in runs.items()}
        self._autosave.restore(self._kind, _read_where, partial(self._go, by_name))

    def _go(self, runs: dict[str, AnyRun], places: dict[Path, Where]) -> None:
        """To the latest place of any copy in which something was done."""
        trainer = self._trainer
        for path, (name, round_, cursor) in places.items():
            self._autosave.own(path, path)
            if name in runs and not _is_blank(runs[name], cursor):
                self._where = name, min(round_, max(runs[name].rounds, 1)), cursor
        self._runs.update(runs)
        if self._begins and not (trainer.place or trainer.busy):
            self.show()

    def show(self) -> None:
        """Go to the saved place, or else to the longest saved run, or else begin one."""
        trainer, runs = self._trainer, dict(self._runs)
        if self._where and self._where[0] in runs:
            trainer.switch("", partial(runs.__getitem__, self._where[0]), *self._where[1:])
        elif runs:
            trainer.switch("", lambda: max(runs.values(), key=lambda run: run.rounds))
        else:
            trainer.begin()
