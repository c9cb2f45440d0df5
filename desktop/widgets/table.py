"""A page that is a table of text and numbers."""

from collections.abc import Sequence
from dataclasses import dataclass

from PySide6.QtCore import QSize, Qt, Signal
from PySide6.QtGui import QColor
from PySide6.QtWidgets import QAbstractItemView, QHeaderView, QTableWidget, QTableWidgetItem

from desktop.shell.theme import theme
from desktop.widgets.canvas import as_tip
from desktop.widgets.controls import column, dressed
from desktop.widgets.page import Page, Scene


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


class TablePage(Page[Scene]):
    """Call `fill` from `refresh`. Text is shown as it is, whatever it contains."""

    ticked = Signal(int, bool)
    renamed = Signal(int, str)
    selected = Signal(int)
    activated = Signal(int)
    """A double click, or Enter."""

    def __init__(self) -> None:
        super().__init__()
        self.view = dressed(QTableWidget(), name=self.title)
        self.view.setShowGrid(False)
        self.view.setWordWrap(False)
        self.view.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.view.setTabKeyNavigation(False)
        self.view.setSelectionBehavior(QAbstractItemView.SelectionBehavior.SelectRows)
        self.view.setSelectionMode(QAbstractItemView.SelectionMode.SingleSelection)
        self.view.verticalHeader().hide()
        header = self.view.horizontalHeader()
        header.setDefaultAlignment(Qt.AlignmentFlag.AlignLeft)
        header.setHighlightSections(False)
        header.setStretchLastSection(True)
        header.setSectionResizeMode(QHeaderView.ResizeMode.Interactive)
        self.setLayout(column(self.view))
        self._names: Sequence[str] = ()
        self._rows: list[list[Cell]] = []
        self.view.itemChanged.connect(self._edited)
        self.view.currentCellChanged.connect(lambda row: self.selected.emit(row))
        self.view.cellActivated.connect(lambda row: self.activated.emit(row))

    def fill(self, names: Sequence[str], rows: Sequence[Sequence[object]]) -> None:
        """Cells that have not changed are left alone, and so is one that is being edited."""
        old, view = self._rows, self.view
        self._names = names
        self._rows = [[c if isinstance(c, Cell) else Cell(str(c), c) for c in row] for row in rows]
        view.blockSignals(True)
        view.setIconSize(QSize(theme.px(10), theme.px(10)))
        view.setColumnCount(len(names))
        view.setRowCount(len(rows))
        view.setHorizontalHeaderLabels(list(names))
        view.verticalHeader().setDefaultSectionSize(theme.type_size(13) + theme.px(14))
        for row, cells in enumerate(self._rows):
            for index, cell in enumerate(cells):
                if row >= len(old) or old[row][index : index + 1] != [cell]:
                    view.setItem(row, index, _item(cell))
        view.blockSignals(False)
        for index in range(len(names) - 1):
            cells_need = min(view.sizeHintForColumn(index), 18 * theme.type_size(13))
            wanted = max(cells_need, view.horizontalHeader().sectionSizeHint(index))
            view.setColumnWidth(index, wanted + theme.px(6))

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
