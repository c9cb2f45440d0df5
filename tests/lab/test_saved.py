"""Files as released versions wrote them. They are never remade: a new format adds new ones."""

import json
from pathlib import Path

import pytest

from ai import catalog
from ai.lessons import lesson as lessons

SAVED = Path(__file__).parents[1] / "saved"


@pytest.mark.parametrize("learner", catalog.learners())
def test_a_run_of_format_1_opens_whole_and_goes_on(learner):
    run = catalog.open_run(SAVED / f"1-{learner}.glassbox")
    expected = json.loads((SAVED / f"1-{learner}.json").read_text())
    assert run.rounds == expected["rounds"]
    assert {key: score.value for key, score in run.curve[run.rounds].items()} == expected["metrics"]
    again = run.learner.measure(run.state, run.settings, run.seed)
    assert {key: score.value for key, score in again.items()} == pytest.approx(
        expected["metrics"], rel=0.03
    )
    assert run.seek(run.rounds + 1).round == expected["rounds"] + 1


def test_a_lesson_of_format_1_becomes_the_same_as_its_sample_of_format_2():
    old, new = (lessons.load(SAVED / f"{format_}-views.lesson") for format_ in (1, 2))
    assert old.steps == new.steps


def test_a_lesson_of_format_1_opens():
    lesson = lessons.load(SAVED / "1.lesson")
    step = lesson.steps[0]
    assert (lesson.title, step.question, step.options) == ("Saved", "Why?", ("a", "b"))
    assert lesson.runs[step.runs[0]].seek(step.round).round == 7
