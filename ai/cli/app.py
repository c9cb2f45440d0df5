"""The command line, put together. Each game's module brings its own commands."""

import io
import sys

import typer

from ai.cli import battleship, memory, sevens
from ai.cli.listing import list_
from ai.cli.prepare import prepare
from ai.cli.sweep import sweep
from ai.cli.tournament import tournament
from ai.cli.train import train
from ai.lab.errors import UserError

app = typer.Typer(
    help="Watch game AI learn, and play against it. With no command, opens the window.",
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
)
evaluate = typer.Typer(help="Measure a player on fresh games.", no_args_is_help=True)
export = typer.Typer(help="Write a player's model as JSON.", no_args_is_help=True)

app.command("list")(list_)
app.command()(train)
app.command()(sweep)
app.command()(tournament)
app.add_typer(evaluate, name="evaluate")
app.add_typer(export, name="export")
for name, game in {"sevens": sevens, "memory": memory, "battleship": battleship}.items():
    evaluate.command(name)(game.evaluate)
    export.command(name)(game.export)
app.command()(memory.prune)
app.command()(prepare)


def run(arguments: list[str] | None = None) -> None:
    """Run a command. A user's mistake gets one message and no traceback."""
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            # Windows would give a file or a pipe a legacy code page, which has no λ.
            encoding = None if stream.isatty() else "utf-8"
            stream.reconfigure(encoding=encoding, errors="backslashreplace")
    try:
        app(arguments, prog_name="glassbox")
    except (UserError, OSError) as error:
        typer.echo(f"Error: {error}", err=True)
        sys.exit(1)
