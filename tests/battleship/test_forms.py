"""A class's table, as forms and spreadsheets write it."""

import io
import json
import random
from pathlib import Path
from zipfile import ZIP_DEFLATED, ZipFile

import numpy as np
import pytest

from ai.battleship import roster
from ai.lab import tables
from ai.lab.errors import UserError
from tests.battleship.test_class import EXAMPLE, GOOD, HEADER, TEXT

SHIPS = HEADER.strip().split(",")[1:]
OTHER = "F1-F5,G1-G4,H1-H3,I1-I3,J1-J2"
ROWS = [line.split(",") for line in TEXT.splitlines()]


def table(headings, *people, fleets=None):
    rows = zip(people, fleets or [GOOD] * len(people), strict=True)
    return "\n".join([",".join([headings, *SHIPS]), *map(",".join, rows)])


def sheet(rows, more=""):
    def cell(value):
        if isinstance(value, str):
            return f'<c t="inlineStr"><is><t>{value}</t></is></c>'
        return f"<c><v>{value}</v></c>"

    numbered = enumerate(rows, 1)
    body = "".join(f'<row r="{n}">{"".join(map(cell, row))}</row>' for n, row in numbered if row)
    return f"<worksheet><sheetData>{body}{more}</sheetData></worksheet>"


def workbook(*sheets, hidden=()):
    kind = "http://schemas.openxmlformats.org/officeDocument/2006/relationships"
    content, listed, links = io.BytesIO(), "", ""
    with ZipFile(content, "w", ZIP_DEFLATED) as book:
        for n, written in enumerate(sheets):
            state = "hidden" if n in hidden else "visible"
            listed += f'<sheet name="S{n}" sheetId="{n + 1}" state="{state}" r:id="r{n}"/>'
            links += (
                f'<Relationship Id="r{n}" Type="{kind}/worksheet" Target="worksheets/{n}.xml"/>'
            )
            book.writestr(f"xl/worksheets/{n}.xml", written)
        main = f'<Relationship Id="r" Type="{kind}/officeDocument" Target="xl/workbook.xml"/>'
        book.writestr("_rels/.rels", f"<Relationships>{main}</Relationships>")
        book.writestr("xl/_rels/workbook.xml.rels", f"<Relationships>{links}</Relationships>")
        book.writestr(
            "xl/workbook.xml", f'<workbook xmlns:r="{kind}"><sheets>{listed}</sheets></workbook>'
        )
    return content.getvalue()


@pytest.mark.parametrize(
    ("headings", "cells", "name"),
    [
        ("Student", "Zoë Red", "Zoë Red"),
        ("Timestamp,Email Address", "9:00,red@example.org", "red@example.org"),
        ("E-mail,Team", "red@example.org,Red", "Red"),
        ("Username,Student ID,Name", "red@example.org,17,Red", "Red"),
        ("Student number", "17", "17"),
        ("Email,Name,Last modified time,Your name", "a@example.org,Red One,,red one", "Red One"),
        ("Email,Name,Your name", "anonymous,,Red", "Red"),
        ("Email,Name", "anonymous,", "Row 2"),
        ("Team name,Name", "Reds,Red One", "Red One"),
        ("Last name,First name", "Red,Red", "Red Red"),
        ("FirstName,LastName,Full name", "Red,One,Red One", "Red One"),
        ("Name,Surname", "Red,One", "Red One"),
        ("Name,Surname", "Redone,Red", "Redone Red"),
        ("Name,Surname", "Red One,One", "Red One"),
        ("Which player will win the game?", "Blue", "Row 2"),
    ],
)
def test_a_row_is_named_once(headings, cells, name):
    assert roster.parse(table(headings, cells).encode()).names == (name,)


@pytest.mark.parametrize("question", ["{}", "Where is your {}?"])
@pytest.mark.parametrize("marks", ["{0} [Score],{0} [Feedback]", "Points - {0},Feedback - {0}"])
def test_a_quizs_marks_are_neither_ships_nor_names(question, marks):
    asked = ["Name", *map(question.format, SHIPS)]
    header = ",".join(f"{heading},{marks.format(heading)}" for heading in asked)
    rows = (",".join(f"{cell},0 / 1,Good" for cell in row) for row in ROWS[1:])
    found, plain = roster.parse("\n".join([header, *rows]).encode()), roster.read(EXAMPLE)
    assert found.names == plain.names and np.array_equal(found.fleets, plain.fleets)


