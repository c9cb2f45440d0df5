"""The strip that shows a student's file: its state, what it prints, and what to do with it."""

from collections import deque
from contextlib import suppress
from pathlib import Path

from PySide6.QtCore import QPoint, Qt, QTimer, Signal
from PySide6.QtGui import QFontDatabase, QTextCursor
from PySide6.QtWidgets import QPlainTextEdit, QWidget

from ai.coursework.agent import Console
from ai.coursework.exercises import code
from ai.coursework.exercises.signatures import SIGNATURES
from desktop.base import dialogs
from desktop.base.theme import theme
from desktop.widgets.controls import Caption, button, frame, label, row

KEPT_PRINTS = 2000


class CodeBar(QWidget):
    """It is hidden until a file is chosen, or a run that was trained with one is shown."""

    chosen = Signal()
    again = Signal()
    compared = Signal()
    closed = Signal()

    def __init__(self, exercise: str) -> None:
        super().__init__()
        self.exercise, self.function = exercise, SIGNATURES[exercise].function
        self.path: Path | None = None
        self._read_at: tuple[int, int] | None = None
        self._state = ""
        self._printed: deque[str] = deque(maxlen=KEPT_PRINTS)
        self.name, self.status = label(style="strong"), Caption("")
        self.status.setAlignment(Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignVCenter)
        self.rerun = button("Run it again", self.again.emit, "Read the file again", "primary")
        self.locate = button("Choose the file…", self.ask, style="primary")
        self.output = button("What it printed", self._show_output)
        self.difference = button("Go to the first difference", self.compared.emit)
        self.stop = button("✕", self._close, f"Go back to Glassbox's own {self.function}", "quiet")
        self.stop.setAccessibleName("Stop using this file")
        buttons = (self.rerun, self.locate, self.output, self.difference, self.stop)
        for each in buttons:
            each.setProperty("small", True)
        line = row(self.name, (self.status, 1), *buttons, margins=(12, 4, 6, 4))
        self.setLayout(row(frame("panel", line), margins=(14, 0, 14, 8)))
        # Editors save in many ways, some of which a file watcher misses.
        self._timer = QTimer(self, interval=400)
        self._timer.timeout.connect(self._look)
        self.hide()

    def ask(self) -> None:
        title = f"Choose the file with your {self.function}"
        if path := dialogs.file_to_open(self.window(), title, "Python files (*.py)"):
            self.choose(path)

    def choose(self, path: Path) -> None:
        self.path, self._read_at = path, None
        self._timer.start()
        self.chosen.emit()

    def load(self, path: Path) -> str:
        """Read the file, and give its label. Called on a worker, maybe after the bar has closed."""
        self._read_at = self._stamp()
        self._printed.clear()
        return code.load(self.exercise, path, Console(self._printed.append))

    def tell(self, name: str, state: str, is_running: bool, is_missing: bool = False) -> None:
        """`is_running` says whether what the view shows was made by the student's function."""
        self._state = state
        self.name.setText(name)
        self.locate.setVisible(is_missing)
        self.difference.setVisible(is_running)
        self.setVisible(bool(name))
        self._look()

    def _stamp(self) -> tuple[int, int] | None:
        with suppress(OSError):
            if self.path:
                return (found := self.path.stat()).st_mtime_ns, found.st_size
        return None

    def _look(self) -> None:
        is_saved = bool(self._read_at) and self._stamp() not in (None, self._read_at)
        self.status.setText("You have saved a new version." if is_saved else self._state)
        is_idle = self.path and self.difference.isHidden() and self.locate.isHidden()
        self.rerun.setVisible(bool(is_saved or is_idle))
        self.output.setVisible(bool(self._printed))

    def _close(self) -> None:
        self.path = self._read_at = None
        self._timer.stop()
        self._printed.clear()
        self.closed.emit()

    def _show_output(self) -> None:
        text = QPlainTextEdit("".join(self._printed.copy())[-100_000:], self, readOnly=True)
        text.setWindowFlags(Qt.WindowType.Popup)
        text.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        text.setAccessibleName("What your code printed")
        text.setFont(QFontDatabase.systemFont(QFontDatabase.SystemFont.FixedFont))
        text.resize(min(theme.px(620), self.width()), theme.px(280))
        text.move(self.mapToGlobal(QPoint(self.width() - text.width(), self.height())))
        text.moveCursor(QTextCursor.MoveOperation.End)
        text.show()
        text.setFocus()
