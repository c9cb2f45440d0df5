"""The board games' commands: `evaluate`, `analyse`, `export` and `solve`."""

import json
import math
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from ai.lab.arena import MOVE_SECONDS, AgentFile
from ai.lab.errors import UserError
from ai.lab.options import (
    INTERRUPTED,
    Force,
    Json,
    Log,
    Out,
    Player,
    Seconds,
    Seed,
    aligned,
    catching_interrupt,
    number,
    progress,
    report,
    write_log,
)
from ai.lab.output import claim, replacing, write_text
from ai.lab.settings import MAX_GAMES
from ai.lab.stats import exact, proportion
from ai.lab.verdicts import RATE

if TYPE_CHECKING:
    from ai.inarow import players

Simulations = Annotated[
    int, number("--simulations", 0, 1_000_000, "For mcts and alphazero. 0 is the network alone.")
]
Depth = Annotated[int, number("--depth", 1, 42, "How many moves minimax looks ahead.")]


@dataclass(frozen=True)
class Commands:
    game: str

    def evaluate(
        self,
        player: Player,
        against: Annotated[
            str, typer.Option(help="Play games against this player. The sides alternate.")
        ] = "",
        games: Annotated[
            int | None, number("--games", 1, MAX_GAMES, "With --against: by default 1,000.")
        ] = None,
        opening: Annotated[
            int, number("--opening", 0, 4, "With --against: random moves at each game's start.")
        ] = 0,
        simulations: Simulations = 600,
        depth: Depth = 5,
        seed: Seed = 0,
        log: Log = None,
        seconds: Seconds = MOVE_SECONDS,
        force: Force = False,
        as_json: Json = False,
    ) -> None:
        """Count a player's mistakes in solved positions, or play it against another."""
        from ai.inarow.agents.referee import AgentPlayer

        if not against and (games or log or opening):
            raise UserError("--games, --opening and --log are for games. Add --against PLAYER.")
        claim(log, force=force)
        names = [player, against] if against else [player]
        first, *rivals = loaded = [self._load(n, simulations, depth, seconds) for n in names]
        if rivals:
            result, text = _match(first, rivals[0], games or 1000, opening, seed, log)
        else:
            result, text = _mistakes(first, seed)
        for each in loaded:
            if isinstance(each, AgentPlayer) and each.agent.note:
                typer.echo(f"Note: {each.agent.name} {each.agent.note}.", err=True)
        report(as_json, result, f"{player} {f'against {against} ' * bool(against)}{text}")

    def analyse(
        self,
        player: Player,
        positions: Annotated[Path, typer.Option(help="A position on each line, such as 4453.")],
        simulations: Simulations = 600,
        depth: Depth = 5,
        seed: Seed = 0,
        seconds: Seconds = MOVE_SECONDS,
        as_json: Json = False,
    ) -> None:
        """Give a player's move in each position, and its value for the player to move."""
        from ai.inarow import positions as reader
        from ai.inarow.board import VARIANTS

        boards, moves, values = reader.read(VARIANTS[self.game], positions), [], []
        chosen = self._load(player, simulations, depth, seconds)
        with progress("positions", len(boards)) as show:
            for actions, worths in reader.analyse(chosen, boards, seed):
                moves += [str(action + 1) for action in actions.tolist()]
                values += [None if math.isnan(worth) else worth + 0.0 for worth in worths.tolist()]
                show(len(moves))
        rows = [
            (str(board) or "-", move, "" if value is None else f"{value:+.3f}")
            for board, move, value in zip(boards, moves, values, strict=True)
        ]
        report(
            as_json,
            {"moves": moves, "values": values},
            aligned([("position", "move", "value"), *rows]),
        )

    def export(self, player: Player, out: Out, force: Force = False, as_json: Json = False) -> None:
        """Write a network's layers or a Q table as JSON, or an alphazero player as .npz."""
        from ai.inarow.loading import save_model

        claim(out, force=force)
        if out.suffix.lower() == ".npz":
            save_model(self._load(player), out)
        else:
            write_text(out, json.dumps(self._load(player).export()))
        report(as_json, {"out": str(out)}, f"Wrote {out}.")

    def _load(
        self, name: str, simulations: int = 600, depth: int = 5, seconds: float = MOVE_SECONDS
    ) -> "players.Player":
        from ai.inarow.board import VARIANTS
        from ai.inarow.loading import load

        source = AgentFile.named(name, "move", seconds) or name
        return load(VARIANTS[self.game], source).tuned(simulations, depth)


