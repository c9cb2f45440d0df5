"""`glassbox evaluate battleship` and `glassbox export battleship`."""

import json
from typing import Annotated

import typer

from ai.cli.common import Force, Games, Json, Log, Out, Player, Seed, progress, report, write_log
from ai.lab.output import claim, write_text

Rules = Annotated[str, typer.Option(help="hit-miss, or sunk to announce which ship sank.")]


def evaluate(
    player: Player,
    rules: Rules = "hit-miss",
    placer: Annotated[str, typer.Option(help="random, apart, learned or a saved file.")] = "random",
    games: Games = 1000,
    seed: Seed = 0,
    log: Log = None,
    force: Force = False,
    as_json: Json = False,
) -> None:
    """Count the shots that a shooter needs to sink fresh fleets."""
    import numpy as np

    from ai.battleship import players, study
    from ai.battleship.shooting import caveat

    claim(log, force=force)
    rules = rules.strip().lower()
    shooter, hider = players.shooter(player, rules), players.placer(placer)
    if note := caveat(shooter, rules):
        typer.echo(f"Note: {note}", err=True)
    with progress("games", games) as show:
        for played in study.evaluate(shooter, study.fresh_fleets(games, seed, hider), rules, seed):
            show(len(played.fleets))
    if log:
        write_log(log, played.log())

    score, median = played.score, float(np.median(played.shots))
    result = {
        "games": games,
        "mean_shots": score.value,
        "median_shots": median,
        "interval": [score.low, score.high],
    }
    text = (
        f"{shooter.name} sank {games:,} {hider.name} fleets under {rules} rules in a mean of "
        f"{score.value:.2f} shots (95% interval {score.low:.2f} to {score.high:.2f}). "
        f"The median was {median:g}."
    )
    report(as_json, result, text)


def export(
    player: Player,
    out: Out,
    rules: Annotated[str, typer.Option(help="Which champion: hit-miss or sunk.")] = "hit-miss",
    force: Force = False,
    as_json: Json = False,
) -> None:
    """Write the trees of a shooter or a placer."""
    from ai.battleship.export import model

    claim(out, force=force)
    write_text(out, json.dumps(model(player, rules.strip().lower())))
    report(as_json, {"out": str(out)}, f"Wrote {out}.")
