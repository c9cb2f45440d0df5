"""What stands in for a view until its kernels are ready."""

from PySide6.QtCore import QTimer
from PySide6.QtGui import QHideEvent, QShowEvent
from PySide6.QtWidgets import QProgressBar, QWidget

from ai.lab import progress
from desktop.widgets.controls import STRETCH, column, label, row


class Preparing(QWidget):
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
