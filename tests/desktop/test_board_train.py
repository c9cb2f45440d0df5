import json

import numpy as np
import pytest

from ai.inarow.explain import Weight
from ai.lessons.lesson import Lesson
from desktop.base import dialogs
from desktop.inarow.network.chain import BACKWARD, STAGES
from desktop.lessons.staging import capture
from tests.desktop.driving import click, click_spot, press, settle, show, spots, type_number

NETWORKS = ["imitation", "dqn", "policy-gradient"]


def method(window, name, game="tic-tac-toe"):
    show(window, game)
    click(window.header.learners.buttons[name])
    return window.tab.view


def go(view, round_, cursor=2**40):
    view.trainer.go(round_, cursor)
    settle()


def step_to(window, stage_name):
    view = window.tab.view
    for _ in range(40):
        press(window, "Right")
        stages = view.step.scene.stages
        if stages and stages.names[stages.now] == stage_name:
            return view.step.scene
    raise AssertionError(stage_name)


def number(text):
    return float(text.replace("−", "-"))


def rows(step):
    return {row[0]: row[-1] for row in step.rows}


@pytest.mark.parametrize("game", ["tic-tac-toe", "connect-four"])
def test_back_undoes_step_at_every_size_of_every_learner(window, game):
    show(window, game)
    for name in window.tab.game.methods:
        view = method(window, name, game)
        for size in [size for size in view.trainer.sizes if size != "1000"]:
            click(view.transport.sizes.buttons[size])
            click(view.transport.forward)
            before = view.trainer.place.round, view.trainer.place.cursor, view.sentence.text()
            click(view.transport.forward)
            assert (view.trainer.place.round, view.trainer.place.cursor) > before[:2]
            click(view.transport.back)
            place = view.trainer.place
            assert (place.round, place.cursor, view.sentence.text()) == before


@pytest.mark.parametrize("name", NETWORKS)
def test_the_chain_rule_on_screen_is_the_change_that_the_trainer_made(window, name):
    view = method(window, name)
    go(view, 300)
    backward = step_to(window, "Backward")
    gradient, nudged = number(backward.rows[-1][1]), number(backward.note.split()[-1][:-1])
    assert gradient == pytest.approx(nudged, abs=2e-3) and gradient
    update, weight = rows(step_to(window, "Update")), view.network.scene.weight
    assert number(update["Δw"]) == pytest.approx(
        -number(update["α: the learning rate"]) * gradient, abs=1e-4
    )
    record = view.trainer.place.moment.record
    assert number(update["w after"]) == pytest.approx(weight.of(record.network_at(1)), abs=1e-5)


@pytest.mark.parametrize("layers", [{"hidden": 0}, {"hidden": 200}, {"hidden": 20, "hidden2": 12}])
@pytest.mark.parametrize("game", ["tic-tac-toe", "connect-four"])
def test_any_part_of_any_network_can_be_followed(window, game, layers):
    view = method(window, "dqn", game)
    view.trainer.change_settings(view.trainer.place.run.settings.changed(layers))
    settle()
    go(view, 30)
    step_to(window, "Backward")
    assert all(len(units) <= 8 for units in view.network.scene.units[:-1])
    layers_seen = set()
    for place in np.linspace(0, 0.999, 9):
        found = spots(view.network)
        click_spot(view.network, found[int(place * len(found))])
        scene = view.network.scene
        assert scene.stage == BACKWARD and scene.weight.is_in(scene.update.before)
        layers_seen.add(scene.weight.layer)
    assert len(scene.update.deltas) - 1 in layers_seen


def test_a_stage_can_be_clicked(window):
    view = method(window, "imitation")
    press(window, "Right")
    for name in STAGES:
        click_spot(view.step, name)
        assert STAGES[view.step.scene.stages.now] == name


def test_an_edited_weight_and_a_silenced_unit_change_the_play_and_can_be_undone(window):
    view = method(window, "imitation")
    go(view, 3000)
    click_spot(view.mistakes, "Mistake")
    board, scores, run = view.board.scene.board, view.board.scene.scores, view.trainer.place.run
    assert "a mistake" in view.sentence.text()
    weight = view.network.scene.weight
    type_number(view.network.value, "5")
    assert weight.of(view.trainer.place.run.state_at(3000).network) == 5
    assert view.board.scene.board == board and view.board.scene.scores != scores
    click(view.network.silence)
    assert not view.trainer.place.run.state_at(3000).network.first[:, weight.unit].any()
    press(window, "Ctrl+Z", "Ctrl+Z")
    assert view.trainer.place.run is run and view.board.scene.scores == scores
    click(view.back)
    assert view.tried is None


def test_the_mistakes_that_are_shown_are_those_that_the_curve_counts(window):
    view = method(window, "q-table")
    go(view, 500)
    rate = view.trainer.place.run.measure(500)["mistakes"]
    assert view.mistakes.errors.total == round(rate.value * 4520) > 0
    visited = sum(np.isfinite(level.values).sum() for level in view.map.levels)
    assert visited == len(view.trainer.place.moment.state.table.keys)


