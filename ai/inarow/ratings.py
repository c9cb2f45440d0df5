"""Bradley–Terry ratings on the Elo scale: i takes a share σ(sᵢ − sⱼ) of the points from j."""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from ai.lab.arrays import Array
from ai.lab.stats import Estimate

AVERAGE = 1500
ELO = 400 / math.log(10)
"""400 more means ten times the points."""


class Match(NamedTuple):
    first: str
    second: str
    points: Array
    """The first player's, in each game. Games 0 and 1 share an opening, and so on."""


def _pairs(names: Sequence[str], matches: Sequence[Match]) -> Array:
    """(players × players × 5): how many pairs of games gave i 0, ½, 1, 1½ and 2 points from j."""
    index = {name: number for number, name in enumerate(names)}
    counts = np.zeros((len(names), len(names), 5))
    for first, second, points in matches:
        found = np.bincount((2 * (points[::2] + points[1::2])).astype(int), minlength=5)
        counts[index[first], index[second]] += found
        counts[index[second], index[first]] += found[::-1]
    return counts


def _laplacian(weights: Array) -> Array:
    return np.asarray(np.diag(weights.sum(axis=1)) - weights)


def ratings(matches: Sequence[Match]) -> dict[str, Estimate]:
    """Of everyone who has played. The interval's sample is a pair of games."""
    from scipy.optimize import minimize
    from scipy.special import expit, log_expit, stdtrit

    if not matches:
        return {}
    names = sorted({name for match in matches for name in match[:2]})
    size, pairs = len(names), _pairs(names, matches)
    samples = pairs.sum(axis=(1, 2))
    # One imagined win and one loss, spread over the others, keep an unbeaten player finite.
    pairs[..., [0, -1]] += (1 - np.eye(size))[..., None] / (2 * (size - 1))
    points = np.linspace(0, 2, 5)
    won, games = pairs @ points, 2 * pairs.sum(axis=2)

    def shares(strengths: Array) -> Array:
        return np.asarray(expit(strengths[:, None] - strengths))

    # Only differences count. The terms with the sum, and the 1, hold the mean at 0.
    def loss(strengths: Array) -> tuple[float, Array]:
        fit, total = (won * log_expit(strengths[:, None] - strengths)).sum(), strengths.sum()
        return total**2 / 2 - fit, (games * shares(strengths) - won).sum(axis=1) + total

    def curvature(strengths: Array) -> Array:
        return _laplacian(games * shares(strengths) * shares(-strengths)) + 1

    best = minimize(loss, np.zeros(size), jac=True, hess=curvature, method="trust-exact").x
    # The sandwich estimate, from how far each pair of games fell from what the ratings expect.
    surprise = (pairs * (points - 2 * shares(best)[..., None]) ** 2).sum(axis=2)
    inverse = np.linalg.inv(curvature(best))
    spread = np.sqrt(np.diag(inverse @ _laplacian(surprise) @ inverse))
    margins = ELO * spread * stdtrit(np.maximum(samples - 1, 1), 0.975)
    rows = np.column_stack([AVERAGE + ELO * best, margins, samples]).tolist()
    return {
        name: Estimate(value, value - margin, value + margin, round(count))
        for name, (value, margin, count) in zip(names, rows, strict=True)
    }
