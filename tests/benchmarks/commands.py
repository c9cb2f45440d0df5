"""Every command, whole, in a new process: with a small input and with a large one."""

import shutil
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from assets import PLAYERS
from tests.benchmarks.timing import Row

EXAMPLES = Path(__file__).parents[2] / "docs" / "examples"
COMMANDS = (
    "--help",
    "list",
    "train sevens --out a.glassbox",
    "train sevens --preset strong --rounds 200000 --out b.glassbox",
    "train memory --out c.glassbox",
    "train memory --preset six-cards --out d.glassbox",
    "train battleship --rounds 10 --out e.glassbox",
    "evaluate sevens champion --against heuristic",
    "evaluate sevens champion --against heuristic --games 300000",
    "evaluate memory six-cards",
    "evaluate battleship champion --games 100",
    "evaluate battleship champion --games 5000",
    "train dqn --preset strong --out f.glassbox",
    "train alphazero --out g.glassbox",
    "train imitation --out i.glassbox",
    "train q-table --out j.glassbox",
    "train policy-gradient --preset strong --out k.glassbox",
    "evaluate tic-tac-toe champion",
    "evaluate connect-four champion",
    "evaluate connect-four champion --against mcts",
    "analyse connect-four champion --positions PLAYERS/connect-four/positions.txt",
    "round-robin connect-four AGENTS --out c.csv",
    "export sevens champion --out a.json",
    "export battleship classic --out b.json",
    "prune champion --out c.json",
    "sweep sevens --vary lambda=0,0.7 --seeds 3 --out a.csv",
    "tournament battleship EXAMPLES --games 100 --out b.csv",
    "slides sevens --out slides",
    "slides alphazero --out a.pdf",
    "slides battleship --out a.html",
    "--version",
    "train alphazero --rounds 10000 --out h.glassbox --log h.jsonl",
    "diagnose classic",
    "solve --positions 100 --out positions.txt",
    "exercise start td --out td.py",
    "worksheet td --students EXAMPLES/fleets.csv --out sheets",
    "worksheet all --students CLASS --out sheets",
)


def bench_commands():
    """Each runs twice, to leave out compiling. CLASS lists 120 students, and AGENTS has 10."""
    for line in COMMANDS:
        words = [word.replace("EXAMPLES", str(EXAMPLES)) for word in line.split()]
        words = [word.replace("PLAYERS", str(PLAYERS)) for word in words]
        command = [sys.executable, "-c", "from desktop.main import main; main()", *words]
        for _ in range(2):
            with tempfile.TemporaryDirectory() as folder:
                Path(folder, "CLASS").write_text("".join(f"Student {n}\n" for n in range(120)))
                Path(folder, "AGENTS").mkdir()
                for n in range(10):
                    shutil.copy(EXAMPLES / "centre.py", Path(folder, "AGENTS", f"{n}.py"))
                began = time.perf_counter()
                subprocess.run(command, cwd=folder, check=True, capture_output=True)
                took = time.perf_counter() - began
        beside = "at most 0.5 s" if line == "--help" else ""
        yield Row(f"`glassbox {line.partition(' --out')[0]}`", f"{took:.2f} s", beside)
