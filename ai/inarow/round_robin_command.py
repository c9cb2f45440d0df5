"""`glassbox round-robin`."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from ai.coursework import marks, submissions
from ai.coursework.tournament import GAME_SECONDS, Limits, fresh_seed
from ai.inarow import declaration
from ai.inarow.declaration import MOST_PAIR_GAMES, PAIR_GAMES
from ai.lab.arena import MOVE_SECONDS
from ai.lab.learner import choose
from ai.lab.options import (
    INTERRUPTED,
    Force,
    Json,
    Out,
    Seconds,
    aligned,
    catching_interrupt,
    moved,
    number,
    progress,
    report,
)
from ai.lab.output import claim, whereabouts, write_table
from ai.lab.settings import MAX_SEED
from ai.lab.verdicts import heading

if TYPE_CHECKING:
    from ai.inarow.round_robin import Standings


def round_robin(
    game: Annotated[str, typer.Argument(help=", ".join(declaration.GAMES))],
    source: Annotated[
        Path, typer.Argument(metavar="SUBMISSIONS", help="A course site's zip, or a folder.")
    ],
    out: Out,
    games: Annotated[
        int, number("--games", 2, MOST_PAIR_GAMES, "For each two players. An even number.")
    ] = PAIR_GAMES,
    seed: Annotated[
        int | None, number("--seed", 0, MAX_SEED, "Chooses the openings. By default a fresh one.")
    ] = None,
    seconds: Seconds = MOVE_SECONDS,
    budget: Annotated[
        float, number("--budget", 0.001, 3600, "An agent's seconds for a game, on average.", False)
    ] = GAME_SECONDS,
    force: Force = False,
    as_json: Json = False,
) -> None:
    """Rate a class's agents by games against each other. Ctrl+C keeps the finished rounds."""
    from ai.inarow.arena import BoardArena
    from ai.inarow.board import VARIANTS
    from ai.inarow.round_robin import COLUMNS, RoundRobin

    variant = choose(VARIANTS, game, "two-player board game")
    # No student's name has a slash, so an agent called random.py keeps its own row.
    anchors = {f"baseline/{name}": name for name in BoardArena.baselines}
    work = submissions.read(source, BoardArena.function, [out])
    chosen = fresh_seed() if seed is None else seed
    plan = RoundRobin(variant, {**work, **anchors}, games, chosen, Limits(seconds, budget))
    claim(out, force=force)
    with catching_interrupt() as stop:
        with progress("rounds", len(plan.rounds)) as show:
            for table in plan.run(stop):
                show(table.done)
        if not table.is_finished and force and (kept := marks.set_aside(out)):
            typer.echo(f"The ratings that {out} held are now in {kept}.", err=True)
        written = write_table(out, [COLUMNS, *table.rows()])

    agents = [dict(zip(COLUMNS, row, strict=True)) for row in table.rows()]
    ending = f"The seed was {chosen}. Wrote {whereabouts(out, written)}."
    result = {"agents": agents, "seed": chosen, **moved(out, written)}
    report(as_json, result, f"{_ranking(table)}\n{ending}")
    if not table.is_finished:
        typer.echo(f"Stopped after {table.done} of {table.rounds} rounds.", err=True)
        raise typer.Exit(INTERRUPTED)


def _ranking(table: "Standings") -> str:
    from ai.inarow.round_robin import RATING

    lines = [("", heading(RATING.name), "won", "drawn", "lost", "")]
    for label, _, rating, wins, draws, losses, problem, note in table.players:
        remark = " ".join((problem or note).split())
        if rating:
            shown = RATING.score(rating, 0)
            lines.append((label, shown, f"{wins:,}", f"{draws:,}", f"{losses:,}", remark))
        else:
            lines.append((label, "", "", "", "", remark))
    return aligned(lines)
