"""The window's way to worksheets."""

import threading
from collections.abc import Iterator
from functools import partial
from pathlib import Path

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QDialog, QFormLayout, QProgressBar, QWidget

from ai import catalog
from ai.coursework.worksheets import making
from ai.coursework.worksheets.students import read_students
from ai.lab.errors import UserError
from ai.lab.output import whereabouts
from ai.lab.settings import MAX_SEED
from ai.lab.tables import SUFFIXES
from ai.lab.words import counted
from desktop.base import dialogs
from desktop.base.worker import Worker
from desktop.widgets.controls import STRETCH, Choice, button, column, label, row
from desktop.widgets.form import Number
from desktop.window.worksheets import font_notes, write_worksheets

ABOUT = (
    "A page of hand calculations for each student, from real moments of a run. "
    "You get a PDF, a key and a Moodle question bank."
)


def ask_for_worksheets(parent: QWidget) -> "WorksheetDialog":
    dialog = WorksheetDialog(parent)
    dialog.open()
    return dialog


class WorksheetDialog(QDialog):
    _advanced = Signal(int)

    def __init__(self, parent: QWidget) -> None:
        super().__init__(parent)
        self.setWindowTitle("Worksheets")
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self._students: Path | None = None
        self._worker = Worker(self)
        names = [making.ALL, *making.kinds(catalog.GAMES.values())]
        self.kind = Choice("Problems", {name: name for name in names})
        self.students = button("Choose a file…", self._choose, "One name a line, CSV or .xlsx")
        self.seed = Number("Seed", 0, MAX_SEED)
        self.write = button("Write to a folder…", self._write, style="primary")
        self.write.setEnabled(False)
        self.status, self._bar = label(ABOUT, wrap=True), QProgressBar(textVisible=False)
        form = QFormLayout()
        form.addRow("Class list", self.students)
        form.addRow("Problems", self.kind)
        form.addRow("Seed", self.seed)
        fields = QWidget()
        fields.setLayout(form)
        buttons = row(STRETCH, button("Close", self.reject), self.write)
        self.setLayout(column(self.status, fields, self._bar, buttons, margins=(16, 16, 16, 16)))
        self.setMinimumWidth(440)
        self._bar.hide()
        self._advanced.connect(self._bar.setValue)
        self._worker.refused.connect(self._report)
        self.finished.connect(self._worker.cancel)

    def _choose(self) -> None:
        kinds = f"Class lists ({' '.join(f'*{suffix}' for suffix in SUFFIXES)})"
        if path := dialogs.file_to_open(self, "Open a class list", kinds):
            self._students = path
            self.students.setText(path.name.replace("&", "&&"))
            self.write.setEnabled(not self._worker.busy)

    def _write(self) -> None:
        if not self._students or not (folder := dialogs.folder_to_open(self, "Write worksheets")):
            return
        paths = making.paths_in(folder)
        old = ", ".join(path.name for path in paths.values() if path.exists())
        if old and not dialogs.confirm(self, f"That folder already has {old}.", "Replace"):
            return
        self.write.setEnabled(False)
        self.status.setText("Making the worksheets…")
        self._bar.show()
        work = partial(self._work, self.kind.value, self._students, int(self.seed.value()), paths)
        self._worker.stream_until_stopped(work, self._report, lambda: None)

    def _work(
        self, name: str, listed: Path, seed: int, paths: dict[str, Path], stop: threading.Event
    ) -> Iterator[str]:
        def show(percent: int) -> None:
            if stop.is_set():
                raise UserError("Stopped.")
            self._advanced.emit(percent)

        (students, notes), kinds = read_students(listed), making.kinds(catalog.GAMES.values(), name)
        written = write_worksheets(kinds, students, seed, (), paths, show)
        places = [whereabouts(paths[key], path) for key, path in written.items()]
        done = f"Wrote {counted(len(students), 'page')}:"
        more = [f"… and {counted(len(notes) - 4, 'more note')}."] * (len(notes) > 4)
        yield "\n".join([done, *places, *font_notes(students), *notes[:4], *more])

    def _report(self, text: str) -> None:
        self.status.setText(text)
        self._bar.hide()
        self.write.setEnabled(True)
        self.adjustSize()
