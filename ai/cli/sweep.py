"""`glassbox sweep`."""

from typing import Annotated

import typer

from ai import catalog
from ai.cli.common import (
    INTERRUPTED,
    Changes,
    Force,
    Json,
    Learner,
    Out,
    Preset,
    aligned,
    assignments,
    catching_interrupt,
    progress,
    report,
)
from ai.lab.output import claim, write_table
from ai.lab.run import MAX_ROUNDS
from ai.lab.settings import split_values
from ai.lab.sweep import Sweep, Trial, as_rows, findings


def sweep(
    learner: Learner,
    seeds: Annotated[int, typer.Option(min=1, help="How many seeds, counted from 0.")],
    out: Out,
    preset: Preset = "",
    vary: Annotated[
        list[str] | None, typer.Option(metavar="KEY=A,B,C", help="A setting and its values.")
    ] = None,
    set_: Changes = None,
    rounds: Annotated[
        int | None, typer.Option(min=1, max=MAX_ROUNDS, help="The length of each run.")
    ] = None,
    workers: Annotated[int, typer.Option(min=0, max=256, help="0 uses all cores.")] = 0,
    force: Force = False,
    as_json: Json = False,
) -> None:
    """Train every combination of values on several seeds. Ctrl+C keeps the finished runs."""
    chosen = catalog.learner(learner)
    varied = {key: split_values(text) for key, text in assignments(vary or []).items()}
    preset = preset or next(iter(chosen.presets))
    plan = Sweep(chosen, preset, varied, seeds, assignments(set_ or []), rounds)
    claim(out, force=force)
    trials: list[Trial] = []
    with catching_interrupt() as stop, progress("runs", plan.size) as show:
        for trial in plan.run(workers, stop):
            trials.append(trial)
            show(len(trials))
        header, *rows = as_rows(plan, trials)
        write_table(out, [header, *rows])

    metric = next(iter(chosen.curve.metrics))
    scale = chosen.curve.scale
    table = [
        (
            plan.label(f.group),
            scale.score(f.final),
            f"{f.failures} of {len(f.trials)}",
            scale.verdict(f.behind),
        )
        for f in findings(plan, trials, metric)
    ]
    text = aligned(
        [("", f"{chosen.curve.name(metric)}, ± 95%", "failed", "against the best"), *table]
    )
    runs = [dict(zip(map(str, header), row, strict=True)) for row in rows]
    report(
        as_json, {"runs": runs}, f"{text}\nWrote {len(trials):,} of {plan.size:,} runs to {out}."
    )
    if len(trials) < plan.size:
        raise typer.Exit(INTERRUPTED)
