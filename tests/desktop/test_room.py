"""Giving a lesson: live training, Escape, closing it, and the presenter's window."""

import json
from dataclasses import replace
from pathlib import Path

import pytest
from PySide6.QtCore import Qt
from PySide6.QtGui import QColor
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from ai.lab.arrays import same
from ai.lessons import course
from ai.lessons import lesson as lessons
from desktop.base.keys import native
from desktop.base.theme import DARK, LIGHT, theme
from desktop.lessons.presenter import pace
from desktop.widgets.markup import Markup
from desktop.widgets.panel import Panel
from desktop.window.window import Window
from tests.desktop.driving import click, press, settle, show, wait_until
from tests.desktop.test_lessons import start, start_in_train, visible_pages

SAVED = Path(__file__).parents[1] / "saved"
SAMPLE = SAVED / "3.lesson"
ASKING, WAITING, USING = 2, 3, 4


def begin(window, number):
    window.card.begin(lessons.load(SAMPLE), number)
    settle()
    return window.card


def test_a_step_trains_on_one_key_and_a_later_step_shows_that_run(window):
    card = begin(window, WAITING)
    trainer, carried = window.tab.view.trainer, card.lesson.runs["short"]
    live = trainer.place.run
    assert (trainer.position, card.next.text()) == (0, "Start training")
    press(window, "PgDown")
    assert (card.number, trainer.position, card.next.text()) == (WAITING, 300, "Next")
    press(window, "PgDown")
    assert trainer.place.run is live is not carried
    assert same(*(run.learner.pack(run.state) for run in (live, carried))) or carried.drifted
    click(card.leave)
    assert live not in trainer.runs


def test_training_that_starts_at_once_goes_on_behind_a_slide_and_can_be_played(window):
    sample = lessons.load(SAMPLE)
    train = replace(sample.steps[WAITING], live="start")
    seats = {"choices": ["you", "trained"]}
    play = replace(sample.steps[USING], view="play", panels=(), state=seats)
    window.card.begin(replace(sample, steps=[train, sample.steps[1], play]))
    wait_until(lambda: window.tab.trains and window.tab.trains["sevens"].trainer.running)
    window.card.turn(1)
    press(window, "PgDown")
    run, rounds = window.tab.trained("sevens")
    assert (window.tab.mode, run.name, rounds) == ("play", "trained in the room", 300)
    assert not window.tab.view.sentence.property("problem")


def test_closing_a_lesson_that_opened_first_brings_back_the_autosaved_run(launch, tmp_path):
    first = launch()
    first.tab.view.trainer.seek(20)
    settle()
    first.close()
    second = Window(lessons.load(SAMPLE), remember=False, state_folder=tmp_path / "state")
    second.show()
    begin(second, USING).end()
    settle()
    trainer = second.tab.view.trainer
    assert (trainer.position, len(trainer.runs)) == (20, 1)
    second.close()


def test_the_carried_run_stands_in_for_one_that_was_not_trained(window):
    card = begin(window, USING)
    assert window.tab.view.trainer.place.run is card.lesson.runs["short"]
    card.stage.trains_live = False
    press(window, "PgUp")
    assert window.tab.view.trainer.place.run is card.lesson.runs["short"]


def test_the_menu_marks_the_lesson_that_fits_the_tab(window):
    window.turn_to("memory", "play")
    menu = window.header.lessons.menu()
    menu.aboutToShow.emit()
    (marked,) = [action for action in menu.actions() if action.text().endswith("For this tab")]
    marked.trigger()
    settle()
    assert window.card.lesson.title == course.entries()["memory"].title


def test_each_escape_goes_back_one_level(window):
    card = start_in_train(window)
    window.project(True, full_screen=False)
    view, told = window.tab.view, visible_pages(window)
    press(window, "2")
    view.weights.repaint()
    view.weights.setFocus(Qt.FocusReason.TabFocusReason)
    chosen = visible_pages(window)
    press(window, "Escape")
    assert not view.weights.hasFocus() and visible_pages(window) == chosen != told
    press(window, "Escape")
    assert visible_pages(window) == told and theme.projecting
    press(window, "Escape")
    assert not theme.projecting
    press(window, "Escape")
    assert card.lesson and visible_pages(window) == set(card.step.panels)


def state_of(window):
    """All that the views which exist have to say of themselves."""
    found = {"shown": (window.tab.game.id, window.header.settings.isChecked())}
    for tab in window.tabs.values():
        found[tab] = (tab.mode, tab.learner, tab.search)
        for view in tab.all_views():
            turned = {p.page.id for p in view.findChildren(Panel) if p.page is not p.pages[0]}
            hidden = [panel.isHidden() for panel in view.panels.panels] if view.panels else []
            found[view] = [json.dumps(view.own_state()), turned, hidden, view.covered]
        for view in tab.trains.values():
            trainer, place = view.trainer, view.trainer.place
            runs = [(run, run.rounds, trainer.number(run)) for run in trainer.runs]
            where = (place.run, place.round, place.cursor)
            found[view] += [runs, where, trainer.speed, trainer.undo_stack.count()]
    return found


@pytest.mark.parametrize("name", course.shipped())
def test_closing_at_any_step_leaves_the_users_work_as_it_was(window, name, no_trials):
    lesson = lessons.load(course.find(name))
    window.card.stage.trains_live = False
    for step in lesson.steps:
        if not step.is_slide:
            window.turn_to(step.game_id)
            window.tab.turn_to(step.view, step.search or step.learner)
            settle()
    game = next(step.game_id for step in lesson.steps if step.runs or step.search)
    window.tabs[game].turn_to("train", window.tabs[game].learner)
    view = show(window, game)
    view.transport.step(1)
    click(window.header.settings)
    press(window, "2")
    before = state_of(window)
    for number, step in enumerate(lesson.steps):
        window.card.begin(lesson, number)
        settle()
        click(window.card.leave)
        after = state_of(window)
        assert {key: after[key] for key in before} == before, step.title


