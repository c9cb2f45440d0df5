"""`ai.notebook` on the board games, with a small input and a large one. The curve is included."""

from functools import partial

from ai import notebook
from tests.benchmarks.timing import Row, seconds

ROUNDS = {
    "imitation": 200_000,
    "q-table": 100_000,
    "dqn": 100_000,
    "policy-gradient": 100_000,
    "alphazero": 10_000,
}


def bench_train():
    for name, rounds in ROUNDS.items():
        small = seconds(partial(notebook.train, name, rounds=rounds // 100), 1)
        large = seconds(partial(notebook.train, name, rounds=rounds), 1, warm=False)
        what = f"`notebook.train`: {name}, {rounds // 100:,} rounds; {rounds:,}"
        yield Row(what, f"{small:.2f} s; {large:.2f} s")


def bench_score():
    for game in ("tic-tac-toe", "connect-four"):
        small, large = (
            seconds(partial(notebook.score, game, "champion", n), 1) for n in (10, 1000)
        )
        yield Row(
            f"`notebook.score`: {game} `champion`, 10 games; 1,000", f"{small:.2f} s; {large:.2f} s"
        )
