import pytest

from ai.battleship.duel.learner import DUEL
from ai.battleship.duel.meetings import meeting
from tests.battleship.test_learners import QUICK_DUEL
from tests.desktop.driving import click, click_spot, settle, show, spots


@pytest.fixture
def view(window, monkeypatch):
    classic = DUEL.presets["classic"]
    quick = type(classic)(classic.title, classic.about, classic.settings.changed(QUICK_DUEL))
    monkeypatch.setitem(DUEL.presets, "classic", quick)
    show(window, "battleship")
    click(window.header.learners.buttons["duel"])
    return window.tab.view


def test_the_table_grows_with_each_side_and_a_cell_shows_its_pair(view):
    assert len(spots(view.meetings)) == 1
    click(view.transport.forward)
    assert view.sentence.text().startswith("Placer 1 learned where to hide from classic")
    click(view.transport.forward)
    assert len(spots(view.meetings)) == 4
    assert view.bout.heading == "shooter 1 v placer 1"
    assert [line.name for line in view.fixed.shown.lines] == [
        "shooter v random",
        "density v placer",
    ]

    (cell,) = spots(view.meetings, "classic against placer 1")
    assert DUEL.curve.describe(meeting(view.scene.state, 0, 1)) in cell.tip
    click_spot(view.meetings, cell)
    assert view.bout.heading == "classic v placer 1"

    click(view.transport.back)
    click(view.transport.back)
    assert len(spots(view.meetings)) == 1
    assert view.bout.heading == "classic v random"


def test_either_side_can_be_stepped(view):
    for side in ("shooter", "shooter", "placer"):
        view.who.pick(side)
        settle()
        click(view.transport.forward)
    assert [turn.side for turn in view.scene.state.turns] == ["shooter", "shooter", "placer"]
    assert len(view.scene.meetings) == 6
