"""A lecturer's own lesson: moments added from the window, reordered, and saved as one file."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

from PySide6.QtWidgets import (
    QDialog,
    QLineEdit,
    QListWidget,
    QMenu,
    QWidget,
)

from ai.lab.errors import UserError
from ai.lab.files import AnyRun
from ai.lessons import lesson as lessons
from ai.lessons.lesson import CLOSING, MAX_ITEMS, MAX_STEPS, MAX_TEXT, OPENING, SLIDE, Lesson, Step
from desktop.base import dialogs
from desktop.base.keys import native
from desktop.base.worker import Worker
from desktop.lessons.staging import capture
from desktop.lessons.step_form import LISTS, Lists, StepForm
from desktop.tab import Tab
from desktop.views.autosave import Autosave, AutosaveItem, Items
from desktop.widgets.controls import button, column, label, row

SLIDES = {
    SLIDE: "Text",
    OPENING: "Opening: aims and reading",
    CLOSING: "Closing: recap and exercises",
}
DRAFT = f"mine{lessons.SUFFIX}"


class LessonEditor(QDialog):
    def __init__(self, parent: QWidget, present: Callable[[Lesson, int], object]) -> None:
        super().__init__(parent)
        self.setWindowTitle("My lesson")
        self.steps: list[Step] = []
        self.runs: dict[str, AnyRun] = {}
        self.writer = Worker(self)
        self._removed: list[tuple[int, Step]] = []
        self.lists: Lists = {key: () for keys in LISTS.values() for key in keys}
        """The lesson's aims, reading, recap and exercises."""
        self.name, self.form = QLineEdit("My lesson", maxLength=MAX_TEXT), StepForm()
        self.name.setAccessibleName("The lesson's title")
        self.list, self.status = QListWidget(), label(style="muted", wrap=True)
        self.new = button("Add a slide  ▾")
        self.new.setMenu(QMenu(self))
        for view, text in SLIDES.items():
            self.new.menu().addAction(text, partial(self.add_slide, view))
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
        left = column(self.list, row(self.up, self.down, self.remove, self.bring_back))
        foot = row(self.new, (self.status, 1), self.present, self.save_button)
        body = row((left, 2), (self.form, 3))
        self.setLayout(
            column(row(label("Lesson"), self.name), (body, 1), foot, margins=(14, 14, 14, 14))
        )
        dialogs.size_to_fit(self, 900, 540)

        self.writer.refused.connect(self.status.setText)
        self.list.currentRowChanged.connect(lambda _: self._show_step())
        self.form.edited.connect(self._edit)
        self.form.refused.connect(self.status.setText)
        self._list(0)

    @property
    def lesson(self) -> Lesson:
        lists: dict[str, Any] = dict(self.lists)
        return Lesson(self.name.text(), list(self.steps), dict(self.runs), **lists)

    def add(self, tab: Tab) -> None:
        """Add what a tab shows, after the selected step."""
        try:
            if step := capture(tab, self.runs):
                self._add(step, self.list.currentRow() + 1)
        except UserError as error:
            assert tab.view
            tab.view.refuse(str(error))

    def add_slide(self, view: str) -> None:
        """The opening goes first and the closing last."""
        titles = {OPENING: self.name.text(), CLOSING: "What we saw"}
        at = {OPENING: 0, CLOSING: len(self.steps)}.get(view, self.list.currentRow() + 1)
        self._add(Step(titles.get(view, "A slide"), "", view=view), at)

    def take(self, lesson: Lesson) -> None:
        """Add all the steps of another lesson."""
        keys = {key: f"run {len(self.runs) + number}" for number, key in enumerate(lesson.runs, 1)}
        self.runs |= {keys[key]: run for key, run in lesson.runs.items()}
        if not self.steps:
            self.name.setText(lesson.title)
        self.lists = {
            key: tuple(dict.fromkeys([*(own if self.steps else ()), *getattr(lesson, key)]))[
                :MAX_ITEMS
            ]
            for key, own in self.lists.items()
        }
        for step in lesson.steps[: MAX_STEPS - len(self.steps)]:
            self._insert(len(self.steps), replace(step, runs=[keys[key] for key in step.runs]))

    def save(self) -> None:
        if path := dialogs.file_to_save(self, "Save my lesson", f"my{lessons.SUFFIX}"):
            said = f"Saved {path.name}. It holds all that it needs."
            save = partial(lessons.save, self.lesson, path)
            self.writer.ask(save, lambda _: self.status.setText(said), patient=True)

    def autosave_items(self) -> Items:
        lesson = self.lesson
        item = AutosaveItem(
            DRAFT, (lesson.title, lesson.steps, self.lists), partial(lessons.save, lesson)
        )
        return {self: item} if self.steps else {}

    def restore(self, autosave: Autosave) -> None:
        """The drafts of several copies become one, if it has room for them."""

        def take(drafts: dict[Path, Lesson]) -> None:
            for path, lesson in drafts.items():
                if lessons.fit([*self.steps, *lesson.steps]):
                    self.take(lesson)
                    autosave.own(path, path)

        autosave.restore(DRAFT, lessons.load, take)

    def _add(self, step: Step, at: int) -> None:
        if lessons.fit([*self.steps, step]):
            self._insert(at, step)
        else:
            self.status.setText("That would make the lesson too large to save. Begin another.")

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
            self.form,
            self.up,
            self.down,
            self.remove,
            self.present,
            self.save_button,
        ):
            part.setEnabled(bool(self.steps))
        self.bring_back.setEnabled(bool(self._removed))
        self.status.setText(native("Set up any view, and press Ctrl+L to add that moment."))
        self._show_step()

    def _show_step(self) -> None:
        if (at := self.list.currentRow()) >= 0:
            self.form.show_step(self.steps[at], self.lists)

    def _edit(self) -> None:
        if (at := self.list.currentRow()) >= 0:
            self.steps[at], self.lists = self.form.read(self.steps[at])
            self.list.item(at).setText(f"{at + 1}. {self.steps[at].title}")
