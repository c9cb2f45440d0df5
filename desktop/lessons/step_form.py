"""The fields of one step, on three tabs. Only those that this kind of step has are shown."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

from PySide6.QtCore import QSignalBlocker, Qt, Signal
from PySide6.QtGui import QTextCursor
from PySide6.QtWidgets import (
    QDoubleSpinBox,
    QFormLayout,
    QLineEdit,
    QListWidget,
    QListWidgetItem,
    QPlainTextEdit,
    QStackedWidget,
    QWidget,
)

from ai.lessons import lesson as lessons
from ai.lessons.lesson import CLOSING, MAX_ITEMS, MAX_TEXT, OPENING, Step, letter
from desktop.widgets.controls import STRETCH, Choice, Segments, column, label, row
from desktop.widgets.page import TITLES

_ID = Qt.ItemDataRole.UserRole
NONE = "none"
LIVE = {
    NONE: "The saved run",
    lessons.START: "Train it live, at once",
    lessons.WAIT: "Train it live, on Space or Next",
    lessons.USE: "The run that was trained live",
}
LISTS = {OPENING: ("aims", "reading"), CLOSING: ("recap", "exercises")}
"""The lesson's own fields, by the slide that shows them."""
Lists = Mapping[str, Sequence[str]]


def _box(hint: str) -> QPlainTextEdit:
    return QPlainTextEdit(tabChangesFocus=True, placeholderText=hint)


def _lines(box: QPlainTextEdit) -> tuple[str, ...]:
    return tuple(filter(None, map(str.strip, box.toPlainText().split("\n"))))


