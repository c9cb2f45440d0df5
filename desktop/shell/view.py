"""The shape of every view: a sentence on top, panels, and a bar of controls below."""

from collections.abc import Callable

from PySide6.QtCore import QEvent, Qt, QTimer
from PySide6.QtGui import QKeySequence, QShortcut
from PySide6.QtWidgets import QProgressBar, QSizePolicy, QStackedWidget, QWidget

from desktop.shell.theme import theme
from desktop.widgets.controls import STRETCH, column, label, row
from desktop.widgets.panel import Panels


class Preparing(QWidget):
    """What stands in for a view until its kernels are ready."""

    def __init__(self) -> None:
        super().__init__()
        heading = label("Preparing…", "heading")
        note = label("The first start compiles this game's code. Later ones are quick.", "muted")
        bar = QProgressBar(maximum=0, textVisible=False)
        middle = column(STRETCH, heading, bar, note, STRETCH)
        self.setLayout(row(STRETCH, middle, STRETCH))


class View(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self.setFocusPolicy(Qt.FocusPolicy.ClickFocus)
        self.sentence = label(style="sentence", wrap=True)
        self.sentence.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        self.sentence.setFixedHeight(theme.px(46))
        self.top = row((self.sentence, 1), margins=(18, 0, 14, 0))
        """Add a view's own switches here, at the right of the sentence."""
        self._stack = QStackedWidget()
        self._stack.addWidget(Preparing())
        self.middle = row((self._stack, 1), gap=10, margins=(14, 0, 14, 10))
        self._column = column(self.top, (self.middle, 1), gap=0)
        self.setLayout(self._column)
        self.bind(self._restore, "Escape")
        self._later: Callable[[], object] = lambda: None
        self._delay = QTimer(self, singleShot=True, interval=150)
        self._delay.timeout.connect(lambda: self._later())

    @property
    def panels(self) -> Panels | None:
        shown = self._stack.currentWidget()
        return shown if isinstance(shown, Panels) else None

    def show_panels(self, panels: Panels) -> None:
        """A view may have several sets of panels, and shows one at a time."""
        if self._stack.indexOf(panels) < 0:
            self._stack.addWidget(panels)
            panels.refused.connect(self.refuse)
        self._stack.setCurrentWidget(panels)

    def set_bar(self, bar: QWidget) -> None:
        self._column.addWidget(bar)

    def bind(self, action: Callable[[], object], *keys: str) -> None:
        """Keys that work while this view is the one shown."""
        shortcut = QShortcut(self)
        shortcut.setKeys([QKeySequence(key) for key in keys])
        shortcut.activated.connect(action)

    def soon(self, redraw: Callable[[], object]) -> None:
        """Do this in a moment, and only once however often it is asked for meanwhile."""
        self._later = redraw
        if not self._delay.isActive():
            self._delay.start()

    def say(self, text: str, problem: bool = False) -> None:
        self.sentence.setText(text)
        if problem != bool(self.sentence.property("problem")):
            self.sentence.setProperty("problem", problem)
            self.sentence.style().polish(self.sentence)

    def refuse(self, reason: str) -> None:
        """Say why something was not done."""
        self.say(reason, problem=True)

    def undo(self) -> None:
        """Ctrl+Z."""

    def redo(self) -> None:
        """Ctrl+Shift+Z."""

    def changeEvent(self, event: QEvent) -> None:
        if event.type() == QEvent.Type.StyleChange:
            self.sentence.setFixedHeight(theme.px(46))

    def _restore(self) -> None:
        if self.panels:
            self.panels.restore()
        self.setFocus()
