"""The strip above the view that tells a lesson, step by step."""

from collections.abc import Callable

from PySide6.QtCore import QEvent, Qt, QTimer
from PySide6.QtWidgets import QFrame, QSizePolicy

from ai import catalog
from ai.lessons.lesson import Lesson, Step
from desktop.lessons.staging import stage
from desktop.shell.tab import Tab
from desktop.shell.theme import theme
from desktop.widgets.controls import STRETCH, Caption, button, column, label, row
from desktop.widgets.cover import Question
from desktop.widgets.prose import Prose


class LessonCard(QFrame):
    def __init__(self, show_tab: Callable[[str], Tab]) -> None:
        super().__init__()
        self.setObjectName("lesson")
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        self.lesson: Lesson | None = None
        self.number = 0
        self._show_tab = show_tab
        self._tab: Tab | None = None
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
        if self._tab:
            self._tab.cover(None)
        self._tab = self._show_tab(catalog.game_of(step.learner))
        # The cover goes on first, so that the answer is never glimpsed.
        self._tab.cover(
            Question(step.question, step.options, self._guess) if step.question else None
        )
        stage(self._tab, lesson, step, lambda: turn == self._turns)

    def end(self) -> None:
        self.lesson, self._turns = None, self._turns + 1
        self.hide()
        if self._tab:
            self._tab.cover(None)
            for view in self._tab.all_views():
                view.focus_on(())
            for train in self._tab.trains.values():
                if place := train.trainer.place:
                    train.strike({})
                    train.trainer.shelf.give_back(keeping=place.run)

    def changeEvent(self, event: QEvent) -> None:
        if event.type() == QEvent.Type.StyleChange:
            QTimer.singleShot(0, self, self._fit)  # The text gets its new font after this.

    def resizeEvent(self, event: QEvent) -> None:
        self._fit()

    def _fit(self) -> None:
        """Room for the lesson's longest text, so that the view stays still from step to step."""
        if not self.lesson:
            return
        self.text.ensurePolished()
        metrics, width = self.text.fontMetrics(), max(self.width() - 50, 200)
        wrap = int(Qt.TextFlag.TextWordWrap)
        texts = [self.text.text(), *(step.text for step in self.lesson.steps)]
        needed = max(metrics.boundingRect(0, 0, width, 0, wrap, text).height() for text in texts)
        self.text.setFixedHeight(min(needed + theme.px(5), self.window().height() // 2))

    def _guess(self, option: str) -> None:
        self._guesses[self.number] = option
        self.turn(1)
