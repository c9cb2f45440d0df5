import json
from dataclasses import replace

import pytest

from ai.lessons import lesson as lessons
from ai.memory import chromosomes, players
from desktop.base import dialogs
from desktop.lessons.staging import capture
from tests.desktop.driving import click, click_spot, press, settle, show, spots, wait_until


@pytest.fixture
def keep(window, tmp_path):
    """Put what the window shows in a lesson file, and read that back."""

    def keep():
        runs, path = {}, tmp_path / "moment.lesson"
        lessons.save(lessons.Lesson("Mine", [capture(window.tab, runs)], runs), path)
        return lessons.load(path)

    return keep


def begin(window, lesson):
    window.card.begin(lesson)
    settle()


def page(view, title):
    return next(page for page in view.panels.pages if page.title == title)


def test_a_moment_of_evolution_comes_back(window, keep):
    view = show(window, "memory")
    press(window, "Right")
    this_step, population = page(view, "This step"), page(view, "Population")
    click_spot(this_step, "the winners of case")
    click_spot(population, spots(population)[150])
    click_spot(page(view, "Network weights"), "Neuron 3, bias")
    before, lesson = this_step.scene, keep()
    assert None not in (before.focus.sieve, before.focus.network, before.focus.column)
    click(view.transport.reset)
    click(view.mode.buttons["surgery"])
    begin(window, lesson)
    assert this_step.isVisible()
    assert (this_step.scene.focus, this_step.scene.who) == (before.focus, before.who)


@pytest.mark.parametrize("subject", ["trained", "champion", "file"])
def test_surgery_comes_back_and_can_be_undone(window, keep, tmp_path, monkeypatch, subject):
    view = show(window, "memory")
    view.trainer.seek(20)
    settle()
    click(view.mode.buttons["surgery"])
    surgery, path = view.surgery, tmp_path / "private.json"
    if subject == "file":
        chromosomes.save(players.load("tiny"), path)
        monkeypatch.setattr(dialogs, "file_to_open", lambda *_: path)
        surgery.subject.menu().actions()[-1].trigger()
    else:
        surgery.subject.pick(subject)
    settle()
    click_spot(page(view, "Network weights"), "Neuron 3, bias")
    surgery.weight.setValue(0.5)
    settle()
    for button in (surgery.prune, surgery.silence, surgery.transplant, surgery.add_frame):
        click(button)
    record, focus, lesson = view.session.record, view.session.focus, keep()
    assert len(record) == 6
    assert "private" not in json.dumps(lesson.steps[0].state)
    surgery.subject.pick("six-cards")
    click(view.mode.buttons["evolution"])

    begin(window, lesson)
    again = view.session.record
    assert (surgery.subject.value, view.session.focus) == (subject, focus)
    assert [one.name for one in again[1:]] == [one.name for one in record[1:]]
    assert (again[-1].evaluation.games.picks == record[-1].evaluation.games.picks).all()
    click(surgery.undo)
    assert view.session.record == again[:-1]


def test_a_race_and_a_dealers_arrangement_come_back(window, keep):
    play = show(window, "memory", "play")
    play.flash.pick("60")
    play.opponent.pick("six-cards")
    settle()
    for picks in ((1, 2), (5,)):
        press(window, "Space")
        wait_until(lambda: not play.match.is_flashing)
        for card in picks:
            click_spot(play.yours, f"Card {card}")
    moments = [(play.match.boards(), keep())]
    click(play.mode.buttons["deal"])
    click_spot(play.yours, "Swap cards 2")
    click_spot(play.yours, "Card 1")
    click(play.wait)
    press(window, "Space")
    wait_until(lambda: not play.match.is_flashing)
    moments.append((play.match.boards(), keep()))
    for boards, lesson in moments:
        play.opponent.pick("tiny")
        begin(window, lesson)
        assert play.match.boards() == boards


DEALER, SURGERY = {"mode": "deal"}, {"mode": "surgery"}
BAD_STATES = {
    "train": [
        {"mode": "x"},
        {"case": "x"},
        {"network": 256},
        {"sieve": [1]},
        {**SURGERY, "subject": "mine.json"},
        {**SURGERY, "subject": {"W": []}},
        *(
            {**SURGERY, "acts": [act]}
            for act in (
                7,
                ["wipe", -1],
                ["transplant", 2, 48],
                ["silence", 16],
                ["set", 0, 29, 1],
                ["set", 0, 0, float("nan")],
                ["prune", "all"],
            )
        ),
    ],
    "play": [
        {"deal": -1},
        {"turn": 5},
        {"picks": [4]},
        {**DEALER, "case": [[0, 0, 1, 9], [0], 0]},
        {**DEALER, "case": [[0, 0, 1, 1], [4], 0]},
        {**DEALER, "case": [[0, 0, 1, 1], [0], 99]},
    ],
}


@pytest.mark.parametrize("mode", BAD_STATES)
def test_a_state_that_makes_no_sense_is_refused(window, keep, mode):
    view = show(window, "memory", mode)
    lesson = keep()
    for saved in BAD_STATES[mode]:
        begin(window, replace(lesson, steps=[replace(lesson.steps[0], state=saved)]))
        assert view.sentence.property("problem"), saved
        begin(window, lesson)
        assert not view.sentence.property("problem")


def test_the_projector_shows_the_page_that_matters(window):
    def shown():
        return [panel.page.title for panel in window.tab.view.panels.panels if panel.isVisible()]

    view = show(window, "memory")
    window.project(True, full_screen=False)
    assert shown() == ["This step"]
    click(view.transport.sizes.buttons["generation"])
    press(window, "Right")
    assert shown() == ["Learning curve"]
    click(view.mode.buttons["surgery"])
    assert shown() == ["Two deals, one network"]
    window.turn_to("memory", "play")
    settle()
    assert shown() == ["Your table", "Its table"]
    press(window, "T")
    assert "Its thinking" in shown()
    assert all(page.about for page in [*window.tab.view.panels.pages, *view.panels.pages])
