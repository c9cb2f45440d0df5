import json

import pytest
from PySide6.QtCore import QPoint, Qt
from PySide6.QtTest import QTest

from desktop.base import dialogs
from tests.coursework.classes import lay_out, table
from tests.desktop.clipping import clipped
from tests.desktop.driving import click, press, settle, show, type_number, wait_until
from tests.desktop.test_experiment import column, section
from tests.desktop.test_marking import drop

CLASS = {
    "Ann.py": "def move(view):\n    return view.legal[0]\n",
    "broken.py": "def move(view):\n    return view.nothing\n",
}


def click_cell(page, name, at=None):
    cell = page.view.visualItemRect(page.view.item(column(page, 0).index(name), 0))
    place = QPoint(cell.left() + at, cell.center().y()) if at else cell.center()
    QTest.mouseClick(page.view.viewport(), Qt.MouseButton.LeftButton, pos=place)
    settle()


def tick(page, *names):
    for name in names:
        click_cell(page, name, at=12)


def names(compare):
    return [line.name for line in compare.curves.shown.lines]


@pytest.fixture
def compare(window):
    compare = section(window, "tic-tac-toe", "compare")
    assert "random" in compare.curves.shown.levels
    tick(compare.table, "DQN", "Policy gradient", "AlphaZero")
    click(compare.go)
    return compare


def test_ticked_learners_share_a_plot_by_games_or_by_seconds(window, compare):
    assert names(compare) == ["Imitation", "Q table"]
    assert "examples" in compare.curves.shown.x_name
    assert compare.curves.table()[-1][:2] == ("Q table", 50_000)
    assert " to " in column(compare.table, 2)[1]
    click(compare.curves.axis.buttons["seconds"])
    assert compare.curves.shown.x_name == "seconds of training"
    assert compare.curves.table()[-1][1] == pytest.approx(compare.table.table()[2][3])
    assert not clipped(window)
    tick(compare.table, "Imitation")
    assert names(compare) == ["Q table"]


def test_new_conditions_clear_the_results_and_undo_brings_them_back(window, compare):
    before, experiment = compare.table.table(), compare.parent()
    saved = json.loads(json.dumps(experiment.save_state()))
    type_number(compare.seeds, "5")
    assert not names(compare)
    compare.setFocus()
    press(window, "Ctrl+Z")
    assert (compare.table.table(), compare.seeds.value()) == (before, 3)
    compare.length.pick("strong")
    assert not names(compare)
    experiment.restore_state(saved)
    assert compare.table.table() == before


def test_results_are_there_at_the_next_start(launch):
    first = launch()
    compare = section(first, "tic-tac-toe", "compare")
    tick(compare.table, "Imitation", "DQN", "Policy gradient", "AlphaZero")
    click(compare.go)
    before = compare.table.table(), section(first, "tic-tac-toe", "round-robin").standings
    first.close()
    second = launch()
    assert section(second, "tic-tac-toe", "compare").table.table() == before[0]
    robin = section(second, "tic-tac-toe", "round-robin")
    assert (robin.standings, robin.jobs) == (before[1], 1)


def test_a_comparison_can_be_cancelled(window):
    compare = section(window, "connect-four", "compare")
    QTest.mouseClick(compare.go, Qt.MouseButton.LeftButton)
    wait_until(lambda: compare.trials)
    assert compare.go.text() == "Cancel"
    click(compare.go)
    assert names(compare)
    assert not compare.working


def test_a_round_robin_ranks_the_built_in_players_and_then_a_class(window, tmp_path, monkeypatch):
    robin = section(window, "tic-tac-toe", "round-robin")
    assert {"random", "minimax", "mcts"} < {p.label for p in robin.standings.players if p.rating}
    before = robin.table.table()
    type_number(robin.games, "3")
    click(robin.go)
    assert not any(column(robin.table, 1))
    robin.setFocus()
    press(window, "Ctrl+Z")
    assert robin.table.table() == before

    type_number(robin.games, "4")
    tick(robin.table, "mcts")
    folder = lay_out(tmp_path / "class", CLASS)
    monkeypatch.setattr(dialogs, "folder_to_open", lambda *_: folder)
    monkeypatch.setattr(dialogs, "file_to_save", lambda *_: tmp_path / "ratings.csv")
    click(robin.add_folder)
    click_cell(robin.table, "broken")
    assert not clipped(window)
    click(robin.save)
    rows = table(tmp_path / "ratings.csv")
    assert "AttributeError" in rows["broken"]["problem"]
    assert rows["Ann"]["rating"]
    assert int(rows["Ann"]["seed"])
    assert "mcts" not in rows


@pytest.mark.filterwarnings("ignore:.*QDragEnterEvent:DeprecationWarning")
def test_a_dropped_class_joins_the_round_robin(window, tmp_path):
    robin = section(window, "tic-tac-toe", "round-robin")
    type_number(robin.games, "2")
    assert drop(window, lay_out(tmp_path / "class", CLASS)) is robin
    settle()
    assert "Ann" in column(robin.table, 0)
    assert drop(window, tmp_path / "class" / "Ann.py") is not robin
    settle()


def test_a_game_has_one_comparison_whichever_learner_is_chosen(window):
    show(window, "tic-tac-toe", "experiment")
    seen = []
    for learner in ("imitation", "dqn", "imitation"):
        click(window.header.learners.buttons[learner])
        switch = window.tab.experiments[learner].switch
        if switch.value != "compare":
            click(switch.buttons["compare"])
        seen.append(window.tab.view)
        shown = [each.switch.isVisible() for each in window.tab.experiments.values()]
        assert window.tab.view.isVisible() and switch.isVisible() and sum(shown) == 1
    assert seen[0] is seen[1] is seen[2]


def test_another_method_keeps_the_kind_of_experiment(window):
    section(window, "tic-tac-toe", "sweep")
    click(window.header.learners.buttons["dqn"])
    assert window.tab.view is window.tab.experiments["dqn"].sections["sweep"]
