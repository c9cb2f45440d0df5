"""Round robin: the built-in players, the user's runs and a class, each against every other."""

from collections.abc import Mapping
from functools import partial
from pathlib import Path
from typing import Any

from PySide6.QtCore import Qt
from PySide6.QtGui import QDragEnterEvent, QDropEvent, QShowEvent

from ai.coursework.submissions import Submission
from ai.inarow.board import Variant
from ai.inarow.declaration import MOST_PAIR_GAMES, PAIR_GAMES
from ai.inarow.round_robin import COLUMNS, RoundRobin, Standings, opening_of
from ai.lab.arena import Source
from ai.lab.errors import UserError
from ai.lab.output import whereabouts, write_table
from ai.lab.words import counted, joined
from desktop.base import dialogs
from desktop.experiment.contest import Contest, is_class
from desktop.experiment.section import Context
from desktop.inarow.experiments.rated import RatingBars, RatingTable, summary
from desktop.views.results import Record
from desktop.widgets.controls import button, label
from desktop.widgets.form import Number
from desktop.widgets.panel import Panel
from desktop.widgets.panels import Panels


class RoundRobinSection(Contest):
    def __init__(self, variant: Variant, context: Context) -> None:
        super().__init__(context, "Play them", Number("Games", 2, MOST_PAIR_GAMES))
        self._variant = variant
        self.standings: Standings | None = None
        self.games.show_value(PAIR_GAMES)
        self.games.setToolTip("For each two players. An even number.")
        self.add_zip = button("Add a zip…", self._add_zip, "A class, from a course site")
        self.save = button("Save ratings…", self._save, "The table, as CSV")
        counts = (label("Games"), self.games, label("Seed"), self.seed)
        self.build_bar(self.add_zip, self.add_folder, *counts, after=[self.save])
        self.table, self.bars = RatingTable(), RatingBars()
        self.show_panels(Panels([(Panel(self.table), 60), (Panel(self.bars), 40)]))
        opening = counted(opening_of(variant), "random move")
        self.table.caption(f"each game opens with {opening}, so even a perfect player can lose")
        self.setAcceptDrops(True)

        self.table.ticked.connect(lambda row, on: self._tick(self.table.names[row], on))
        self.table.selected.connect(self._tell)

    def showEvent(self, event: QShowEvent) -> None:
        if self.jobs:
            self.refresh()
        else:
            self.start()

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        """A class stays here. Any other file goes to Players."""
        paths = [Path(url.toLocalFile()) for url in event.mimeData().urls() if url.isLocalFile()]
        event.setAccepted(len(paths) == 1 and is_class(paths[0]))

    def dropEvent(self, event: QDropEvent) -> None:
        self.add(Path(event.mimeData().urls()[0].toLocalFile()))
        # A move would have the file manager delete the original.
        event.setDropAction(Qt.DropAction.CopyAction)
        event.accept()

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

    def clear(self) -> None:
        self.standings = None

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

    def play(self, work: Mapping[str, Submission], is_again: bool) -> None:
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

    def _add_zip(self) -> None:
        if path := dialogs.file_to_open(self, "Run every student's agent in a zip", "Zip (*.zip)"):
            self.add(path)

    def _save(self) -> None:
        rows = [COLUMNS, *self.standings.rows()] if self.standings else []
        if path := dialogs.file_to_save(self, "Save the ratings", "ratings.csv"):
            self._writer.ask(
                partial(write_table, path, rows),
                lambda written: self.say(f"Wrote {whereabouts(path, written)}."),
                patient=True,
            )
