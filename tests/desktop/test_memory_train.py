import pytest

from ai.memory import chromosomes, players
from ai.memory.evolution.learner import MEMORY
from ai.memory.surgery import results
from desktop.base import dialogs
from desktop.memory.evolution.stages import Stage
from tests.desktop.driving import click, click_spot, press, settle, show, spots, wait_until


@pytest.fixture
def view(window):
    return show(window, "memory")


def page(view, name):
    found = next(page for page in view.panels.pages if type(page).__name__ == name)
    view.panels.turn_to(found)
    settle()
    return found


def step_of(view):
    return page(view, "ThisStep").scene.step


def seek(view, generation):
    view.trainer.seek(generation)
    settle()


def choose_from_menu(view, text):
    next(action for action in view.chromosomes.menu().actions() if action.text() == text).trigger()
    settle()


def test_stepping_goes_through_the_stages_and_back(window, view):
    stages = []
    for _ in range(6):
        stages.append((step_of(view).stage, view.trainer.place.round))
        window.grab()
        click(view.transport.forward)
    assert stages == [*((stage, 1) for stage in Stage), (Stage.SCORE, 2)]
    press(window, "Left", "Left", "Left")
    assert (step_of(view).stage, view.trainer.place.round) == (Stage.MUTATE, 1)
    child = step_of(view).child
    click(view.transport.sizes.buttons["child"])
    press(window, "Left")
    step = step_of(view)
    assert step.child == child - 1
    assert page(view, "AllCases").scene.evaluation.wins == step.breeding.after.wins[step.child]


def test_any_network_plays_any_case(view):
    seek(view, 30)
    population, cases = page(view, "Population"), page(view, "AllCases")
    click_spot(population, spots(population)[150])
    click_spot(cases, "Case 40:")
    scene = page(view, "Frames").scene
    state = view.trainer.place.moment.state
    assert scene.focus.case == 39
    assert view.sentence.text().startswith(f"In case 40, {scene.who} picks")
    assert scene.evaluation.wins == state.wins[scene.focus.network] < state.wins.max()


def test_the_ancestry_leads_to_the_child_that_became_perfect(view):
    seek(view, 20_000)
    ancestry = page(view, "Ancestry")
    assert ancestry.line[0].wins == 48
    assert ancestry.line[-1].generation == 0
    click(ancestry.controls[0])
    assert view.trainer.place.round < ancestry.line[0].generation
    click(ancestry.controls[1])
    assert step_of(view).stage is Stage.MUTATE
    assert "The child wins 48" in view.sentence.text()


def test_chromosomes_are_saved_read_in_or_refused(window, view, tmp_path, monkeypatch):
    monkeypatch.setattr(dialogs, "file_to_save", lambda *_: tmp_path / "saved.json")
    seek(view, 5)
    run = view.trainer.place.run
    choose_from_menu(view, "Save this network…")
    assert results([players.load(tmp_path / "saved.json")]).sum() == run.state.wins.max()
    choose_from_menu(view, "Read in six-cards")
    assert "does not fit" in view.sentence.text()
    assert view.trainer.place.run is run
    choose_from_menu(view, "Read in tiny")
    assert step_of(view).generation.wins.max() == 48
    assert page(view, "WinsCurve").shown.lines[0].end == "best 48"
    seek(view, 7)
    assert "imported" in view.sentence.text()
    press(window, "Ctrl+Z")
    assert view.trainer.place.run is run


def test_a_file_is_read_in_or_operated_on_and_a_bad_one_changes_nothing(
    view, tmp_path, monkeypatch
):
    good, bad = tmp_path / "mine.json", tmp_path / "bad.json"
    chromosomes.save(players.load("tiny"), good)
    bad.write_text("{}")
    answers = iter([bad, good, None, bad, good])
    monkeypatch.setattr(dialogs, "file_to_open", lambda *_: next(answers))
    run = view.trainer.place.run
    choose_from_menu(view, "Read in a file…")
    assert "not a chromosome" in view.sentence.text()
    assert view.trainer.place.run is run
    choose_from_menu(view, "Read in a file…")
    assert step_of(view).generation.wins.max() == 48
    assert "read in mine.json" in view.trainer.place.run.changes()[0]

    click(view.mode.buttons["surgery"])
    subject, seen = view.surgery.subject, []
    for _ in range(3):
        subject.menu().actions()[-1].trigger()
        settle()
        seen.append((subject.value, view.sentence.property("problem")))
    assert seen == [("champion", False), ("champion", True), ("file", False)]
    assert view.session.record[0].subject.neurons == players.load("tiny").neurons


