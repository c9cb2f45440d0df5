"""A little of every kernel. `python -m tests.inarow.tiny_runs` prints the results as JSON."""

import json

from ai import catalog
from ai.inarow.board import CONNECT_FOUR, TIC_TAC_TOE, Board
from ai.inarow.loading import load
from ai.inarow.match import play_match
from ai.inarow.search.solver import Solver
from ai.inarow.search.solving import answer
from ai.lab.run import Run
from tests.lab.tiny_runs import digest

LEARNERS = [
    (game.id, name)
    for game in (TIC_TAC_TOE, CONNECT_FOUR)
    for name in catalog.game(game.id).methods
]


def tiny(name):
    """Layers that are not a whole number of lanes, so that both halves of each sum are used."""
    layers = {"hidden": 35, "hidden2": 3}
    return {
        "imitation": layers,
        "q-table": {},
        "dqn": {**layers, "copy_every": 2, "buffer": 30},
        "policy-gradient": {**layers, "entropy": 0.1},
        "alphazero": {**layers, "simulations": 4, "updates": 1},
    }[name]


def trained(game, name, rounds):
    run = Run.begin(catalog.learner(name, game), seed=5, changes=tiny(name))
    state = run.seek(rounds).state
    return digest(run.summaries.rows, *run.learner.pack(state).values())


def results():
    found = {f"{game} {name}": trained(game, name, 3) for game, name in LEARNERS}
    board = Board.read(CONNECT_FOUR, "5554224333234511764415115")
    for name in ("random", "minimax", "mcts"):
        player = load(CONNECT_FOUR, name).tuned(simulations=20, depth=3)
        found[name] = repr(player.think(board))
    found["solver"] = answer(Solver(CONNECT_FOUR.rules, bits=10).value(board.position))
    *_, games = play_match(load(TIC_TAC_TOE, "random"), load(TIC_TAC_TOE, "perfect"), 2, 0)
    return json.dumps({**found, "games": [*games.log()]}, indent=1)


if __name__ == "__main__":
    print(results())
