from functools import partial

import numpy as np
import pytest
from PySide6.QtCore import Qt
from PySide6.QtGui import QTextDocumentFragment
from PySide6.QtTest import QTest

from ai.battleship import classroom
from desktop.base import dialogs
from desktop.battleship.classroom.view import ClassView
from tests.battleship.test_class import BAD, EXAMPLE, GOOD, HEADER
from tests.desktop.driving import click, settle


@pytest.fixture
def view(window):
    view = ClassView()
    view.shooter.select("density")
    window.setCentralWidget(view)
    view.show()
    settle()
    return view


@pytest.fixture
def open_file(view, tmp_path, monkeypatch):
    def open_(text):
        (tmp_path / "class.csv").write_text(text, encoding="utf-8")
        monkeypatch.setattr(dialogs, "file_to_open", lambda *_: tmp_path / "class.csv")
        click(view.open_button)

    return open_


def test_a_replaced_entry_is_noted(view, open_file):
    open_file(f"{HEADER}Red,{GOOD}\nRed,{GOOD}\n")
    assert "Row 3 (Red) replaces row 2" in view.sentence.text()


def test_a_class_is_ranked_and_a_row_shows_its_game(view, open_file):
    assert "24 fleets of an invented class" in view.sentence.text()
    open_file(EXAMPLE.read_text(encoding="utf-8"))
    _, *rows = view.ranking.table()
    assert [row[2] for row in rows] == sorted(view.scene.games.shots, reverse=True)
    table = view.ranking.view
    middle = table.visualItemRect(table.item(3, 1)).center()
    QTest.mouseClick(table.viewport(), Qt.MouseButton.LeftButton, pos=middle)
    assert (view.game.heading, view.game.note) == (rows[3][1], f"{rows[3][2]} shots")

    before = view.scene.games.shots
    view.shooter.pick("hunt")
    settle()
    assert not np.array_equal(view.scene.games.shots, before)


def test_bad_rows_are_listed_and_can_be_left_out(view, open_file):
    open_file(BAD)
    assert len(view.problems.table()) == 1 + 6
    click(view.leave)
    assert len(view.scene.group.roster.names) == 24
    open_file(BAD)
    click(view.go_on)
    assert view.scene.group.roster.names == ("Red",)
    assert "2 left out" in view.sentence.text()

    click(view.rematch_button)
    assert "two different fleets" in view.sentence.text()
    open_file("shopping\nmilk\n")
    assert "no column for" in view.sentence.text()
    assert view.scene.group.roster.names == ("Red",)


def test_a_name_stays_text(view, open_file):
    name = "<b>=1+1</b>"
    open_file(f"{HEADER}{name},{GOOD}\n")
    assert view.ranking.view.item(0, 1).text() == name
    shown = QTextDocumentFragment.fromHtml(view.sentence.property("text"))
    assert name in shown.toPlainText()


def test_a_rematch_can_be_cancelled_and_is_dropped_with_its_rules(view, monkeypatch):
    monkeypatch.setattr(classroom, "rematch", partial(classroom.rematch, trees=2))
    view.rematch_button.click()
    click(view.cancel)
    assert view.scene.rematch is None
    click(view.rematch_button)
    assert view.ranking.table()[0][-2:] == ("Before", "After")
    assert f"{abs(view.scene.rematch.saved.value):.1f}" in view.sentence.text()
    view.rules.pick("sunk")
    settle()
    assert view.scene.rematch is None
