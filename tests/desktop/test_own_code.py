"""Watching a student's own function in the window."""

import threading

import pytest

from ai import catalog, notebook
from ai.lab.code import LOADED
from desktop.base import dialogs
from tests.coursework.students import LEARNERS, write
from tests.desktop.driving import click, press, settle, wait_until

pytestmark = pytest.mark.usefixtures("no_code_left")


def view_of(window, method):
    window.turn_to(catalog.learners().get(method, catalog.game("tic-tac-toe")).id)
    window.tab.turn_to("train", method)
    settle()
    return window.tab.view


def run_until(view, rounds):
    trainer = view.trainer
    wait_until(lambda: trainer.place.run.code and trainer.position >= rounds)
    trainer.pause()
    settle()


def choose(window, view, path, monkeypatch):
    monkeypatch.setattr(dialogs, "file_to_open", lambda *_: path)
    click(window.header.settings)
    view.form.editors["code"].click()


@pytest.mark.parametrize("method", LEARNERS)
def test_the_first_difference_can_be_visited(window, method, tmp_path, monkeypatch):
    view, (exercise, rounds) = view_of(window, method), LEARNERS[method]
    choose(window, view, write(tmp_path, exercise, is_right=False), monkeypatch)
    run_until(view, rounds)
    assert view.trainer.reference.run.rounds >= rounds
    click(view.code_bar.difference)
    place = view.trainer.place
    where = f"{view.trainer.learner.noun} {place.round}:"
    assert view.code_bar.status.text().startswith(f"The first difference is in {where}")
    assert 0 < place.cursor <= place.last


def test_a_fault_is_told_and_a_saved_file_can_be_run_again(window, tmp_path, monkeypatch):
    view, path = view_of(window, "q-table"), tmp_path / "mine.py"
    path.write_text("def q_update(q, *others):\n    print(q)\n    return [][0]")
    choose(window, view, path, monkeypatch)
    settle()
    assert "raised IndexError at line 3" in view.sentence.text()
    wait_until(view.code_bar.output.isVisible)
    write(tmp_path, "q-learning")
    wait_until(lambda: "saved a new version" in view.code_bar.status.text())
    view.code_bar.rerun.click()
    run_until(view, 50)
    assert not view.code_bar.rerun.isVisible()
    reference, own = view.curve.chart(None).lines
    assert reference.name == "reference" and reference.y[:3].tolist() == own.y[:3].tolist()
    click(view.code_bar.difference)
    assert view.code_bar.status.text().startswith("No difference")
    click(view.code_bar.stop)
    assert not view.trainer.place.run.code and not view.code_bar.isVisible()


@pytest.mark.parametrize("method", LEARNERS)
def test_a_saved_run_opens_without_its_code(window, method, tmp_path):
    exercise, rounds = LEARNERS[method]
    path, saved = write(tmp_path, exercise, is_right=False), tmp_path / "mine.glassbox"
    notebook.save(notebook.train(method, rounds=rounds, code=path), saved)
    LOADED.clear()
    window.documents.open(saved)
    settle()
    view = window.tab.view
    assert view.trainer.position == rounds and view.code_bar.locate.isVisible()
    press(window, "Right")
    assert "a saved run holds no code" in view.sentence.text() and not LOADED
    assert view.trainer.place.run.rounds == rounds
    run = view.trainer.place.run
    view.code_bar.choose(path)
    settle()
    press(window, "Right")
    assert view.trainer.place.run is run and run.rounds == rounds + 1


def test_the_minimax_view_searches_with_the_students_function(window, tmp_path):
    view = view_of(window, "minimax")
    view.code_bar.choose(write(tmp_path, "alpha-beta", is_right=False))
    settle()
    assert view.savings.table()[-1] == ("your code", view.search.savings[0])
    click(view.code_bar.difference)
    assert "and the reference does not" in view.sentence.text()
    assert 0 < view.playback.cursor < 20
    click(view.code_bar.stop)
    assert not view.search.is_own and view.switches["alpha_beta"].isVisible()


@pytest.mark.parametrize(("exercise", "game"), [("td", "sevens"), ("alpha-beta", "tic-tac-toe")])
def test_an_exercise_leads_to_its_view(window, exercise, game, tmp_path):
    window.turn_to("memory")
    window.watch_code(exercise, write(tmp_path, exercise))
    wait_until(lambda: window.tab.view and window.tab.view.code_bar.difference.isVisible())
    assert (window.tab.game.id, window.tab.view.code_bar.exercise) == (game, exercise)


def test_a_search_that_fails_leaves_the_position_as_it_is_shown(window, tmp_path):
    view, path = view_of(window, "minimax"), write(tmp_path, "alpha-beta")
    path.write_text(
        path.read_text().replace("best = -2", "best = -2 + 0 / (len(position.legal) - 7)")
    )
    view.code_bar.choose(path)
    settle()
    shown = view.root
    click(view.take_back)
    assert "ZeroDivisionError" in view.sentence.text() and view.code_bar.rerun.isVisible()
    assert view.root == view.search.board == shown


def test_a_lesson_does_not_take_a_run_that_it_could_not_show(window, tmp_path, monkeypatch):
    view = view_of(window, "q-table")
    choose(window, view, write(tmp_path, "q-learning"), monkeypatch)
    run_until(view, 5)
    press(window, "Ctrl+L")
    assert "A lesson holds no code" in view.sentence.text()
    assert not window.editor.steps and not window.editor.runs


@pytest.mark.parametrize("method", ["q-table", "minimax"])
def test_the_bar_can_be_closed_before_the_file_has_been_read(window, method, tmp_path):
    view, is_closed = view_of(window, method), threading.Event()
    worker = view.worker if method == "minimax" else view.trainer._worker
    worker.ask(is_closed.wait, lambda _: None)  # The reading has to wait behind this.
    wait_until(lambda: not worker._waiting)
    view.code_bar.choose(write(tmp_path, view.code_bar.exercise))
    view.code_bar.stop.click()
    is_closed.set()
    settle()
    assert not view.code_bar.isVisible() and not LOADED
