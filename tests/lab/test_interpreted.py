"""`NUMBA_DISABLE_JIT=1`, which numba reads once, so each test starts a process."""

import json
import os
import re
import subprocess
import sys
from pathlib import Path

import pytest

from tests.lab import tiny_runs

ROOT = Path(__file__).parents[2]


def interpreted(*arguments, folder=ROOT, typed=""):
    """What Python prints. It must not warn, of an overflow or anything else."""
    done = subprocess.run(
        [sys.executable, *arguments],
        env=os.environ | {"NUMBA_DISABLE_JIT": "1", "PYTHONPATH": str(ROOT), "PYTHONUTF8": "1"},
        cwd=folder,
        input=typed,
        capture_output=True,
        encoding="utf-8",
    )
    assert done.returncode == 0, done.stderr
    assert not re.search("Warning|Traceback", done.stderr), done.stderr
    return done.stdout


def test_every_game_gives_the_compiled_results_to_the_bit():
    assert json.loads(interpreted("-m", "tests.lab.tiny_runs")) == json.loads(tiny_runs.results())


@pytest.mark.parametrize(
    ("rule", "variable", "command"),
    [
        ("ai.sevens.rules.move", "card", "evaluate sevens heuristic --against random --games 3"),
        ("ai.memory.scoring.is_pair", "deal", "evaluate memory tiny"),
        ("ai.battleship.rules.square_of", "part", "evaluate battleship density --games 1"),
    ],
    ids=["sevens", "memory", "battleship"],
)
def test_a_command_stops_at_a_breakpoint_in_a_rule(rule, variable, command, glassbox, tmp_path):
    module, name = rule.rsplit(".", 1)
    typed = (
        f"import {module}\ntbreak {rule}.__wrapped__\ncontinue\n"
        f"p 'It has', '{variable}' in locals()\ncontinue\n"
    )
    arguments = "-m", "pdb", "-m", "ai.cli", *command.split()
    printed = interpreted(*arguments, folder=tmp_path, typed=typed)
    assert f"){name}()" in printed
    assert "('It has', True)" in printed
    assert glassbox(command).out in printed


WINDOW = """
import sys, threading
from ai.battleship import rules as battleship
from ai.battleship.shooter import learner as shooter
from ai.memory import scoring as memory
from ai.sevens.td import learner
from ai.sevens import rules as sevens
from tests.benchmarks.stopwatch import open_window, rest, train_view

learner.CURVE_GAMES = shooter.CURVE_GAMES = 3
rules = {rule.__wrapped__.__code__ for rule in (sevens.move, memory.is_pair, battleship.square_of)}
reached = set()

def trace(frame, event, argument):
    if frame.f_code in rules:
        reached.add(frame.f_code.co_name)
        sys.settrace(None)  # Tracing is slow, and this thread has had its hit.

threading.settrace(trace)
small = {"sevens": {}, "memory": {"population": 8}, "battleship": {"boards": 4, "depth": 2}}
with open_window() as window:
    for game, changes in small.items():
        view = train_view(window, game, **changes)
        view.trainer.seek(1)
        rest()
        window.grab()
        print(view.trainer.place.run.rounds)
print(*sorted(reached))
"""


def test_the_window_trains_every_game_and_a_tracer_sees_its_rules():
    assert interpreted("-c", WINDOW).split() == ["1", "1", "1", "is_pair", "move", "square_of"]