def test_the_table_shows_the_entry_that_is_updated(window):
    view = method(window, "q-table")
    go(view, 4000)
    target = number(step_to(window, "Target").rows[-1][1])
    update = {name: number(value) for name, value in step_to(window, "Update").rows}
    assert update["Q after"] == pytest.approx((update["Q before"] + target) / 2, abs=2e-3)
    shown = view.rows.scene
    assert shown.rows[shown.now].values[shown.action] == pytest.approx(update["Q after"], abs=1e-3)


@pytest.mark.parametrize(
    ("name", "key"), [("dqn", "replay"), ("dqn", "target_network"), ("policy-gradient", "baseline")]
)
def test_a_switch_forks_the_run(window, name, key):
    view = method(window, name)
    go(view, 50)
    click(view.switches[key])
    assert view.trainer.place.run.changes() == [f"from game 50: {key} = no"]
    step_to(window, "Error")
    press(window, "Ctrl+Z")
    assert view.switches[key].isChecked()


@pytest.mark.parametrize("name", [*NETWORKS, "alphazero"])
def test_a_run_that_diverges_or_is_pushed_far_can_still_be_drawn(window, name):
    view = method(window, name)
    settings = view.trainer.place.run.settings
    view.trainer.change_settings(
        settings.changed({"alpha": settings.field("alpha").within[1], "hidden": 64, "hidden2": 64})
    )
    settle()
    go(view, 1500)
    press(window, "Left", "Left", "Left")
    assert not window.grab().isNull() and view.sentence.text()


def test_alphazero_steps_round_its_whole_loop(window):
    view = method(window, "alphazero", "connect-four")
    go(view, 3, 0)
    record = view.trainer.place.moment.record
    selection = step_to(window, "Select")
    sums = [number(row[-1]) for row in selection.rows]
    assert sums[selection.now] == max(sums)
    click(view.transport.sizes.buttons["move"])
    for move in record.moves[record.opening :]:
        press(window, "Right")
        assert view.board.scene.action == move["action"]
    press(window, "Right")
    assert view.examples.isVisible() and len(spots(view.examples)) == len(record.examples)
    click(view.transport.sizes.buttons["stage"])
    backward = step_to(window, "Backward")
    assert view.network.isVisible()
    assert number(backward.rows[-1][1]) == pytest.approx(
        number(backward.note.split()[-1][:-1]), abs=2e-3
    )
    click_spot(view.opening, "Game 0")
    assert view.trainer.place.done == 0 and view.tree.isVisible()


def test_export_writes_the_network_that_is_on_screen(window, tmp_path, monkeypatch):
    view = method(window, "dqn")
    go(view, 20)
    step_to(window, "Update")
    monkeypatch.setattr(dialogs, "file_to_save", lambda *_: tmp_path / "model.json")
    press(window, "Ctrl+E")
    layers = json.loads((tmp_path / "model.json").read_text())["layers"]
    assert layers[0]["weights"] == view.network.scene.update.after.layers[0][0].tolist()


def test_a_moment_comes_back_as_a_lesson_step(window):
    view, runs = method(window, "dqn", "connect-four"), {}
    go(view, 20, 4)
    view.weight = Weight(1, 2, 3)
    click_spot(view.board, "Column 4")
    step, shown = capture(window.tab, runs), view.board.scene
    go(view, 40)
    view.restore_state({})
    window.show_document(Lesson("", [step], runs))
    settle()
    assert (step.game, view.board.scene, view.weight) == ("connect-four", shown, Weight(1, 2, 3))


def test_a_far_drag_shows_the_checkpoint_before_it_and_then_fills_in(window):
    view, seen = method(window, "alphazero"), []
    go(view, 3000)
    view.trainer.place.run.checkpoints.shrink()
    for state in view.trainer.place.run.checkpoints.all()[:-1]:
        view.trainer.place.run.checkpoints.discard(state.round)
    view.trainer.place.run._slice = 1
    view.trainer.moved.connect(lambda: seen.append(view.trainer.position))
    view.transport.slider.setValue(2900)
    settle()
    assert (seen[0], seen[-1]) == (1, 2900)


def test_alphazero_says_what_each_preset_is_given(window):
    view = method(window, "alphazero", "connect-four")
    for preset, has_lines in (("cells", False), ("quick", True)):
        view.presets.pick(preset)
        settle()
        said = view.knowledge
        assert ("line inputs" in said.text()) == has_lines and "tactics" in said.text()
        assert said.isVisible() and said.width() >= said.fontMetrics().horizontalAdvance(
            said.text()
        )


def test_where_every_move_loses_none_is_called_good(window):
    view = method(window, "imitation")
    step_to(window, "Target")
    assert "every move leads to a loss" in view.sentence.text() and not view.board.scene.marks


def test_a_search_counts_its_new_node_and_then_marks_only_the_move_played(window):
    view = method(window, "alphazero", "connect-four")
    assert rows(step_to(window, "Expand"))["nodes now"] == "2"
    assert view.tree.note.startswith("2 nodes")
    view.trainer.choose(size="move")
    for _ in range(3):
        press(window, "Right")
        step = view.step.scene
        assert step.rows[step.now][0] == str(view.board.scene.action + 1)


def test_a_paused_curve_says_where_its_figures_are_from(window):
    view = method(window, "dqn")
    go(view, 1999)
    last = max(view.trainer.place.run.curve)
    assert last < 1999 and view.curve.note.endswith(f"last point at {last:,}")
