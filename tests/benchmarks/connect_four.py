"""Connect Four: UCT beside OpenSpiel, the solver beside bitbully, and AlphaZero's strength.

Pascal Pons's test positions are not part of Glassbox. To measure AlphaZero on a file of them:

    python -m tests.benchmarks.connect_four FILE

Each line has the moves, the good columns and the name of its set, as in `4453 34 L1_R1`.
"""

import multiprocessing
import sys
import time
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from itertools import islice
from pathlib import Path

import numpy as np

from ai.inarow import positions
from ai.inarow.alphazero.learner import ON_CONNECT_FOUR
from ai.inarow.board import CONNECT_FOUR, Board, positions_of
from ai.inarow.loading import load
from ai.inarow.match import play_match
from ai.inarow.players import UCT, streams
from ai.inarow.search import solving
from ai.inarow.search.solver import Solver
from ai.lab.run import Run
from tests.benchmarks.timing import Row, megabytes, processor_seconds, seconds


def bench_uct():
    """From the empty board, on one core, with one random game a simulation and no solving."""
    import pyspiel

    game, root = pyspiel.load_game("connect_four"), positions_of([Board(CONNECT_FOUR)])
    for simulations, searches in ((600, 100), (10_000, 6), (100_000, 1)):
        player = load(CONNECT_FOUR, "mcts").tuned(simulations)
        evaluator = pyspiel.RandomRolloutEvaluator(1, 1)
        bot = pyspiel.MCTSBot(game, evaluator, UCT.c, simulations, 1000, False, 1, False)
        ours = partial(player.grow, root.repeat(searches, 0), streams(1, np.arange(searches)))

        def theirs(bot=bot, searches=searches):
            return [bot.step(game.new_initial_state()) for _ in range(searches)]

        times = [[processor_seconds(work)[0] for work in (ours, theirs)] for _ in range(5)]
        fast, base = simulations * searches / np.min(times, axis=0)
        beside = f"OpenSpiel's MCTSBot {base:,.0f}/s: {fast / base:.1f}×"
        yield Row(f"UCT, {simulations:,} simulations a move", f"{fast:,.0f}/s", beside)


def bench_solver(count=100):
    """Every move of fresh positions with 9 to 28 pieces. Neither solver has an opening book."""
    import bitbully

    lines = islice(filter(None, solving.solved_lines(CONNECT_FOUR, seed=99)), count)
    boards = [Board.read(CONNECT_FOUR, line.split()[0]) for line in lines]
    after = [board.then(action) for board in boards for action in board.legal]
    after = [board for board in after if not board.is_over]
    solver, peer = Solver(CONNECT_FOUR.rules), bitbully.BitBully(None)

    def ask_peer(board):
        """Only whether it is won, drawn or lost, which is less work than its exact score."""
        board = bitbully.Board(list(board.moves))
        if peer.negamax(board, 0, 1) > 0:
            return 1
        return -(peer.negamax(board, -1, 0) < 0)

    fast, ours = processor_seconds(
        lambda: [solving.answer(solver.value(b.position)) for b in after]
    )
    base, theirs = processor_seconds(lambda: [*map(ask_peer, after)])
    same = f"{np.equal(ours, theirs).sum():,} the same"
    beside = f"bitbully {base:.1f} s: {base / fast:.1f}×; {same}"
    yield Row(f"Solver: {len(after):,} moves of {count} positions", f"{fast:.1f} s", beside)


def bench_replies():
    """In each position of one game, at 600 simulations."""
    champion = load(CONNECT_FOUR, "champion")
    *_, games = play_match(champion, champion, 1, 0)
    boards = Board.read(CONNECT_FOUR, next(games.log())["moves"]).history()[:-1]
    slowest = max(seconds(partial(champion.think, board)) for board in boards)
    yield Row("Connect Four `champion`: its slowest reply", f"{1000 * slowest:.1f} ms", "100 ms")


def mistakes_by_set(player, path):
    _, good, sets = zip(*map(str.split, path.read_text("utf-8").strip().splitlines()), strict=True)
    replies = positions.analyse(player.tuned(600), positions.read(CONNECT_FOUR, path), 0)
    actions = np.concatenate([actions for actions, _ in replies])
    wrong = np.array([str(a + 1) not in columns for a, columns in zip(actions, good, strict=True)])
    return {name: wrong[np.array(sets) == name].mean() for name in sorted(set(sets))}


def _default_run(path, seed, changes):
    """In a process of its own, so that the peak of memory is this run's."""
    Run.begin(ON_CONNECT_FOUR).seek(1)
    run, began = Run.begin(ON_CONNECT_FOUR, seed=seed, changes=changes), time.perf_counter()
    spent = processor_seconds(partial(run.seek, run.length))[0]
    cost = time.perf_counter() - began, spent, megabytes("VmHWM")
    return mistakes_by_set(ON_CONNECT_FOUR.plays_as(run.state, run.settings), path), cost


def _in_words(rates):
    by_set = ", ".join(f"{name} {rate:.1%}" for name, rate in rates.items())
    return f"mean {np.mean([*rates.values()]):.2%}: {by_set}"


def strength(path, seeds=3, changes=None, games=50):
    """Mistakes in a file's positions at 600 simulations, and `games` against perfect play."""
    champion, found = load(CONNECT_FOUR, "champion"), []
    yield Row("`champion`", _in_words(mistakes_by_set(champion, path)), "at most 0.8%")
    for seed in range(seeds):
        with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool:
            rates, (clock, spent, peak) = pool.submit(_default_run, path, seed, changes).result()
        found.append(rates)
        cost = f"{clock:.0f} s, {spent:.0f} s of processor time, {peak} MB"
        yield Row(f"The default run, seed {seed}", _in_words(rates), cost)
    means = {name: np.mean([rates[name] for rates in found]) for name in found[0]}
    yield Row(f"The default run, {seeds} seeds", _in_words(means), "at most 2.0%, in 90 s and 1 GB")
    yield from bench_replies()
    yield against_perfect(champion, games)


def against_perfect(player, games, start=Board(CONNECT_FOUR)):  # noqa: B008
    """The player moves first. `perfect` chooses at random among its best moves."""
    sides, ends = (player, load(CONNECT_FOUR, "perfect")), []
    for seed in range(games):
        board = start
        while not board.is_over:
            board = board.then(sides[board.mover].move(board, seed)[0])
        ends.append(board)
    wins, draws, losses = map([end.winner for end in ends].count, (0, None, 1))
    result = f"{wins} wins, {draws} draws, {losses} losses"
    return Row("`champion`, first, against `perfect`", result, f"{len(set(ends))} different games")


if __name__ == "__main__":
    for row in strength(Path(sys.argv[1])):
        print("| " + " | ".join(row) + " |", flush=True)
