import numpy as np
import pytest

from ai.battleship.placer.learner import PLACER
from desktop.base import dialogs
from tests.desktop.driving import click, click_spot, press, settle, show


@pytest.fixture
def view(window):
    show(window, "battleship")
    click(window.header.learners.buttons["placer"])
    view = window.tab.view
    quick = PLACER.presets["classic"].settings.changed({"shooter_trees": 3, "candidates": 10})
    view.trainer.begin(settings=quick)
    settle()
    return view


def test_stepping_labels_one_fleet_at_a_time_and_goes_back(window, view):
    assert len(view.candidates.ranking.predicted) == 10
    press(window, "Right", "Right")
    target, batch = view.fleet.played[1], view.scene.batch
    assert np.array_equal(target.fleet, batch.fleets[1])
    assert f"Fleet 2 lasted {len(target.shots)} shots" in view.sentence.text()
    press(window, "Left")
    assert np.array_equal(view.fleet.played[1].fleet, batch.fleets[0])


def test_the_panels_show_what_the_placer_predicts_and_chooses(view):
    untrained = view.hideouts.shares[0]
    click(view.transport.sizes.buttons["100-fleets"])
    click(view.transport.forward)
    click(view.transport.forward)
    state, ranked = view.trainer.place.moment.state, view.candidates.ranking
    assert ranked.predicted.tolist() == sorted(state.placer.predict(ranked.games.fleets))[::-1]
    assert np.array_equal(view.predictions.shown.lines[1].x, state.shots[100:])
    assert not np.array_equal(view.hideouts.shares[0], untrained)

    click_spot(view.candidates, "Rank 7:")
    assert view.candidates.chosen == 6
    click(view.candidates.again)
    assert not np.array_equal(view.candidates.ranking.games.fleets, ranked.games.fleets)

    view.predictions.pick(view.predictions.shown.lines[1], 41)
    settle()
    assert view.sentence.text().startswith("Fleet 142 lasted")
    assert view.scene.learned.round == 1


def test_another_shooter_starts_a_new_run_and_a_bad_file_changes_nothing(
    view, tmp_path, monkeypatch
):
    view.opponent.pick("density")
    settle()
    run = view.trainer.place.run
    assert run.state.opponent.name == "density"

    bad = tmp_path / "bad.glassbox"
    bad.write_text("not a run")
    monkeypatch.setattr(dialogs, "file_to_open", lambda *_: bad)
    view.opponent.pick("file")
    settle()
    assert "damaged" in view.sentence.text()
    assert (view.trainer.place.run, view.opponent.value) == (run, "density")
