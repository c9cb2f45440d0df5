"""Starting the application."""

import signal
import sys
import traceback
from types import TracebackType

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QApplication, QMessageBox

from desktop.shell.documents import Document
from desktop.shell.menu import restore_look
from desktop.shell.window import Window


def start() -> QApplication:
    app = QApplication(sys.argv[:1])
    app.setApplicationName("Glassbox")
    app.setOrganizationName("Glassbox")
    # Qt's loop would hold Ctrl+C back until the next event.
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    return app


def open_window(document: Document | None = None) -> int:
    """Show the window until it is closed, and return the exit status."""
    app, window = start(), Window(document)
    app.styleHints().colorSchemeChanged.connect(restore_look)

    box = QMessageBox(QMessageBox.Icon.Critical, "Glassbox", "", parent=window)
    box.setTextFormat(Qt.TextFormat.PlainText)

    def report(
        kind: type[BaseException], error: BaseException, trace: TracebackType | None
    ) -> None:
        sys.__excepthook__(kind, error, trace)
        if not box.isVisible():
            box.setText(f"Something unexpected went wrong: {error!r}. Your runs are still here.")
            box.setDetailedText("".join(traceback.format_exception(error)))
            box.open()

    sys.excepthook = report
    if not document:
        window.welcome.offer()
    window.show()
    return app.exec()
