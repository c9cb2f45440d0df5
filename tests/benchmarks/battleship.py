"""Battleship: one move beside scikit-learn and onnxruntime, training, seeking and opening."""

import subprocess
import sys
import tempfile
import time

import numpy as np

from ai import catalog
from ai.battleship import study
from ai.battleship.players import opponents
from ai.battleship.players.shooters import aim, play
from ai.battleship.rules import HIDDEN
from ai.battleship.shooter.learner import SHOOTER
from ai.lab import files
from ai.lab.run import Run
from ai.lab.threads import CORES
from tests.benchmarks.timing import Row, seconds
from tests.reference.scikit import scikit_forest


def bench_one_move():
    """One thread each, over the positions of three games. The peers get the hidden squares' rows
    ready made, while our time includes making them."""
    import onnxruntime
    from skl2onnx import to_onnx

    shooter, model = (
        opponents.shooter("classic"),
        scikit_forest(catalog.open_run(opponents.shipped_path("classic")))[0],
    )
    games = play(shooter, study.fresh_fleets(3), "hit-miss")
    views = [games.target(g).until(n).view for g in range(3) for n in range(0, games.shots[g], 3)]
    tables = [shooter.rows(v.batch())[0, v.squares == HIDDEN].astype(np.float32) for v in views]
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = options.inter_op_num_threads = 1
    model.classes_ = np.array([0, 1])
    converted = to_onnx(model, tables[0], options={"zipmap": False}).SerializeToString()
    session = onnxruntime.InferenceSession(converted, options)

    ours = seconds(lambda: [aim(shooter, view) for view in views], 9) / len(views)
    scikit = seconds(lambda: [model.predict_proba(rows) for rows in tables]) / len(views)
    onnx = seconds(lambda: [session.run(None, {"X": rows}) for rows in tables], 9) / len(views)
    gap = max(
        np.abs(
            aim(shooter, view).scores[view.squares == HIDDEN] - model.predict_proba(rows)[:, 1]
        ).max()
        for view, rows in zip(views, tables, strict=True)
    )
    yield Row(
        "Battleship: one move of 1,000 trees",
        f"{ours * 1e3:.2f} ms",
        f"predict_proba {scikit * 1e3:.1f} ms ({scikit / ours:.0f}×), "
        f"onnxruntime {onnx * 1e3:.2f} ms ({onnx / ours:.1f}×)",
    )
    yield Row("Battleship: largest gap from predict_proba", f"{gap:.0e}", "at most 1e-06")


def bench_plain_training():
    run = Run.begin(SHOOTER, settings=SHOOTER.presets["classic"].settings.changed({"rows": 0}))
    run.seek(CORES)
    each = seconds(lambda: run.seek(2 * CORES), repeats=1, warm=False) / CORES
    yield Row("Battleship: classic on every row", f"{each:.1f} s a tree", f"{each / 3.6:.1f} hours")


def in_a_new_process(code):
    return subprocess.check_output([sys.executable, "-c", code], text=True).splitlines()[-1].split()


def bench_training():
    """The whole command in a new process, curve and saving included. It needs Linux's /proc."""
    for name, target in (
        ("battleship --preset classic", "at most 60 s and 1,500 MB"),
        ("battleship --preset strong", "at most 90 s"),
        ("placer", ""),
        ("duel", ""),
    ):
        with tempfile.TemporaryDirectory() as folder:
            arguments = ["train", *name.split(), "--out", f"{folder}/run.glassbox"]
            began = time.perf_counter()
            cpu, peak = in_a_new_process(
                "import time; from ai.cli.app import make_app;"
                f"make_app()({arguments!r}, standalone_mode=False);"
                # getrusage would report this parent's peak, which a child inherits.
                "status = open('/proc/self/status').read();"
                "print(time.process_time(), status.split('VmHWM:')[1].split()[0])"
            )
        result = f"{time.perf_counter() - began:.0f} s ({float(cpu):.0f} s of CPU)"
        yield Row(f"train {name}", f"{result}, {int(peak) / 1024:.0f} MB", target)


def bench_first_trees():
    for preset in SHOOTER.presets:
        (took,) = in_a_new_process(
            "import time; from ai.battleship.shooter.learner import SHOOTER;"
            "from ai.lab.run import Run;"
            f"run = Run.begin(SHOOTER, {preset!r}); began = time.perf_counter();"
            "next(run.train(9)); print(time.perf_counter() - began)"
        )
        yield Row(f"Battleship: first trees of {preset}", f"{float(took):.1f} s", "at most 2 s")


def bench_opening_and_seeking():
    path = opponents.shipped_path("classic")
    opening = seconds(lambda: files.load_as(path, SHOOTER))
    yield Row("Battleship: opening classic", f"{opening * 1e3:.0f} ms", "at most 300 ms")
    run, fleet = files.load_as(path, SHOOTER), study.fresh_fleets(1)[0]
    dragging = seconds(lambda: study.replay(run.seek(999).state.shooter, fleet, "hit-miss"))
    what = "Battleship: seeking tree 999 and playing a game with it"
    yield Row(what, f"{dragging * 1e3:.0f} ms", "at most 200 ms")


def bench_games():
    fleets = study.fresh_fleets(256)
    for name in opponents.PLAYERS:
        shooter = opponents.shooter(name)
        took = seconds(lambda shooter=shooter: play(shooter, fleets, "hit-miss"), repeats=1)
        yield Row(
            f"Battleship: games of {name}, {CORES} cores", f"{len(fleets) / took:,.0f} a second"
        )
