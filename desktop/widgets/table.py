"""A page that is a table of text and numbers."""

from collections.abc import Sequence
from dataclasses import dataclass

from PySide6.QtCore import QEvent, QModelIndex, QPersistentModelIndex, QSize, Qt, Signal
from PySide6.QtGui import QColor, QPainter, QResizeEvent
from PySide6.QtWidgets import (
    QAbstractItemView,
    QHeaderView,
    QStyledItemDelegate,
    QStyleOptionViewItem,
    QTableWidget,
    QTableWidgetItem,
)

from desktop.base.theme import theme
from desktop.widgets.canvas import as_tip
from desktop.widgets.columns import Layout, Table, lay_out
from desktop.widgets.controls import column, styled
from desktop.widgets.page import Page, Scene

Index = QModelIndex | QPersistentModelIndex
LINE_BREAK = "\u2028"


@dataclass(frozen=True)
class Cell:
    """For a cell that is more than its text. Any other value is shown with `str`."""

    text: str
    value: object = None
    """What a CSV gets in place of the text."""
    colour: QColor | None = None
    """Of a swatch before the text."""
    ticked: bool | None = None
    """With a tick box, which is in this state."""
    editable: bool = False


class _Cells(QStyledItemDelegate):
    """Draws cells as they were laid out. Qt's own would cut a line anywhere, a number too."""

    layout: Layout | None = None

    def initStyleOption(self, option: QStyleOptionViewItem, index: Index) -> None:  # noqa: N802
        super().initStyleOption(option, index)
        if self.layout and index.column() < len(self.layout.widths):
            option.text = LINE_BREAK.join(self.layout.lines(option.text, index.column()))

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        view = self.parent()
        assert isinstance(view, QTableWidget)
        # The row that the bottom edge would slice is left for the next scroll.
        if option.rect.bottom() < view.viewport().height() or option.rect.top() <= 0:
            super().paint(painter, option, index)


