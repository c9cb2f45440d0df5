"""The strip above the view that tells a lesson, step by step."""

from collections.abc import Callable

from PySide6.QtCore import QEvent, Qt, QTimer
from PySide6.QtGui import QFontMetrics
from PySide6.QtWidgets import QFrame, QSizePolicy

from ai.lessons.lesson import Lesson, Step
from desktop.base.theme import font, theme
from desktop.lessons.staging import stage
from desktop.tab import Tab
from desktop.widgets.controls import STRETCH, Caption, button, column, label, row
from desktop.widgets.cover import Question
from desktop.widgets.prose import Prose

SMALLEST = 9


class LessonCard(QFrame):
    def __init__(self, show_tab: Callable[[str], Tab]) -> None:
        super().__init__()
        self.setObjectName("lesson")
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        self.lesson: Lesson | None = None
        self.number = 0
        self._show_tab = show_tab
        self._tabs: set[Tab] = set()
        """Those that a lesson has set up."""
        self._turns = 0
        self._guesses: dict[int, str] = {}
        self.title, self.where, self.text = label(style="headline"), Caption(), Prose("story")
        self.text.setAlignment(Qt.AlignmentFlag.AlignTop)
        self.previous = button("Previous", lambda: self.turn(-1), "Page Up")
        self.next = button("Next", lambda: self.turn(1), "Page Down", "primary")
        self.again = button("Back to this step", lambda: self.turn(0), "Set everything up again")
        self.leave = button("✕", self.end, "Close the lesson", "quiet")
        self.leave.setAccessibleName("Close the lesson")
        self.buttons = (self.again, self.previous, self.next, self.leave)
        top = row(self.title, (self.where, 1), *self.buttons, gap=7)
        self.setLayout(column(top, self.text, STRETCH, gap=2, margins=(18, 7, 14, 4)))
        self.hide()

    @property
    def step(self) -> Step:
        assert self.lesson
        return self.lesson.steps[self.number]

    def begin(self, lesson: Lesson, number: int = 0) -> None:
        self.lesson, self.number, self._guesses = lesson, number, {}
        self.show()
        self.turn(0)

    def turn(self, by: int) -> None:
        if not (lesson := self.lesson) or not 0 <= self.number + by < len(lesson.steps):
            return
        self.number += by
        self._turns += 1
        step, turn = self.step, self._turns
        guess = self._guesses.get(self.number - 1)
        self.title.setText(step.title)
        self.where.setText(f"{lesson.title} · {self.number + 1} of {len(lesson.steps)}")
        self.text.write(f"You said: **{guess}**. {step.text}" if guess else step.text)
        self.previous.setEnabled(self.number > 0)
        self.next.setEnabled(self.number + 1 < len(lesson.steps))
        self.next.setText("Reveal" if step.question else "Next")
        self._fit()
        for tab in self._tabs:
            tab.cover(None)
        self._tabs.add(tab := self._show_tab(step.game_id))
        # The cover goes on first, so that the answer is never glimpsed.
        tab.cover(Question(step.question, step.options, self._guess) if step.question else None)
        stage(tab, lesson, step, lambda: turn == self._turns)

    def end(self) -> None:
        self.lesson, self._turns = None, self._turns + 1
        self.hide()
        while self._tabs:
            self._tabs.pop().end_lesson()

    def changeEvent(self, event: QEvent) -> None:
        if event.type() == QEvent.Type.StyleChange:
            QTimer.singleShot(0, self, self._fit)  # The text gets its new font after this.

    def resizeEvent(self, event: QEvent) -> None:
        self._fit()

    def _fit(self) -> None:
        """Room for the lesson's longest text, so that the view stays still from step to step.

        A text that would take over half of the window is set smaller.
        """
        if not self.lesson:
            return
        width, most = max(self.width() - 50, 200), self.window().height() // 2
        usual, wrap = theme.type_size(16), int(Qt.TextFlag.TextWordWrap)

        def height(text: str, size: int) -> int:
            lines = QFontMetrics(font(size)).boundingRect(0, 0, width, 0, wrap, text)
            return lines.height() + theme.px(5)

        texts = [self.text.text(), *(step.text for step in self.lesson.steps)]
        self.text.setFixedHeight(min(max(height(text, usual) for text in texts), most))
        sizes = range(usual, SMALLEST, -1)
        size = next((size for size in sizes if height(texts[0], size) <= most), SMALLEST)
        self.text.setStyleSheet(f"font-size: {size}px" if size < usual else "")

    def _guess(self, option: str) -> None:
        self._guesses[self.number] = option
        self.turn(1)
