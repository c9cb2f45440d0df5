"""The checks that every learner passes. A game's tests subclass `Contract` for each learner."""

import numpy as np
import pytest

from ai.lab import files
from ai.lab.arrays import same
from ai.lab.errors import UserError
from ai.lab.run import Run


class Contract:
    learner = None
    preset = ""
    changes = None
    """Settings that make the preset quick."""
    fork_changes = None
    """Live settings that change what is learned."""
    rounds = 6

    def begin(self, seed=3):
        preset = self.preset or next(iter(self.learner.presets))
        settings = self.learner.presets[preset].settings.changed(self.changes or {})
        return Run.begin(self.learner, preset, settings, seed)

    def trained(self, rounds=None, seed=3):
        run = self.begin(seed)
        run.seek(rounds or self.rounds)
        return run

    def equal(self, first, second):
        pack = self.learner.pack
        return first.round == second.round and same(pack(first), pack(second))

    def test_single_rounds_equal_one_call(self):
        run = self.begin()
        whole, rows, _ = self.learner.advance(run.state, run.settings, run.seed, self.rounds)
        state, single_rows = run.state, []
        for _ in range(self.rounds):
            state, row, _ = self.learner.advance(state, run.settings, run.seed, 1)
            single_rows.append(row)
        assert self.equal(state, whole)
        assert rows.dtype == np.float32
        assert rows.shape == (self.rounds, len(self.learner.columns))
        assert np.array_equal(np.concatenate(single_rows), rows)

    def test_advancing_leaves_the_old_state_alone(self):
        run = self.trained(2)
        before = {name: array.copy() for name, array in self.learner.pack(run.state).items()}
        self.learner.advance(run.state, run.settings, run.seed, 2)
        assert same(before, self.learner.pack(run.state))

    def test_seeds_differ(self):
        assert not self.equal(self.trained(2, seed=1).state, self.trained(2, seed=2).state)

    def test_seeking_equals_running_straight_through(self):
        run = self.trained()
        for round_ in (self.rounds // 2, 1, self.rounds - 1, self.rounds):
            assert self.equal(run.seek(round_).state, self.trained(round_).state)
        assert run.rounds == self.rounds
        assert not run.drifted

    def test_saving_and_going_on_equals_never_stopping(self, tmp_path):
        half = self.trained(self.rounds // 2)
        half.measure(half.rounds)
        files.save(half, tmp_path / "half.glassbox")
        loaded = files.load_as(tmp_path / "half.glassbox", self.learner)
        assert loaded.curve == half.curve
        whole = self.trained()
        assert self.equal(loaded.seek(self.rounds).state, whole.state)
        assert np.array_equal(loaded.summaries.rows, whole.summaries.rows)
        assert self.equal(loaded.seek(1).state, whole.seek(1).state)

    def test_measuring_changes_nothing(self):
        run = self.trained(self.rounds // 2)
        scores = run.measure(run.rounds)
        assert self.learner.curve.metrics.keys() <= scores.keys()
        assert scores == self.learner.measure(run.state, run.settings, run.seed)
        assert self.equal(run.seek(self.rounds).state, self.trained().state)

    def test_a_fork_shares_the_past_and_leaves_its_parent_alone(self, tmp_path):
        parent, middle = self.trained(), self.rounds // 2
        fork = parent.fork(middle, "test", parent.settings.changed(self.fork_changes))
        fork.seek(self.rounds)
        assert not self.equal(fork.state, parent.state)
        assert self.equal(parent.state, self.trained().state)
        assert self.equal(parent.seek(middle + 1).state, self.trained(middle + 1).state)
        files.save(fork, tmp_path / "fork.glassbox", history=0)
        loaded = files.load_as(tmp_path / "fork.glassbox", self.learner)
        for round_ in (1, middle):
            assert self.equal(loaded.seek(round_).state, parent.seek(round_).state)
        assert self.equal(loaded.seek(middle + 1).state, fork.seek(middle + 1).state)

    def test_a_state_with_an_array_missing_or_misshapen_is_refused(self):
        run = self.trained(2)
        arrays = dict(self.learner.pack(run.state))
        for name, array in arrays.items():
            without = {key: value for key, value in arrays.items() if key != name}
            for broken in (without, {**arrays, name: array[None]}):
                with pytest.raises(UserError):
                    self.learner.unpack(broken, run.settings, run.rounds)
