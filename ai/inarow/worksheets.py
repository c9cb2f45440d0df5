"""A backward pass, a Q update and a PUCT choice to do by hand."""

from collections.abc import Iterator
from typing import Any

import numpy as np
from numpy.random import Generator

from ai.coursework.worksheets.problems import SLACK, Answer, Maker, Problem
from ai.inarow.alphazero.record import GameRecord
from ai.inarow.board import positions_of
from ai.inarow.explain import Weight
from ai.inarow.learners.q_table import TableRound
from ai.inarow.learners.record import NetworkRound
from ai.inarow.players import TablePlayer
from ai.inarow.search.stepping import Selection
from ai.inarow.table import ABSENT
from ai.inarow.truth import solved_positions
from ai.lab.run import Moment
from ai.methods import backprop, mcts, q_learning

LEAST = 0.03
"""A smaller error, value or lead would be lost in rounding."""
MOST_OUTPUTS, FEWEST_OPTIONS, FEWEST_SIMULATIONS = 4, 3, 2


def backward_pass(
    moment: Moment[Any, Any, NetworkRound], rng: Generator, decimals: int
) -> Iterator[Problem]:
    """Through two units of the last hidden layer, of which one is off."""
    record = moment.record
    legal = record.board_of(0).legal
    if not 1 < len(legal) <= MOST_OUTPUTS or len(record.before.layers) < 2 or not record.alpha:
        return
    update, layer = record.update(0), len(record.before.layers) - 2
    inputs, hidden = update.values[layer : layer + 2]
    on, off = np.flatnonzero(hidden > 3 * LEAST), np.flatnonzero(hidden == 0)
    shares = solved_positions(record.variant).good_shares[record.updates[0]["source"]]
    p = np.round(list(update.scores(is_policy=True).values()), decimals)
    target = np.round(shares[legal].astype(float), decimals)
    worst, alpha = int(np.abs(p - target).argmax()), float(f"{record.alpha:.{decimals}g}")
    if abs(p - target)[worst] < LEAST or not len(off) or not (inputs > LEAST).any():
        return
    for first in rng.permutation(on).tolist():
        units, source = (
            [first, int(rng.choice(off))],
            int(rng.choice(np.flatnonzero(inputs > LEAST))),
        )
        z = np.round([update.sum_of(layer, unit) for unit in units], decimals)
        v = np.round(update.before.layers[-1][0][legal][:, units].astype(float), decimals)
        x = np.round([float(inputs[source])], decimals)
        w = np.array([[Weight(layer, unit, source).of(update.before)] for unit in units])
        layers = [(w, z - w @ x), (v, np.zeros(len(legal)))]
        gradients = backprop.backward(layers, backprop.forward(layers, x), p - target)
        (_, dz), (dv, error) = gradients
        change = backprop.descend(layers, gradients, alpha)[0][0][0, 0] - w[0, 0]
        # The terms must not cancel, and a forgotten ReLU′ must show.
        if min(abs(error @ v)) < LEAST or abs(dz[0]) < abs(error) @ abs(v[:, 0]) / 5 or not z[1]:
            continue
        chain, (a, b) = update.chain(Weight(layer, first, source)), (f"unit {u + 1}" for u in units)
        output, onward = f"output {legal[worst] + 1}", Weight(layer + 1, legal[worst], first)
        yield Problem(
            f"example {moment.round:,}",
            f"A {record.variant.title.lower()} network learns from one example. Two of its hidden "
            "units are shown, each with its sum z and its weights v to the legal moves' outputs. "
            f"A weight w leads from an input x into {a}. L is the loss.",
            [
                "h = max(0, z),    ∂L/∂out = p − target,    ∂L/∂v = ∂L/∂out · h",
                "∂L/∂z = ReLU′(z) · Σ v · ∂L/∂out,    Δw = −α · ∂L/∂z · x",
            ],
            [
                [
                    ["output", *(action + 1 for action in legal)],
                    ["p", *p.tolist()],
                    ["target", *target.tolist()],
                    [f"v from {a}", *v[:, 0].tolist()],
                    [f"v from {b}", *v[:, 1].tolist()],
                ],
                [[f"z of {a}", f"z of {b}", "x", "α"], [*z.tolist(), *x.tolist(), alpha]],
            ],
            [
                Answer(
                    f"∂L/∂v from {a} to {output}",
                    float(dv[worst, 0]),
                    update.chain(onward).gradient,
                ),
                Answer(f"∂L/∂z of {a}", float(dz[0]), -chain.delta),
                Answer(f"∂L/∂z of {b}", float(dz[1]), -float(update.deltas[layer][units[1]])),
                Answer("Δw", float(change), chain.change),
            ],
        )


