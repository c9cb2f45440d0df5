"""Timing the real window, in Qt's own event loop. With no display it is drawn off screen."""

import os
import tempfile
import time
from contextlib import contextmanager
from pathlib import Path

if not os.environ.get("DISPLAY"):
    os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")

from PySide6.QtCore import QEvent, QEventLoop, QSettings, Qt, QTimer
from PySide6.QtWidgets import QApplication

from desktop.base.theme import theme
from desktop.base.worker import Worker
from desktop.widgets.page import Page
from desktop.window.app import start
from desktop.window.window import Window

TICK_MS = 2


@contextmanager
def open_window():
    """At 1280 × 720, with default preferences, autosaving as it does for a user."""
    open_window.app = QApplication.instance() or start()
    with tempfile.TemporaryDirectory() as folder:
        QSettings.setDefaultFormat(QSettings.Format.IniFormat)
        QSettings.setPath(QSettings.Format.IniFormat, QSettings.Scope.UserScope, folder)
        window = Window(remember=False, state_folder=Path(folder))
        theme.animate = False
        window.resize(1280, 720)
        window.show()
        rest()
        yield window
        window.close()
        Worker.stop_all(seconds=120)
        window.deleteLater()
        QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)


def wait(condition):
    """Run the window until then. Returns the longest time that it did not answer for."""
    loop, timer = QEventLoop(), QTimer(interval=TICK_MS, timerType=Qt.TimerType.PreciseTimer)
    longest, last = 0.0, time.perf_counter()

    def tick():
        nonlocal longest, last
        longest, last = max(longest, time.perf_counter() - last), time.perf_counter()
        if condition():
            loop.quit()

    timer.timeout.connect(tick)
    timer.start()
    loop.exec()
    timer.stop()
    return longest


def rest():
    wait(lambda: not Worker.any_busy())
    QApplication.processEvents()


def shown(window, action, unwatched=()):
    """Seconds from an action until its work is done and painted.

    That leaves out what fills in behind: the curve, the solver, the placer's next batch, and the
    `unwatched` workers.
    """
    rest()
    pages = window.findChildren(Page)
    began = time.perf_counter()
    action()

    def is_done():
        curves = [v.trainer._measurer for t in window.tabs.values() for v in t.trains.values()]
        solvers = [
            page.worker for page in pages if page.id in ("value-over-this-game", "the-truth")
        ]
        placer = window.tabs["battleship"].trains.get("placer")
        behind = {*curves, *solvers, placer and placer.ahead, window.autosave._worker, *unwatched}
        return not any(worker.busy for worker in Worker._all if worker not in behind)

    wait(is_done)
    QApplication.processEvents()
    return time.perf_counter() - began


def train_view(window, learner, preset="", **changes):
    """A learner's Train view, at the start of a new run."""
    from ai import catalog

    window.turn_to(catalog.learners()[learner].id)
    window.tab.turn_to("train", learner)
    rest()
    view = window.tab.view
    preset = preset or next(iter(view.trainer.learner.presets))
    view.trainer.begin(preset, view.trainer.learner.presets[preset].settings.changed(changes))
    rest()
    return view


def ms(seconds):
    return f"{1000 * seconds:,.0f} ms"
