"""A TD update to do by hand."""

from collections.abc import Iterator

import numpy as np
from numpy.random import Generator

from ai.coursework.worksheets.problems import SLACK, Answer, Maker, Problem
from ai.lab.run import Moment
from ai.methods import td
from ai.sevens.model.explain import Weight, forward_pass
from ai.sevens.model.names import weight_name
from ai.sevens.td.learner import SevensState
from ai.sevens.td.record import GameRecord
from ai.sevens.td.settings import SevensSettings

LEAST_ERROR, LEAST_WEIGHT, LEAST_TRACE, OLDEST = 0.04, 0.01, 0.02, 2
SHOWN = 3
EQUATIONS = {
    "traces": "e ← λ · e + y(1 − y) · x,    Δw = α · δ · e",
    "classic": "Δw = α · λᵏ · δ · y(1 − y) · x",
    "returns": "Δw = α · δ · x",
}
SevensMoment = Moment[SevensSettings, SevensState, GameRecord]


def pose(moment: SevensMoment, rng: Generator, decimals: int) -> Iterator[Problem]:
    updates = moment.record.updates
    is_telling = (abs(updates["target"] - updates["y"]) > LEAST_ERROR) & (
        abs(updates["y"] - 0.5) < 0.45
    )
    for number in rng.permutation(np.flatnonzero(is_telling) + 1).tolist():
        if problem := _problem(moment, number, rng, decimals):
            yield problem


def _problem(moment: SevensMoment, number: int, rng: Generator, decimals: int) -> Problem | None:
    """For a few weights of the last layer. The others stand as one, whose input is 1."""
    record, rule, lam = moment.record, moment.settings.rule, moment.settings.lambda_
    update = record.update(number)
    age = record.burst(number).index(number) if rule == "classic" else 0
    if age > OLDEST or not update.rate or (rule == "traces" and not update.index):
        return None
    network = record.network_at(number - 1)
    position = record.history.moves[record.trajectories[update.seat][update.index]].position
    reading = forward_pass(network, position)
    inputs = {
        Weight(None, unit): float(h) for unit, h in enumerate(reading.units[: network.hidden])
    }
    inputs = inputs or {Weight(input_, 0): 1.0 for input_ in reading.inputs[:-1].tolist()}
    telling = [w for w, x in inputs.items() if x > 0.05 and abs(w.of(network)) > LEAST_WEIGHT]
    if len(telling) < SHOWN:
        return None
    shown = [telling[at] for at in rng.permutation(len(telling))[:SHOWN]]
    rest = reading.total - sum(weight.of(network) * inputs[weight] for weight in shown)
    w = np.round([*(weight.of(network) for weight in shown), rest], decimals)
    x = np.round([*(inputs[weight] for weight in shown), 1.0], decimals)
    target, alpha = round(update.target, decimals), float(f"{record.alpha:.{decimals}g}")
    names = [weight_name(network, weight) for weight in shown]
    table = [["weight", *names, "all others"], ["w", *w.tolist()], ["x", *x.tolist()]]
    given: dict[str, float] = {"target": target, "α": alpha}
    y, actual = td.value(w, x), record.arithmetic(number, shown[0])
    answers = [
        Answer("the value y", y, update.y, SLACK),
        Answer("the TD error δ", target - y, actual.error, SLACK),
    ]
    if rule == "traces":
        before = int(np.flatnonzero(record.updates["seat"][: number - 1] == update.seat)[-1]) + 1
        old = round(record.arithmetic(before, shown[0]).trace or 0.0, decimals)
        if abs(old) < LEAST_TRACE:
            return None
        new, trace = td.td_update(w, np.eye(len(w))[0] * old, x, target, alpha, lam)
        given |= {"λ": lam, f"e of {names[0]}": old}
        answers.append(Answer(f"the new e of {names[0]}", float(trace[0]), actual.trace or 0.0))
    elif rule == "classic":
        new = td.classic_update(w, [x], target, alpha * lam**age, lam)
        given |= {"λ": lam, "k: the age": age}
    else:
        new = td.returns_update(w, [x], target, alpha, lam)
    answers.append(Answer(f"Δw of {names[0]}", float(new[0] - w[0]), actual.change))
    if abs(y - 0.5) < 0.01:
        return None
    return Problem(
        f"game {moment.round:,}, update {number:,}",
        "A Sevens network corrects the value of a position toward a later target. "
        "The last column stands for the rest of the sum.",
        ["y = 1 / (1 + exp(−Σ w · x)),    δ = target − y", EQUATIONS[rule]],
        [table, [list(given), list(given.values())]],
        answers,
    )


TD = Maker(
    "TD update", "sevens", pose, 3000, 20_000, {"rule": "traces", "lambda": 0.7, "alpha": 0.05}
)
