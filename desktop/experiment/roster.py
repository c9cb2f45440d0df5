"""Who can be measured in the Players section, and who is ticked."""

from collections.abc import Mapping
from pathlib import Path

from ai import catalog
from ai.coursework.submissions import Submission
from ai.lab.arena import Snapshot, Source
from desktop.experiment.section import Bench, name_of

USUAL_RUNS = 4
HIDING_LEARNERS = ("placer", "duel")


class Roster:
    def __init__(self, bench: Bench) -> None:
        self._bench, self._kind = bench, catalog.arena(bench.game)
        self._added: dict[str, Source] = {}
        self.submissions: Mapping[str, Submission] = {}
        self.ticks: dict[str, bool] = {}
        """Those that the user has changed."""

    def add(self, path: Path, source: Source) -> None:
        """Under its file's name, or its whole path if another file has that name."""
        name = path.name if self._added.get(path.name, source) == source else str(path)
        self._added[name] = source

    def players(self) -> dict[str, Source]:
        """All but the students."""
        built_in = {name: name for name in catalog.players(self._bench.game)}
        return {**built_in, **self._runs(False), **self._added}

    def everyone(self) -> dict[str, Source | Submission]:
        return {**self.players(), **self.submissions}

    def ticked(self) -> set[str]:
        runs = list(self._runs(False))[-USUAL_RUNS:]
        usual = [*self._kind.baselines, *runs, *self._added, *self.submissions]
        return {name for name, on in (dict.fromkeys(usual, True) | self.ticks).items() if on}

    def offered(self, option: str) -> Mapping[str, Source]:
        """The values of one of the arena's options."""
        usual: dict[str, Source] = {value: value for value in self._kind.options()[option]}
        extra = {"against": self.players(), "placer": self._runs(True)}
        return usual | extra.get(option, {})

    def _runs(self, hiding: bool) -> dict[str, Source]:
        """The latest players of this game's runs: those that hide fleets, or the rest."""
        found: dict[str, Source] = {}
        for trainer in self._bench.trainers():
            learner = trainer.learner
            if learner.name in HIDING_LEARNERS if hiding else learner.name != "placer":
                kind = f"{learner.name} " * (learner.name != self._bench.game)
                for run in trainer.runs:
                    name = f"{kind}{name_of(run, trainer)} at {learner.noun} {run.rounds:,}"
                    found[name] = Snapshot(run, run.rounds)
        return found
