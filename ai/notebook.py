"""Training and scoring from Python, as in a notebook. `docs/python.md` has an example."""

from collections.abc import Sequence
from os import PathLike
from pathlib import Path

from ai import catalog
from ai.contest.agent import AgentFile
from ai.contest.arena import Snapshot
from ai.lab import files
from ai.lab.files import AnyRun
from ai.lab.output import claim
from ai.lab.run import Run
from ai.lab.stats import Estimate
from ai.lab.sweep import Sweep, as_rows


def train(
    learner: str, preset: str = "", *, seed: int = 0, rounds: int | None = None, **settings: object
) -> AnyRun:
    """A finished run with its curve. Write the setting `lambda` as `lambda_`."""
    chosen = catalog.learner(learner)
    run = Run.begin(chosen, preset, seed=seed, changes=settings)
    for _ in run.train(run.length if rounds is None else rounds):
        for point in run.unmeasured():
            run.measure(point)
    run.measure(run.rounds)
    return run


def score(
    game: str, player: str | AnyRun, games: int = 1000, seed: int = 0, **options: object
) -> Estimate:
    """A player's score with its interval. The options are those of `glassbox evaluate`."""
    arena = catalog.arena(game)(games, seed, **options)
    if isinstance(player, str):
        plays = arena.play(AgentFile.named(player, arena.function) or player)
    else:
        plays = arena.play(Snapshot(player, player.rounds))
    *_, (results, _) = plays
    return arena.score(results)


def sweep(
    learner: str,
    preset: str = "",
    *,
    seeds: int,
    rounds: int | None = None,
    **varied: Sequence[object],
) -> list[dict[object, object]]:
    """A row for each run, as `glassbox sweep` writes them."""
    chosen = catalog.learner(learner)
    plan = Sweep(chosen, preset or next(iter(chosen.presets)), varied, seeds, rounds=rounds)
    header, *rows = as_rows(plan, list(plan.run()))
    return [dict(zip(header, row, strict=True)) for row in rows]


def save(run: AnyRun, path: str | PathLike[str], *, force: bool = False) -> None:
    claim(Path(path), force=force)
    files.save(run, Path(path))


def load(path: str | PathLike[str]) -> AnyRun:
    return catalog.open_run(Path(path))
