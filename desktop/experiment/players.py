"""Players: any players on the same games, a folder of students' agents among them."""

import threading
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
from PySide6.QtGui import QShowEvent

from ai import catalog
from ai.contest.agent import MOVE_SECONDS, AgentFile
from ai.contest.arena import Arena, Entry, Snapshot, Source, Standing, agents_in, compete, standings
from ai.lab.errors import UserError
from ai.lab.words import counted, joined
from desktop.experiment.results import Record
from desktop.experiment.section import Bench, Section, name_of, score_heading
from desktop.shell import dialogs
from desktop.shell.theme import theme
from desktop.widgets.canvas import Canvas
from desktop.widgets.controls import Choice, button, label
from desktop.widgets.form import Number
from desktop.widgets.intervals import Ladder
from desktop.widgets.panel import Panel
from desktop.widgets.panels import Panels
from desktop.widgets.pen import Pen
from desktop.widgets.table import Cell, TablePage

GAMES, MOST_GAMES = 1000, 1_000_000
USUAL_RUNS = 4
HIDING_LEARNERS = ("placer", "duel")


class Ranking(TablePage[None]):
    title = "Ranking"
    about = (
        "Every ticked player meets **the same deals or fleets**, so each is compared with the best "
        "game by game. A difference whose 95% interval holds 0 is *within the noise*.\n\nAn "
        "**agent** is a Python function of your own. It runs in a separate process, sees only what "
        "a player may know, and is read again for every measurement. Its code runs with your "
        "rights, so add only files that you trust."
    )


@dataclass(frozen=True)
class Outcome:
    arena: Arena
    standings: Sequence[Standing]


class Scores(Canvas[Outcome]):
    title = "Scores"
    about = "Each player's score. The bar is its 95% interval."
    design = (430, 500)

    def draw(self, pen: Pen, scene: Outcome) -> None:
        scored = [(entry.name, score) for entry, score, _ in scene.standings if score]
        if not scored:
            pen.message("Scores appear here as each player finishes.")
            return
        scale, ends = scene.arena.scale, [end for _, score in scored for end in score[:3]]
        ladder = Ladder(pen, [name for name, _ in scored], ends, scale, scale.name)
        for row, (name, score) in enumerate(scored):
            colour = pen.colours.muted if name in scene.arena.yardsticks else pen.colours.blue
            pen.spot(ladder.interval(row, score, colour), f"{name}: {scale.score(score)}")


