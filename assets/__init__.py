"""The data that ships with Glassbox: its font and its trained players."""

from pathlib import Path

FOLDER = Path(__file__).parent
PLAYERS = FOLDER / "players"
