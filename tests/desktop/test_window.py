"""What every tab does alike."""

import csv
import json
import subprocess
import sys
import threading

import pytest
from PySide6.QtCore import QLocale, QPoint, Qt
from PySide6.QtGui import QImage
from PySide6.QtSvg import QSvgRenderer
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QMessageBox

from ai import catalog
from ai.lab.arrays import same
from ai.lab.errors import UserError
from ai.lab.run import Run
from desktop.base import dialogs
from desktop.base.worker import Worker
from desktop.views.timeline import Speed
from desktop.widgets.form import Number
from tests.desktop.driving import click, click_spot, press, settle, show, type_number, wait_until


def where(view):
    return view.trainer.place.round, view.trainer.place.cursor


@pytest.mark.parametrize("game", catalog.GAMES)
def test_back_undoes_step_at_every_size(window, game):
    view = show(window, game)
    for size in list(view.transport.sizes.buttons):
        click(view.transport.sizes.buttons[size])
        click(view.transport.forward)
        here = where(view), view.transport.where.text()
        press(window, "PgDown")
        assert where(view) > here[0]
        click(view.transport.back)
        assert (where(view), view.transport.where.text()) == here


def test_quick_presses_all_count(window):
    view = show(window, "sevens")
    click(view.transport.sizes.buttons["game"])
    for _ in range(7):
        QTest.mouseClick(view.transport.forward, Qt.MouseButton.LeftButton)
    settle()
    assert view.trainer.position == 7


def test_running_flat_out_stops_at_the_end_with_the_kernels_own_result(window):
    view = show(window, "sevens")
    view.transport.speed.pick(Speed.FLAT_OUT.name)
    press(window, "Space")
    wait_until(lambda: not view.trainer.running)
    settle()
    run = view.trainer.place.run
    alone = Run.begin(run.learner).seek(5000).state
    assert same(run.learner.pack(view.trainer.place.moment.state), run.learner.pack(alone))
    assert not run.unmeasured()
    assert view.curve.shown.lines[0].x[-1] == 5000


@pytest.mark.parametrize("speed", [Speed.SLOW, Speed.BRISK, Speed.LAPSE])
def test_run_moves_and_pause_holds(window, speed):
    view = show(window, "sevens")
    view.transport.speed.pick(speed.name)
    click(view.transport.run)
    wait_until(lambda: where(view) > (1, 0))
    click(view.transport.run)
    held = where(view)
    QTest.qWait(80)
    assert where(view) == held
    assert view.trainer.place.round < 50


def test_the_timeline_can_be_dragged_both_ways(window):
    view = show(window, "sevens")
    slider, left = view.transport.slider, Qt.MouseButton.LeftButton
    middle = slider.rect().center()
    QTest.mousePress(slider, left, pos=middle)
    settle()
    assert view.trainer.position == pytest.approx(2500, abs=100)
    QTest.mouseMove(slider, middle - QPoint(30, 0))
    QTest.mouseRelease(slider, left, pos=middle - QPoint(30, 0))
    settle()
    assert 0 < view.trainer.position == slider.value() < 2200


def test_a_live_setting_forks_another_restarts_and_both_can_be_undone(window):
    view = show(window, "sevens")
    view.trainer.seek(40)
    click(window.header.settings)
    parent = view.trainer.place.run
    type_number(view.form.editors["lambda"], "0.9")
    fork = view.trainer.place.run
    assert [(c.start, c.settings.lambda_) for c in fork.chapters] == [(0, 0.3), (40, 0.9)]
    assert "changed" in view.presets.text()
    type_number(view.form.editors["hidden"], "8")
    assert (view.trainer.position, view.trainer.place.run.state.network.hidden) == (0, 8)
    click(view.transport.reset)
    press(window, "Ctrl+Z", "Ctrl+Z", "Ctrl+Z")
    assert (view.trainer.place.run, view.trainer.position) == (parent, 40)
    assert view.form.editors["lambda"].value() == 0.3


def test_save_and_open(window, tmp_path, monkeypatch):
    path = tmp_path / "mitt försök.glassbox"
    monkeypatch.setattr(dialogs, "file_to_save", lambda *_: path)
    monkeypatch.setattr(dialogs, "file_to_open", lambda *_: path)
    view = show(window, "sevens")
    view.trainer.seek(60)
    settle()
    saved = view.trainer.place.run
    press(window, "Ctrl+S")
    click(view.transport.reset)
    show(window, "sevens", "play")
    press(window, "Ctrl+O")
    opened = view.trainer.place.run
    assert view.isVisible()
    assert (view.trainer.position, opened.curve) == (60, saved.curve)

    path.write_bytes(path.read_bytes()[:300])
    press(window, "Ctrl+O")
    assert "damaged" in window.findChild(QMessageBox).text()
    assert view.trainer.place.run is opened


def test_a_panel_fills_the_window_until_escape(window):
    view = show(window, "sevens")
    panel = view.panels.panels[1]
    click(panel.enlarge)
    assert panel.size() == view.panels.size()
    press(window, "Escape")
    assert all(panel.isVisible() for panel in view.panels.panels)