class PlayersSection(Section):
    def __init__(self, bench: Bench) -> None:
        super().__init__(bench, "Measure")
        self._kind = catalog.arena(bench.game)
        self._added: dict[str, Source] = {}
        self._ticks: dict[str, bool] = {}
        self._arena: Arena | None = None
        self._order: list[str] = []
        self.entries: list[Entry] = []
        self._terms: tuple[float, dict[str, str]] = (GAMES, {})
        """The games and options that the entries were measured under."""
        self.options = {
            key: Choice(
                key.capitalize(), {value: value for value in values}, f"{key.capitalize()}: "
            )
            for key, values in self._kind.options().items()
        }
        self.games = Number("Games", 1, MOST_GAMES)
        self.games.show_value(GAMES)
        self.add_file = button("Add a file…", self._add_file, "A saved player, or an agent")
        self.add_folder = button("Add a folder of agents…", self._add_folder, "A tournament")
        counts = (label("Games"), self.games) if self._kind.is_sampled else ()
        adding = (self.add_file, self.add_folder) if self._kind.function else (self.add_file,)
        self.build_bar(*adding, *self.options.values(), *counts)
        self.table, self.scores = Ranking(), Scores()
        self.show_panels(Panels([(Panel(self.table), 58), (Panel(self.scores), 42)]))

        self.table.ticked.connect(self._tick)
        self.table.selected.connect(self._tell)
        self.games.valueChanged.connect(lambda _: self._forget())
        for choice in self.options.values():
            choice.chosen.connect(lambda _: self._forget())

    def showEvent(self, event: QShowEvent) -> None:
        if self._arena or self._order:
            self.refresh()
        else:
            self.start()

    def record(self) -> Record | None:
        """The results come back, but not the agents: their code runs only when it is picked."""
        entries, (games, options) = list(self.entries), self._terms

        def data() -> list[object]:
            rows = [(n, None if r is None else r.tolist(), *rest) for n, r, *rest in entries]
            return [games, options, rows]

        return Record((self.jobs, len(entries)), data) if entries else None

    def recover(self, found: Any) -> None:
        games, options, rows = found
        entries = [
            Entry(str(n), None if r is None else np.array(r, float), str(p), str(t))
            for n, r, p, t in rows
        ]
        standings(arena := self._kind(1, 0), entries)
        self.games.show_value(games)
        for key, value in options.items():
            self.options[key].select(str(value), str(value))
        self._begin(arena, entries)
        self.jobs += 1
        self.halt()

    def foremost(self, panels: Panels) -> Sequence[Panel]:
        return panels.panels[:1]

    def _begin(self, arena: Arena, entries: list[Entry]) -> None:
        self._arena, self.entries = arena, entries
        self._terms = self.games.value(), {key: each.value for key, each in self.options.items()}

    def _ticked(self) -> set[str]:
        usual = [*self._kind.yardsticks, *list(self._runs(False))[-USUAL_RUNS:], *self._added]
        return {name for name, on in (dict.fromkeys(usual, True) | self._ticks).items() if on}

    def _runs(self, hiding: bool) -> dict[str, Source]:
        """The latest players of this game's runs: those that hide fleets, or the rest."""
        found: dict[str, Source] = {}
        for trainer in self.bench.trainers():
            learner = trainer.learner
            if learner.name in HIDING_LEARNERS if hiding else learner.name != "placer":
                kind = f"{learner.name} " * (learner.name != self.bench.game)
                for run in trainer.runs:
                    name = f"{kind}{name_of(run, trainer)} at {learner.noun} {run.rounds:,}"
                    found[name] = Snapshot(run, run.rounds)
        return found

    def _roster(self) -> dict[str, Source]:
        return {
            **{name: name for name in catalog.players(self.bench.game)},
            **self._runs(False),
            **self._added,
        }

    def _offered(self, option: str) -> Mapping[str, Source]:
        usual: dict[str, Source] = {value: value for value in self._kind.options()[option]}
        extra = {"against": self._roster(), "placer": self._runs(True)}
        return usual | extra.get(option, {})

    def start(self) -> None:
        ticked = self._ticked()
        players = {name: source for name, source in self._roster().items() if name in ticked}
        if not players:
            self.refuse("Tick a player first.")
            return
        options = {
            key: self._offered(key).get(choice.value, choice.value)
            for key, choice in self.options.items()
        }
        self.set_aside()
        self._begin(arena := self._kind(int(self.games.value()), 0, **options), [])

        def job(stop: threading.Event) -> Iterator[Entry]:
            return compete(arena, players, stop)

        def show(entry: Entry) -> None:
            self.entries.append(entry)
            self.report(len(self.entries), len(players))
            self.soon(self.refresh)

        self.work(job, show)
        self.refresh()

    def refresh(self) -> None:
        for key, choice in self.options.items():
            choice.offer({name: name for name in [*self._offered(key), choice.value]})
        arena = self._arena or self._kind(1, 0)
        table, scale = standings(arena, self.entries), arena.scale
        results = {standing.entry.name: standing for standing in table}
        self._order = [*results, *(name for name in self._roster() if name not in results)]
        rows, ticked = [], self._ticked()
        for name in self._order:
            entry, score, behind = results.get(name) or (Entry(name, None), None, None)
            shown = Cell(scale.score(score), score.value) if score else ""
            remark = Cell(
                entry.problem or entry.note, colour=theme.colours.orange if entry.problem else None
            )
            head = Cell(name, ticked=name in ticked)
            rows.append((head, shown, scale.verdict(behind) if score else "", remark))
        heading = score_heading(scale.name, arena.is_sampled)
        self.table.fill(("Player", heading, "Against the best", "Remarks"), rows)
        self.scores.present(Outcome(arena, table))
        self.say(self._summary(table))

    def _summary(self, table: Sequence[Standing]) -> str:
        if not table:
            how = "Tick the players to compare, or add your own, and press Measure."
            return "Measuring…" if self.working else joined(how, self.way_back())
        (entry, score, _), troubled = table[0], sum(not standing.score for standing in table)
        trouble = f"{troubled} could not finish: click a row to read why." * bool(troubled)
        if not score:
            return trouble
        scale = self._kind.scale
        close = sum(behind.could_be_zero for _, _, behind in table if behind)
        rivals = f", but {counted(close, 'other')} cannot be told from it" * bool(close)
        result = f"{scale.score(score)}{' of' * scale.percent} {scale.name}"
        return joined(f"{entry.name} leads, with {result}{rivals}.", trouble)

    def _tell(self, row: int) -> None:
        """A remark may be longer than its cell."""
        for entry in self.entries:
            if row >= 0 and entry.name == self._order[row] and (entry.problem or entry.note):
                self.say(
                    f"{entry.name}: {entry.problem or entry.note}", problem=bool(entry.problem)
                )

    def _forget(self) -> None:
        """Old results must not pass for those of new conditions."""
        self.set_aside()
        self._arena, self.entries = None, []
        self.halt()

    def _tick(self, row: int, is_ticked: bool) -> None:
        self._ticks[self._order[row]] = is_ticked
        self.refresh()

    def _add(self, path: Path, source: Source) -> None:
        """Under its file's name, or its whole path if another file has that name."""
        self._added[path.name if self._added.get(path.name, source) == source else str(path)] = (
            source
        )

    def _add_file(self) -> None:
        kinds = (
            "Players (*.glassbox *.py)" if self._kind.function else "Players (*.glassbox *.json)"
        )
        if path := dialogs.file_to_open(self, "Add a player", kinds):
            self._add(path, AgentFile.named(str(path), self._kind.function) or str(path))
            self.start()

    def _add_folder(self) -> None:
        if folder := dialogs.folder_to_open(self, "Run every .py file in a folder"):
            try:
                agents = agents_in(folder, self._kind.function, MOVE_SECONDS)
            except UserError as error:
                self.refuse(str(error))
                return
            for agent in agents.values():
                self._add(agent.path, agent)
            self.start()
