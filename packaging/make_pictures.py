"""Photograph the real window for the docs: `uv run python packaging/make_pictures.py`."""

import os
from pathlib import Path

from ai.lessons import lesson as lessons
from desktop.lessons.slides import wait_for_workers
from desktop.shell.app import start
from desktop.shell.theme import LIGHT, theme
from desktop.shell.window import Window

FOLDER = Path(__file__).parent.parent / "docs" / "pictures"
MOMENTS = {"sevens": (1201, 74), "memory": (200, lessons.END), "battleship": (30, lessons.END)}

if __name__ == "__main__":
    os.environ["QT_QPA_PLATFORM"] = "offscreen"
    app, window = start(), Window(remember=False)
    window.resize(1440, 860)
    window.show()
    theme.reading = 1.0
    theme.apply(LIGHT)
    for game, (round_, cursor) in MOMENTS.items():
        window.turn_to(game)
        wait_for_workers()
        window.tab.trains[game].trainer.go(round_, cursor)
        wait_for_workers()
        window.grab().save(str(FOLDER / f"{game}.png"))
    window.close()