def _mistakes(player: "players.Player", seed: int) -> tuple[dict[str, object], str]:
    from ai.inarow.truth import solved_positions

    variant, count = player.variant, 0
    solved = solved_positions(variant)
    with progress("positions", len(solved)) as show:
        for costs in player.costs(solved, seed):
            count = int((costs > 0).sum())
            show(len(costs))
    rate = exact(count / len(solved)) if variant.is_small else proportion(count, len(solved))
    result = {"positions": len(solved), "mistakes": count, "mistake_rate": rate.value}
    shown = RATE.describe(rate) if rate.margin else f"{rate.value:.2%}"
    text = f"makes a mistake in {count:,} of {variant.test}: {shown}."
    return {**result, "interval": [rate.low, rate.high]}, text


def _match(
    player: "players.Player",
    rival: "players.Player",
    games: int,
    opening: int,
    seed: int,
    log: Path | None,
) -> tuple[dict[str, object], str]:
    from ai.inarow.match import play_match, score

    with progress("games", games) as show:
        for played in play_match(player, rival, games, seed, opening):
            show(len(played.winners))
    if log:
        write_log(log, played.log())
    points, total = played.points, score(played.points)

    def tally(part: slice) -> dict[str, int]:
        kinds = {"wins": 1, "draws": 0.5, "losses": 0}
        return {kind: int((points[part] == worth).sum()) for kind, worth in kinds.items()}

    both, first = tally(slice(None)), tally(slice(0, None, 2))
    result = {"games": games, **both, "points": total.value, "interval": [total.low, total.high]}
    words = "{wins:,} wins, {draws:,} draws and {losses:,} losses".format_map
    text = f"has {words(both)} in {games:,} games: {RATE.describe(total)} of the points."
    text += f"\nMoving first, it has {words(first)}."
    if played.repetition:
        text += f"\nNote: {played.repetition}, so the interval says little. Try --opening 2."
    return {**result, "moving_first": first, "different_games": played.different}, text


def solve(
    out: Out,
    positions: Annotated[
        int | None,
        number("--positions", 1, 100_000, "Draw this many positions, and solve each move."),
    ] = None,
    book: Annotated[
        int | None,
        number("--book", 0, 8, "Make an opening book, by solving up to this many moves."),
    ] = None,
    seed: Seed = 0,
    force: Force = False,
    as_json: Json = False,
) -> None:
    """Solve Connect Four positions, or make an opening book. Ctrl+C keeps what has been solved."""
    import numpy as np

    from ai.inarow.board import CONNECT_FOUR
    from ai.inarow.search import solving
    from ai.inarow.search.solver import Solver

    if (positions is None) == (book is None):
        raise UserError("Give either --positions or --book.")
    claim(out, force=force)
    solver, lines, done = Solver(CONNECT_FOUR.rules), [], 0
    openings = solving.openings(CONNECT_FOUR, book or 0)
    total = positions or len(openings)
    work = (
        solving.solved_lines(CONNECT_FOUR, seed)
        if positions
        else solving.solve_all(solver, openings)
    )
    with catching_interrupt() as stop, progress("positions", total) as show:
        for line in work:
            lines += [line] if line else []
            show(done := len(lines))
            if stop.is_set() or done == total:
                break
        with replacing(out) as file:
            if positions:
                file.write("".join(f"{line}\n" for line in lines).encode())
            else:
                np.save(file, solver.hardest(solving.BOOK_WORK))
    report(
        as_json, {"solved": done, "out": str(out)}, f"Solved {done:,} positions, and wrote {out}."
    )
    if done < total:
        raise typer.Exit(INTERRUPTED)


TIC_TAC_TOE, CONNECT_FOUR = Commands("tic-tac-toe"), Commands("connect-four")
