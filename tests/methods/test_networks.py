"""The board games' kernels are compared with these rules in `tests/inarow`."""

from itertools import pairwise

import numpy as np
import pytest

from ai.methods import backprop, policy_gradient, q_learning
from ai.methods.mcts import alphazero_error

LEGAL = np.array([True, False, True, True])
LOGITS = np.array([0.3, 9.0, -1.2, 0.8])


def slopes(function, array):
    """By finite differences. The function reads the array, which is nudged in place."""
    found = np.zeros(array.shape)
    for index in np.ndindex(array.shape):
        old = array[index]
        for sign in (1, -1):
            array[index] = old + sign * 1e-6
            found[index] += sign * function() / 2e-6
        array[index] = old
    return pytest.approx(found, abs=1e-6)


@pytest.mark.parametrize("sizes", [(3, 4), (3, 5, 4), (3, 5, 6, 4)])
def test_backpropagation_equals_finite_differences(sizes):
    rng, target = np.random.default_rng(1), np.array([0.5, 0, 0, 0.5])
    layers = [(rng.normal(size=(m, n)), rng.normal(size=m)) for n, m in pairwise(sizes)]
    x = rng.normal(size=3)

    def loss():
        outputs = backprop.forward(layers, x)[-1]
        return backprop.cross_entropy(backprop.softmax(outputs, LEGAL), target)

    for before, after in zip(layers, backprop.imitate(layers, x, LEGAL, target, 0.5), strict=True):
        for old, new in zip(before, after, strict=True):
            assert (old - new) / 0.5 == slopes(loss, old)


def test_the_policys_gradients_equal_finite_differences():
    logits = LOGITS.copy()

    def policy():
        return backprop.softmax(logits, LEGAL)

    found = policy_gradient.logit_gradient(policy(), 2, -0.7)
    assert found == slopes(lambda: -0.7 * np.log(policy()[2]), logits)
    found = policy_gradient.entropy_gradient(policy(), logits)
    assert found == slopes(lambda: policy_gradient.entropy(policy()), logits)


def test_alphazeros_error_equals_finite_differences():
    outputs, visits = np.append(LOGITS, 0.4), np.array([6.0, 0, 1, 3])

    def guess():
        return backprop.softmax(outputs[:-1], LEGAL), np.tanh(outputs[-1])

    def loss():
        return backprop.cross_entropy(guess()[0], visits / 10) + (guess()[1] + 1) ** 2 / 2

    assert alphazero_error(guess()[0], visits, guess()[1], -1) == slopes(loss, outputs)


def test_a_q_update_worked_by_hand():
    assert q_learning.q_update(0.25, 0, np.array([-1, 0.5]), alpha=0.5, gamma=0.5) == 0
    assert q_learning.q_update(0.5, 1, np.array([]), alpha=0.5, gamma=0.5) == 0.75