def test_a_second_entry_replaces_the_first_with_a_note(tmp_path, caplog):
    path = tmp_path / "class.csv"
    path.write_text(table("Name", "Red", "Blue", "red ", fleets=["A1-A2", GOOD, OTHER]))
    expected = roster.parse(table("Name", "Blue", "Red", fleets=[GOOD, OTHER]).encode()).fleets
    assert np.array_equal(roster.read_fleets(path), expected)
    assert caplog.messages == ["Note: Row 4 (red) replaces row 2, which has the same name."]
    spoiled = roster.parse(table("Name", "Red", "Red", fleets=[GOOD, "A1-A2"]).encode())
    assert (spoiled.names, spoiled.bad_rows) == ((), 1)


@pytest.mark.parametrize(
    ("headings", "people", "kept"),
    [
        ("Email,Name", ("a@example.org,Red", "b@example.org,Red"), 2),
        ("Email,Name", ("a@example.org,Red", "a@example.org,Blue"), 2),
        ("Email,Name", ("a@example.org,Red", "A@example.org,Red"), 1),
        ("Email,Name", ("anonymous,", "anonymous,"), 2),
        ("Email", ("a@example.org", "a@example.org"), 1),
        ("Name,Team", ("Red,1", "Red,2"), 2),
    ],
)
def test_different_people_keep_their_entries(headings, people, kept):
    assert len(roster.parse(table(headings, *people).encode()).names) == kept


@pytest.mark.parametrize("encoding", ["cp1252", "utf-8", "utf-8-sig", "utf-16"])
def test_accents_are_read_right_however_few_there_are(encoding):
    rng = random.Random(0)
    for letter in "áàâäãåæçéèêëíîïñóôöõøúùûüýßÁÅÉÖØÜŠšžœ’":
        for size in (1, 5, 16):
            rows = [list(row) for row in ROWS[: size + 1]]
            rng.choice(rows[1:])[0] = rng.choice(["T{}am", "Tea{}", "{}eam"]).format(letter)
            found = roster.parse("\r\n".join(map(";".join, rows)).encode(encoding))
            assert list(found.names) == [row[0] for row in rows[1:]]


def test_a_workbook_is_read_from_the_visible_sheet_that_has_the_ships():
    rows = [[], ["Week 3"], *ROWS, [2041, *GOOD.split(",")], ["Late", "A1-A2", *ROWS[1][2:]]]
    found = roster.parse(workbook(sheet([["Notes"]]), sheet(ROWS[:2]), sheet(rows), hidden=[1]))
    plain = roster.read(EXAMPLE)
    assert found.names == (*plain.names, "2041")
    assert np.array_equal(found.fleets[:-1], plain.fleets)
    assert [problem.row for problem in found.problems] == [len(rows)]


def test_a_workbook_serves_wherever_a_csv_does(glassbox):
    Path("class.xlsx").write_bytes(workbook(sheet(ROWS)))
    Path("class.csv").write_bytes(EXAMPLE.read_bytes())
    for option in ("--fleets", "--games 20 --placer"):
        first, second = (
            json.loads(glassbox(f"evaluate battleship hunt --json {option} class.{suffix}").out)
            for suffix in ("csv", "xlsx")
        )
        assert first == second
    glassbox("train battleship --set placer=class.xlsx --set rows=2000 --rounds 1 --out a.glassbox")
    Path("class.xlsx").unlink()
    assert not glassbox("train battleship --resume a.glassbox --rounds 2 --out b.glassbox").status


@pytest.mark.parametrize(
    ("make", "message"),
    [
        (lambda: workbook(sheet(ROWS, " " * tables.MAX_UNPACKED)), "limit of 20 MB"),
        (lambda: workbook(sheet(ROWS, '<row><c r="XFD1048576"><v>1</v></c></row>')), "cells"),
        (lambda: workbook(sheet(ROWS))[:-40], "damaged"),
        (lambda: workbook(sheet(ROWS)[:-40]), "damaged"),
        (lambda: b"\xd0\xcf\x11\xe0" + bytes(600), "password"),
    ],
    ids=range(5),
)
def test_a_workbook_that_cannot_be_read_says_why(make, message):
    with pytest.raises(UserError, match=message):
        roster.parse(make())