def test_views_that_a_lesson_made_are_left_as_new(window):
    card = start(window, SAVED / "2-views.lesson")
    while card.next.isEnabled():
        click(card.next)
    click(card.leave)
    for tab in window.tabs.values():
        for view in tab.trains.values():
            assert [(run.name, run.seed, run.rounds) for run in view.trainer.runs] == [("", 0, 1)]
            assert all(panel.page is panel.pages[0] for panel in view.findChildren(Panel))
        for experiment in tab.experiments.values():
            assert not any(section.record() for section in experiment.sections.values())
    assert not window.tabs["memory"].trains["memory"].session.record


def test_the_users_surgery_and_sandbox_outlast_a_lesson(window):
    shooter, memory = show(window, "battleship"), show(window, "memory")
    shooter.sandbox.set_marks(["A1"], ["J10"])
    click(memory.mode.buttons["surgery"])
    memory.session.wipe()
    settle()
    record = memory.session.record
    for name, mode in (("memory", "surgery"), ("battleship", "sandbox")):
        lesson = lessons.load(course.find(name))
        modes = [step.state.get("mode") for step in lesson.steps]
        window.card.begin(lesson, modes.index(mode))
        settle()
    click(window.card.leave)
    assert shooter.sandbox.marks == {"hits": ["A1"], "misses": ["J10"]}
    assert window.tab.view is memory and memory.session.record is record
    press(window, "Ctrl+Z")
    assert len(memory.session.record) == 1


def test_the_presenter_has_the_notes_the_answer_and_the_keys(window):
    card = begin(window, 1)
    press(window, "F6")
    presenter = window.presenting.presenter
    wait_until(presenter.isActiveWindow)
    assert presenter.notes.text() == card.step.notes and not presenter.answer.isVisible()
    assert "Which is the target?" in presenter.coming.text()
    assert presenter.time.text() in ("2:00", "2:01")
    press(presenter, "PgDown")
    assert card.number == ASKING and presenter.answer.text().startswith("**B:** The later")
    assert "ahead" in presenter.pace.text()
    press(presenter, "A")
    assert card.is_revealed
    wait_until(lambda: not presenter.mirror.image.isNull())
    card.end()
    assert not presenter.isVisible()
    begin(window, 0)
    window.presenting.toggle()
    window.close()
    assert not [each for each in QApplication.topLevelWidgets() if each.isVisible()]


def test_the_clock_is_read_against_the_plan():
    lesson = lessons.load(SAMPLE)
    verdicts = [pace(lesson, 1, seconds).split(".")[0] for seconds in (90, 120, 210, 275)]
    assert verdicts == ["0:30 ahead", "On time", "On time", "1:05 behind"]


@pytest.mark.parametrize("colours", [LIGHT, DARK])
def test_an_equation_is_drawn_in_the_themes_ink_and_shrinks_to_fit(window, colours):
    theme.apply(colours)
    text = Markup(60)
    text.setParent(window)
    text.resize(200, 100)
    text.write(r"$$\blacksquare + \frac{a}{b} + c + d + e$$")
    image = text.grab().toImage()
    assert text.fitted().idealWidth() <= 201
    assert any(image.pixelColor(x, y) == QColor(colours.ink) for x in range(200) for y in range(60))


def test_the_right_option_stays_the_right_one_while_the_options_are_edited(window):
    form = window.editor.form
    show(window, "sevens")
    press(window, "Ctrl+L")
    QTest.keyClicks(form.question, "Which?")
    form.options.setPlainText("cat\ndog\nemu")
    form.right.pick("1")
    for options, right in [
        ("ant\ncat\ndog\nemu", 2),
        ("ant\ncat\ndogs\nemu", 2),
        ("dogs\ncat\nant\nemu", 0),
        ("cat\nant\nemu", None),
    ]:
        form.options.setPlainText(options)
        assert window.editor.steps[0].answer == right


def test_the_editor_writes_slides_answers_notes_and_aims(window, tmp_path):
    editor, form = window.editor, window.editor.form
    show(window, "sevens")
    press(window, "Ctrl+L")
    QTest.keyClicks(form.question, "Which?")
    form.options.setPlainText("One; or\n\nTwo")
    form.right.pick("1")
    form.live.pick("start")
    form.minutes.setValue(2.5)
    for box in (form.why, form.notes, form.description):
        QTest.keyClicks(box, "So")
    for action in editor.new.menu().actions():
        action.trigger()
        if form.lists["aims"].isVisible():
            QTest.keyClicks(form.lists["aims"], "Learn")
    lessons.save(editor.lesson, tmp_path / "a.lesson")
    saved = lessons.load(tmp_path / "a.lesson")
    step = saved.steps[1]
    assert [each.view for each in saved.steps] == ["opening", "train", "slide", "closing"]
    assert (saved.aims, step.options, step.answer) == (("Learn",), ("One; or", "Two"), 1)
    assert (step.live, step.minutes) == ("start", 2.5)
    assert step.why == step.notes == step.description == "So"
    editor.list.setCurrentRow(1)
    form.options.setPlainText("One")
    assert editor.steps[1].answer is None


def test_keys_are_named_as_the_system_names_them(qapp, monkeypatch):
    monkeypatch.setattr("desktop.base.keys._named", {"Ctrl+Shift+Z": "⇧⌘Z", "Ctrl+.": "⌘."}.get)
    assert native("Ctrl+Shift+Z. (Ctrl+. stops) A+B") == "⇧⌘Z. (⌘. stops) A+B"
