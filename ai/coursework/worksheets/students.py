"""A class list, as lecturers and course sites save one."""

import re
import unicodedata
from collections import Counter
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import NamedTuple

from ai.lab import tables
from ai.lab.errors import UserError
from ai.lab.people import NameColumns, heading_words

MAX_STUDENTS, LONGEST_NAME, HEADER_ROWS = 5000, 150, 20
_NAMES = {"name", "names", "firstname", "forename", "lastname", "surname", "student", "students"}
_IDS = (
    {"id", "number", "no", "matriculation"},
    {"identifier", "username", "login", "userid", "studentid", "orgdefinedid"},
    {"email", "mail"},
)
"""The best kind first."""
_HEADINGS = _NAMES.union(*_IDS) | {
    *("first", "given", "middle", "last", "family", "full", "preferred", "s"),
    *("sis", "user", "e", "address", "pupil", "participant", "candidate", "registration"),
    *("reg", "roll"),
}
_LIKE_A_NAME = re.compile("name|naam|nom|apellido", re.IGNORECASE)
"""For a list that has none of the usual headings for names."""
_NOBODY = {"points possible", "student, test", "test student", "total"}
"""Rows that Canvas, or a spreadsheet's user, adds to a list."""
_NO_VALUE = re.compile(r"\W*|#(N/A|[A-Z/0]+[!?])")
"""A dash or a spreadsheet's error, where a cell has nothing to say."""
Rows = list[list[str]]


class Student(NamedTuple):
    name: str
    id: str
    who: str
    """What their problems are drawn by. It does not depend on their place in the list."""


def read_students(path: Path) -> tuple[list[Student], list[str]]:
    """The students in the list's order, and notes on what was assumed."""
    try:
        with path.open("rb") as file:
            sheets = tables.sheets(file.read(tables.MAX_BYTES + 1))
        tidy = [[list(map(_tidied, row)) for row in sheet.rows] for sheet in sheets]
        return _students(max(tidy, key=_fitness, default=[]))
    except OSError as error:
        raise UserError(f"Cannot read {path}: {error.strerror}.") from error
    except UserError as error:
        raise UserError(f"Cannot use {path} as a class list: {error}") from error


def _tidied(cell: str) -> str:
    printable = re.sub(r"[\x00-\x1f\x7f\ufeff\u200b]", " ", cell)
    text = " ".join(unicodedata.normalize("NFC", printable).split())
    return "" if _NO_VALUE.fullmatch(text) else text


def _plain(id_: str) -> str:
    """An id without what spreadsheets and course sites do to numbers: #001 234.0 is 1234."""
    if "@" in id_:
        return id_.casefold()
    plain = re.sub(r"\.0$|[\s,.](?=\d{3})", "", unicodedata.normalize("NFKC", id_))
    return plain.lstrip("#0").casefold() or id_


def _is_id(cell: str) -> bool:
    return bool(re.search(r"[\d@]", cell)) and " " not in cell


def _headings(row: Sequence[str]) -> int:
    words = ({*heading_words(cell)} for cell in row if re.fullmatch(r"[A-Za-z\s.:#_'()*/-]*", cell))
    telling = _NAMES.union(*_IDS) - {"no"}  # It is a surname too.
    return sum(bool(each & telling) and each <= _HEADINGS for each in words)


def _header(rows: Rows) -> int | None:
    """A title may stand above it. But "Bo, Mail", below rows like it, is a student."""
    filled = [at for at, row in enumerate(rows) if any(row)][:HEADER_ROWS]
    best = max(filled, key=lambda at: _headings(rows[at]), default=None)
    if best is None or not (headings := _headings(rows[best])):
        return None
    *above, cells = (sum(map(bool, rows[at])) for at in filled if at <= best)
    return None if headings == 1 < cells and {*above} == {cells} else best


def _fitness(rows: Rows) -> tuple[int, bool, int]:
    """Of a sheet, or a split of the text: its headings, then whether the rows fit under them."""
    if (top := _header(rows)) is None:
        return 0, True, sum(bool(cell) for row in rows for cell in row)
    width = len(rows[top])
    return _headings(rows[top]), not any(any(row[width:]) for row in rows[top:]), width


