"""Small controls in the house style. A click never takes the focus, so the keys keep working."""

import html
from collections.abc import Callable, Iterable, Mapping
from typing import TypeVar

from PySide6.QtCore import QSize, Qt, Signal
from PySide6.QtGui import QFontMetrics, QMouseEvent, QPainter, QPaintEvent
from PySide6.QtWidgets import (
    QBoxLayout,
    QButtonGroup,
    QFrame,
    QHBoxLayout,
    QLabel,
    QMenu,
    QPushButton,
    QSizePolicy,
    QSlider,
    QStyle,
    QVBoxLayout,
    QWidget,
)

from desktop.shell.theme import font, theme
from desktop.widgets.pen import text_width

STRETCH = None
LONGEST_CHOICE = 40
LEAST_CAPTION = 10
W = TypeVar("W", bound=QWidget)
Item = QWidget | QBoxLayout | tuple[QWidget | QBoxLayout, int] | None


def row(
    *items: Item, gap: int = 8, margins: tuple[int, int, int, int] = (0, 0, 0, 0)
) -> QBoxLayout:
    """Lay out widgets, layouts, (either, stretch) pairs and STRETCH from left to right."""
    return _fill(QHBoxLayout(), items, gap, margins)


def column(
    *items: Item, gap: int = 8, margins: tuple[int, int, int, int] = (0, 0, 0, 0)
) -> QBoxLayout:
    return _fill(QVBoxLayout(), items, gap, margins)


def _fill(
    layout: QBoxLayout, items: Iterable[Item], gap: int, margins: tuple[int, int, int, int]
) -> QBoxLayout:
    layout.setSpacing(gap)
    layout.setContentsMargins(*margins)
    for item in items:
        part, stretch = item if isinstance(item, tuple) else (item, 0)
        if part is None:
            layout.addStretch(1)
        elif isinstance(part, QWidget):
            layout.addWidget(part, stretch)
        else:
            layout.addLayout(part, stretch)
    return layout


def dressed(widget: W, style: str = "", name: str = "", tip: str = "") -> W:
    """Give a widget a look from the style sheet, a name for screen readers, and a tooltip."""
    widget.setObjectName(style)
    widget.setAccessibleName(name)
    widget.setToolTip(tip)
    if widget.focusPolicy() != Qt.FocusPolicy.NoFocus:
        widget.setFocusPolicy(Qt.FocusPolicy.TabFocus)
    return widget


def frame(style: str, layout: QBoxLayout) -> QFrame:
    """A box in one of the style sheet's looks: panel, bar or header."""
    made = dressed(QFrame(), style)
    made.setLayout(layout)
    return made


def label(text: str = "", style: str = "", wrap: bool = False) -> QLabel:
    """Plain text, whatever it contains. Styles: heading, strong, muted, sentence."""
    return dressed(QLabel(text, textFormat=Qt.TextFormat.PlainText, wordWrap=wrap), style)


def button(
    text: str, click: Callable[[], object] | None = None, tip: str = "", style: str = ""
) -> QPushButton:
    """Styles: primary, quiet, title."""
    made = dressed(QPushButton(text, autoDefault=False), style, tip=tip)
    if click:
        made.clicked.connect(lambda: click())
    return made


def toggle(text: str, change: Callable[[bool], object], tip: str = "") -> QPushButton:
    made = button(text, tip=tip)
    made.setCheckable(True)
    made.toggled.connect(change)
    return made


class Caption(QLabel):
    """One line that takes the room it is given. To fit, it shrinks a little, then ends in …"""

    def __init__(self, style: str = "muted") -> None:
        super().__init__(textFormat=Qt.TextFormat.PlainText)
        dressed(self, style)
        self.setAlignment(Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter)
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)

    def paintEvent(self, event: QPaintEvent) -> None:
        room, size = self.contentsRect(), self.font().pixelSize()
        fit = room.width() / max(text_width(self.text(), size), 1)
        smaller = font(max(int(size * min(fit, 1)), min(size, theme.px(LEAST_CAPTION))))
        shown = QFontMetrics(smaller).elidedText(
            self.text(), Qt.TextElideMode.ElideRight, room.width()
        )
        self.setToolTip("" if shown == self.text() else f"<p>{html.escape(self.text())}</p>")
        with QPainter(self) as painter:
            painter.setFont(self.font() if fit >= 1 else smaller)
            painter.drawText(room, self.alignment(), shown)


