"""Finding numbers that the window cuts off, by Qt's own measure of what it draws."""

from contextlib import contextmanager
from unittest.mock import patch

from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QFontMetrics
from PySide6.QtWidgets import QLabel, QPushButton, QStyle, QStyleOptionViewItem, QWidget

from desktop.widgets.canvas import Canvas
from desktop.widgets.controls import Button, Caption
from desktop.widgets.fitting import numbers
from desktop.widgets.pen import Pen
from desktop.widgets.table import LINE_BREAK, TablePage


def clipped(window):
    """A line for each visible text of which a number is cut or left out."""
    found = []
    for widget in window.findChildren(QWidget):
        if not widget.isVisible():
            continue
        if isinstance(widget, Canvas):
            with _written(found, widget.title):
                widget.grab()
        elif isinstance(widget, TablePage):
            found += _in_table(widget)
        elif isinstance(widget, QLabel | QPushButton) and not _is_whole(widget):
            found.append(f"{type(widget).__name__}: {widget.text()}")
    return found


@contextmanager
def _written(found, title):
    write = Pen._write

    def watched(pen, rect, flags, text):
        painter = pen.painter
        box = painter.boundingRect(rect, int(flags), text)
        # A line's box is taller than its digits.
        spare = painter.fontMetrics().descent()
        box = painter.transform().mapRect(box.adjusted(1, spare, -1, -spare))
        page = pen._page.mapRect(QRectF(0, 0, pen.width, pen.height))
        if numbers(text) and not page.adjusted(-0.5, -0.5, 0.5, 0.5).contains(box):
            found.append(f"{title}: {text}")
        write(pen, rect, flags, text)

    with patch.object(Pen, "_write", watched):
        yield


def _is_whole(widget):
    if not numbers(widget.text()):
        return True
    inside, rect = widget, widget.rect()
    while parent := inside.parentWidget():
        rect.translate(inside.pos())
        if parent.objectName() == "qt_scrollarea_viewport":
            break
        if not parent.rect().contains(rect):
            return False
        inside = parent
    if isinstance(widget, Caption | Button) and (fitted := widget.fitted()):
        return numbers(fitted[1]) == numbers(widget.text())
    if widget.hasHeightForWidth():
        return widget.heightForWidth(widget.width()) <= widget.height()
    return widget.sizeHint().width() <= widget.width()


def _in_table(page):
    view, header = page.view, page.view.horizontalHeader()
    if header.length() > view.viewport().width():
        yield f"{page.title}: wider than its panel"
    for column in range(view.columnCount()):
        text = view.horizontalHeaderItem(column).text()
        if text and header.sectionSizeFromContents(column).width() > view.columnWidth(column):
            yield f"{page.title}: {text}"
        for row in range(view.rowCount()):
            if view.isRowHidden(row):
                continue
            index, option = view.model().index(row, column), QStyleOptionViewItem()
            view.initViewItemOption(option)
            page.cells.initStyleOption(option, index)
            option.rect = view.visualRect(index)
            room = view.style().subElementRect(QStyle.SubElement.SE_ItemViewItemText, option, view)
            margin = view.style().pixelMetric(QStyle.PixelMetric.PM_FocusFrameHMargin) + 1
            shown = option.text.replace(LINE_BREAK, "\n")
            needed = QFontMetrics(view.font()).size(Qt.TextFlag.TextExpandTabs, shown)
            fits = needed.width() <= room.width() - 2 * margin and needed.height() <= room.height()
            if numbers(index.data()) and not (fits and numbers(shown) == numbers(index.data())):
                yield f"{page.title}: {index.data()} as {shown!r}"
