"""The problems, the class list, the key and the bank."""

import math
import re
from functools import cache
from pkgutil import resolve_name
from xml.etree import ElementTree

import numpy as np
import pytest

from ai import catalog
from ai.coursework.worksheets import formats, making
from ai.coursework.worksheets.students import Student, read_students
from ai.lab.errors import UserError
from ai.lab.run import Run

KINDS = making.kinds(catalog.GAMES.values())
SHORT = {"td": 300, "gini": 4, "backprop": 2000, "q-learning": 3000, "puct": 30}
CLASS = [Student(f"Student {n}", "", f"student {n}") for n in range(12)]


def maker_of(kind):
    return resolve_name(KINDS[kind].worksheets[kind])


@cache
def run_of(kind, preset="", **changes):
    maker = maker_of(kind)
    learner = KINDS[kind].learner(maker.learner)
    run = Run.begin(learner, preset, changes=changes if preset else maker.changes | changes)
    run.seek(SHORT[kind])
    return run


def made(students=CLASS, seed=0, name="all"):
    kinds = making.kinds(catalog.GAMES.values(), name)
    return making.make(kinds, students, seed, [run_of(kind) for kind in kinds])


@pytest.mark.parametrize(
    ("kind", "preset", "changes"),
    [
        *((kind, "", {}) for kind in KINDS),
        ("td", "classic", {}),
        ("td", "strong", {}),
        ("td", "traces", {"hidden": 16}),
        ("backprop", "small", {"hidden2": 8}),
    ],
)
def test_before_rounding_a_problem_is_what_the_learner_did(kind, preset, changes):
    run, rng, problems = run_of(kind, preset, **changes), np.random.default_rng(0), []
    for round_ in rng.integers(1, run.rounds + 1, 400).tolist():
        problem = next(maker_of(kind).pose(run.seek(round_), rng, 12), None)
        if len(problems := problems + [problem] * bool(problem)) == 8:
            break
    assert len(problems) == 8
    for answer in (answer for problem in problems for answer in problem.answers):
        assert answer.value == pytest.approx(answer.actual, rel=1e-3, abs=1e-7)


def by_calculator(kind, problem):
    """From the printed page alone, with none of the product's arithmetic."""
    first, *second = problem.tables
    rows, given = [row[1:] for row in first[1:]], second[0][1] if second else ()
    if kind == "td":
        (w, x), (target, alpha, lam, e) = rows, given
        y = 1 / (1 + math.exp(-np.dot(w, x)))
        e = lam * e + y * (1 - y) * x[0]
        return [y, target - y, e, alpha * (target - y) * e]
    if kind == "gini":
        no, yes, both = (2 * a * b / (a + b) ** 2 for a, b in [*rows, np.sum(rows, axis=0)])
        after = np.average([no, yes], weights=np.sum(rows, axis=1))
        return [both, yes, after, both - after]
    if kind == "backprop":
        (p, target, v, _), (z, off, x, alpha) = np.array(rows), given
        output = first[0].index(int(problem.answers[0].name.split()[-1])) - 1
        assert z > 0 > off
        return [(p - target)[output] * z, (p - target) @ v, 0, -alpha * (p - target) @ v * x]
    if kind == "q-learning":
        q, reward, gamma, alpha = given
        target = reward - gamma * max(rows[0])
        return [target, target - q, q + alpha * (target - q)]
    (p, n, q), c = np.array(rows), float(re.search(r"c = (.*)\.", problem.story)[1])
    u = c * p * math.sqrt(1 + n.sum()) / (1 + n)
    return [u[n.argmax()], max(q + u), first[0][1 + (q + u).argmax()]]


def test_the_key_follows_from_the_page_and_no_problem_is_degenerate():
    sheets = made()
    for kind in KINDS:
        problems = [each[kind] for each in sheets.problems.values()]
        assert len({repr(problem.tables) for problem in problems}) == len(CLASS)
        for problem in problems:
            keys = [answer.key for answer in problem.answers]
            assert keys == pytest.approx(by_calculator(kind, problem), rel=1e-4)
            assert sum(key == 0 for key in keys) == (kind == "backprop")
            assert all(abs(answer.key) >= 4 * answer.tolerance for answer in problem.answers)


def test_problems_go_by_the_seed_and_the_student_and_not_by_the_list():
    def codes(*arguments):
        problems = made(*arguments).problems
        return {student: each["q-learning"].code for student, each in problems.items()}

    whole = codes(CLASS, 0, "q-learning")
    assert codes(CLASS[::-1], 0, "q-learning") == whole
    assert codes(CLASS[5:6], 0, "all").items() <= whole.items()
    assert not codes(CLASS, 1, "q-learning").items() & whole.items()


def test_the_bank_has_a_category_for_each_kind_and_the_answers_of_the_key():
    sheets = made(CLASS[:3])
    header, *rows = formats.key(sheets)
    key = [dict(zip(header, row, strict=True)) for row in rows]
    questions = ElementTree.fromstring(formats.moodle(sheets))
    assert [each.get("type") for each in questions] == ["category", *["cloze"] * 3] * 5
    assert len({each.findtext("category/text") for each in questions[::4]}) == 5
    for question in questions.findall("question[@type='cloze']"):
        text, code = question.findtext("questiontext/text"), question.findtext("name/text")
        gaps = re.findall(r"\{1:NUMERICAL:=(-?[\d.]+):([\d.]+)\}", text)
        wanted = [(row["answer"], row["tolerance"]) for row in key if row["code"] == code]
        assert [tuple(map(float, gap)) for gap in gaps] == wanted and text.count("{") == len(gaps)


