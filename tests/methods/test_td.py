"""Sevens' kernels are compared with these rules in `tests/sevens/test_learning.py`."""

import numpy as np
import pytest

from ai.methods import td


def test_an_update_worked_by_hand():
    trace, x = np.array([1.0, 0.0]), np.array([2.0, 1.0])
    weights, trace = td.td_update(np.zeros(2), trace, x, target=1, alpha=0.5, lam=0.5)
    assert (trace.tolist(), weights.tolist()) == ([1, 0.25], [0.25, 0.0625])


@pytest.mark.parametrize("size", [4, 4 * 1 + 1 + 1, 4 * 6 + 6 + 1])
def test_the_gradient_equals_finite_differences(size):
    rng = np.random.default_rng(1)
    weights, x = rng.normal(size=size), rng.normal(size=4)
    rises = [td.logit(weights + h, x) - td.logit(weights - h, x) for h in 1e-6 * np.eye(size)]
    assert td.gradient(weights, x) == pytest.approx(np.array(rises) / 2e-6, abs=1e-6)


def test_td_learns_the_values_of_the_random_walk():
    """Five states in a row, and a win for leaving on the right: the values are 1/6 to 5/6."""
    rng, weights, states = np.random.default_rng(0), np.zeros(5), np.eye(5)
    for _ in range(1500):
        state, trace = 2, np.zeros(5)
        while 0 <= state < 5:
            x, state = states[state], state + rng.choice([-1, 1])
            target = td.value(weights, states[state]) if 0 <= state < 5 else state == 5
            weights, trace = td.td_update(weights, trace, x, target, 0.1, 0.7)
    assert [td.value(weights, x) for x in states] == pytest.approx(np.arange(1, 6) / 6, abs=0.07)