def _by_header(
    header: list[str], below: Rows, notes: list[str]
) -> Callable[[list[str]], tuple[str, str]]:
    below = [row + [""] * len(header) for row in below]
    words = [{*heading_words(cell)} for cell in header]
    ids = [
        at for kind in _IDS for at, each in enumerate(words) if each & kind and each <= _HEADINGS
    ]
    # A bare "No." with short cells counts the rows. Beside a SIS ID, a bare "ID" is Canvas's own.
    short = [at for at in ids if any(0 < len(row[at]) <= 3 for row in below)]
    ids = [at for at in ids if not (words[at] in ({"no"}, {"number"}) and at in short)]
    ids.sort(key=lambda at: "sis" not in words[at])
    others = [at for at, each in enumerate(words) if not each or not each <= _HEADINGS]
    names = NameColumns(
        [
            "Name" if each == {"students"} else cell
            for cell, each in zip(header, words, strict=True)
        ],
        taken=[*ids, *others],
    )
    guessed: list[int] = []
    if not any(names.person(row).name for row in below):
        guessed = [at for at in others if _LIKE_A_NAME.search(header[at])]
        source = " and ".join(f"'{header[at]:.40}'" for at in guessed)
        notes += [f"The names are taken from {source}."] if guessed else []
        notes += ["No column is headed Name, so the pages show ids."] * bool(others and not guessed)

    def read(row: list[str]) -> tuple[str, str]:
        cells = row + [""] * len(header)
        name = " ".join(filter(None, (cells[at] for at in guessed))) or names.person(cells).name
        return name, next((cells[at] for at in ids if cells[at]), "")

    return read


def _by_look(row: list[str]) -> tuple[str, str]:
    """With no header, a cell with a digit or an @ is an id. A short one only counts the rows."""
    name = " ".join(cell for cell in row if cell and not _is_id(cell))
    return name, max(
        filter(_is_id, row),
        key=lambda cell: ("@" not in cell and len(cell) > 3, len(cell)),
        default="",
    )


def _students(rows: Rows) -> tuple[list[Student], list[str]]:
    top, notes = _header(rows), list[str]()
    read = _by_look if top is None else _by_header(rows[top], rows[top + 1 :], notes)
    listed = [
        (number, *read(row))
        for number, row in enumerate(rows, 1)
        if top is None or (number > top + 1 and row != rows[top])
    ]
    listed = [row for row in listed if any(row[1:]) and row[1].lower() not in _NOBODY]
    if not listed:
        raise UserError("it names no students. Write one name on each line.")
    if len(listed) > MAX_STUDENTS:
        raise UserError(f"it has more than the limit of {MAX_STUDENTS:,} students.")
    if top is None:
        if len(listed) > 1 and not listed[0][2] and all(id_ for _, _, id_ in listed[1:]):
            notes.append(f"Row {listed.pop(0)[0]} has no id, so it is taken as the header.")
        else:
            first = listed[0][1] or listed[0][2]
            notes.append(f"The list has no header, so its first student is '{first:.40}'.")

    students: dict[str, Student] = {}
    namesakes: Counter[str] = Counter()
    for number, name, id_ in listed:
        if max(len(name), len(id_)) > LONGEST_NAME:
            raise UserError(f"row {number} is too long to be a name.")
        who = _plain(id_) or name.replace(",", "").casefold()
        if id_ and who in students:
            if (other := students[who].name).casefold() != (name or id_).casefold():
                raise UserError(f"row {number} gives {name} the id {id_}, which {other} has too.")
            notes.append(f"Row {number} repeats {name or id_}, who gets one page.")
            continue
        namesakes[who] += 1
        if (count := namesakes[who]) > 1:
            name, who = f"{name} ({count})", f"{who} ({count})"
            notes.append(f"Row {number} repeats a name, and gets a page of its own as {name}.")
        students[who] = Student(name or id_, id_.lstrip("#"), who)
    return list(students.values()), notes
