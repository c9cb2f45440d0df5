"""The `glassbox` command: those of `ai.cli`, and the two that open the window."""

from pathlib import Path
from typing import Annotated

import typer

from ai import catalog
from ai.cli.app import app, run
from desktop import system


def _show(path: Path | None) -> None:
    saved = catalog.open_run(path) if path else None
    system.check()
    from desktop.shell.app import open_window

    raise typer.Exit(open_window(saved))


@app.callback(invoke_without_command=True)
def _window(context: typer.Context) -> None:
    if context.invoked_subcommand is None:
        _show(None)


@app.command("open")
def _open(file: Annotated[Path, typer.Argument(help="A .glassbox file.")]) -> None:
    """Open the window on a saved run."""
    _show(file)


def main() -> None:
    run()
