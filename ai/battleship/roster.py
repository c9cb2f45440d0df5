"""Reading a class's fleets from a table, as a web form or a spreadsheet saves it."""

import csv
import io
import re
import unicodedata
from collections.abc import Iterator
from itertools import combinations
from pathlib import Path
from typing import NamedTuple

import numpy as np

from ai.battleship.fleets import placement_between, ship_squares
from ai.battleship.rules import SHIP_NAMES, SHIPS, SQUARE_NAMES, parse_square
from ai.lab.arrays import Array
from ai.lab.errors import UserError

SUFFIXES = (".csv", ".tsv", ".txt")
MAX_BYTES = 5 * 2**20
MAX_FLEETS = 10_000
DELIMITERS = ",;\t|"
ENCODINGS = ["utf_8", "utf_16", "cp1252", "mac_roman"]
"""Excel's. A table has too few words to choose among all encodings: a dash can pass for Korean."""
_SQUARE = r"([a-z]) ?([0-9]{1,3})"
_ENDS = re.compile(rf"{_SQUARE} ?(?:to|[^a-z0-9 ]{{1,3}})? ?{_SQUARE}")


class Problem(NamedTuple):
    row: int
    """As a spreadsheet counts them, from 1."""
    name: str
    ship: str
    cause: str

    def __str__(self) -> str:
        return f"Row {self.row}{f' ({self.name})' * bool(self.name)}, {self.ship}: {self.cause}"


class Roster(NamedTuple):
    """The good fleets of a file, in order, and all that is wrong with the others."""

    names: tuple[str, ...]
    fleets: Array
    problems: tuple[Problem, ...] = ()

    @property
    def bad_rows(self) -> int:
        return len({problem.row for problem in self.problems})


def read_fleets(path: Path) -> Array:
    """The fleets of a file in which every row has to be good."""
    roster = read(path)
    if roster.problems:
        count = f"{roster.bad_rows:,} bad {'fleet' if roster.bad_rows == 1 else 'fleets'}"
        lines = "".join(f"\n  {problem}" for problem in roster.problems)
        raise UserError(f"{path} has {count}. Mend or delete these rows:{lines}")
    return roster.fleets


def read(path: Path) -> Roster:
    try:
        with path.open("rb") as file:
            return parse(file.read(MAX_BYTES + 1))
    except OSError as error:
        raise UserError(f"Cannot open {path}: {error.strerror}.") from error
    except UserError as error:
        raise UserError(f"Cannot read {path}: {error}") from error


def parse(content: bytes) -> Roster:
    from charset_normalizer import from_bytes

    if len(content) > MAX_BYTES:
        raise UserError(f"it is larger than the limit of {MAX_BYTES >> 20} MB.")
    if not content.strip():
        raise UserError("it is empty.")
    text = from_bytes(content, cp_isolation=ENCODINGS, threshold=1).best()
    rows, top, columns = _find_table(str(text or ""))
    header = rows[top]
    name_columns = [
        index
        for index, cell in enumerate(header)
        if index not in columns and "name" in _words(cell)
    ]
    names, fleets, problems = [], [], []
    for number, row in enumerate(rows[top + 1 :], top + 2):
        cells = row + [""] * (len(header) - len(row))
        name = " ".join(filter(None, (cells[index] for index in name_columns)))
        ships = [cells[index] for index in columns]
        if row == header or not (name or any(ships)):
            continue
        fleet = np.full(SHIPS, -1, np.int16)
        if found := [Problem(number, name, *fault) for fault in _place_ships(ships, fleet)]:
            problems += found
        else:
            names.append(name or f"Row {number}")
            fleets.append(fleet)
        if len(fleets) + len(problems) // SHIPS > MAX_FLEETS:
            raise UserError(f"it has more than the limit of {MAX_FLEETS:,} fleets.")
    if not fleets and not problems:
        raise UserError("there are no fleets under its header.")
    return Roster(tuple(names), np.array(fleets, np.int16).reshape(-1, SHIPS), tuple(problems))


def _words(cell: str) -> list[str]:
    return re.findall("[a-z]+", cell.lower())


def _find_table(text: str) -> tuple[list[list[str]], int, list[int]]:
    """The rows, the header's index, and each ship's column. The header settles the delimiter."""
    best: dict[str, list[int]] = {}
    for delimiter in DELIMITERS:
        reader = csv.reader(
            io.StringIO(text, newline=""), delimiter=delimiter, skipinitialspace=True
        )
        try:
            written = list(reader)
        except csv.Error:
            continue
        rows = [[" ".join(cell.split()) for cell in row] for row in written]
        for top, row in enumerate(rows[:100]):
            found = _ship_columns(row)
            if len(found) == SHIPS:
                if twice := [ship for ship, columns in found.items() if len(columns) > 1]:
                    raise UserError(f"it has two columns for the {twice[0]}. Rename or delete one.")
                columns = [found[ship][0] for ship in SHIP_NAMES]
                _check_quotes(written, delimiter, max(columns))
                return rows, top, columns
            best = max(best, found, key=len)
    missing = ", ".join(ship for ship in SHIP_NAMES if len(best) < 2 or ship not in best)
    cure = "Save the sheet as CSV, with a header row that names the five ships."
    raise UserError(f"it has no column for: {missing}. {cure}")


def _check_quotes(rows: list[list[str]], delimiter: str, last_ship: int) -> None:
    """A cell may have several lines, but not one that is the next student's row."""
    for number, row in enumerate(rows, 1):
        for line in (line for cell in row for line in cell.splitlines()[1:]):
            if line.count(delimiter) >= last_ship and _ENDS.search(line.lower()):
                raise UserError(
                    f"a quotation mark in row {number} is not closed, so that cell takes in the "
                    "rows below it. Delete the mark."
                )


def _ship_columns(row: list[str]) -> dict[str, list[int]]:
    """A form heads a column with its question, so a ship's name may be one word of many."""
    exact: dict[str, list[int]] = {}
    mentioned: dict[str, list[int]] = {}
    for index, words in enumerate(map(_words, row)):
        ships = [ship for ship in SHIP_NAMES if ship in words]
        if len(ships) == 2 and "battleship" in ships:  # It is also the name of the game.
            ships.remove("battleship")
        if len(ships) == 1:
            (exact if len(words) == 1 else mentioned).setdefault(ships[0], []).append(index)
    return mentioned | exact


def _place_ships(cells: list[str], fleet: Array) -> Iterator[tuple[str, str]]:
    """Fill in a fleet from its five cells, and yield each ship and cause of a fault."""
    for ship, cell in enumerate(cells):
        try:
            fleet[ship] = _placement(ship, cell)
        except UserError as error:
            yield SHIP_NAMES[ship], str(error)
    for first, second in combinations(np.flatnonzero(fleet >= 0).tolist(), 2):
        if shared := {*ship_squares(fleet, first)} & {*ship_squares(fleet, second)}:
            where = SQUARE_NAMES[min(shared)]
            yield SHIP_NAMES[second], f"It overlaps the {SHIP_NAMES[first]} at {where}."


def _placement(ship: int, cell: str) -> int:
    if not cell:
        raise UserError("It is missing. Give its two ends, as in A1-A5.")
    if not (ends := _ENDS.fullmatch(unicodedata.normalize("NFKC", cell).lower())):
        raise UserError(f"'{cell[:40]}' is not two squares. Give its two ends, as in A1-A5.")
    bow, stern = (parse_square(f"{ends[at].upper()}{int(ends[at + 1])}") for at in (1, 3))
    return placement_between(ship, bow, stern)
