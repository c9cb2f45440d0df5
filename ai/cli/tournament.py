"""`glassbox tournament`."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Annotated, Any

import typer

from ai import catalog
from ai.coursework import feedback as pages
from ai.coursework import marks, submissions
from ai.coursework.journal import Journal
from ai.coursework.tournament import GAME_SECONDS, AgentArena, Limits, fresh_seed, run
from ai.lab.arena import MOVE_SECONDS, AgentFile, Standing, standings
from ai.lab.errors import UserError
from ai.lab.learner import PLAYER
from ai.lab.options import (
    INTERRUPTED,
    Force,
    Games,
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
from ai.lab.output import claim, real, whereabouts, write_table
from ai.lab.settings import MAX_SEED
from ai.lab.verdicts import heading
from ai.lab.words import counted


def _taking_agents() -> str:
    return ", ".join(game.id for game in catalog.GAMES.values() if game.roles[PLAYER].agent)


def tournament(
    game: Annotated[str, typer.Argument(help=_taking_agents())],
    source: Annotated[
        Path, typer.Argument(metavar="SUBMISSIONS", help="A course site's zip, or a folder.")
    ],
    out: Out,
    feedback: Annotated[
        Path | None, typer.Option(metavar="FOLDER", help="Write a page for each student here.")
    ] = None,
    games: Games = 1000,
    seed: Annotated[
        int | None, number("--seed", 0, MAX_SEED, "Chooses the games. By default a fresh one.")
    ] = None,
    rules: Annotated[str, typer.Option(help="For a game that has several sets of rules.")] = "",
    against: Annotated[
        str, typer.Option(metavar="PLAYER", help="The opponent, for a game that has a choice.")
    ] = "",
    seconds: Seconds = MOVE_SECONDS,
    budget: Annotated[
        float, number("--budget", 0.001, 3600, "An agent's seconds for a game, on average.", False)
    ] = GAME_SECONDS,
    force: Force = False,
    as_json: Json = False,
) -> None:
    """Mark a class's agents on identical games. If it is stopped, the same command resumes it."""
    kind: Any = catalog.game(game).arena_type
    if not kind.function:
        raise UserError(f"{game} takes no agents. Choose from: {_taking_agents()}.")
    if rules and "rules" not in kind.options():
        raise UserError(f"{game} has one set of rules. Leave out --rules.")
    if against and "against" not in kind.options():
        raise UserError(f"{game} has no choice of opponent. Leave out --against.")
    if AgentFile.named(against, kind.function):
        raise UserError("--against takes a player from `glassbox list`, or a saved one.")
    if against:  # A wrong name would otherwise be reported as every student's problem.
        catalog.game(game).load(against)
    options = {name: value for name, value in (("rules", rules), ("against", against)) if value}
    limits = Limits(seconds, budget)
    conditions = {"game": kind(1, 0, **options).task, "submissions": str(real(source))}
    journal = Journal(out, conditions | {"games": games, **limits._asdict()})
    begun = journal.seed_to_resume(seed, force)
    chosen = next(each for each in (begun, seed, fresh_seed()) if each is not None)
    arena: AgentArena = kind(games, chosen, **options)

    # No student's name has a slash, so an agent called hunt.py keeps its own row.
    baselines = {f"baseline/{name}": name for name in arena.baselines}
    outputs = [path for path in (out, journal.path, feedback) if path]
    work = submissions.read(source, arena.function, outputs)
    students = {label: submission.student for label, submission in work.items()}
    claim(out, force=force or begun is not None)
    if feedback:
        pages.prepare(feedback, students, force or begun is not None)

    with catching_interrupt() as stop:
        if begun is None:
            journal.begin(chosen)
        if entries := journal.entries(work):
            typer.echo(f"Resuming, with {counted(len(entries), 'student')} marked.", err=True)
        done = {entry.name for entry in entries}
        players = {label: work[label] for label in work if label not in done} | baselines
        with progress("players", len(work) + len(baselines)) as show:
            for entry in run(arena, players, limits, stop):
                entries.append(entry)
                if entry.name in work:
                    journal.add(entry, work[entry.name])
                show(len(entries))
        table = standings(arena, entries)
        rows = marks.rows(students, table, chosen)
        if stop.is_set() and begun is None and (kept := marks.set_aside(out)):
            typer.echo(f"The marks that {out} held are now in {kept}.", err=True)
        written = write_table(out, [marks.COLUMNS, *rows])
        scores = {baselines[e.name]: s for e, s, _ in table if s and e.name in baselines}
        if feedback and not stop.is_set():
            with progress("pages", len(students)) as show:
                for count, _ in enumerate(pages.write(feedback, arena, students, entries, scores)):
                    show(count + 1)
                    if stop.is_set():
                        break
        if not (is_stopped := stop.is_set()):
            journal.path.unlink(missing_ok=True)

    result: Mapping[str, object] = {
        "agents": [dict(zip(marks.COLUMNS, row, strict=True)) for row in rows],
        "yardsticks": {name: score.value for name, score in scores.items()},
        "seed": chosen,
        **moved(out, written),
    }
    also = f" Each student's page is in {feedback}." if feedback and not is_stopped else ""
    ending = f"The seed was {chosen}. Wrote {whereabouts(out, written)}.{also}"
    report(as_json, result, f"{_ranking(arena, table)}\n{ending}")
    if is_stopped:
        marked = f"{sum(entry.name in work for entry in entries):,} of {len(work):,} students"
        typer.echo(f"Stopped with {marked} marked. Run the same command to resume.", err=True)
        raise typer.Exit(INTERRUPTED)


def _ranking(arena: AgentArena, table: Sequence[Standing]) -> str:
    lines = [("", heading(arena.scale.name), "against the best", "")]
    for entry, score, behind in table:
        shown = (arena.scale.score(score), arena.scale.verdict(behind)) if score else ("", "")
        lines.append((entry.name, *shown, " ".join((entry.problem or entry.note).split())))
    return aligned(lines)
