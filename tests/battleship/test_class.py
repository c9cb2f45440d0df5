import codecs
import json
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from ai.battleship import classroom, roster, study
from ai.battleship.fleets import SYMMETRIES, Purpose, checked_fleets, touching, written
from ai.battleship.players.placers import ClassPlacer, occupied
from ai.battleship.players.shooters import Games
from ai.lab import tables
from ai.lab.errors import UserError
from tests.battleship import test_rules

EXAMPLE = Path(__file__).parents[2] / "docs" / "examples" / "fleets.csv"
TEXT = EXAMPLE.read_text(encoding="utf-8")
HEADER = "Name,Carrier,Battleship,Cruiser,Submarine,Destroyer\n"
GOOD = "A1-A5,B1-B4,C1-C3,D1-D3,E1-E2"
BAD = f"{HEADER}Red,{GOOD}\n\nBlue,A1-A4,B1-C4,K1-K3,,soon\nGreen,A1-A5,A3-D3,F1-F3,G1-G3,H1-H2\n"


def reordered(text):
    return "\n".join(",".join(["x", *line.split(",")[::-1]]) for line in text.splitlines())


@pytest.mark.parametrize(
    "content",
    [
        TEXT.replace(",", ";").replace("\n", "\r\n").encode("utf-8-sig"),
        TEXT.replace(",", "\t").encode("utf-16"),
        TEXT.replace("-", "–").encode("cp1252"),
        TEXT.replace("\n", "\r").encode(),
        f"Battleship, week 3\n\n{TEXT}\n,,,\n".encode(),
        TEXT.replace("-", " — ").replace(",", " , ").encode(),
        TEXT.replace("-", " to ").encode(),
        TEXT.replace("Carrier", '"Battleship: where is your carrier, please?"').encode(),
        reordered(TEXT).encode(),
    ],
    ids=range(9),
)
def test_a_table_reads_the_same_however_it_was_saved(content):
    plain, found = roster.read(EXAMPLE), roster.parse(content)
    assert (found.names, found.problems) == (plain.names, ())
    assert np.array_equal(found.fleets, plain.fleets)


def test_an_unclosed_quote_is_refused_and_a_comment_of_two_lines_is_not():
    def table(comment):
        return f"{HEADER.strip()},Comment\nRed,{GOOD},{comment}\nBlue,{GOOD},\n".encode()

    assert roster.parse(table('"Or:\nB1-B5, C2-F2, J8-J10, E5-E7, H1-H2"')).names == ("Red", "Blue")
    with pytest.raises(UserError, match="quotation mark in row 2"):
        roster.parse(table('"good luck'))


@given(st.integers(0, 10**6), st.sampled_from(",;\t"), st.sampled_from("-–—−:"), st.booleans())
def test_written_fleets_are_read_back(seed, delimiter, dash, backward):
    fleets = study.fresh_fleets(3, seed)
    ships = [[ends.split("-") for ends in written(fleet).values()] for fleet in fleets]
    rows = [",".join(dash.join(ends[:: -1 if backward else 1]) for ends in row) for row in ships]
    text = "\n".join([HEADER.removeprefix("Name,"), *rows]).replace(",", delimiter)
    found = roster.parse((text.lower() if seed % 2 else text.upper()).encode())
    assert np.array_equal(found.fleets, fleets)
    assert found.names == ("Row 3", "Row 4", "Row 5")


@given(st.integers(0, len(TEXT)), st.integers(0, 40), st.binary(max_size=12))
def test_a_damaged_table_gives_legal_fleets_or_a_message(at, cut, noise):
    content = TEXT.encode()
    try:
        found = roster.parse(content[:at] + noise + content[at + cut :])
    except UserError as error:
        assert str(error).endswith(".")
    else:
        assert len(checked_fleets({"fleets": found.fleets}, "fleets")) == len(found.names)


def test_every_fault_is_reported_by_row_ship_and_cause():
    found = roster.parse(BAD.encode())
    assert (found.names, found.bad_rows) == (("Red",), 2)
    assert [str(problem).split(". ")[0] for problem in found.problems] == [
        "Row 4 (Blue), carrier: A1-A4 has length 4, and needs 5.",
        "Row 4 (Blue), battleship: B1-C4 is not along one row or one column.",
        "Row 4 (Blue), cruiser: 'K1' is not a square: use A1 to J10.",
        "Row 4 (Blue), submarine: It is missing",
        "Row 4 (Blue), destroyer: 'soon' is not two squares",
        "Row 5 (Green), battleship: It overlaps the carrier at A3.",
    ]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (b"", "empty"),
        (HEADER.encode(), "no fleets"),
        (TEXT.replace("Cruiser", "Frigate").encode(), "no column for: cruiser\\."),
        (TEXT.replace("Name", "Carrier").encode(), "two columns for the carrier"),
        (codecs.BOM_UTF8 + b"x" * tables.MAX_BYTES, "limit of 5 MB"),
        ((HEADER + f"A,{GOOD}\n" * 10_001).encode(), "limit of 10,000 fleets"),
        (b"PK\x03\x04" + bytes(range(256)) * 9, "Save the sheet as CSV"),
    ],
    ids=range(7),
)
def test_a_file_that_is_no_table_of_fleets_says_why(content, message):
    with pytest.raises(UserError, match=message):
        roster.parse(content)


