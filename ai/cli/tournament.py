"""`glassbox tournament`."""

from pathlib import Path
from typing import Annotated

import typer

from ai import catalog
from ai.cli.common import (
    INTERRUPTED,
    Force,
    Games,
    Json,
    Out,
    Seconds,
    Seed,
    aligned,
    catching_interrupt,
    progress,
    report,
)
from ai.contest.agent import MOVE_SECONDS
from ai.contest.arena import Entry, Source, agents_in, compete, standings
from ai.lab.errors import UserError
from ai.lab.output import claim, write_table

COLUMNS = ("agent", "score", "problem", "low", "high", "note")


def tournament(
    game: Annotated[str, typer.Argument(help="sevens or battleship")],
    folder: Annotated[Path, typer.Argument(help="Every .py file in it is run.")],
    out: Out,
    games: Games = 1000,
    seed: Seed = 0,
    rules: Annotated[str, typer.Option(help="For battleship: hit-miss or sunk.")] = "",
    seconds: Seconds = MOVE_SECONDS,
    force: Force = False,
    as_json: Json = False,
) -> None:
    """Rank a folder of agents on identical games, beside the yardsticks."""
    kind = catalog.arena(game)
    if not kind.function:
        raise UserError(f"{game} takes no agents. Choose sevens or battleship.")
    if rules and "rules" not in kind.options():
        raise UserError(f"{game} has one set of rules. Leave out --rules.")
    arena = kind(games, seed, **({"rules": rules} if rules else {}))
    agents = agents_in(folder, arena.function, seconds)
    claim(out, force=force)
    # No file's name has a slash, so an agent called hunt.py keeps its own row.
    players: dict[str, Source] = {**agents, **{f"yardstick/{y}": y for y in arena.yardsticks}}
    entries: list[Entry] = []
    with catching_interrupt() as stop, progress("players", len(players)) as show:
        for entry in compete(arena, players, stop):
            entries.append(entry)
            show(len(entries))
        table, rows = standings(arena, entries), {}
        for entry, score, _ in table:
            value, low, high = score[:3] if score else (None, None, None)
            rows[entry.name] = (entry.name, value, entry.problem, low, high, entry.note)
        write_table(out, [COLUMNS, *(row for name, row in rows.items() if name in agents)])

    lines = [("", f"{arena.scale.name}, ± 95%", "against the best", "")]
    for entry, score, behind in table:
        shown = (arena.scale.score(score), arena.scale.verdict(behind)) if score else ("", "")
        lines.append((entry.name, *shown, entry.problem or entry.note))
    result = {
        "agents": [dict(zip(COLUMNS, row, strict=True)) for n, row in rows.items() if n in agents],
        "yardsticks": {players[name]: row[1] for name, row in rows.items() if name not in agents},
    }
    report(as_json, result, f"{aligned(lines)}\nWrote {out}.")
    if len(entries) < len(players):
        raise typer.Exit(INTERRUPTED)