def q_update(
    moment: Moment[Any, Any, TableRound], rng: Generator, decimals: int
) -> Iterator[Problem]:
    record, gamma, place = moment.record, moment.settings.gamma, moment.record.variant.place
    for number in rng.permutation(len(record.updates)).tolist():
        row, board = record.updates[number], record.board_of(number)
        old, actual, action = float(row["estimate"]), float(row["target"]), int(row["action"])
        after = board.then(action)
        is_telling = min(abs(old), abs(actual), abs(actual - old)) >= LEAST
        if not (is_telling and len(after.legal) > 1 and row["source"] != ABSENT):
            continue
        player = TablePlayer(record.variant, record.table_at(number))
        replies = np.round(
            player.scores(positions_of([after]))[0][after.legal].astype(float), decimals
        )
        q, reward = round(old, decimals), record.backup(number, gamma)[0]
        target = q_learning.q_target(reward, replies, gamma)
        new = q_learning.q_update(q, reward, replies, record.alpha, gamma)
        if np.diff(np.sort(replies))[-1] < LEAST / 3 or min(abs(new - q), abs(new)) < 5 * SLACK:
            continue
        yield Problem(
            f"game {moment.round:,}, move {number + 1}",
            f"A Q table learns {record.variant.title.lower()}. {board.side.capitalize()} has just "
            f"played {place} {action + 1}. The next position is the opponent's, and so are its "
            "values.",
            ["target = r − γ · max Q(next)", "δ = target − Q,    Q ← Q + α · δ"],
            [
                [["reply", *(reply + 1 for reply in after.legal)], ["Q(next)", *replies.tolist()]],
                [["Q of the move", "reward r", "γ", "α"], [q, reward, gamma, record.alpha]],
            ],
            [
                Answer("the target", target, actual, SLACK),
                Answer("the TD error δ", target - q, actual - old, SLACK),
                Answer("the new Q", new, record.new_value(number), SLACK),
            ],
        )


def puct_choice(
    moment: Moment[Any, Any, GameRecord], rng: Generator, decimals: int
) -> Iterator[Problem]:
    """At the root of one of the game's searches, as one of its simulations begins."""
    record = moment.record
    counts = record.moves["simulations"]
    for move in rng.permutation(np.flatnonzero(counts > FEWEST_SIMULATIONS)).tolist():
        search = record.search(move)
        for done in rng.permutation(np.arange(FEWEST_SIMULATIONS, counts[move]))[:8].tolist():
            source = f"game {moment.round:,}, move {move + 1}, simulation {done + 1}"
            found = search.selection(search.tree(done), 0)
            if found and (problem := _choice(found, record, source, decimals)):
                yield problem


def _choice(found: Selection, record: GameRecord, source: str, decimals: int) -> Problem | None:
    actions, prior, visits, q, u = map(np.array, zip(*found.options, strict=True))
    # Where the tactics have dropped a move that had visits, N is more than the table shows.
    if len(actions) < FEWEST_OPTIONS or found.count != 1 + visits.sum():
        return None
    c, scores = record.settings.c, q + u
    prior, q = np.round(prior, decimals), np.round(q, decimals)
    best, most = mcts.select_move(prior, visits, q, c), int(visits.argmax())
    bonus = mcts.exploration(prior, visits, c)
    is_plain = best == q.argmax() == prior.argmax()
    lead, top = np.diff(np.sort(q + bonus))[-1], float(q[best] + bonus[best])
    if is_plain or min(lead * 3, bonus[most], abs(top)) < LEAST:
        return None
    place, names = record.variant.place, (actions + 1).astype(int).tolist()
    return Problem(
        source,
        f"AlphaZero searches a position of {record.variant.title}. Each move has a prior P, visits "
        f"n and a value Q. It selects the highest Q + U. Here c = {c:g}.",
        ["U = c · P · √N / (1 + n),    N = 1 + Σ n"],
        [[[place, *names], ["P", *prior.tolist()], ["n", *visits.tolist()], ["Q", *q.tolist()]]],
        [
            Answer(f"U of {place} {names[most]}", float(bonus[most]), float(u[most]), 3 * SLACK),
            Answer("the highest Q + U", top, float(scores.max()), 3 * SLACK),
            Answer(f"the {place} that is selected", names[best], found.action + 1),
        ],
    )


BACKPROP = Maker(
    "Backward pass", "imitation", backward_pass, 30_000, 200_000, {"examples": 3600, "hidden": 16}
)
Q_LEARNING = Maker(
    "Q update", "q-table", q_update, 50_000, 50_000, {"alpha": 0.1, "gamma": 0.9, "epsilon": 0.8}
)
PUCT = Maker("PUCT choice", "alphazero", puct_choice, 400, 2000)