def test_the_command_plays_each_fleet_once_and_stops_at_bad_ones(glassbox):
    Path("class.csv").write_bytes(EXAMPLE.read_bytes())
    outcome = glassbox("evaluate battleship density --fleets class.csv --json --log a.jsonl")
    logged = [json.loads(line)["fleet"] for line in Path("a.jsonl").read_text().splitlines()]
    assert json.loads(outcome.out)["games"] == 16
    assert [",".join(fleet.values()) for fleet in logged] == [
        line.partition(",")[2] for line in TEXT.splitlines()[1:]
    ]
    assert glassbox("evaluate battleship hunt --fleets class.csv --games 5").status == 1
    Path("bad.csv").write_text(BAD)
    outcome = glassbox("evaluate battleship density --fleets bad.csv")
    assert (outcome.status, outcome.out, outcome.err.count("\n  Row ")) == (1, "", 6)


def test_a_run_trained_on_a_class_carries_its_fleets(glassbox):
    Path("class.csv").write_bytes(EXAMPLE.read_bytes())
    train = "train battleship --set placer=class.csv --set rows=2000"
    glassbox(f"{train} --rounds 3 --out whole.glassbox")
    glassbox(f"{train} --rounds 1 --out part.glassbox")
    Path("class.csv").unlink()
    assert not glassbox(
        "train battleship --resume part.glassbox --rounds 3 --out part.glassbox"
    ).status
    for name in ("whole", "part"):
        glassbox(f"export battleship {name}.glassbox --out {name}.json")
    assert Path("whole.json").read_text() == Path("part.json").read_text()


def test_symmetries_turn_and_mirror_the_board():
    fleet = study.fresh_fleets(1)
    board = occupied(fleet).reshape(10, 10)
    expected = {np.rot90(side, turns).tobytes() for side in (board, board.T) for turns in range(4)}
    assert {row.tobytes() for row in occupied(SYMMETRIES[:, fleet[0]].copy())} == expected


@pytest.mark.parametrize("size", [1, 16])
def test_mixed_fleets_are_new_and_legal_and_keep_the_habits(size):
    models = roster.read(EXAMPLE).fleets[:size]
    mixed = ClassPlacer("", models).fleets(0, Purpose.TRAINING, np.arange(2000))
    assert len(np.unique(checked_fleets({"mixed": mixed}, "mixed"), axis=0)) > 500
    theirs, ours = (classroom.survey(fleets).habits for fleets in (models, mixed))
    for habit in ("ship squares on the edge", "fleets with ships that touch"):
        assert ours[habit].value == pytest.approx(theirs[habit].value, abs=0.05)


def test_a_survey_counts_habits():
    habits = classroom.survey(test_rules.stacked()[None]).habits
    assert [score.value for score in habits.values()] == [9 / 17, 1, 1]
    fleets = study.fresh_fleets(50)
    assert touching(fleets).tolist() == [test_rules.touching(fleet) for fleet in fleets]


def test_equal_fleets_share_a_place():
    turns = np.zeros((4, 100), np.uint8)
    turns[:, 0] = 40, 70, 40, 30
    games = Games(study.fresh_fleets(4), turns, "sunk")
    assert classroom.standings(games) == [(1, 1), (2, 0), (2, 2), (4, 3)]


def test_a_rematch_gains_on_fleets_that_it_never_trained_on(monkeypatch):
    fleets, taught = roster.read(EXAMPLE).fleets, []
    fleets = np.concatenate([fleets, SYMMETRIES[3, fleets[:1]]])
    monkeypatch.setattr(
        classroom, "ClassPlacer", lambda *both: taught.append(both[1]) or ClassPlacer(*both)
    )
    *_, result = classroom.rematch(fleets, "hit-miss")
    assert result.saved.low > 0
    knows = np.array([[fleet.tolist() in known.tolist() for fleet in fleets] for known in taught])
    assert (knows.sum(axis=0) == len(taught) - 1).all()
    assert np.array_equal(knows[:, 0], knows[:, -1])
    with pytest.raises(UserError, match="two different fleets"):
        next(classroom.rematch(fleets[[0, -1]], "sunk"))