def test_a_run_that_cannot_serve_is_refused():
    wanted = making.kinds(catalog.GAMES.values(), "q-learning")
    with pytest.raises(UserError, match="q-table, and not of sevens"):
        making.make(wanted, CLASS, 0, [run_of("td")])
    untrained = Run.begin(catalog.learner("q-table"))
    for run in (untrained, run_of("q-learning", "small", alpha=0)):
        with pytest.raises(UserError, match="only 0 of the 12"):
            making.make(wanted, CLASS, 0, [run])


def read(tmp_path, text, encoding="utf-8"):
    (path := tmp_path / "class.csv").write_bytes(text.encode(encoding))
    students, notes = read_students(path)
    return [student[:2] for student in students], notes


@pytest.mark.parametrize(
    ("text", "ids"),
    [
        ("Zoë Müller\n\nBo Player\n", ("", "")),
        ("Name\r\nZoë Müller\r\nBo Player", ("", "")),
        ("Zoë,Müller\nBo,Player\n", ("", "")),
        ("Zoë Müller\t1001\nBo Player\t1002\n", ("1001", "1002")),
        ("Student names\n\nNo.;Surname;First name\n1;Müller;Zoë\n2;Player;Bo\n", ("", "")),
        ("Vorname;Nachname;Matrikel\nZoë;Müller;1001\nBo;Player;1002\n", ("1001", "1002")),
        ("Name,ID\n-,-\nZoë Müller,#N/A\nBo Player,#N/A\nTotal,2\n", ("", "")),
        ("Name of student,Student ID\nZoë Müller,1001\nBo Player,1002\n", ("1001", "1002")),
        ("Vorname;Nachname;E-Mail\nZoë;Müller;z@x.de\nBo;Player;b@x.de\n", ("z@x.de", "b@x.de")),
        ("Reg No,Name\n1001,Zoë Müller\n1002,Bo Player\n", ("1001", "1002")),
        ("Name,Number\nZoë Müller,1001\nBo Player,1002\n", ("1001", "1002")),
        ("Name,Email\nZoë Müller,a.100@u.uk\nBo Player,a100@u.uk\n", ("a.100@u.uk", "a100@u.uk")),
        ("name,id\nZoë Müller,1001\nBo Player,1002\n", ("1001", "1002")),
        ("first_name,last_name,student_id\nZoë,Müller,s1\nBo,Player,s2\n", ("s1", "s2")),
        (
            "First name,Last name,ID number,Email address,Groups\n"
            "Zoë,Müller,1001,z@x.org,A\nBo,Player,,b@x.org,B\n",
            ("1001", "b@x.org"),
        ),
        (
            "Student,ID,SIS User ID,Section,Lab 1 (77)\n    Points Possible,,,,10\n"
            'Zoë Müller,5,1001,A,3\nBo Player,6,1002,A,4\n"Student, Test",7,,A,\n',
            ("1001", "1002"),
        ),
        (
            "OrgDefinedId,Last Name,First Name,End-of-Line Indicator\n"
            "#1001,Müller,Zoë,#\n#1002,Player,Bo,#\n",
            ("1001", "1002"),
        ),
    ],
)
@pytest.mark.parametrize("encoding", ["utf-8-sig", "cp1252"])
def test_lists_as_people_save_them(tmp_path, text, ids, encoding):
    assert read(tmp_path, text, encoding)[0] == [("Zoë Müller", ids[0]), ("Bo Player", ids[1])]


def test_a_comma_within_a_name_is_no_column(tmp_path):
    assert read(tmp_path, "Name\nMüller, Zoë\n")[0] == [("Müller, Zoë", "")]


def test_a_student_is_not_taken_for_the_header(tmp_path):
    students = read(tmp_path, "Student 1\nMin,No\nab123\n")[0]
    assert students == [("Student 1", ""), ("Min No", ""), ("ab123", "ab123")]
    students = read(tmp_path, "Al,Ray\nBo,Mail\nCy,Fox\n")[0]
    assert [name for name, _ in students] == ["Al Ray", "Bo Mail", "Cy Fox"]


def test_names_under_an_unknown_heading_are_not_dropped_in_silence(tmp_path):
    students, notes = read(tmp_path, "Elev,Email\nZoë,z@x.no\n")
    assert students == [("z@x.no", "z@x.no")] and "No column is headed Name" in notes[0]


def test_repeats_are_told_apart_or_merged(tmp_path):
    students, notes = read(tmp_path, "Name\nWei Li\nWei Li\n")
    assert students == [("Wei Li", ""), ("Wei Li (2)", "")] and "Row 3" in notes[0]
    students, notes = read(tmp_path, "Name,ID\nWei Li,1\nWei Li,2\nwei li,01.0\n")
    assert students == [("Wei Li", "1"), ("Wei Li", "2")] and "Row 4" in notes[0]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("", "empty"),
        ("Name,ID\n,\n", "no students"),
        ("Name,ID\nAda,1\nBo,1\n", "which Ada has too"),
        ("a\n" * 5001, "limit of 5,000"),
        ("a" * 200, "too long"),
    ],
    ids=range(5),
)
def test_a_list_that_cannot_be_used_says_why(tmp_path, text, cause):
    with pytest.raises(UserError, match=cause):
        read(tmp_path, text)
