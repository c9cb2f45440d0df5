"""Starting the application."""

import signal
import sys
import traceback
from types import TracebackType

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QApplication, QMessageBox

from ai import catalog
from ai.lab.files import AnyRun
from desktop.shell.menu import restore_look
from desktop.shell.window import Window


def open_window(run: AnyRun | None = None) -> int:
    """Show the window until it is closed, and return the exit status."""
    app = QApplication(sys.argv[:1])
    app.setApplicationName("Glassbox")
    app.setOrganizationName("Glassbox")
    # Qt's loop would hold Ctrl+C back until the next event.
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    window = Window(catalog.game_of(run.learner.name) if run else catalog.GAMES[0])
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
    if run:
        window.show_run(run)
    window.show()
    return app.exec()
