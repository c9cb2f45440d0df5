"""Remake shipped players: `uv run python packaging/make_players.py [GAME]...`.

Each game's folder in `assets/players` has a `commands.txt` with the commands, seeds included, that
made its players. They run in an empty folder, and the files that ship are then copied back.
"""

import shlex
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

from assets import PLAYERS


def remake(folder: Path) -> None:
    with tempfile.TemporaryDirectory() as scratch:
        for line in (folder / "commands.txt").read_text(encoding="utf-8").splitlines():
            if command := shlex.split(line, comments=True):
                print(line, flush=True)
                subprocess.run(command, cwd=scratch, check=True)
        for shipped in folder.iterdir():
            if shipped.name != "commands.txt":
                shutil.copyfile(Path(scratch, shipped.name), shipped)


if __name__ == "__main__":
    for game in sys.argv[1:] or sorted(folder.name for folder in PLAYERS.iterdir()):
        remake(PLAYERS / game)
