"""A lecturer's own lesson: moments added from the window, reordered, and saved as one file."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from pathlib import Path

from PySide6.QtCore import Qt
from PySide6.QtGui import QTextCursor
from PySide6.QtWidgets import (
    QDialog,
    QFormLayout,
    QLineEdit,
    QListWidget,
    QListWidgetItem,
    QPlainTextEdit,
    QWidget,
)

from ai.lab.files import AnyRun
from ai.lessons import lesson as lessons
from ai.lessons.lesson import MAX_STEPS, MAX_TEXT, Lesson, Step
from desktop.base import dialogs
from desktop.base.theme import theme
from desktop.base.worker import Worker
from desktop.lessons.staging import capture
from desktop.tab import Tab
from desktop.views.autosave import Autosave, AutosaveItem, Items
from desktop.widgets.controls import STRETCH, button, column, label, row
from desktop.widgets.page import TITLES

_ID = Qt.ItemDataRole.UserRole
DRAFT = f"mine{lessons.SUFFIX}"


class LessonEditor(QDialog):
    def __init__(self, parent: QWidget, present: Callable[[Lesson, int], object]) -> None:
        super().__init__(parent)
        self.setWindowTitle("My lesson")
        self.steps: list[Step] = []
        self.runs: dict[str, AnyRun] = {}
        self.writer = Worker(self)
        self._removed: list[tuple[int, Step]] = []
        self.name, self.title, self.question, self.options = (
            QLineEdit(maxLength=MAX_TEXT) for _ in range(4)
        )
        self.name.setText("My lesson")
        self.question.setPlaceholderText("Optional. It covers the first panel until the next step")
        self.options.setPlaceholderText("Optional answers to choose from: yes; no; it depends")
        self.text = QPlainTextEdit(tabChangesFocus=True)
        self.list, self.panels, self.status = (
            QListWidget(),
            QListWidget(),
            label(style="muted", wrap=True),
        )
        self.list.setAccessibleName("Steps")
        self.up, self.down = (
            button("Up", partial(self._move, -1)),
            button("Down", partial(self._move, 1)),
        )
        self.remove, self.bring_back = (
            button("Remove", self._remove),
            button("Bring back", self._bring_back),
        )
        self.present = button(
            "Present from here", lambda: present(self.lesson, self.list.currentRow())
        )
        self.present.clicked.connect(self.hide)
        self.save_button = button("Save…", self.save, style="primary")
        self._details = QWidget()
        form = QFormLayout(self._details)
        room = "The projector and slides show as many as fit, from the top. Drag to reorder."
        parts = {"Title": self.title, "Text": self.text, "Panels": self.panels}
        parts |= {"": label(room, "muted", wrap=True)}
        for name, part in (parts | {"Question": self.question, "Answers": self.options}).items():
            form.addRow(name, part)
        left = column(self.list, row(self.up, self.down, self.remove, self.bring_back))
        foot = row((self.status, 1), STRETCH, self.present, self.save_button)
        body = row((left, 2), (self._details, 3))
        self.setLayout(
            column(row(label("Lesson"), self.name), (body, 1), foot, margins=(14, 14, 14, 14))
        )
        self.resize(theme.px(860), theme.px(500))

        self.writer.refused.connect(self.status.setText)
        self.list.currentRowChanged.connect(lambda _: self._show_step())
        for line in (self.title, self.question, self.options):
            line.textEdited.connect(lambda _: self._edit())
        self.text.textChanged.connect(self._edit)
        self.panels.setDragDropMode(QListWidget.DragDropMode.InternalMove)
        self.panels.model().rowsMoved.connect(lambda: self._edit())
        self.panels.itemChanged.connect(lambda _: self._edit())
        self._list(0)

    @property
    def lesson(self) -> Lesson:
        return Lesson(self.name.text(), list(self.steps), dict(self.runs))

    def add(self, tab: Tab) -> None:
        """Add what a tab shows, after the selected step."""
        step = capture(tab, self.runs)
        if step and lessons.fit([*self.steps, step]):
            self._insert(self.list.currentRow() + 1, step)
        elif step:
            self.status.setText("That would make the lesson too large to save. Begin another.")

    def take(self, lesson: Lesson) -> None:
        """Add all the steps of another lesson."""
        keys = {key: f"run {len(self.runs) + number}" for number, key in enumerate(lesson.runs, 1)}
        self.runs |= {keys[key]: run for key, run in lesson.runs.items()}
        if not self.steps:
            self.name.setText(lesson.title)
        for step in lesson.steps[: MAX_STEPS - len(self.steps)]:
            self._insert(len(self.steps), replace(step, runs=[keys[key] for key in step.runs]))

    def save(self) -> None:
        if path := dialogs.file_to_save(self, "Save my lesson", f"my{lessons.SUFFIX}"):
            said = f"Saved {path.name}. It holds all that it needs."
            save = partial(lessons.save, self.lesson, path)
            self.writer.ask(save, lambda _: self.status.setText(said), patient=True)

    def autosave_items(self) -> Items:
        lesson = self.lesson
        item = AutosaveItem(DRAFT, (lesson.title, lesson.steps), partial(lessons.save, lesson))
        return {self: item} if self.steps else {}

    def restore(self, autosave: Autosave) -> None:
        """The drafts of several copies become one, if it has room for them."""

        def take(drafts: dict[Path, Lesson]) -> None:
            for path, lesson in drafts.items():
                if lessons.fit([*self.steps, *lesson.steps]):
                    self.take(lesson)
                    autosave.own(path, path)

        autosave.restore(DRAFT, lessons.load, take)

    def _insert(self, at: int, step: Step) -> None:
        self.steps.insert(at, step)
        self._list(at)

    def _move(self, by: int) -> None:
        at = self.list.currentRow()
        if 0 <= at + by < len(self.steps):
            self._insert(at + by, self.steps.pop(at))

    def _remove(self) -> None:
        at = self.list.currentRow()
        self._removed.append((at, self.steps.pop(at)))
        self._list(min(at, len(self.steps) - 1))

    def _bring_back(self) -> None:
        at, step = self._removed.pop()
        self._insert(min(at, len(self.steps)), step)

    def _list(self, selected: int) -> None:
        self.list.blockSignals(True)
        self.list.clear()
        self.list.addItems([f"{number}. {step.title}" for number, step in enumerate(self.steps, 1)])
        self.list.setCurrentRow(selected)
        self.list.blockSignals(False)
        for part in (
            self._details,
            self.up,
            self.down,
            self.remove,
            self.present,
            self.save_button,
        ):
            part.setEnabled(bool(self.steps))
        self.bring_back.setEnabled(bool(self._removed))
        self.status.setText("Set up any view, and press Ctrl+L to add that moment.")
        self._show_step()

    def _show_step(self) -> None:
        if (at := self.list.currentRow()) < 0:
            return
        step = self.steps[at]
        for part in (self.text, self.panels):
            part.blockSignals(True)
        self.title.setText(step.title)
        self.text.setPlainText(step.text)
        self.question.setText(step.question)
        self.options.setText("; ".join(step.options))
        self.panels.clear()
        for page in (*step.panels, *step.unticked):
            state = Qt.CheckState.Checked if page in step.panels else Qt.CheckState.Unchecked
            item = QListWidgetItem(
                TITLES.get(page, page.replace("-", " ").capitalize()), self.panels
            )
            item.setCheckState(state)
            item.setData(_ID, page)
        for part in (self.text, self.panels):
            part.blockSignals(False)

    def _edit(self) -> None:
        at, text = self.list.currentRow(), self.text.toPlainText()
        if len(text) > MAX_TEXT:
            self.text.undo()
            self.text.moveCursor(QTextCursor.MoveOperation.End)
            self.status.setText(f"A step's text can have {MAX_TEXT:,} characters. Split it in two.")
            return
        items = [self.panels.item(index) for index in range(self.panels.count())]
        ticked = [item.data(_ID) for item in items if item.checkState() == Qt.CheckState.Checked]
        self.steps[at] = replace(
            self.steps[at],
            title=self.title.text(),
            text=text,
            question=self.question.text(),
            options=[part.strip() for part in self.options.text().split(";") if part.strip()],
            panels=ticked,
            unticked=[item.data(_ID) for item in items if item.data(_ID) not in ticked],
        )
        self.list.item(at).setText(f"{at + 1}. {self.title.text()}")
