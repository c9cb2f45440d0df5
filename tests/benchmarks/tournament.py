"""Marking a class of 120 with the whole command, at the default games."""

import os
import subprocess
import sys
import tempfile
from pathlib import Path

from tests.benchmarks.timing import Row

STUDENTS = 120
AGENTS = {
    "sevens": ("def choose(view):\n    return random.choice(view.legal)\n", 45),
    "battleship": ("def shoot(view):\n    return random.choice(view.hidden)\n", 180),
    "tic-tac-toe": ("def move(view):\n    return random.choice(view.legal)\n", None),
    "connect-four": ("def move(view):\n    return random.choice(view.legal)\n", None),
}


def bench_tournaments():
    """Agents that move at random, so that the time is Glassbox's own."""
    for game, (code, target) in AGENTS.items():
        with tempfile.TemporaryDirectory() as folder:
            Path(folder, "class").mkdir()
            for student in range(STUDENTS):
                Path(folder, "class", f"{student}.py").write_text(f"import random\n{code}")
            command = [sys.executable, "-m", "ai.cli", "tournament", game, f"{folder}/class"]
            command += ["--out", f"{folder}/marks.csv", "--force"]
            subprocess.run([*command, "--games", "1"], check=True, capture_output=True)
            before = os.times()
            subprocess.run(command, check=True, capture_output=True)
            *_, user, system, clock = (b - a for a, b in zip(before, os.times(), strict=True))
        beside = f"{user + system:.0f} s of processor time" + f"; target {target} s" * bool(target)
        yield Row(f"Tournament: {STUDENTS} {game} agents", f"{clock:.0f} s", beside)