class TablePage(Page[Scene]):
    """Call `fill` from `refresh`. Text is shown as it is, whatever it contains.

    It never scrolls sideways: text is wrapped, and then made smaller, until every column fits.
    """

    ticked = Signal(int, bool)
    renamed = Signal(int, str)
    selected = Signal(int)
    activated = Signal(int)
    """A double click, or Enter."""

    def __init__(self) -> None:
        super().__init__()
        self.view = styled(QTableWidget(), name=self.title)
        self.view.setShowGrid(False)
        self.view.setWordWrap(False)
        self.view.setTextElideMode(Qt.TextElideMode.ElideNone)
        self.view.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.view.setVerticalScrollMode(QAbstractItemView.ScrollMode.ScrollPerItem)
        self.cells = _Cells(self.view)
        self.view.setItemDelegate(self.cells)
        self.view.verticalScrollBar().valueChanged.connect(lambda: self.view.viewport().update())
        self.view.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.view.setTabKeyNavigation(False)
        self.view.setSelectionBehavior(QAbstractItemView.SelectionBehavior.SelectRows)
        self.view.setSelectionMode(QAbstractItemView.SelectionMode.SingleSelection)
        self.view.verticalHeader().hide()
        self.view.verticalHeader().setMinimumSectionSize(0)
        header = self.view.horizontalHeader()
        header.setDefaultAlignment(Qt.AlignmentFlag.AlignLeft)
        header.setHighlightSections(False)
        header.setMinimumSectionSize(0)
        header.setSectionResizeMode(QHeaderView.ResizeMode.Fixed)
        self.setLayout(column(self.view))
        self._names: Sequence[str] = ()
        self._rows: list[list[Cell]] = []
        self._is_bare = False
        self._fitted: object = None
        self.view.itemChanged.connect(self._edited)
        self.view.currentCellChanged.connect(lambda row: self.selected.emit(row))
        self.view.cellActivated.connect(lambda row: self.activated.emit(row))

    def fill(self, names: Sequence[str], rows: Sequence[Sequence[object]]) -> None:
        """Cells that have not changed are left alone, and so is one that is being edited."""
        old, view = self._rows, self.view
        self._names = names
        self._rows = [[c if isinstance(c, Cell) else Cell(str(c), c) for c in row] for row in rows]
        view.blockSignals(True)
        view.setColumnCount(len(names))
        view.setRowCount(len(rows))
        for row, cells in enumerate(self._rows):
            for index, cell in enumerate(cells):
                if row >= len(old) or old[row][index : index + 1] != [cell]:
                    view.setItem(row, index, _item(cell))
        view.blockSignals(False)
        self._fit()

    def strip(self, is_bare: bool) -> None:
        self._is_bare = is_bare
        self._fit()

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._fit()

    def changeEvent(self, event: QEvent) -> None:
        if event.type() == QEvent.Type.StyleChange:
            self._fit()

    def _fit(self) -> None:
        view, rows, is_bare = self.view, self._rows, self._is_bare
        asked = (self._names, rows, is_bare, self.size(), theme.type_size(13), theme.zoom)
        if asked == self._fitted or not self._names:
            return
        self._fitted = asked
        # A picture has no use for a row that only waits to be ticked, or for an empty column.
        shown = [at for at, cells in enumerate(rows) if not (is_bare and _is_waiting(cells))]
        columns = [[rows[row][at] for row in shown] for at in range(len(self._names))]
        names = [
            "" if is_bare and shown and not any(cell.text for cell in cells) else name
            for name, cells in zip(self._names, columns, strict=True)
        ]
        icons = [max(map(_icons, cells), default=0) for cells in columns]
        table = Table(names, [[cell.text for cell in cells] for cells in columns], icons)
        layout = lay_out(table, self.width(), self.height(), is_bare or theme.projecting)
        self.cells.layout = layout
        sheet = f"QTableView, QHeaderView::section {{ font-size: {layout.size}px; }}"
        if sheet != view.styleSheet():
            view.setStyleSheet(sheet)
        view.setIconSize(QSize(theme.px(10), theme.px(10)))
        view.setHorizontalHeaderLabels(["\n".join(lines) for lines in layout.headings(names)])
        view.horizontalHeader().setFixedHeight(layout.head)
        for index, width in enumerate(layout.widths):
            view.setColumnWidth(index, width)
        heights = dict(zip(shown, layout.heights, strict=True))
        for row in range(len(rows)):
            view.setRowHidden(row, row not in heights)
            if row in heights:
                view.setRowHeight(row, heights[row])
        view.viewport().update()

    def select(self, row: int) -> None:
        """Without a signal."""
        if row != self.view.currentRow():
            self.view.blockSignals(True)
            self.view.selectRow(row)
            self.view.blockSignals(False)

    def table(self) -> Sequence[Sequence[object]]:
        rows = [[c.text if c.value is None else c.value for c in row] for row in self._rows]
        return [self._names, *rows] if rows else []

    def _edited(self, item: QTableWidgetItem) -> None:
        row, cell = item.row(), self._rows[item.row()][item.column()]
        is_ticked = item.checkState() == Qt.CheckState.Checked
        if cell.ticked is not None and is_ticked != cell.ticked:
            self.ticked.emit(row, is_ticked)
        elif item.text() != cell.text:
            self.renamed.emit(row, item.text())


def _is_waiting(cells: Sequence[Cell]) -> bool:
    return cells[0].ticked is False and not any(cell.text for cell in cells[1:])


def _icons(cell: Cell) -> int:
    """The width of a cell's tick box and swatch."""
    tick, swatch = theme.px(14) + 12, theme.px(10) + 8
    return tick * (cell.ticked is not None) + swatch * (cell.colour is not None)


def _item(cell: Cell) -> QTableWidgetItem:
    item, flag = QTableWidgetItem(cell.text), Qt.ItemFlag
    item.setToolTip(as_tip(cell.text) if len(cell.text) > 24 else "")
    flags = flag.ItemIsEnabled | flag.ItemIsSelectable
    if cell.ticked is not None:
        flags |= flag.ItemIsUserCheckable
        item.setCheckState(Qt.CheckState.Checked if cell.ticked else Qt.CheckState.Unchecked)
    item.setFlags(flags | flag.ItemIsEditable if cell.editable else flags)
    if cell.colour:
        item.setData(Qt.ItemDataRole.DecorationRole, cell.colour)
    return item
