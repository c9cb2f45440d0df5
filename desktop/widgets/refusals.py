"""How a control, wherever it stands, has its view say why something was refused."""

from PySide6.QtCore import QCoreApplication, QEvent
from PySide6.QtWidgets import QWidget


class Refusal(QEvent):
    def __init__(self, reason: str) -> None:
        super().__init__(QEvent.Type.User)
        self.reason = reason


def refuse_in_view(control: QWidget, reason: str) -> None:
    """Offer the reason to each widget round the control, until one accepts it."""
    event, around = Refusal(reason), control.parentWidget()
    event.ignore()
    while around and not event.isAccepted():
        QCoreApplication.sendEvent(around, event)
        around = around.parentWidget()
