"""Round robin: the built-in players, the user's runs and a class, each against every other."""

from collections.abc import Mapping, Sequence
from functools import partial
from pathlib import Path
from typing import Any

from PySide6.QtCore import Qt
from PySide6.QtGui import QDragEnterEvent, QDropEvent, QShowEvent

from ai.coursework import submissions
from ai.coursework.submissions import Submission
from ai.coursework.tournament import fresh_seed
from ai.inarow.arena import BoardArena
from ai.inarow.board import Variant
from ai.inarow.declaration import MOST_PAIR_GAMES, PAIR_GAMES
from ai.inarow.round_robin import COLUMNS, RoundRobin, Standings
from ai.lab.arena import Source
from ai.lab.errors import UserError
from ai.lab.output import whereabouts, write_table
from ai.lab.settings import MAX_SEED
from ai.lab.words import counted, joined
from desktop.base import dialogs
from desktop.base.worker import Worker
from desktop.experiment.roster import Roster
from desktop.experiment.section import Context, Section
from desktop.inarow.experiments.rated import RatingBars, RatingTable, summary
from desktop.views.results import Record
from desktop.widgets.controls import button, label
from desktop.widgets.form import Number
from desktop.widgets.panel import Panel
from desktop.widgets.panels import Panels


class RoundRobinSection(Section):
    def __init__(self, variant: Variant, context: Context) -> None:
        super().__init__(context, "Play them")
        self._variant, self._roster = variant, Roster(context)
        self.standings: Standings | None = None
        self._class: Path | None = None
        self._is_seed_typed = False
        self._writer = Worker(self)
        self._writer.refused.connect(self.refuse)
        self.games, self.seed = Number("Games", 2, MOST_PAIR_GAMES), Number("Seed", 0, MAX_SEED)
        self.games.show_value(PAIR_GAMES)
        self.games.setToolTip("For each two players. An even number.")
        self.seed.setToolTip("It chooses the openings. A class gets a fresh one, or type your own.")
        self.add_zip = button("Add a zip…", self._add_zip, "A class, from a course site")
        self.add_folder = button("Add a folder…", self._add_folder, "A class's submissions")
        self.save = button("Save ratings…", self._save, "The table, as CSV")
        counts = (label("Games"), self.games, label("Seed"), self.seed)
        self.build_bar(self.add_zip, self.add_folder, *counts, after=[self.save])
        self.table, self.bars = RatingTable(), RatingBars()
        self.show_panels(Panels([(Panel(self.table), 60), (Panel(self.bars), 40)]))
        self.setAcceptDrops(True)

        self.table.ticked.connect(self._tick)
        self.table.selected.connect(self._tell)
        self.games.valueChanged.connect(lambda _: self._forget())
        self.seed.valueChanged.connect(self._type_seed)

    def showEvent(self, event: QShowEvent) -> None:
        if self.jobs:
            self.refresh()
        else:
            self.start()

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        """A class stays here. Any other file goes to Players."""
        paths = [Path(url.toLocalFile()) for url in event.mimeData().urls() if url.isLocalFile()]
        event.setAccepted(
            len(paths) == 1 and (paths[0].is_dir() or paths[0].suffix.lower() == ".zip")
        )

    def dropEvent(self, event: QDropEvent) -> None:
        self.add(Path(event.mimeData().urls()[0].toLocalFile()))
        # A move would have the file manager delete the original.
        event.setDropAction(Qt.DropAction.CopyAction)
        event.accept()

    def foremost(self, panels: Panels) -> Sequence[Panel]:
        return panels.panels[:1]

    def record(self) -> Record | None:
        """The results come back, but not the agents: their code runs only when it is picked."""
        found = self.standings
        return Record((self.jobs, found.done), lambda: found) if found and found.done else None

    def recover(self, found: Any) -> None:
        self.standings = Standings.from_json(found)
        self.games.show_value(self.standings.games)
        self.seed.show_value(self.standings.seed)
        self.jobs += 1
        self.halt()

    def add(self, path: Path) -> None:
        """A class's zip or folder, in place of any earlier one."""
        self._read(path, is_new=True)

    def start(self) -> None:
        if self._class:
            self._read(self._class, is_new=False)
        else:
            self._play({})

    def refresh(self) -> None:
        found = self.standings
        players = found.players if found else ()
        self.table.rank(players, self._everyone(), self._roster.ticked())
        self.bars.present(players)
        self.save.setVisible(bool(found and found.done) and not self.working)
        if not found:
            how = "Tick the players, or add a class, and play them."
            self.say("Playing…" if self.working else joined(how, self.way_back()))
        elif self.working:
            self.say(f"{found.done} of {counted(found.rounds, 'round')} played.")
        else:
            self.say(summary(found))

    def _everyone(self) -> dict[str, Source | Submission]:
        """In a large game, the solver can take minutes over one opening."""
        found = self._roster.everyone()
        return {n: p for n, p in found.items() if n != "perfect" or self._variant.is_small}

    def _read(self, path: Path, is_new: bool) -> None:
        read = partial(submissions.read, path, BoardArena.function, (), self._roster.players())

        def take(work: Mapping[str, Submission]) -> None:
            if is_new and not self._is_seed_typed:
                self.set_aside()
                self.standings = None
                self.seed.show_value(fresh_seed())
            self._class = path
            self._play(work)

        self._class = self._class if is_new else None  # One that has gone must not be in the way.
        self.work(lambda _: [read()], take)
        self.say(f"Reading {path.name}…")

    def _play(self, work: Mapping[str, Submission]) -> None:
        self._roster.submissions = work
        ticked = self._roster.ticked()
        players = {name: each for name, each in self._everyone().items() if name in ticked}
        counts = int(self.games.value()), int(self.seed.value())
        try:
            plan = RoundRobin(self._variant, players, *counts)
        except UserError as error:
            self.halt()
            self.refuse(str(error))
            return
        self.set_aside()
        self.standings = None
        self.table.view.setCurrentCell(-1, -1)
        self.work(plan.run, self._show)
        self.refresh()

    def _show(self, standings: Standings) -> None:
        self.standings = standings
        self.report(standings.done, standings.rounds)
        self.soon(self.refresh)

    def _tell(self, row: int) -> None:
        """A remark may be longer than its cell."""
        players = self.standings.players if self.standings else ()
        if 0 <= row < len(players) and (remark := players[row].problem or players[row].note):
            self.say(f"{players[row].label}: {remark}", problem=bool(players[row].problem))

    def _tick(self, row: int, is_ticked: bool) -> None:
        self._roster.ticks[self.table.names[row]] = is_ticked
        self.refresh()

    def _type_seed(self) -> None:
        self._is_seed_typed = True
        self._forget()

    def _forget(self) -> None:
        """Old results must not pass for those of new conditions."""
        self.set_aside()
        self.standings = None
        self.halt()

    def _add_zip(self) -> None:
        if path := dialogs.file_to_open(self, "Run every student's agent in a zip", "Zip (*.zip)"):
            self.add(path)

    def _add_folder(self) -> None:
        if folder := dialogs.folder_to_open(self, "Run every student's agent in a folder"):
            self.add(folder)

    def _save(self) -> None:
        rows = [COLUMNS, *self.standings.rows()] if self.standings else []
        if path := dialogs.file_to_save(self, "Save the ratings", "ratings.csv"):
            self._writer.ask(
                partial(write_table, path, rows),
                lambda written: self.say(f"Wrote {whereabouts(path, written)}."),
                patient=True,
            )
