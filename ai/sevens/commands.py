"""`glassbox evaluate sevens` and `glassbox export sevens`."""

import json
from typing import Annotated

import typer

from ai.coursework.agent import Agent
from ai.lab.arena import MOVE_SECONDS, AgentFile
from ai.lab.options import (
    Force,
    Games,
    Json,
    Log,
    Out,
    Player,
    Seconds,
    Seed,
    progress,
    report,
    write_log,
)
from ai.lab.output import claim, write_text


def evaluate(
    player: Player,
    against: Annotated[str, typer.Option(help="The player in the other two seats.")],
    games: Games = 9000,
    seed: Seed = 0,
    log: Log = None,
    seconds: Seconds = MOVE_SECONDS,
    force: Force = False,
    as_json: Json = False,
) -> None:
    """Play one player against two of another. It sits in seat g mod 3 in game g."""
    from ai.lab.verdicts import RATE
    from ai.sevens import arena, players

    claim(log, force=force)
    first, rival = (
        players.load(AgentFile.named(p, "choose", seconds) or p) for p in (player, against)
    )
    entries: list[dict[str, object]] = []
    with progress("games", games) as show:
        for result in arena.play_match(first, rival, games, seed, entries if log else None):
            show(result.games)
    if log:
        write_log(log, entries)
    for agent in (first, rival):
        if isinstance(agent, Agent) and agent.note:
            typer.echo(f"Note: {agent.name} {agent.note}.", err=True)
    rate, wins = result.win_rate, int(result.won.sum())
    data = {"games": games, "wins": wins, "draws": result.draws, "win_rate": rate.value}
    text = (
        f"{player} won {wins:,} of {games:,} games against two of {against}: "
        f"{RATE.describe(rate)}. Draws: {result.draws:,}."
    )
    if len(result.bins):
        data["calibration_error"] = result.calibration_error
        text += (
            f"\nCalibration error of its win chances in these games: {result.calibration_error:.3f}"
        )
    report(as_json, {**data, "interval": [rate.low, rate.high]}, text)


def export(player: Player, out: Out, force: Force = False, as_json: Json = False) -> None:
    """Write a network's weights, with the names of its inputs."""
    from ai.sevens import players

    claim(out, force=force)
    write_text(out, json.dumps(players.as_json(players.load(player))))
    report(as_json, {"out": str(out)}, f"Wrote {out}.")
