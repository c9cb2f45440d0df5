"""The main window."""

import json
from functools import partial
from pathlib import Path

from PySide6.QtCore import QByteArray, QSettings, QSize, Qt, QTimer
from PySide6.QtGui import QCloseEvent, QResizeEvent
from PySide6.QtWidgets import QMainWindow, QMessageBox, QStackedWidget

from ai import catalog
from ai.contest.arena import Snapshot
from ai.lab import files
from ai.lab.output import write_text
from desktop.shell import dialogs
from desktop.shell.header import Header
from desktop.shell.menu import build_menu, restore_look
from desktop.shell.tab import MODES, Tab
from desktop.shell.theme import theme
from desktop.shell.train import TrainView
from desktop.shell.worker import Worker
from desktop.widgets.controls import column, frame

DESIGN_WIDTH, DESIGN_HEIGHT = 1280, 720


class Window(QMainWindow):
    def __init__(self, game: str = catalog.GAMES[0]) -> None:
        super().__init__()
        self.setWindowTitle("Glassbox")
        restore_look()
        self.setMinimumSize(960, 560)
        self.header = Header(MODES)
        self.tabs = {name: Tab(name) for name in catalog.GAMES}
        self._stack = QStackedWidget()
        for tab in self.tabs.values():
            self._stack.addWidget(tab)
            tab.turned.connect(self._show_header)
        self.setCentralWidget(frame("", column(self.header, (self._stack, 1), gap=0)))
        self._reader, self._writer = Worker(self), Worker(self)
        for worker in (self._reader, self._writer):
            worker.refused.connect(self.complain)

        self.header.game_chosen.connect(self.turn_to)
        self.header.modes.chosen.connect(lambda mode: self.tab.turn_to(mode))
        self.header.learners.chosen.connect(self._choose_learner)
        self.header.settings.toggled.connect(self._show_header)
        self.header.settings.setShortcut("S")
        self.header.menu.setMenu(build_menu(self))
        geometry = QSettings().value("geometry")
        if not (isinstance(geometry, QByteArray) and self.restoreGeometry(geometry)):
            self.resize(self.screen().availableSize().boundedTo(QSize(1440, 900)))
        self.turn_to(game)

    @property
    def tab(self) -> Tab:
        shown = self._stack.currentWidget()
        assert isinstance(shown, Tab)
        return shown

    def turn_to(self, game: str, mode: str = "") -> None:
        self._stack.setCurrentWidget(self.tabs[game])
        self.tab.turn_to(mode)

    def open(self, path: Path | None = None) -> None:
        path = path or dialogs.file_to_open(self, "Open a run", f"Runs (*{files.SUFFIX})")
        if path:
            self._reader.ask(partial(catalog.open_run, path), self.show_run)

    def show_run(self, run: files.AnyRun) -> None:
        tab = self.tabs[catalog.game_of(run.learner.name)]
        self._stack.setCurrentWidget(tab)
        tab.open(run)

    def save(self) -> None:
        found = self.tab.trained(self.tab.learner)
        if not found:
            self.complain("There is no run to save yet. Open Train first.")
            return
        run = found[0]
        name = f"{run.learner.name}-{run.preset}{files.SUFFIX}"
        if path := dialogs.file_to_save(self, "Save this run", name):
            said = f"Saved {run.rounds:,} {run.learner.noun}s to {path.name}."
            self._writer.ask(
                partial(files.save, run, path), lambda _: self._say(said), patient=True
            )

    def export_model(self) -> None:
        """Write the player where the timeline stands, as `glassbox export` would."""
        if not (found := self.tab.trained(self.tab.learner)):
            self.complain("There is no model to export yet. Open Train first.")
        elif path := dialogs.file_to_save(self, "Export the model", f"{self.tab.learner}.json"):
            model = partial(catalog.arena(self.tab.game).model, Snapshot(*found))
            self._writer.ask(
                lambda: write_text(path, json.dumps(model())),
                lambda _: self._say(f"Wrote the model to {path.name}."),
                patient=True,
            )

    def complain(self, reason: str) -> None:
        box = QMessageBox(QMessageBox.Icon.Warning, "Glassbox", reason, parent=self)
        box.setTextFormat(Qt.TextFormat.PlainText)
        box.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        box.open()

    def resizeEvent(self, event: QResizeEvent) -> None:
        # In steps of an eighth, because restyling every widget takes a moment.
        fit = min(self.width() / DESIGN_WIDTH, self.height() / DESIGN_HEIGHT)
        zoom = max(int(fit * 8) / 8, 0.75)
        if zoom != theme.zoom:
            theme.apply(zoom=zoom)

    def closeEvent(self, event: QCloseEvent) -> None:
        QSettings().setValue("geometry", self.saveGeometry())
        for timer in self.findChildren(QTimer):
            timer.stop()
        self._writer.finish()
        Worker.stop_all(seconds=0.3)

    def _say(self, text: str) -> None:
        if self.tab.view:
            self.tab.view.say(text)

    def _choose_learner(self, label: str) -> None:
        assert self.tab.views and self.tab.views.labels
        names = {text: name for name, text in self.tab.views.labels.items()}
        self.tab.turn_to(learner=names[label])

    def _show_header(self) -> None:
        tab, header = self.tab, self.header
        header.games[tab.game].setChecked(True)
        header.modes.select(tab.mode)
        labels = tab.views.labels if tab.views and tab.mode != "Play" else None
        header.learners.setVisible(bool(labels))
        if labels:
            if list(header.learners.buttons) != list(labels.values()):
                header.learners.offer(labels.values())
            header.learners.select(labels[tab.learner])
        header.settings.setVisible(tab.mode == "Train")
        if isinstance(tab.view, TrainView):
            tab.view.show_settings(header.settings.isChecked())
