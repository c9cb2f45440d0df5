"""A seed gives the same bits on any computer, compiled or not."""

import json

import pytest

from tests.inarow import tiny_runs
from tests.lab.test_interpreted import interpreted

DIGESTS = {
    ("tic-tac-toe", "imitation"): "c1c5f5c140ea",
    ("tic-tac-toe", "q-table"): "cffba7b76d10",
    ("tic-tac-toe", "dqn"): "9206f6739835",
    ("tic-tac-toe", "policy-gradient"): "993fad7946db",
    ("tic-tac-toe", "alphazero"): "c1c6bd059036",
    ("connect-four", "alphazero"): "a2bd40bcd1c1",
    ("connect-four", "q-table"): "8011e8388e94",
    ("connect-four", "dqn"): "08e39516545e",
    ("connect-four", "policy-gradient"): "17956366f657",
}
"""If one changes, saved runs no longer replay, and commands no longer remake shipped players."""


@pytest.mark.parametrize(("game", "name"), tiny_runs.LEARNERS)
def test_a_seed_gives_the_run_that_it_always_has(game, name):
    assert tiny_runs.trained(game, name, 300) == DIGESTS[game, name]


def test_kernels_run_as_python_give_the_compiled_results():
    found = interpreted("-m", "tests.inarow.tiny_runs")
    assert json.loads(found) == json.loads(tiny_runs.results())
