"""Waits, above all for kernels at a first start: what is shown while they last."""

from PySide6.QtCore import QTimer
from PySide6.QtGui import QHideEvent, QShowEvent
from PySide6.QtWidgets import QFrame, QProgressBar, QWidget

from ai.compile import progress
from desktop.widgets.controls import STRETCH, column, label, row

NOTICEABLE_MS = 400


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
