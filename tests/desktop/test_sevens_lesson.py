"""What the Sevens lesson tells the lecturer to do has the effect that it promises."""

import re

import pytest

from ai.lessons import course
from ai.lessons import lesson as lessons
from ai.sevens.history import spell
from tests.desktop.driving import click, click_spot, press, settle, show, spots, wait_until


@pytest.fixture(scope="module")
def lesson():
    return lessons.load(course.find("sevens"))


def turn_to(window, lesson, title):
    window.card.begin(lesson, [step.title for step in lesson.steps].index(title))
    settle()
    return window.card.step, window.tab.view


def test_it_is_a_whole_lecture_in_the_textbooks_words(lesson):
    assert 45 <= sum(step.minutes for step in lesson.steps) <= 50
    assert all(step.notes and (step.is_slide or step.description) for step in lesson.steps)
    shown = " ".join(f"{step.title} {lesson.text_of(step)}" for step in lesson.steps)
    spoken = " ".join(f"{step.notes} {step.question} {step.why}" for step in lesson.steps)
    assert not re.search("judge|guess|yardstick", lesson.title + shown + spoken)
    terms = "value function, reward, episode, policy, bootstrapping, TD error, eligibility trace"
    assert all(term in shown for term in [*terms.split(", "), "baseline", "gradient"])


def test_the_opening_hand_offers_the_cards_that_the_room_votes_on(window, lesson):
    step, view = turn_to(window, lesson, "Play a hand")
    wait_until(lambda: view.scene and view.scene.legal)
    assert {*map(spell, view.scene.legal)} == {*re.findall("7[♥♦♣♠]", step.text)}


def test_the_named_click_changes_the_best_move_and_the_editor_then_leaves(window, lesson):
    step, view = turn_to(window, lesson, "The same hand, seen as patterns")
    before, card, after = re.findall(r"\w+[♥♦♣♠]", step.text)
    assert spell(next(iter(view.editor.values))) == before
    click_spot(view.editor, f"{card} is")
    settle()
    assert spell(next(iter(view.editor.values))) == after
    press(window, "PgDown")
    assert view.network.isVisible() and view.network.scene.backward
    click(window.card.leave)
    assert not view.editor.isVisible()
    assert view.weights.scene.supposed is None


def test_a_position_that_you_edited_comes_back_after_the_lesson(window, lesson):
    view = show(window, "sevens")
    view.panels.turn_to(view.editor)
    settle()
    click_spot(view.editor, next(s for s in spots(view.editor) if "another hand" in s.tip))
    settle()
    edited, values = view.editor.view, view.editor.values
    turn_to(window, lesson, "The same hand, seen as patterns")
    assert view.editor.view != edited
    click(window.card.leave)
    assert (view.editor.view, view.editor.values) == (edited, values)
