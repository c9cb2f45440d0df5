"""Long work. `python -m tests.benchmarks.strain [MINUTES]` is a soak of 20 minutes."""

import sys
import time

from ai import catalog, notebook
from ai.lab.run import Run
from tests.benchmarks.stopwatch import open_window, rest, wait
from tests.benchmarks.timing import Row, megabytes, seconds

KEPT_RUNS = 100
"""The soak's user removes older runs."""
USUAL = {
    "sevens": (5000, {}),
    "memory": (500, {"recurrent": False}),  # It is never perfect, so it does not stop early.
    "battleship": (100, {"rows": 10_000}),
    "placer": (10, {}),
}


def bench_ten_times():
    for name, (rounds, changes) in USUAL.items():

        def train(total, name=name, changes=changes):
            Run.begin(catalog.learner(name), changes=changes).seek(total)

        usual, long = (
            seconds(lambda n=rounds: train(n), 1),
            seconds(lambda n=rounds: train(10 * n), 1, False),
        )
        yield Row(
            f"{name}: {10 * rounds:,} rounds", f"{long:.1f} s", f"{long / usual:.1f}× {rounds:,}"
        )
    usual, long = (
        seconds(lambda n=n: notebook.score("battleship", "champion", n), 1) for n in (500, 5000)
    )
    yield Row("battleship: `champion` on 5,000 fleets", f"{long:.1f} s", f"{long / usual:.1f}× 500")


def soak(window, minutes):
    """All the tabs train flat out, and begin a new run whenever one is finished."""
    from desktop.views.timeline import Speed

    trainers, finished = [], dict.fromkeys(catalog.GAMES, 0)
    for game in catalog.GAMES:
        window.turn_to(game)
        rest()
        trainers.append(window.tab.view.trainer)
        trainers[-1].choose(speed=Speed.FLAT_OUT)
    print(f"At the start: {megabytes('VmRSS')} MB", flush=True)
    began = time.monotonic()

    def keep_busy():
        for trainer in trainers:
            if trainer.running or trainer.busy:
                continue
            if trainer.place.run.is_finished:
                finished[trainer.learner.game] += 1
                for old in trainer.runs[:-KEPT_RUNS]:
                    trainer.remove(old)
                trainer.begin(seed=finished[trainer.learner.game])
            else:
                trainer.play()

    for minute in range(1, minutes + 1):
        window.turn_to(list(catalog.GAMES)[minute % len(catalog.GAMES)])
        wait(lambda end=began + 60 * minute: keep_busy() or time.monotonic() > end)
        print(f"Minute {minute}: {megabytes('VmRSS')} MB, runs {finished}", flush=True)
    for trainer in trainers:
        trainer.stop()
        for run in [run for run in trainer.runs if run is not trainer.place.run]:
            trainer.remove(run)
    rest()
    window.autosave.save()
    rest()
    print(f"With the runs removed: {megabytes('VmRSS')} MB. The most was {megabytes('VmHWM')} MB.")


if __name__ == "__main__":
    with open_window() as opened:
        soak(opened, int(sys.argv[1]) if sys.argv[1:] else 20)
