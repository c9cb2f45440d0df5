"""`glassbox train`."""

import signal
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Annotated

import typer

from ai import catalog
from ai.cli.common import Force, Json, Log, Out, assignments, progress, report, write_log
from ai.lab import files
from ai.lab.errors import UserError
from ai.lab.learner import AnyLearner, choose
from ai.lab.output import claim
from ai.lab.run import MAX_ROUNDS, Run

INTERRUPTED = 130


def train(
    learner: Annotated[str, typer.Argument(help=", ".join(catalog.LEARNERS))],
    out: Out,
    preset: Annotated[str, typer.Option(help="A named set of settings.")] = "",
    set_: Annotated[
        list[str] | None, typer.Option("--set", metavar="KEY=VALUE", help="Change a setting.")
    ] = None,
    seed: Annotated[int | None, typer.Option(help="The same seed gives the same run.")] = None,
    rounds: Annotated[
        int | None, typer.Option(min=0, max=MAX_ROUNDS, help="The total, also with --resume.")
    ] = None,
    resume: Annotated[Path | None, typer.Option(help="Go on from this saved run.")] = None,
    log: Log = None,
    slim: Annotated[
        bool, typer.Option("--slim", help="Leave out the checkpoints that make seeking fast.")
    ] = False,
    force: Force = False,
    as_json: Json = False,
) -> None:
    """Train a learner and save the run. Ctrl+C saves what has been learned so far."""
    chosen, changes = catalog.learner(learner), assignments(set_ or [])
    if log and chosen.name != "sevens":
        raise UserError("--log writes self-play games, which only the sevens learner plays.")
    claim(out, log, force=True)
    claim(None if resume and resume.resolve() == out.resolve() else out, log, force=force)
    if resume:
        run = _resumed(chosen, resume, preset, changes, seed)
    else:
        preset = preset or next(iter(chosen.presets))
        settings = choose(chosen.presets, preset, f"{chosen.name} preset").settings
        run = Run.begin(chosen, preset, settings.changed(changes), seed or 0)
    first, total = run.rounds, run.length if rounds is None else rounds
    if rounds is not None and rounds < first:
        raise UserError(f"{resume} has {first:,} rounds already, and --rounds is the total.")

    with _catching_interrupt() as interrupted, progress(f"{chosen.noun}s", total) as show:
        for moment in run.train(total):
            show(moment.round)
            if interrupted.is_set():
                break
            for point in run.unmeasured():
                run.measure(point)
        scores = {} if interrupted.is_set() else run.measure(run.rounds)
        files.save(run, out, history=0 if slim else files.HISTORY_BYTES)
    if log:
        from ai.sevens.logs import self_play_log

        write_log(log, self_play_log(run, first))

    lines = [f"Trained to {chosen.noun} {run.rounds:,} and saved {out}. {run.state.ending}".strip()]
    for key, score in scores.items():
        value = chosen.curve.describe(score) if key in chosen.curve.metrics else f"{score.value:g}"
        lines.append(f"  {chosen.curve.metrics.get(key, key)}: {value}")
    if interrupted.is_set():
        lines.append(f"Interrupted. Go on with --resume {out}")
    metrics = {key: score.value for key, score in scores.items()}
    report(as_json, {"rounds": run.rounds, "metrics": metrics}, "\n".join(lines))
    if interrupted.is_set():
        raise typer.Exit(INTERRUPTED)


def _resumed(
    learner: AnyLearner, path: Path, preset: str, changes: dict[str, str], seed: int | None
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


@contextmanager
def _catching_interrupt() -> Iterator[threading.Event]:
    """Turn Ctrl+C into a flag, so that it lands between rounds and never inside a save."""
    flag = threading.Event()
    previous = signal.signal(signal.SIGINT, lambda *_: flag.set())
    try:
        yield flag
    finally:
        signal.signal(signal.SIGINT, previous)
