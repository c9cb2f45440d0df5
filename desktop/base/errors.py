"""What happens to an error that nobody expected: it is logged and shown, and the app goes on."""

import logging
import traceback
from contextlib import suppress
from logging.handlers import RotatingFileHandler
from pathlib import Path
from types import TracebackType

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QMessageBox, QWidget


def keep_log(path: Path) -> None:
    """Log to standard error, and to a file if there can be one."""
    handlers: list[logging.Handler] = [logging.StreamHandler()]
    with suppress(OSError):
        path.parent.mkdir(parents=True, exist_ok=True)
        handlers.append(RotatingFileHandler(path, maxBytes=2**20, backupCount=1, encoding="utf-8"))
    logging.basicConfig(format="%(asctime)s %(message)s", handlers=handlers, force=True)


class ErrorBox(QMessageBox):
    """Not modal, so that an error that repeats cannot lock the window."""

    def __init__(self, parent: QWidget) -> None:
        super().__init__(QMessageBox.Icon.Critical, "Glassbox", "", parent=parent)
        self.setTextFormat(Qt.TextFormat.PlainText)
        self.setModal(False)

    def report(
        self, _: type[BaseException], error: BaseException, __: TracebackType | None
    ) -> None:
        """For `sys.excepthook`."""
        logging.error("Unexpected error", exc_info=error)
        if not self.isVisible():
            self.setText(
                f"Something unexpected went wrong: {error!r:.300}. Your runs are still here."
            )
            self.setDetailedText("".join(traceback.format_exception(error)))
            self.show()