def test_a_panel_can_be_taken_out(window, tmp_path, monkeypatch, qapp):
    monkeypatch.setattr(dialogs, "file_to_save", lambda _, __, name: tmp_path / name)
    view = show(window, "sevens")
    view.trainer.seek(100)
    settle()
    panel = view.panels.panels[-1]
    menu = panel.menu()
    for action in menu.actions()[-1].menu().actions():
        action.trigger()
    assert QImage(str(tmp_path / "learning-curve.png")).size() == 2 * panel.size()
    assert QSvgRenderer(str(tmp_path / "learning-curve.svg")).viewBox() == panel.rect()
    assert not qapp.clipboard().image().isNull()
    rows = list(csv.reader((tmp_path / "learning-curve.csv").read_text("utf-8-sig").splitlines()))
    assert float(rows[-1][2]) == view.trainer.place.run.curve[100]["v_random"].value


@pytest.mark.parametrize("language", [QLocale.Language.German, QLocale.Language.English])
@pytest.mark.parametrize("text", ["0.25", "0,25"])
def test_a_number_is_read_with_either_decimal_sign(window, language, text):
    QLocale.setDefault(QLocale(language))
    box = Number("α", 0, 100, decimals=4)
    QLocale.setDefault(QLocale.system())
    type_number(box, text)
    assert box.value() == 0.25


@pytest.mark.parametrize(
    ("key", "text", "value"),
    [
        ("alpha", "1e-3", 0.001),
        ("alpha", "1e-9", 1e-9),
        ("games", "1e6", 10**6),
        ("games", "7,500", 7500),
    ],
)
def test_a_setting_is_read_as_it_was_meant(window, key, text, value):
    view = show(window, "sevens")
    click(window.header.settings)
    type_number(view.form.editors[key], text)
    assert view.trainer.place.run.settings.values()[key] == value


@pytest.mark.parametrize(
    ("key", "text"), [("lambda", "-0.5"), ("games", "5.000"), ("hidden", "9x")]
)
def test_any_other_number_is_refused_and_changes_nothing(window, key, text):
    view = show(window, "sevens")
    click(window.header.settings)
    run, shown = view.trainer.place.run, view.form.editors[key].text()
    type_number(view.form.editors[key], text)
    assert (view.trainer.place.run, view.form.editors[key].text()) == (run, shown)
    assert f"'{text}'" in view.sentence.text()


@pytest.mark.parametrize(
    ("typed", "replaces", "saved"),
    [
        ("lambda 0.7", True, "lambda 0.7.glassbox"),
        ("a.GLASSBOX", True, "a.GLASSBOX"),
        ("old 0.7", False, None),
    ],
)
def test_a_saved_file_gets_its_suffix_and_replaces_nothing_unasked(
    window, tmp_path, monkeypatch, typed, replaces, saved
):
    (tmp_path / "old 0.7.glassbox").touch()
    monkeypatch.setattr(dialogs, "_ask", lambda *_: tmp_path / typed)
    monkeypatch.setattr(dialogs, "confirm", lambda *_: replaces)
    assert dialogs.file_to_save(window, "", "x.glassbox") == (saved and tmp_path / saved)


def exported(window, tmp_path, monkeypatch):
    monkeypatch.setattr(dialogs, "file_to_save", lambda *_: tmp_path / "model.json")
    press(window, "Ctrl+E")
    return json.loads((tmp_path / "model.json").read_text())


def test_export_writes_the_weights_on_screen_with_their_edits(window, tmp_path, monkeypatch):
    view = show(window, "sevens")
    view.trainer.go(20, 60)
    settle()
    click_spot(view.weights, "hand 7")
    type_number(view.history.value, "5")
    weights = exported(window, tmp_path, monkeypatch)["weights"]
    assert (weights[6], weights) == (5, view.scene.network.weights[:-1, 0].tolist())


def test_export_writes_the_pruned_network_on_screen(window, tmp_path, monkeypatch, glassbox):
    view = show(window, "memory")
    click(view.mode.buttons["surgery"])
    click(view.surgery.prune)
    shown = view.session.record[-1].evaluation.network
    assert exported(window, tmp_path, monkeypatch)["W"] == shown.matrices()["W"].tolist()
    assert "48 of 48" in glassbox("evaluate memory model.json").out


def test_export_writes_a_tree_as_far_as_it_has_grown(window, tmp_path, monkeypatch):
    show(window, "battleship").trainer.go(1, 3)
    settle()
    (tree,) = exported(window, tmp_path, monkeypatch)["trees"]
    assert sum(feature >= 0 for feature in tree["feature"]) == 3


def test_a_worker_drops_stale_answers_and_reports_refusals(window):
    worker, shown, began, go = Worker(window), [], threading.Event(), threading.Event()
    worker.refused.connect(shown.append)
    worker.ask(lambda: (began.set(), go.wait(), "old"), shown.append)
    began.wait()
    worker.ask(lambda: "never begun", shown.append)
    worker.ask(lambda: threading.current_thread().name, shown.append)
    go.set()
    settle()

    def refuse():
        raise UserError("no")

    worker.ask(refuse, shown.append)
    settle()
    assert shown == ["worker", "no"]


WATCH_CLASSES = """
import builtins, threading
from desktop.window.app import Window, start
from PySide6.QtCore import QObject
from tests.desktop.driving import settle

def build(*arguments, build=builtins.__build_class__, **keywords):
    made = build(*arguments, **keywords)
    if isinstance(made, type(QObject)):
        print(threading.current_thread().name)
    return made

app, builtins.__build_class__ = start(), build
window = Window(remember=False)
for tab in window.tabs.values():
    tab.when_loaded(lambda: None)
settle()
window.close()
"""


def test_no_worker_defines_a_qt_class():
    threads = subprocess.check_output([sys.executable, "-c", WATCH_CLASSES], text=True).split()
    assert set(threads) == {"MainThread"} and len(threads) > 50