def test_undoing_a_change_of_subject_brings_back_its_name_and_operations(view):
    click(view.mode.buttons["surgery"])
    click(view.surgery.wipe)
    view.surgery.subject.pick("tiny")
    settle()
    click(view.surgery.undo)
    assert view.surgery.subject.value == "champion"
    assert view.sentence.text().startswith("Wiped")


def test_undo_in_surgery_reaches_past_new_subjects_and_then_to_the_run(window, view):
    seek(view, 7)
    run = view.trainer.place.run
    click(view.mode.buttons["surgery"])
    click(view.transport.reset)
    press(window, "Ctrl+Z")
    assert view.trainer.place.run is run
    click(view.surgery.wipe)
    for preset in ("delay", "no-memory"):
        view.presets.pick(preset)
        settle()
    press(window, "Ctrl+Z")
    assert view.sentence.text().startswith("Wiped")


def test_runs_on_other_puzzles_say_so_and_share_no_baselines(window, view):
    seek(view, 30)
    view.presets.pick("delay")
    settle()
    seek(view, 30)
    runs = show(window, "memory", "experiment")
    assert [row[2].split()[2] for row in runs.table.table()[1:]] == ["48", "192"]
    assert not runs.plot.shown.levels


def test_every_operation_rescores_and_can_be_undone(view):
    click(view.mode.buttons["surgery"])
    surgery, cases = view.surgery, page(view, "AllCases")

    def operate(action):
        action()
        settle()
        wins = cases.scene.evaluation.wins
        assert f"wins {wins} of 48" in view.sentence.text()
        click(surgery.undo)
        assert cases.scene.evaluation.wins == 48
        return wins

    assert operate(surgery.wipe.click) <= 16
    assert operate(surgery.transplant.click) <= 16
    assert operate(surgery.add_frame.click) < 48
    click(surgery.silence)
    assert "Click a neuron first" in view.sentence.text()
    needs = page(view, "Needs")
    lost = needs.lost[2].sum()
    click_spot(needs, "Without neuron 3 ")
    assert operate(surgery.silence.click) == 48 - lost < 48
    click_spot(page(view, "Weights"), "Neuron 3, bias")
    assert operate(lambda: surgery.weight.setValue(-99)) == 48 - lost


def test_pruning_is_one_undoable_step_and_its_result_is_saved(view, tmp_path, monkeypatch):
    monkeypatch.setattr(dialogs, "file_to_save", lambda *_: tmp_path / "pruned.json")
    click(view.mode.buttons["surgery"])
    click(view.surgery.prune)
    choose_from_menu(view, "Save this network…")
    pruned = players.load(tmp_path / "pruned.json")
    assert pruned.neurons < 16
    assert results([pruned]).all()
    click(view.surgery.prune)
    assert "Nothing can be cut" in view.sentence.text()
    click(view.surgery.undo)
    assert view.session.record[-1].subject.weights.all()


def test_the_wiring_plays_through_the_frames(view):
    wiring = page(view, "Wiring")
    click(wiring.controls[0])
    assert wiring.scene.focus.frame == 0
    wait_until(lambda: wiring.scene.focus.frame == 1)


@pytest.mark.parametrize(
    ("preset", "changes"),
    [
        ("no-memory", {"selection": "tournament", "activation": "sigmoid", "mutations": 0}),
        ("one-at-a-time", {"population": 4, "neurons": 1, "patience": 1, "activation": "tanh"}),
        ("delay", {"population": 8, "neurons": 64, "mutations": 64, "delay": 6, "crossover": 1}),
        ("six-cards", {"population": 8, "neurons": 6}),
    ],
)
def test_every_page_shows_every_stage_at_the_ends_of_the_settings(window, view, preset, changes):
    view.trainer.begin(preset, MEMORY.presets[preset].settings.changed(changes))
    settle()
    seek(view, 3)
    for mode, steps in (("evolution", 5), ("surgery", 1)):
        click(view.mode.buttons[mode])
        for _ in range(steps):
            click(view.transport.forward)
            for shown in view.panels.pages:
                view.panels.turn_to(shown)
                settle()
                assert not shown.grab().isNull()
                assert shown.scene.network.neurons == view.trainer.place.run.settings.neurons
        assert all(len(set(map(len, shown.table()))) <= 1 for shown in view.panels.pages)
