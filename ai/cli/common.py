"""What the commands share: options, progress, and results for people or for scripts."""

import json
import signal
import threading
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Annotated

import typer

from ai import catalog
from ai.lab.errors import UserError
from ai.lab.output import replacing
from ai.lab.settings import MAX_SEED

MAX_GAMES = 10_000_000
INTERRUPTED = 130

Seed = Annotated[int, typer.Option(min=0, max=MAX_SEED, help="The same seed gives the same games.")]
Games = Annotated[int, typer.Option(min=1, max=MAX_GAMES, help="How many games to play.")]
Json = Annotated[bool, typer.Option("--json", help="Print one JSON object and nothing else.")]
Force = Annotated[bool, typer.Option("--force", help="Replace files that exist.")]
Out = Annotated[Path, typer.Option(help="The file to write.")]
Log = Annotated[Path | None, typer.Option(help="Write each game to this file, as a line of JSON.")]
Player = Annotated[
    str, typer.Argument(help="A name from `glassbox list`, a saved file, or agent.py:function.")
]
Learner = Annotated[str, typer.Argument(help=", ".join(catalog.LEARNERS))]
Preset = Annotated[str, typer.Option(help="A named set of settings.")]
Changes = Annotated[
    list[str] | None, typer.Option("--set", metavar="KEY=VALUE", help="Change a setting.")
]
Seconds = Annotated[float, typer.Option(min=0.01, max=3600, help="The time for an agent's move.")]


def report(as_json: bool, result: Mapping[str, object], text: str) -> None:
    typer.echo(json.dumps(result) if as_json else text)


def aligned(rows: Sequence[Sequence[str]]) -> str:
    """Rows of text as columns."""
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    return "\n".join("   ".join(map(str.ljust, row, widths)).rstrip() for row in rows)


def assignments(pairs: Iterable[str]) -> dict[str, str]:
    """Split each KEY=VALUE."""
    found = {}
    for pair in pairs:
        key, equals, value = pair.partition("=")
        if not equals:
            raise UserError(f"'{pair}' is not KEY=VALUE. `glassbox list` shows the settings.")
        if key in found:
            raise UserError(f"{key} is given twice. Give each setting once.")
        found[key] = value
    return found


def write_log(path: Path, games: Iterable[Mapping[str, object]]) -> None:
    with replacing(path) as file:
        file.writelines(json.dumps(game).encode() + b"\n" for game in games)


@contextmanager
def progress(what: str, total: int) -> Iterator[Callable[[int], None]]:
    """A bar on standard error, if that is a terminal. Call the result with the amount done."""
    from rich.console import Console
    from rich.progress import Progress

    console = Console(stderr=True)
    with Progress(console=console, transient=True, disable=not console.is_terminal) as bar:
        task = bar.add_task(what, total=total)
        yield lambda done: bar.update(task, completed=done)


@contextmanager
def catching_interrupt() -> Iterator[threading.Event]:
    """Turn Ctrl+C into a flag, so that it lands between rounds and never inside a save."""
    flag = threading.Event()
    previous = signal.signal(signal.SIGINT, lambda *_: flag.set())
    try:
        yield flag
    finally:
        signal.signal(signal.SIGINT, previous)