class Segments(QFrame):
    """A row of which exactly one is chosen."""

    chosen = Signal(str)

    def __init__(self, name: str, options: Iterable[str] = ()) -> None:
        super().__init__()
        dressed(self, "segments", name)
        self.setSizePolicy(QSizePolicy.Policy.Fixed, QSizePolicy.Policy.Fixed)
        self.buttons: dict[str, QPushButton] = {}
        self._group = QButtonGroup(self)
        self._row = row(gap=0, margins=(2, 2, 2, 2))
        self.setLayout(self._row)
        self._group.buttonClicked.connect(lambda pressed: self.chosen.emit(pressed.text()))
        self.offer(options)

    def offer(self, options: Iterable[str]) -> None:
        for old in self.buttons.values():
            self._group.removeButton(old)
            old.hide()
            old.deleteLater()
        self.buttons = {option: button(option) for option in options}
        for index, made in enumerate(self.buttons.values()):
            made.setCheckable(True)
            made.setChecked(index == 0)
            self._group.addButton(made)
            self._row.addWidget(made)

    @property
    def value(self) -> str:
        return next(option for option, made in self.buttons.items() if made.isChecked())

    def select(self, option: str) -> None:
        """Show an option as chosen, without a signal."""
        self.buttons[option].setChecked(True)


class Choice(QPushButton):
    """A button that opens a menu of options, given as {value: text}."""

    chosen = Signal(str)

    def __init__(self, name: str, options: Mapping[str, str], prefix: str = "") -> None:
        super().__init__()
        dressed(self, name=name, tip=name)
        self.value = ""
        self._prefix = prefix
        self.setMenu(QMenu(self, toolTipsVisible=True))
        self._tips: dict[str, str] = {}
        self._commands: dict[str, Callable[[], object]] = {}
        self.offer(options)

    def add_command(self, text: str, command: Callable[[], object]) -> None:
        """An entry under the options that does something instead."""
        self._commands[text] = command
        self.offer(self.options)

    def offer(self, options: Mapping[str, str], tips: Mapping[str, str] | None = None) -> None:
        self.options = dict(options)
        self._tips |= tips or {}
        self.menu().clear()
        for value, text in options.items():
            action = self.menu().addAction(text.replace("&", "&&"))
            action.setToolTip(self._tips.get(value, ""))
            action.triggered.connect(lambda _=False, value=value: self.pick(value))
        self.menu().addSeparator()
        for text, command in self._commands.items():
            self.menu().addAction(text, command)
        if options:
            self.select(self.value if self.value in options else next(iter(options)))

    def select(self, value: str, text: str = "") -> None:
        """Show an option as chosen, without a signal."""
        self.value = value
        shown = text or self.options[value]
        shown = shown if len(shown) <= LONGEST_CHOICE else f"{shown[: LONGEST_CHOICE - 1]}…"
        self.setText(f"{self._prefix}{shown}  ▾".replace("&", "&&"))

    def pick(self, value: str) -> None:
        self.select(value)
        self.chosen.emit(value)


class Slider(QSlider):
    """Jumps to where it is clicked. `dragged` comes only from the user."""

    dragged = Signal(int)

    def __init__(self, name: str) -> None:
        super().__init__(Qt.Orientation.Horizontal)
        dressed(self, name=name, tip=name)
        self.valueChanged.connect(self.dragged)

    def minimumSizeHint(self) -> QSize:
        return QSize(theme.px(70), theme.px(22))

    def stand(self, value: int, maximum: int) -> None:
        """Show a value, unless the user is holding the handle."""
        if not self.isSliderDown():
            self.blockSignals(True)
            self.setMaximum(maximum)
            self.setPageStep(max(1, maximum // 10))
            self.setValue(value)
            self.blockSignals(False)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        handle = theme.px(16)
        x, span = round(event.position().x() - handle / 2), self.width() - handle
        self.setValue(QStyle.sliderValueFromPosition(self.minimum(), self.maximum(), x, span))
        super().mousePressEvent(event)