class StepForm(QWidget):
    edited = Signal()
    refused = Signal(str)

    def __init__(self) -> None:
        super().__init__()
        self.title, self.question = QLineEdit(maxLength=MAX_TEXT), QLineEdit(maxLength=MAX_TEXT)
        self.question.setPlaceholderText("Optional. It covers the first panel")
        self.text = _box(r"Markdown. An equation goes between dollars: $\alpha^2$")
        self.options, self.why = _box("One on each line"), _box("Shown with the right option")
        self.notes = _box("For the presenter's window and the web page")
        self.description = _box("What it shows, for someone who cannot see it")
        self.lists = {key: _box("One on each line") for keys in LISTS.values() for key in keys}
        self.lists["exercises"].setPlaceholderText("A name on each line, such as td")
        self.minutes = QDoubleSpinBox(maximum=lessons.MAX_MINUTES, decimals=2, singleStep=0.5)
        self.right, self.live = Choice("The right option", {}), Choice("The run to show", LIVE)
        self._offered: tuple[str, ...] = ()
        self.panels = QListWidget()
        self.panels.setDragDropMode(QListWidget.DragDropMode.InternalMove)
        self._room = label(
            "The projector shows as many as fit, from the top. Drag to reorder.", "muted", wrap=True
        )
        own = {key.capitalize(): box for key, box in self.lists.items()}
        shown = {"Panels": self.panels, "": self._room, "Run": self.live}
        pages: dict[str, dict[str, QWidget]] = {
            "Step": {"Title": self.title, **own, "Text": self.text, **shown},
            "Question": {
                "Question": self.question,
                "Options": self.options,
                "Right": self.right,
                "Why": self.why,
            },
            "Notes": {"Minutes": self.minutes, "Notes": self.notes, "Picture": self.description},
        }
        self.tabs, stack = (
            Segments("Part of the step", {name.lower(): name for name in pages}),
            QStackedWidget(),
        )
        self._forms: dict[QWidget, QFormLayout] = {}
        for parts in pages.values():
            stack.addWidget(page := QWidget())
            form = QFormLayout(page)
            for name, part in parts.items():
                form.addRow(name, part)
                self._forms[part] = form
        self.setLayout(column(row(self.tabs, STRETCH), stack))
        self._show_rows(Step("", ""))

        self.tabs.chosen.connect(lambda id_: stack.setCurrentIndex([*self.tabs.buttons].index(id_)))
        for box in self.findChildren(QPlainTextEdit):
            box.textChanged.connect(lambda box=box: self._check(box))
        for signal in (
            *(self.title.textEdited, self.question.textEdited, self.minutes.valueChanged),
            *(self.right.chosen, self.live.chosen),
            *(self.panels.itemChanged, self.panels.model().rowsMoved),
        ):
            signal.connect(lambda *_: self.edited.emit())

    def show_step(self, step: Step, lists: Lists) -> None:
        with QSignalBlocker(self):
            self.title.setText(step.title)
            self.question.setText(step.question)
            self.minutes.setValue(step.minutes)
            for key in ("text", "why", "notes", "description"):
                getattr(self, key).setPlainText(getattr(step, key))
            self.options.setPlainText("\n".join(step.options))
            for key, box in self.lists.items():
                box.setPlainText("\n".join(lists[key]))
            self.right.select(NONE if step.answer is None else str(step.answer))
            self.live.select(step.live or NONE)
            self.panels.clear()
            for page in (*step.panels, *step.unticked):
                title = TITLES.get(page, page.replace("-", " ").capitalize())
                item, is_ticked = QListWidgetItem(title, self.panels), page in step.panels
                item.setCheckState(Qt.CheckState.Checked if is_ticked else Qt.CheckState.Unchecked)
                item.setData(_ID, page)
        self._show_rows(step)

    def read(self, step: Step) -> tuple[Step, Lists]:
        """The step with what has been typed, and the lesson's own fields."""
        items = [self.panels.item(index) for index in range(self.panels.count())]
        ticked = [item.data(_ID) for item in items if item.checkState() == Qt.CheckState.Checked]
        changed = replace(
            step,
            title=self.title.text(),
            text=self.text.toPlainText(),
            question=self.question.text(),
            options=_lines(self.options),
            answer=None if self.right.value == NONE else int(self.right.value),
            why=self.why.toPlainText(),
            notes=self.notes.toPlainText(),
            minutes=self.minutes.value(),
            description=self.description.toPlainText(),
            live="" if self.live.value == NONE else self.live.value,
            panels=ticked,
            unticked=[item.data(_ID) for item in items if item.data(_ID) not in ticked],
        )
        return changed, {key: _lines(box) for key, box in self.lists.items()}

    def _show_rows(self, step: Step) -> None:
        rows: dict[QWidget, bool] = dict.fromkeys(
            (self.panels, self._room, self.description), not step.is_slide
        )
        rows |= {box: key in LISTS.get(step.view, ()) for key, box in self.lists.items()}
        for part, is_shown in (rows | {self.live: bool(step.runs)}).items():
            self._forms[part].setRowVisible(part, is_shown)
        self._offer_options()

    def _offer_options(self) -> None:
        lettered = {
            str(at): f"{letter(at)}: {each}" for at, each in enumerate(_lines(self.options))
        }
        chosen, before, self._offered = self.right.value, self._offered, _lines(self.options)
        if chosen.isdigit() and int(chosen) < len(before):
            # The mark follows its option as lines come and go, and stays while it is reworded.
            right = before[int(chosen)]
            is_reworded = len(before) == len(lettered) and (
                right not in self._offered or self._offered[int(chosen)] == right
            )
            if not is_reworded:
                chosen = str(self._offered.index(right)) if right in self._offered else NONE
        self.right.offer({NONE: "The next step tells", **lettered})
        self.right.select(chosen if chosen in lettered else NONE)

    def _check(self, box: QPlainTextEdit) -> None:
        is_list = box is self.options or box in self.lists.values()
        longest = max(map(len, _lines(box) if is_list else [box.toPlainText()]), default=0)
        if longest > MAX_TEXT or (is_list and len(_lines(box)) > MAX_ITEMS):
            box.undo()
            box.moveCursor(QTextCursor.MoveOperation.End)
            limits = f"A text can have {MAX_TEXT:,} characters, and a list {MAX_ITEMS} lines."
            self.refused.emit(f"{limits} Split it in two.")
            return
        if box is self.options:
            self._offer_options()
        self.edited.emit()
