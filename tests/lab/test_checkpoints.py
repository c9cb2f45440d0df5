"""A learner's policy decides which states its runs keep."""

from ai.lab.learner import CheckpointPolicy
from ai.lab.run import Run
from tests.toy.learners import Average, ToyState

MB = 2**20


class Counting(Average):
    trained = 0

    def advance(self, state, settings, seed, rounds):
        self.trained += rounds
        return super().advance(state, settings, seed, rounds)


def heavy_run(monkeypatch, policy=None):
    """160 rounds, one at a time, of a state that claims 20 MB."""
    monkeypatch.setattr(ToyState, "nbytes", 20 * MB)
    learner = Counting("doors")
    learner.checkpoints = policy or learner.checkpoints
    run = Run.begin(learner)
    for round_ in range(1, 161):
        run.seek(round_)
    return run


def cost(run, round_):
    """How many rounds it trains to get there."""
    run.learner.trained = 0
    assert run.seek(round_).round == round_
    return run.learner.trained


def test_back_does_not_retrain_a_large_state_from_zero(monkeypatch):
    run = heavy_run(monkeypatch)
    assert max(cost(run, round_) for round_ in range(159, 0, -1)) <= 40
    assert len(run.checkpoints.all()) == CheckpointPolicy().least


def test_the_recent_states_make_back_one_round_of_work(monkeypatch):
    run = heavy_run(monkeypatch, CheckpointPolicy(least=4, recent=8))
    assert [cost(run, round_) for round_ in range(159, 152, -1)] == [1] * 7
    assert len(run.checkpoints.all()) == 12


def test_a_larger_budget_keeps_more_and_a_resting_run_gives_it_back(monkeypatch):
    run = heavy_run(monkeypatch, CheckpointPolicy(budget=800 * MB, resting=100 * MB))
    assert len(run.checkpoints.all()) == 40
    run.checkpoints.shrink()
    rounds = [state.round for state in run.checkpoints.all()]
    assert (len(rounds), rounds[0], rounds[-1]) == (5, 0, 160)
