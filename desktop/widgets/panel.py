"""Panels: titled boxes that hold pages, and the grid that holds them."""

import re
from collections.abc import Sequence
from functools import partial
from typing import Any

from PySide6.QtCore import QPoint, Signal
from PySide6.QtGui import QContextMenuEvent, QGuiApplication
from PySide6.QtWidgets import QFrame, QMenu, QSizePolicy, QStackedWidget, QWidget

from ai.lab.errors import UserError
from ai.lab.output import write_table
from desktop.shell import dialogs
from desktop.widgets.controls import STRETCH, Caption, button, column, row
from desktop.widgets.page import Page
from desktop.widgets.pictures import image_of, save_picture


class Panel(QFrame):
    """Shows one of its pages. The title opens a menu of the others, an explanation and exports."""

    enlarged = Signal(bool)
    refused = Signal(str)

    def __init__(self, *pages: Page[Any]) -> None:
        super().__init__()
        self.setObjectName("panel")
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Ignored)
        self.pages = pages
        self._title = button("", self._open_menu, style="title")
        self._note = Caption()
        self._note.setContentsMargins(0, 0, 8, 0)
        self._about = button("?", self._explain, "What is this?", "quiet")
        self.enlarge = button("↗", tip="Fill the window, or go back", style="quiet")
        self.enlarge.setCheckable(True)
        self.enlarge.toggled.connect(self.enlarged)
        self.enlarge.toggled.connect(lambda on: self.enlarge.setText("↙" if on else "↗"))
        self._stack = QStackedWidget()
        for page in pages:
            holder = QWidget()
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
        export.addAction(
            "Copy picture", lambda: QGuiApplication.clipboard().setImage(image_of(self))
        )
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

    def _save(self, suffix: str) -> None:
        name = re.sub(r"\W+", "-", self.page.title.lower()) + suffix
        if path := dialogs.file_to_save(self, f"Save {self.page.title}", name):
            try:
                if suffix == ".csv":
                    write_table(path, self.page.table())
                else:
                    save_picture(self, path)
            except UserError as error:
                self.refused.emit(str(error))


Row = Sequence[tuple[Panel, int]]
"""Panels from left to right, each with its share of the width."""


class Panels(QWidget):
    """Rows of panels, of which any one can be enlarged to fill them all."""

    refused = Signal(str)

    def __init__(self, *rows: Row, heights: Sequence[int] = (63, 37)) -> None:
        super().__init__()
        self.panels = [panel for panels in rows for panel, _ in panels]
        self._rows = [QWidget() for _ in rows]
        for holder, panels in zip(self._rows, rows, strict=True):
            holder.setLayout(row(*panels, gap=10))
        self.setLayout(column(*zip(self._rows, heights, strict=False), gap=10))
        for panel in self.panels:
            panel.enlarged.connect(partial(self._enlarge, panel))
            panel.refused.connect(self.refused)

    @property
    def pages(self) -> list[Page[Any]]:
        return [page for panel in self.panels for page in panel.pages]

    def present(self, scene: object) -> None:
        for page in self.pages:
            page.present(scene)

    def turn_to(self, page: Page[Any]) -> None:
        next(panel for panel in self.panels if page in panel.pages).turn_to(page)

    def restore(self) -> None:
        for panel in self.panels:
            panel.enlarge.setChecked(False)

    def _enlarge(self, chosen: Panel, is_enlarged: bool) -> None:
        for panel in self.panels:
            panel.setVisible(panel is chosen or not is_enlarged)
        for holder in self._rows:
            holder.setVisible(holder is chosen.parent() or not is_enlarged)
