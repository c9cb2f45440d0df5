from itertools import islice, pairwise
from types import SimpleNamespace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats as scipy_stats

from ai.lab import rng, stats, summaries
from ai.lab.checkpoints import Checkpoints
from ai.lab.errors import UserError
from ai.lab.learner import CheckpointPolicy
from ai.lab.run import Run
from ai.lab.summaries import Summaries
from ai.sevens.td.learner import SEVENS
from ai.sevens.td.settings import SevensSettings


def test_checkpoints_keep_to_their_budget_evenly_and_keep_pins():
    def state(round_):
        return SimpleNamespace(round=round_, nbytes=10)

    kept = Checkpoints([state(0), state(333)], pinned=[0, 333], policy=CheckpointPolicy(budget=200))
    for round_ in range(1, 1001):
        kept.add(state(round_))
    rounds = [state.round for state in kept.all()]
    assert len(rounds) == 20
    assert {0, 333, 1000} <= set(rounds)
    assert max(after - before for before, after in pairwise(rounds)) < 130


@given(st.lists(st.integers(1, 40), min_size=1, max_size=12))
def test_thinned_summaries_stay_with_their_rounds(slices):
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(summaries, "MAX_ROWS", 16)
        kept, done = Summaries(np.empty((0, 1))), 0
        for count in slices:
            kept = kept.extended(done, np.arange(done + 1, done + count + 1)[:, None])
            done += count
    assert len(kept.rows) == done // kept.every <= 16
    assert kept.rows[:, 0].tolist() == kept.rounds.tolist()


def test_curve_points_widen_and_fill_in_behind_training():
    points = list(islice(SEVENS.curve.rounds(), 30))
    assert np.all(np.diff(points, 2) >= 0)
    run = Run.begin(SEVENS, settings=SevensSettings(games=120))
    run.seek(120)
    assert run.unmeasured() == [0, 50, 100, 120]
    run.measure(50)
    assert run.unmeasured() == [0, 100, 120]


def test_a_setting_that_shapes_the_state_cannot_change_in_a_fork():
    with pytest.raises(UserError, match="hidden cannot change"):
        Run.begin(SEVENS).fork(0, "", SevensSettings(hidden=4))


def test_a_stored_state_wins_over_a_replay_that_misses_it():
    run = Run.begin(SEVENS)
    stored = run.seek(4).state
    stored.network.weights[0] += 1e-6  # As another machine's arithmetic might have left it.
    assert run.seek(4).state is stored
    assert run.drifted


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"alpha": "2"}, "alpha cannot be '2': use 0 to 1"),
        ({"alpha": "nan"}, "cannot be 'nan'"),
        ({"games": "5.000"}, "Write 5 or 5000"),
        ({"hidden": "1.5"}, "whole number"),
        ({"rule": "best"}, "classic, traces, returns"),
        ({"beta": "1"}, "no setting 'beta'"),
    ],
)
def test_a_bad_setting_names_the_cause_and_the_cure(changes, message):
    with pytest.raises(UserError, match=message):
        SevensSettings().changed(changes)


def test_settings_are_read_as_people_type_them():
    typed = {" Lambda ": " .7", "RULE": "Traces", "games": "1e4", "alpha-decay": "1"}
    expected = SevensSettings(lambda_=0.7, rule="traces", games=10_000, alpha_decay=1.0)
    assert SevensSettings().changed(typed) == expected


@pytest.mark.parametrize(("wins", "games"), [(0, 10), (7, 20), (500, 1500), (9, 9)])
def test_intervals_agree_with_scipy(wins, games):
    expected = scipy_stats.binomtest(wins, games).proportion_ci(method="wilson")
    assert stats.proportion(wins, games)[1:3] == pytest.approx(tuple(expected), abs=1e-9)
    samples = np.random.default_rng(wins).normal(size=games)
    expected = scipy_stats.ttest_1samp(samples, 0).confidence_interval()
    assert stats.mean(samples)[1:3] == pytest.approx(tuple(expected))


def test_streams_are_repeatable_distinct_and_well_distributed():
    names = [
        (seed, purpose, round_)
        for seed in range(10)
        for purpose in range(10)
        for round_ in range(20)
    ]
    firsts = [rng.uniform(rng.new_stream(*name)) for name in names]
    assert len(set(firsts)) == len(names)
    assert firsts[5] == rng.uniform(rng.new_stream(*names[5]))
    assert scipy_stats.kstest(firsts, "uniform").pvalue > 0.001
    stream = rng.new_stream(1, 2, 3)
    assert scipy_stats.kstest([rng.normal(stream) for _ in range(2000)], "norm").pvalue > 0.001
