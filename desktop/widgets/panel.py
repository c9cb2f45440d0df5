"""Panels: titled boxes that hold pages, and the grid that holds them."""

import re
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import partial
from typing import Any

from PySide6.QtCore import QPoint, Signal
from PySide6.QtGui import QContextMenuEvent, QGuiApplication, QResizeEvent
from PySide6.QtWidgets import QFrame, QMenu, QSizePolicy, QStackedWidget, QWidget

from ai.lab.errors import UserError
from ai.lab.output import write_table
from desktop.shell import dialogs
from desktop.widgets.canvas import Canvas
from desktop.widgets.controls import STRETCH, Caption, button, column, row
from desktop.widgets.page import Page
from desktop.widgets.pictures import image_of, save_picture

MOST_STRETCH = 1.6


class _Mount(QWidget):
    """Holds a page, and puts margins round a drawing that would be pulled out of shape."""

    def __init__(self, page: Page[Any]) -> None:
        super().__init__()
        self._page = page

    def resizeEvent(self, event: QResizeEvent) -> None:
        if isinstance(self._page, Canvas):
            aspect, width, height = (
                self._page.design[0] / self._page.design[1],
                self.width(),
                self.height(),
            )
            side = max(0, int(width - height * aspect * MOST_STRETCH) // 2)
            top = max(0, int(height - width / aspect * MOST_STRETCH) // 2)
            self.setContentsMargins(side, top, side, top)


class Panel(QFrame):
    """Shows one of its pages. The title opens a menu of the others, an explanation and exports."""

    refused = Signal(str)

    def __init__(self, *pages: Page[Any]) -> None:
        super().__init__()
        self.setObjectName("panel")
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Ignored)
        self.pages = pages
        self._title = button("", self._open_menu, style="title")
        self._note = Caption("note")
        self._note.setContentsMargins(0, 0, 8, 0)
        self._about = button("?", self._explain, "What is this?", "quiet")
        self.enlarge = button(
            "↗", tip="Fill the window, or show all the panels again (Escape)", style="quiet"
        )
        self.enlarge.setAccessibleName("Fill the window, or go back")
        self._about.setAccessibleName("What is this?")
        self._stack = QStackedWidget()
        for page in pages:
            holder = _Mount(page)
            for control in page.controls:
                control.setProperty("small", True)
            footer = [row(*page.controls, STRETCH, gap=6)] if page.controls else []
            holder.setLayout(column((page, 1), *footer, gap=4))
            self._stack.addWidget(holder)
            page.captioned.connect(self._caption)
            page.refused.connect(self.refused)
        header = row(self._title, (self._note, 1), self._about, self.enlarge, gap=2)
        body = row(self._stack, margins=(5, 0, 5, 0))
        self.setLayout(column(header, (body, 1), gap=3, margins=(7, 6, 7, 8)))
        self._caption()

    @property
    def page(self) -> Page[Any]:
        return self.pages[self._stack.currentIndex()]

    def turn_to(self, page: Page[Any]) -> None:
        self._stack.setCurrentIndex(self.pages.index(page))
        self._caption()

    def menu(self) -> QMenu:
        menu = QMenu(self)
        menu.aboutToHide.connect(menu.deleteLater)
        for page in self.pages if len(self.pages) > 1 else ():
            action = menu.addAction(page.title, partial(self.turn_to, page))
            action.setCheckable(True)
            action.setChecked(page is self.page)
        menu.addSeparator()
        export = menu.addMenu("Take out") if len(self.pages) > 1 else menu
        export.addAction("Copy picture", self._copy)
        export.addAction("Save as PNG…", partial(self._save, ".png"))
        export.addAction("Save as SVG…", partial(self._save, ".svg"))
        if self.page.table():
            export.addAction("Save numbers as CSV…", partial(self._save, ".csv"))
        return menu

    def contextMenuEvent(self, event: QContextMenuEvent) -> None:
        self.menu().popup(event.globalPos())

    def _open_menu(self) -> None:
        self.menu().popup(self._title.mapToGlobal(QPoint(0, self._title.height())))

    def _explain(self) -> None:
        dialogs.explain(self._about, f"### {self.page.title}\n\n{self.page.about}")

    def _caption(self) -> None:
        more = "  ▾" if len(self.pages) > 1 else ""
        self._title.setText(self.page.heading.replace("&", "&&") + more)
        self._note.setText(self.page.note)
        self._about.setVisible(bool(self.page.about))

    @contextmanager
    def _bare(self) -> Iterator[None]:
        """Without the buttons, which mean nothing in a picture."""
        shown = [part for part in (self._about, self.enlarge) if part.isVisible()]
        for part in shown:
            part.hide()
        try:
            yield
        finally:
            for part in shown:
                part.show()

    def _copy(self) -> None:
        with self._bare():
            QGuiApplication.clipboard().setImage(image_of(self))

    def _save(self, suffix: str) -> None:
        name = re.sub(r"\W+", "-", self.page.title.lower()) + suffix
        if path := dialogs.file_to_save(self, f"Save {self.page.title}", name):
            try:
                if suffix == ".csv":
                    write_table(path, self.page.table())
                else:
                    with self._bare():
                        save_picture(self, path)
            except UserError as error:
                self.refused.emit(str(error))


MOST_IN_A_ROW = 3
Row = Sequence[tuple[Panel, int]]
"""Panels from left to right, each with its share of the width."""


class Panels(QWidget):
    """Rows of panels, of which a few can be singled out to fill the room side by side."""

    refused = Signal(str)
    chosen = Signal(list)
    """The user wants only the pages with these titles, or with none, all the panels."""

    def __init__(self, *rows: Row, heights: Sequence[int] = (63, 37)) -> None:
        super().__init__()
        self.rows = [[panel for panel, _ in panels] for panels in rows]
        self.panels = [panel for panels in self.rows for panel in panels]
        self._plan = list(zip(rows, heights, strict=False))
        self._lines = [row(gap=10) for _ in rows]
        self._shown: Sequence[Panel] | None = None
        self._column = column(*self._lines, gap=10)
        self.setLayout(self._column)
        for panel in self.panels:
            panel.enlarge.clicked.connect(partial(self._enlarge, panel))
            panel.refused.connect(self.refused)
        self.show_only([])

    @property
    def pages(self) -> list[Page[Any]]:
        return [page for panel in self.panels for page in panel.pages]

    def present(self, scene: object) -> None:
        for page in self.pages:
            page.present(scene)

    def turn_to(self, page: Page[Any]) -> None:
        next(panel for panel in self.panels if page in panel.pages).turn_to(page)

    def holding(self, titles: Sequence[str], turn: bool) -> list[Panel]:
        """The panels that have pages with these titles, turned to them if asked."""
        found = {
            panel: page
            for title in titles
            for panel in self.panels
            for page in panel.pages
            if page.title == title
        }
        for panel, page in found.items() if turn else ():
            panel.turn_to(page)
        return list(found)

    def show_only(self, panels: Sequence[Panel]) -> None:
        """None, or more than fit in one row, keep their usual places."""
        if panels == self._shown:
            return
        self._shown, plan = panels, self._plan
        if self._is_reduced and len(panels) <= MOST_IN_A_ROW:
            plan = [([(panel, min(panel.page.design[0], 600)) for panel in panels], 1)]
        for index, line in enumerate(self._lines):
            members, height = plan[index] if index < len(plan) else ((), 0)
            while line.takeAt(0):
                pass
            for panel, share in members:
                line.addWidget(panel, share)
            self._column.setStretch(index, height)
        for panel in self.panels:
            panel.setVisible(panel in (panels or self.panels))
            panel.enlarge.setText("↙" if self._is_reduced else "↗")

    @property
    def _is_reduced(self) -> bool:
        return 0 < len(self._shown or ()) < len(self.panels)

    def _enlarge(self, panel: Panel) -> None:
        self.chosen.emit([] if self._is_reduced else [panel.page.title])
