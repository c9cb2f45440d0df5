"""What people wait for in the window and on the command line. The window is drawn off screen."""

import os
import subprocess
import sys
import tempfile
import time

import numpy as np

from tests.benchmarks.timing import Row, seconds

START = """
import sys, time
from desktop.shell.app import start
from desktop.shell.window import Window
app, window = start(), Window(remember=False)
window.show()
app.processEvents()
print(time.time())
while not window.tab.trained("sevens"):
    app.processEvents()
    time.sleep(0.002)
window.grab()
print(time.time())
"""


def open_window(desks=None):
    os.environ["QT_QPA_PLATFORM"] = "offscreen"
    from PySide6.QtWidgets import QApplication

    from desktop.shell.app import start
    from desktop.shell.window import Window

    open_window.app = QApplication.instance() or start()
    window = Window(remember=False, desks=desks)
    window.resize(1280, 720)
    window.show()
    return window


def wait(condition):
    from PySide6.QtWidgets import QApplication

    longest = 0.0
    while True:
        began = time.perf_counter()
        QApplication.processEvents()
        time.sleep(0.0005)
        longest = max(longest, time.perf_counter() - began)
        if condition():
            return longest


def _shown(window, action):
    """Seconds from an action to the finished repaint, without the curve that fills in behind."""
    from desktop.shell.worker import Worker

    wait(lambda: not Worker.any_busy())
    began, measurers = (
        time.perf_counter(),
        [v.trainer._measurer for t in window.tabs.values() for v in t.trains.values()],
    )
    action()
    wait(lambda: not any(worker.busy for worker in Worker._all if worker not in measurers))
    wait(lambda: True)
    return time.perf_counter() - began


def bench_start():
    def start(**environment):
        environment = os.environ | {"QT_QPA_PLATFORM": "offscreen"} | environment
        began = time.time()
        printed = subprocess.check_output([sys.executable, "-c", START], env=environment)
        return [float(moment) - began for moment in printed.split()]

    start()
    yield Row("Start: window, then a usable first tab", "{:.1f} s, {:.1f} s".format(*start()))
    with tempfile.TemporaryDirectory() as empty:
        times = start(XDG_CACHE_HOME=empty)
    yield Row("First start ever: the same", "{:.1f} s, {:.1f} s".format(*times))
    command = [sys.executable, "-c", "from desktop.main import main; main()", "--help"]
    yield Row("`glassbox --help`", f"{seconds(lambda: subprocess.check_output(command)):.2f} s")


def bench_transport():
    from desktop.shell.timeline import Speed

    window, rng = open_window(), np.random.default_rng(0)
    for game, changes in {
        "sevens": {"games": 100_000},
        "memory": {},
        "battleship": {"trees": 40},
    }.items():
        _shown(window, lambda game=game: window.turn_to(game))
        trainer = window.tab.view.trainer
        learner, settings = trainer.learner, trainer.place.run.settings.changed(changes)
        _shown(window, lambda t=trainer, s=settings: t.begin("classic", s))
        steps = [_shown(window, lambda t=trainer: t.step(1)) for _ in range(60)]
        yield Row(f"{game}: Step, 95th percentile", f"{1000 * np.percentile(steps, 95):.0f} ms")

        trainer.choose(speed=Speed.FLAT_OUT)
        began = time.perf_counter()
        trainer.play()
        stall = wait(lambda t=trainer: not t.running)
        took, rounds = time.perf_counter() - began, trainer.position
        drags = [
            _shown(window, lambda t=trainer, n=n: t.seek(int(n)))
            for n in rng.integers(1, rounds, 15)
        ]
        bare = seconds(
            lambda a=learner, s=settings, n=rounds: a.advance(a.start(s, 0), s, 0, n), 1, False
        )
        what = f"{game}: {rounds:,} {learner.noun}s flat out"
        yield Row(
            what, f"{took:.1f} s, longest stall {1000 * stall:.0f} ms", f"bare kernel {bare:.1f} s"
        )
        yield Row(f"{game}: a drag in that run, the worst of 15", f"{1000 * max(drags):.0f} ms")
    window.close()


def bench_lessons():
    from ai.lessons import lesson as lessons

    window = open_window()
    for name, path in lessons.shipped().items():
        opening = _shown(window, lambda path=path: window.documents.open(path))
        turns = [_shown(window, lambda: window.card.turn(1)) for _ in window.card.lesson.steps[1:]]
        result = f"median {np.median(turns):.2f} s, worst {max(turns):.2f} s"
        yield Row(
            f"Lesson `{name}`: Next, until every panel is filled",
            result,
            f"opening {opening:.1f} s",
        )
    window.close()
