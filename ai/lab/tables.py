"""The rows of a table, from the bytes that a web form or a spreadsheet saved."""

import csv
import io
import re
import zlib
from collections.abc import Iterator
from typing import NamedTuple
from xml.parsers import expat
from zipfile import BadZipFile, ZipFile

from ai.lab.errors import MISREAD, UserError

SUFFIXES = (".csv", ".tsv", ".txt", ".xlsx")
MAX_BYTES = 5 * 2**20
MAX_UNPACKED = 20 * 2**20
MAX_CELLS = 1_000_000
DELIMITERS = ",;\t|"
ENCODINGS = ["utf_8", "utf_16", "cp1252"]
"""Excel's. A class list has too few words to tell one legacy encoding from another."""
_ZIP, _OLD_OFFICE = b"PK\x03\x04", b"\xd0\xcf\x11\xe0"
_CURE = "Save the sheet as CSV, or as an .xlsx workbook with no password."


class Sheet(NamedTuple):
    rows: list[list[str]]
    """From row 1, empty ones included. They may differ in length."""
    delimiter: str = ""
    """Empty in a workbook."""


def sheets(content: bytes) -> Iterator[Sheet]:
    """Each visible sheet of a workbook, or text as each delimiter would split it.

    Only the caller knows which headings to expect, so it takes the one that has them.
    """
    if len(content) > MAX_BYTES:
        raise UserError(f"it is larger than the limit of {MAX_BYTES >> 20} MB.")
    if not content.strip():
        raise UserError("it is empty.")
    if content.startswith(_OLD_OFFICE):
        raise UserError(f"it is an .xls workbook, or has a password. {_CURE}")
    return _workbook(content) if content.startswith(_ZIP) else _text(content)


def _text(content: bytes) -> Iterator[Sheet]:
    if not (text := decode(content)):
        raise UserError("it is not text in UTF-8, UTF-16 or Windows-1252. Save it as CSV UTF-8.")
    for delimiter in DELIMITERS:
        lines = io.StringIO(text, newline="")
        try:
            rows = list(csv.reader(lines, delimiter=delimiter, skipinitialspace=True))
        except csv.Error:
            continue
        yield Sheet(rows, delimiter)


def _workbook(content: bytes) -> Iterator[Sheet]:
    from python_calamine import CalamineError, CalamineWorkbook, SheetVisibleEnum

    damaged = (BadZipFile, zlib.error, EOFError, RuntimeError, expat.ExpatError, CalamineError)
    try:
        book = CalamineWorkbook.from_filelike(_within_limits(content))
        for sheet in book.sheets_metadata:
            if sheet.visible == SheetVisibleEnum.Visible:
                found = book.get_sheet_by_name(sheet.name, load_merged_cells=False)
                rows = found.to_python(skip_empty_area=False)
                yield Sheet([list(map(_as_typed, row)) for row in rows])
    except (*damaged, *MISREAD) as error:
        raise UserError(f"it is damaged, or is no .xlsx workbook. {_CURE}") from error


def _as_typed(value: object) -> str:
    """A workbook holds every number as a float, a student's number too."""
    return str(int(value) if isinstance(value, float) and value.is_integer() else value)


def _within_limits(content: bytes) -> io.BytesIO:
    """A copy of a workbook with only what has been checked, since calamine sets no limits."""
    copy = io.BytesIO()
    with ZipFile(io.BytesIO(content)) as packed, ZipFile(copy, "w") as unpacked:
        members = [m for m in packed.infolist() if m.filename.endswith((".xml", ".rels"))]
        if sum(member.file_size for member in members) > MAX_UNPACKED:
            raise UserError(f"unpacked, it is larger than the limit of {MAX_UNPACKED >> 20} MB.")
        packed.getinfo("xl/workbook.xml")  # Other kinds of workbook are zip files too.
        parts = {m.filename: packed.open(m).read(m.file_size) for m in members}
        if sum(_area(part) for part in parts.values() if b"sheetData" in part) > MAX_CELLS:
            raise UserError(
                f"its sheets span more than the limit of {MAX_CELLS:,} cells. "
                "Delete whatever lies far below or beside the table."
            )
        for name, part in parts.items():
            unpacked.writestr(name, part)
    copy.seek(0)
    return copy


def _area(sheet: bytes) -> int:
    """The cells from A1 to the farthest value. Calamine makes room for every one of them."""
    row = column = height = width = 0

    def enter(tag: str, attributes: dict[str, str]) -> None:
        nonlocal row, column, height, width
        match tag.rpartition(":")[2]:
            case "row":
                row, column = int(attributes.get("r", row + 1)), 0
            case "c" if place := re.fullmatch(r"([A-Z]+)(\d+)", attributes.get("r", "").upper()):
                row, column = int(place[2]), _column_number(place[1])
            case "c":
                column += 1
            case "v" | "is":
                height, width = max(height, row), max(width, column)

    parser = expat.ParserCreate()
    parser.StartElementHandler = enter
    parser.Parse(sheet, True)
    return height * width


def _column_number(letters: str) -> int:
    """A is 1, and AA is 27."""
    return sum(26**power * (ord(letter) - 64) for power, letter in enumerate(letters[:7][::-1]))


def decode(content: bytes) -> str:
    """The text of a file as people save them. Empty if it is not text."""
    from charset_normalizer import from_bytes

    return str(from_bytes(content, cp_isolation=ENCODINGS, threshold=1).best() or "")
