"""A kernel's random stream as a NumPy generator, so that a plain method makes the same draws."""

import numpy as np

from ai.lab import rng


class StreamGenerator:
    def __init__(self, stream):
        self.stream, self.order = stream, []

    def random(self):
        return rng.uniform(self.stream)

    def normal(self, mean, sigma):
        # A Python float would be rounded to float32 before it is added to a weight, not after.
        return np.float64(mean + sigma * rng.normal(self.stream))

    def integers(self, limit, size=None):
        if size is None:
            return rng.below(self.stream, limit)
        return np.array([self.integers(limit) for _ in range(size)])

    def choice(self, items):
        return items[self.integers(len(items))]

    def permutation(self, count):
        """Fisher–Yates on the last order, with a draw only when an item is asked for."""
        order = self.order = self.order or list(range(count))
        for turn in range(count):
            other = turn + self.integers(count - turn)
            order[turn], order[other] = order[other], order[turn]
            yield order[turn]
