import json
import re
import zipfile
from dataclasses import replace
from html import unescape
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from ai.lab.errors import UserError
from ai.lessons import course
from ai.lessons import lesson as lessons
from ai.lessons.markup import literal, to_html
from ai.lessons.migration import migrate_step

SAMPLE = Path(__file__).parents[1] / "saved" / "3.lesson"


def shown(text):
    return unescape(re.sub("<.*?>", "", to_html(text)))


def test_a_lesson_of_format_3_opens_whole_and_is_saved_the_same(tmp_path):
    lesson = lessons.load(SAMPLE)
    opening, slide, asking, *live, closing = lesson.steps
    assert "- Read an equation" in lesson.text_of(opening)
    assert "6.1 TD Prediction" in lesson.text_of(opening)
    assert "exercise start td" in lesson.text_of(closing)
    assert (slide.is_slide, slide.minutes, slide.notes) == (True, 1.5, "Point at $\\alpha$.")
    assert (asking.answer, asking.why, asking.description) == (1, "It is *later*.", "A table.")
    assert [step.live for step in live] == ["wait", "use"]
    lessons.save(lesson, tmp_path / "a.lesson")
    assert replace(lessons.load(tmp_path / "a.lesson"), runs=lesson.runs) == lesson


@pytest.mark.parametrize(
    "change",
    [
        {"answer": 3},
        {"answer": True},
        {"minutes": -1},
        {"minutes": float("nan")},
        {"live": "soon"},
        {"live": "start", "runs": []},
        {"notes": 5},
        {"options": "abc"},
        {"view": "slide"},
    ],
)
def test_a_step_that_makes_no_sense_is_refused(tmp_path, change):
    with zipfile.ZipFile(SAMPLE) as old, zipfile.ZipFile(tmp_path / "a", "w") as new:
        manifest = json.loads(old.read("lesson.json"))
        manifest["steps"][2] |= change
        new.writestr("lesson.json", json.dumps(manifest))
        new.writestr("0.glassbox", old.read("0.glassbox"))
    with pytest.raises(UserError, match="Cannot open"):
        lessons.load(tmp_path / "a")


@settings(max_examples=300, deadline=None, derandomize=True)
@given(st.text("ab1 \n*_`$\\#>-+.)|~<&[]!:", max_size=12))
def test_literal_text_is_shown_as_it_was_typed(text):
    assert shown(literal(text)).split() == text.split()


def test_an_older_text_keeps_its_bold_and_gains_no_markup():
    old = {"text": "1. **Two** a*b*c, $x$ and max_depth", "options": ["*"]}
    assert to_html(migrate_step(old, 2)["text"]) == (
        "<p>1. <strong>Two</strong> a*b*c, $x$ and max_depth</p>\n"
    )


@pytest.mark.parametrize(
    "text",
    [
        "$5 and $6",
        "US$5 or US$6",
        r"$\frac{a$",
        r"$\def\a{\a\a}\a$",
        r"$x\hspace{9999em}y$",
        "<script>alert(1)</script> <img src='a.png'>",
        "![a](a.png) [b](file:///b) <file:///c> &lt;",
    ],
)
def test_prices_bad_formulas_html_and_links_stay_text(text):
    assert shown(text).strip() == text
    assert set(re.findall(r"<(\w+)", to_html(text))) == {"p"}


def test_a_formula_is_outlines_in_the_colour_of_the_text():
    page = to_html(r"$$\color{url(a.svg)}{w_i} \cdot \frac{x_i}{2}$$")
    drawing = re.sub('aria-label=".*?"', "", page)
    assert page.startswith('<p align="center"><svg') and "<path" in page and "<rect" in page
    assert "url" not in drawing
    assert set(re.findall('fill="(.*?)"', drawing)) == {"currentColor"}


def test_the_lessons_are_in_course_order_and_each_game_gets_its_own():
    lectures = [entry.lecture for entry in course.entries().values()]
    assert lectures == sorted(set(lectures))
    for game, method in [("sevens", "sevens"), ("memory", "memory"), ("battleship", "duel")]:
        assert course.fitting(game, method).path.stem == game


def test_a_line_of_an_equation_may_begin_with_a_sign():
    page = to_html("$$\na\n+ b\n- c\n$$\n\n- `$$`\n- `$$`")
    assert page.startswith('<p align="center"><svg') and page.count("<li>") == 2
