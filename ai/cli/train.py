"""`glassbox train`."""

import threading
from collections.abc import Callable, Mapping
from functools import partial
from pathlib import Path
from typing import Annotated

import typer

from ai import catalog
from ai.coursework.exercises.code import with_code
from ai.coursework.exercises.watching import Difference, Reference, compare
from ai.lab import files
from ai.lab.code import REFERENCE, is_missing
from ai.lab.errors import UserError
from ai.lab.learner import AnyLearner
from ai.lab.options import (
    INTERRUPTED,
    Changes,
    Code,
    Force,
    Json,
    Log,
    Out,
    Preset,
    assignments,
    catching_interrupt,
    moved,
    number,
    progress,
    report,
    write_log,
)
from ai.lab.output import claim, real, whereabouts, write_result
from ai.lab.run import MAX_ROUNDS, Run
from ai.lab.settings import MAX_SEED
from ai.lab.stats import Estimate

Learner = Annotated[str, typer.Argument(help=", ".join(catalog.learners()))]


def train(
    learner: Learner,
    out: Out,
    preset: Preset = "",
    set_: Changes = None,
    seed: Annotated[
        int | None, number("--seed", 0, MAX_SEED, "The same seed gives the same run.")
    ] = None,
    rounds: Annotated[
        int | None, number("--rounds", 0, MAX_ROUNDS, "The total, also with --resume.")
    ] = None,
    resume: Annotated[Path | None, typer.Option(help="Go on from this saved run.")] = None,
    code: Code = "",
    log: Log = None,
    slim: Annotated[
        bool, typer.Option("--slim", help="Leave out the checkpoints that make seeking fast.")
    ] = False,
    force: Force = False,
    as_json: Json = False,
) -> None:
    """Train a learner and save the run. Ctrl+C saves what has been learned so far."""
    typed = assignments([*(set_ or []), *[f"code={code}"] * bool(code)])
    chosen, changes = catalog.learner_for(learner, typed)
    claim(out, log, force=True)
    claim(None if resume and real(resume) == real(out) else out, log, force=force)
    if resume:
        if typed == changes and len(catalog.games_of(learner)) > 1:
            saved_by = catalog.open_run(resume).learner  # No game was named, so the file says.
            chosen = saved_by if saved_by.name == chosen.name else chosen
        _, changes = with_code(catalog.homework_of(chosen), "as it began", changes)
        run = _resumed(chosen, resume, preset, changes, seed)
    else:
        preset, changes = with_code(catalog.homework_of(chosen), preset, changes)
        run = Run.begin(chosen, preset, seed=seed or 0, changes=changes)
    if log:  # A learner that has no log says so before it trains.
        chosen.log(run.state_at(0), run.chapters[0].settings, run.seed, 1)
    first, total = run.rounds, run.length if rounds is None else rounds
    if rounds is not None and rounds < first:
        raise UserError(f"{resume} has {first:,} rounds already, and --rounds is the total.")

    save = partial(files.save, run, history=0 if slim else files.HISTORY_BYTES)
    with progress(f"{chosen.noun}s", total) as show:
        with catching_interrupt() as interrupted:
            try:
                scores = _train(run, total, show, interrupted)
            except UserError as error:  # As when a student's function fails.
                if run.rounds == first:
                    raise
                raise UserError(f"{error}\n{_saved(run, out, write_result(out, save))}") from error
            written = write_result(out, save)
            verdict = [] if interrupted.is_set() else _beside_reference(run, interrupted)
        if log:  # Before the bar ends, which fails if the terminal has been closed.
            write_log(log, run.log(first, show))

    lines = [f"{_saved(run, out, written)} {run.ending}".strip()]
    for key, score in scores.items():
        value = chosen.curve.describe(score) if key in chosen.curve.metrics else f"{score.value:g}"
        lines.append(f"  {chosen.curve.metrics.get(key, key)}: {value}")
    lines += verdict
    if interrupted.is_set():
        lines.append(f"Interrupted. Go on with --resume {written}")
    metrics = {key: score.value for key, score in scores.items()}
    report(
        as_json, {"rounds": run.rounds, "metrics": metrics, **moved(out, written)}, "\n".join(lines)
    )
    if interrupted.is_set():
        raise typer.Exit(INTERRUPTED)


def _train(
    run: files.AnyRun, total: int, show: Callable[[int], object], stop: threading.Event
) -> Mapping[str, Estimate]:
    """Train, and measure the curve on the way. The result is the last scores, unless stopped."""
    for moment in run.train(total):
        show(moment.round)
        if stop.is_set():
            break
        for point in run.unmeasured():
            run.measure(point)
    return {} if stop.is_set() else run.measure(run.rounds)


def _saved(run: files.AnyRun, out: Path, written: Path) -> str:
    return f"Trained to {run.learner.noun} {run.rounds:,} and saved {whereabouts(out, written)}."


def _beside_reference(run: files.AnyRun, stop: threading.Event) -> list[str]:
    """For a run with a student's code: where it parts from the reference's, on the same seed."""
    homework, curve = catalog.homework_of(run.learner), run.learner.curve
    if not homework or run.code in ("", REFERENCE) or is_missing(run.code):
        return []
    reference = Reference(run)
    for found in compare(homework.exercise, run, reference):  # noqa: B007
        if stop.is_set():
            return []
    key, name = next(iter(curve.metrics.items()))
    score = curve.describe(reference.run.measure(reference.run.rounds)[key])
    if isinstance(found, Difference):
        found = f"The first difference is in {run.learner.noun} {found.round:,}: {found.words}"
    return [
        f"The reference, at {run.learner.noun} {reference.run.rounds:,}:",
        f"  {name}: {score}",
        str(found),
    ]


def _resumed(
    learner: AnyLearner, path: Path, preset: str, changes: dict[str, object], seed: int | None
) -> files.AnyRun:
    run = files.load_as(path, learner)
    if preset.lower() not in ("", run.preset) or seed not in (None, run.seed):
        raise UserError(
            f"{path} began with preset {run.preset} and seed {run.seed}, and goes on with them. "
            "Leave out --preset and --seed."
        )
    settings = run.settings.changed(changes)
    if settings == run.settings:
        return run
    return run.fork(run.rounds, "", settings)
