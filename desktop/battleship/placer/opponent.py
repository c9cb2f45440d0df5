"""Choosing the shooter that a placer hides from, or that opens a duel."""

from pathlib import Path
from typing import Any

from ai.battleship.players.baselines import BASELINES
from ai.battleship.players.opponents import PLAYERS
from ai.lab.files import SUFFIX
from desktop.base import dialogs
from desktop.views.trainer import Trainer
from desktop.widgets.controls import Choice
from desktop.widgets.fitting import abridged

FILE = "file"


class Opponent(Choice):
    """Shows and changes a run's `shooter` setting. A change starts a new run."""

    def __init__(self, trainer: Trainer[Any, Any, Any], name: str) -> None:
        super().__init__(name, {}, f"{name}: ")
        self.offer({player: player for player in PLAYERS} | {FILE: "A saved shooter…"}, PLAYERS)
        self._trainer = trainer
        self.chosen.connect(self._change)
        trainer.moved.connect(self._show)

    def _show(self) -> None:
        if place := self._trainer.place:
            name = place.run.settings.shooter
            text, trees = abridged(Path(name).stem, 25), place.run.settings.shooter_trees
            if trees and name not in BASELINES:
                text += f", up to {trees:,} trees"
            self.select(name if name in PLAYERS else FILE, text)

    def _change(self, name: str) -> None:
        self._show()
        if name == FILE:
            name = str(dialogs.file_to_open(self, "Open a shooter", f"Runs (*{SUFFIX})") or "")
        if name and (place := self._trainer.place):
            self._trainer.change_settings(place.run.settings.changed({"shooter": name}))
