"""The commands for Memory's players."""

from functools import partial
from typing import Annotated

import typer

from ai.lab.errors import UserError
from ai.lab.options import (
    INTERRUPTED,
    Force,
    Json,
    Out,
    Player,
    Seed,
    catching_interrupt,
    moved,
    number,
    progress,
    report,
)
from ai.lab.output import claim, whereabouts, write_result


def evaluate(
    player: Player,
    puzzle: Annotated[
        str, typer.Option(metavar="PRESET", help="Play this preset's puzzle, not its own.")
    ] = "",
    as_json: Json = False,
) -> None:
    """Play every case of the puzzle."""
    from ai.lab.learner import choose
    from ai.memory import players
    from ai.memory.puzzle import PUZZLES
    from ai.memory.surgery import results

    network = players.load(player)
    if puzzle:
        network = players.facing(network, choose(PUZZLES, puzzle, "memory preset"))
    won = results([network])[0]
    wins, cases = int(won.sum()), len(won)
    result = {"cases": cases, "wins": wins, "neurons": network.neurons}
    report(as_json, result, f"{player} wins {wins:,} of {cases:,} cases ({wins / cases:.1%}).")


def export(player: Player, out: Out, force: Force = False, as_json: Json = False) -> None:
    """Write a network as a chromosome, which can play or be read into a population."""
    from ai.memory import chromosomes, players

    claim(out, force=force)
    network = players.load(player)
    chromosomes.save(network, out)
    result = {"out": str(out), "neurons": network.neurons}
    report(as_json, result, f"Saved {out}: a network of {network.neurons} neurons.")


def prune(
    player: Player,
    out: Out,
    neurons: Annotated[
        int | None,
        number("--neurons", 1, 64, "Also drop neurons and evolve again, down to this many."),
    ] = None,
    generations: Annotated[
        int, number("--generations", 1, 10**9, "The most generations to spend on --neurons.")
    ] = 100_000,
    seed: Seed = 0,
    force: Force = False,
    as_json: Json = False,
) -> None:
    """Remove every weight and neuron that a Memory player can do without."""
    from ai.memory import chromosomes, players, pruning
    from ai.memory.surgery import results

    claim(out, force=force)
    network = original = players.load(player)
    if neurons and not results([network]).all():
        raise UserError(f"{player} is not a perfect player. Prune it without --neurons.")
    with catching_interrupt() as interrupted, progress("generations", generations) as show:
        shrinking = pruning.shrink(original, neurons or original.neurons, seed, generations)
        for done, smallest in enumerate(shrinking):
            network = smallest
            show(done)
            if interrupted.is_set():
                break
        network = pruning.pruned(network)
        written = write_result(out, partial(chromosomes.save, network))

    won, weights = results([network])[0], int((network.weights != 0).sum())
    text = (
        f"Saved {whereabouts(out, written)}: {network.neurons} of {original.neurons} neurons and "
        f"{weights:,} weights are left, and win {won.sum():,} of {len(won):,} cases."
    )
    if neurons and network.neurons > neurons:
        text += f" For {neurons} neurons, try more --generations or another --seed."
    result = {"neurons": network.neurons, "weights": weights, **moved(out, written)}
    report(as_json, result | {"cases": len(won), "wins": int(won.sum())}, text)
    if interrupted.is_set():
        raise typer.Exit(INTERRUPTED)
