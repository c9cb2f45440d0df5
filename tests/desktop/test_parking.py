"""Runs that nobody has looked at for long give their memory back, and lose nothing."""

import sqlite3

import numpy as np
import pytest

from ai import catalog
from ai.lab import parking
from ai.lab.arrays import same
from ai.lab.run import Run
from desktop.views import run_list, saved_runs
from tests.desktop.driving import press, settle, show


@pytest.fixture(autouse=True)
def little_memory(monkeypatch):
    for module in (run_list, saved_runs):
        monkeypatch.setattr(module, "RESTING_BYTES", 0)


@pytest.mark.parametrize(
    ("name", "changes"),
    [("memory", {}), ("battleship", {"rows": 500}), ("dqn", {}), ("alphazero", {"hidden": 8})],
)
def test_a_parked_run_goes_on_as_if_it_had_not_been(name, changes):
    parked, other = (Run.begin(catalog.learner(name), changes=changes) for _ in range(2))
    parked.seek(3)
    parked.park()
    assert (parked.checkpoints.nbytes, parked.rounds, parked.is_finished) == (0, 3, False)
    for round_ in (5, 2):
        assert same(*(run.learner.pack(run.seek(round_).state) for run in (parked, other)))


@pytest.fixture
def database(monkeypatch):
    """One of this test's own."""
    fresh = parking._database.__wrapped__()
    monkeypatch.setattr(parking, "_database", lambda: fresh)
    monkeypatch.setattr(parking, "_unwanted", [])
    return fresh


def pages(database):
    return database.execute("PRAGMA page_count").fetchone()[0]


def test_a_full_disk_leaves_the_run_in_memory_and_harms_no_other(database):
    earlier = parking.Parked(arrays := {"numbers": np.arange(5000)})
    database.execute(f"PRAGMA max_page_count = {pages(database) + 2}")
    run = Run.begin(catalog.learner("memory"))
    state = run.seek(3).state
    run.park()
    assert run.state is state
    assert same(earlier.read(), arrays)
    with pytest.raises(sqlite3.Error, match="full"):
        parking.Parked(arrays)


def test_the_space_of_what_is_let_go_is_used_again(database):
    sizes = []
    for number in range(5):
        parking.Parked({"numbers": np.full(50_000, number)})
        sizes.append(pages(database))
    assert sizes[-1] == sizes[0]


def test_undo_goes_back_to_a_parked_run(window):
    trainer = show(window, "sevens").trainer
    trainer.go(30, 5)
    settle()
    first = trainer.place
    for seed in (1, 2):
        trainer.begin(seed=seed)
        settle()
        trainer.go(10)
        settle()
    assert [bool(run.checkpoints.nbytes) for run in trainer.runs] == [False, True, True]
    press(window, "Ctrl+Z", "Ctrl+Z")
    assert (trainer.place.run, trainer.place.round, trainer.place.cursor) == (first.run, 30, 5)
    assert same(*(trainer.learner.pack(place.moment.state) for place in (first, trainer.place)))


def test_a_start_does_not_hold_all_saved_runs_in_memory_at_once(launch, monkeypatch):
    first = launch()
    trainer = show(first, "sevens").trainer
    for seed in range(6):
        trainer.begin(seed=seed)
        settle()
        trainer.go(10)
        settle()
    learned = [trainer.learner.pack(run.state) for run in trainer.runs]
    assert first.close()

    monkeypatch.setattr(run_list, "RESTING_BYTES", 2**30)  # So only the reading can park.
    runs = launch().tab.view.trainer.runs
    assert sum(bool(run.checkpoints.nbytes) for run in runs) <= 4
    assert all(map(same, learned, [run.learner.pack(run.state) for run in runs])) and len(runs) == 6
