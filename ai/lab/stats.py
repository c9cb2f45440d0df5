"""Estimates with their 95% intervals."""

from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

Z_95 = 1.959963984540054


class Estimate(NamedTuple):
    """A measured value, its 95% interval, and how many games or cases it rests on."""

    value: float
    low: float
    high: float
    samples: int

    @property
    def margin(self) -> float:
        return (self.high - self.low) / 2

    @property
    def could_be_zero(self) -> bool:
        return self.samples < 2 or self.low <= 0 <= self.high

    @property
    def size(self) -> "Estimate":
        """A difference without its sign. The interval turns round with it."""
        value, low, high, samples = self
        return Estimate(-value, -high, -low, samples) if value < 0 else self

    def within(self, least: float, most: float) -> "Estimate":
        """Without the part of the interval in which no true value can lie."""
        return self._replace(low=max(self.low, least), high=min(self.high, most))


def exact(value: float, count: int = 1) -> Estimate:
    """A value that was counted or derived, not sampled."""
    return Estimate(float(value), float(value), float(value), count)


def proportion(successes: float, trials: float) -> Estimate:
    """A rate with Wilson's interval, written out because importing `scipy.stats` takes 0.5 s."""
    rate, spread = successes / trials, Z_95**2 / trials
    centre = (rate + spread / 2) / (1 + spread)
    margin = (spread * rate * (1 - rate) + spread**2 / 4) ** 0.5 / (1 + spread)
    return Estimate(rate, max(0.0, centre - margin), min(1.0, centre + margin), round(trials))


def clustered_proportion(successes: ArrayLike, trials: ArrayLike) -> Estimate:
    """A rate over trials that come in groups, such as the shots of each game.

    Trials in a group share their luck, so the group is the sample. The spread between groups says
    how many independent trials they are worth, and Wilson's interval is taken for that many.
    """
    won, tried = np.broadcast_arrays(np.asarray(successes, float), np.asarray(trials, float))
    won, tried = won[tried > 0], tried[tried > 0]
    rate = float(won.sum() / tried.sum())
    margin = mean((won - rate * tried) / tried.mean()).margin
    # With no spread to go by, a group is worth one trial.
    worth = rate * (1 - rate) * (Z_95 / margin) ** 2 if margin > 1e-12 else len(tried)
    return proportion(rate * worth, worth)._replace(value=rate, samples=len(tried))


def advantage(samples: ArrayLike, others: ArrayLike) -> Estimate:
    """The mean difference between results that come in pairs: the same deals, fleets or seeds.

    Pairing takes out the luck that the two share. It is noise if the interval holds 0.
    """
    return mean(np.asarray(samples, float) - np.asarray(others, float))


def mean(samples: ArrayLike) -> Estimate:
    """A mean with Student's interval. One sample has no spread to measure, and gets none."""
    from scipy.special import stdtrit

    values = np.asarray(samples, float)
    centre, count = float(values.mean()), len(values)
    if values.min() == values.max():  # Rounding would give them an interval.
        return exact(values[0], count)
    margin = float(stdtrit(count - 1, 0.975) * values.std(ddof=1) / count**0.5)
    return Estimate(centre, centre - margin, centre + margin, count)
