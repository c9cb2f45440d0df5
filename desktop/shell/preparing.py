"""Waits, above all for kernels at a first start: owning up to them, and getting ahead of them."""

import os
import sys

from PySide6.QtCore import QObject, QProcess, QTimer
from PySide6.QtGui import QHideEvent, QShowEvent
from PySide6.QtWidgets import QFrame, QProgressBar, QWidget

from ai.lab import progress
from desktop.widgets.controls import STRETCH, column, label, row

NOTICEABLE_MS, QUIET_MS = 400, 2500


class Preparing(QWidget):
    """What stands in for a view until its kernels are ready."""

    def __init__(self) -> None:
        super().__init__()
        heading = label("Preparing…", "heading")
        note = label("The first start compiles this game's code. Later ones are quick.", "muted")
        self.latest = label(style="muted")
        bar = QProgressBar(maximum=0, textVisible=False)
        middle = column(STRETCH, heading, note, bar, self.latest, STRETCH)
        self.setLayout(row(STRETCH, middle, STRETCH))
        self._before = 0
        self._timer = QTimer(self, interval=100)
        self._timer.timeout.connect(self._tell)

    def showEvent(self, event: QShowEvent) -> None:
        self._before = len(progress.begun)
        self._timer.start()

    def hideEvent(self, event: QHideEvent) -> None:
        self._timer.stop()

    def _tell(self) -> None:
        if names := progress.begun[self._before :]:
            self.latest.setText(f"Function {len(names)}: {names[-1]}")


class Notice(QFrame):
    """A strip that owns up to a wait, if it turns out to be long enough to notice."""

    def __init__(self) -> None:
        super().__init__()
        self.setObjectName("lesson")
        self.text, bar = label(style="strong"), QProgressBar(maximum=0, textVisible=False)
        self.setLayout(row(self.text, (bar, 1), gap=14, margins=(18, 9, 14, 9)))
        self._delay = QTimer(self, singleShot=True, interval=NOTICEABLE_MS)
        self._delay.timeout.connect(self.show)
        self.hide()

    def post(self, text: str) -> None:
        self.text.setText(text)
        self._delay.start()

    def withdraw(self) -> None:
        self._delay.stop()
        self.hide()


class Understudy(QObject):
    """Once the window has had to compile something, this has `glassbox prepare` do all the rest.

    In a process of its own, that holds up neither the window nor the window's own compiling.
    """

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self.process = QProcess(self)
        self._first = self._seen = len(progress.begun)
        self._timer = QTimer(self, interval=QUIET_MS)
        self._timer.timeout.connect(self._start_when_quiet)
        self._timer.start()

    def stop(self) -> None:
        self._timer.stop()
        self.process.kill()
        self.process.waitForFinished()

    def _start_when_quiet(self) -> None:
        seen, self._seen = self._seen, len(progress.begun)
        if self._first < seen == self._seen:
            self._timer.stop()
            module = [] if getattr(sys, "frozen", False) else ["-P", "-m", "ai.cli"]
            self.process.start(sys.executable, [*module, "prepare"])
            if sys.platform != "win32" and (number := self.process.processId()):
                os.setpriority(os.PRIO_PROCESS, number, 19)
