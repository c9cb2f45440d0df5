"""A question that lies over a panel, so that people predict before they see."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import NamedTuple

from PySide6.QtCore import QEvent, QObject, Qt
from PySide6.QtWidgets import QFrame, QPushButton, QWidget

from desktop.widgets.controls import STRETCH, button, column, label, row


class Question(NamedTuple):
    text: str
    options: Sequence[str]
    answer: Callable[[str], object]


class Cover(QFrame):
    def __init__(self, parent: QWidget) -> None:
        super().__init__(parent)
        self.setObjectName("cover")
        self.setAttribute(Qt.WidgetAttribute.WA_NoMousePropagation)
        self.question: Question | None = None
        self.buttons: list[QPushButton] = []
        self._text, self._options = label(style="question", wrap=True), column()
        self._text.setAlignment(Qt.AlignmentFlag.AlignCenter)
        options = row(STRETCH, (self._options, 2), STRETCH)
        self.setLayout(
            column(STRETCH, self._text, options, STRETCH, gap=18, margins=(30, 10, 30, 10))
        )
        self.hide()

    def ask(self, question: Question | None) -> None:
        self.question = question
        for old in self.buttons:
            old.hide()
            old.deleteLater()
        self.buttons = []
        if question:
            self._text.setText(question.text)
            for option in question.options:
                made = button(
                    option.replace("&", "&&"), partial(question.answer, option), style="option"
                )
                self.buttons.append(made)
                self._options.addWidget(made)

    def lie_on(self, panel: QWidget) -> None:
        if self.question and self.parent() is not panel:
            self.setParent(panel)
            panel.installEventFilter(self)
        self.setVisible(self.question is not None)
        self.setGeometry(panel.rect())
        self.raise_()

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() == QEvent.Type.Resize and (panel := self.parentWidget()):
            self.setGeometry(panel.rect())
        return False
