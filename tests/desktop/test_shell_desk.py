"""Open work comes back, and errors lose nothing."""

import gc
import logging
import os
import subprocess
import sys
import weakref

import pytest

from ai.lessons import lesson as lessons
from assets import PLAYERS
from desktop.shell import shelf
from desktop.shell.errors import ErrorBox, keep_log
from desktop.shell.window import Window
from tests.desktop.driving import click, press, settle, show, type_number
from tests.desktop.test_experiment import column, section, type_text

TRAIN_AND_WAIT = """
import sys, time
from pathlib import Path
from desktop.shell.app import start
from desktop.shell.window import Window
from tests.desktop.driving import settle
app, window = start(), Window(remember=False, desks=Path(sys.argv[1]))
settle()
window.tab.view.trainer.seek(77)
settle()
window.desk.tidy()
settle()
print("put by", flush=True)
time.sleep(600)
"""


@pytest.fixture
def launch(window, tmp_path):
    """Start another copy of the app, with a desk."""
    window.hide()
    opened = []

    def another():
        opened.append(Window(remember=False, desks=tmp_path / "state"))
        opened[-1].resize(1280, 720)
        opened[-1].show()
        opened[-1].activateWindow()
        settle()
        return opened[-1]

    yield another
    for each in opened:
        each.close()
        each.deleteLater()


def test_runs_forks_experiments_and_an_unsaved_lesson_come_back_after_a_quit(launch):
    first = launch()
    show(first, "sevens").trainer.go(300, 9)
    settle()
    first.editor.add(first.tab)
    runs = section(first, "sevens", "Runs")
    type_text(runs.value, "0.1")
    click(runs.fork)
    runs.table.view.item(1, 0).setText("bold")
    sweep = section(first, "sevens", "Sweep")
    type_number(sweep.seeds, "2")
    click(sweep.go)
    tables = runs.table.table(), sweep.results.table()
    ranking = section(first, "sevens", "Players").table.table()
    assert first.close()

    second = launch()
    place = second.tab.view.trainer.place
    assert (place.round, place.cursor) == (300, 9)
    assert second.editor.steps[0].round == 300
    assert section(second, "sevens", "Runs").table.table() == tables[0]
    assert section(second, "sevens", "Sweep").results.table() == tables[1]
    assert section(second, "sevens", "Players").table.table() == ranking


def test_a_run_comes_back_after_a_kill_and_a_live_copy_keeps_its_own_desk(launch, tmp_path):
    command = [sys.executable, "-c", TRAIN_AND_WAIT, tmp_path / "state"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as other:
        try:
            assert other.stdout.readline() == "put by\n"
            beside = launch()
            assert beside.tab.view.trainer.position == 0
        finally:
            other.kill()
    assert launch().tab.view.trainer.position == 77


def test_a_removed_run_stays_away_and_an_unopened_tab_keeps_its_runs(launch):
    first = launch()
    for game in ("memory", "sevens"):
        show(first, game).trainer.seek(20)
        settle()
    click(first.tab.view.transport.reset)
    first.tab.view.trainer.seek(30)
    first.desk.tidy()
    runs = section(first, "sevens", "Runs")
    runs.table.view.selectRow(0)
    click(runs.remove)
    first.close()
    launch().close()
    third = launch()
    assert column(section(third, "sevens", "Runs").table, 1) == ["30"]
    assert show(third, "memory").trainer.position == 20


def test_quitting_in_a_lesson_keeps_ones_own_place_and_a_run_that_was_named(launch):
    first = launch()
    first.tab.view.trainer.seek(20)
    settle()
    first.desk.tidy()
    first.card.begin(lessons.load(lessons.find("sevens")), 2)
    settle()
    section(first, "sevens", "Runs").table.view.item(1, 0).setText("mine now")
    first.card.begin(first.card.lesson, 15)
    settle()
    first.close()
    trainer = launch().tab.view.trainer
    assert [run.name for run in trainer.runs] == ["", "mine now"]
    assert trainer.position == 20


def test_a_damaged_desk_does_not_stop_the_start(launch):
    first = launch()
    first.tab.view.trainer.seek(20)
    settle()
    first.editor.add(first.tab)
    first.close()
    for path in first.desk.folder.iterdir():
        path.write_bytes(path.read_bytes()[:9])
    assert launch().tab.view.trainer.place.round == 1


def test_a_full_disk_is_reported_once(launch, monkeypatch):
    def full(_):
        raise OSError(28, "No space left on device")

    app, complaints = launch(), []
    app.desk.failed.connect(complaints.append)
    monkeypatch.setattr(os, "fsync", full)
    for _ in range(2):
        app.desk.tidy()
        settle()
    assert len(complaints) == 1
    assert "No space left" in complaints[0]


def test_old_unnamed_runs_make_room_and_are_freed(window, monkeypatch):
    monkeypatch.setattr(shelf, "MOST_UNNAMED", 2)
    trainer, made = show(window, "sevens").trainer, []
    for seed in range(4):
        trainer.begin(seed=seed)
        settle()
        trainer.seek(5)
        settle()
        trainer.place.run.name = "kept" * (seed == 0)
        made.append(weakref.ref(trainer.place.run))
    assert [run.seed for run in trainer.runs] == [0, 2, 3]
    trainer.undo_stack.clear()
    gc.collect()
    assert made[1]() is None


def test_a_long_run_without_checkpoints_opens_without_being_replayed(window):
    window.documents.open(PLAYERS / "sevens" / "champion.glassbox")
    settle()
    trainer = window.tab.view.trainer
    assert trainer.position == trainer.place.run.length > 10**7
    trainer.step(-1)
    press(window, "Ctrl+.", "Right")
    assert trainer.place.cursor == 1


def test_an_unexpected_error_is_shown_and_logged_and_the_app_goes_on(window, tmp_path, monkeypatch):
    view, box = show(window, "sevens"), ErrorBox(window)
    monkeypatch.setattr(logging.root, "handlers", [])
    monkeypatch.setattr(sys, "excepthook", box.report)
    keep_log(tmp_path / "logs" / "glassbox.log")
    view.trainer.switch("", lambda: 1 / 0)
    settle()
    assert "ZeroDivisionError" in box.detailedText()
    assert "Traceback" in (tmp_path / "logs" / "glassbox.log").read_text()
    logging.root.handlers[-1].close()
    click(view.transport.forward)
    assert view.trainer.place.cursor == 1
