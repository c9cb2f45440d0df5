"""What a first launch offers."""

from collections.abc import Callable, Mapping
from functools import partial

from PySide6.QtCore import QSettings
from PySide6.QtWidgets import QFrame

from desktop.widgets.controls import button, label, row


class Welcome(QFrame):
    def __init__(self, choices: Mapping[str, Callable[[], object]]) -> None:
        super().__init__()
        self.setObjectName("lesson")
        text = label(
            "Welcome. Here machines learn to play games, in full view. Where to start?", "headline"
        )
        self.buttons = {
            name: button(name, partial(self._leave, action), style="primary")
            for name, action in choices.items()
        }
        close = button("✕", partial(self._leave, lambda: None), "Look around by myself", "quiet")
        self.setLayout(row((text, 1), *self.buttons.values(), close, margins=(18, 9, 14, 9)))
        self.setVisible(False)

    def offer(self) -> None:
        """Show it, until it has been answered once."""
        self.setVisible(not QSettings().value("welcomed", False, bool))

    def _leave(self, action: Callable[[], object]) -> None:
        QSettings().setValue("welcomed", True)
        self.hide()
        action()
