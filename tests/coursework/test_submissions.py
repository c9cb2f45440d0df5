import json

import pytest

from ai.coursework import archives, submissions
from ai.lab.errors import UserError
from tests.coursework.classes import FIRST, lay_out, zipped

OWN = {"agent.py": "import helper\n" + FIRST, "helper.py": "", "w_1.json": "1"}
SITES = {
    "moodle": lambda n, file: f"Student {'AB'[n]}_7{n}_assignsubmission_file/{file}",
    "older moodle": lambda n, file: f"Student {'AB'[n]}_7{n}_assignsubmission_file_/{file}",
    "flat moodle": lambda n, file: f"Student {'AB'[n]}_7{n}_assignsubmission_file_{file}",
    "wrapped": lambda n, file: f"Lab 1/Student {'AB'[n]}_7{n}_assignsubmission_file/{file}",
    "brightspace": lambda n, file: f"7{n}-55 - Student {'AB'[n]} - Oct 9, 2025 122 PM/{file}",
    "flat brightspace": lambda n, f: f"7{n}-55 - Student {'AB'[n]} - Oct 9, 2025 122 PM - {f}",
    "blackboard": lambda n, file: f"Lab_1_7{n}_attempt_2025-10-09-13-22-00_{file}",
    "canvas": lambda n, f: f"student{'ab'[n]}{'_LATE' * n}_7{n}_{len(f)}_{f.replace('.', '-2.')}",
}


@pytest.fixture(params=["zip", "folder"])
def read(request, tmp_path):
    def from_files(files):
        if request.param == "zip":
            return submissions.read(lay_out(tmp_path, {"a.zip": zipped(files)}) / "a.zip", "choose")
        return submissions.read(lay_out(tmp_path / "class", files), "choose")

    return from_files


def names(submission):
    return {path for path in submission.files if not path.endswith("/")}


@pytest.mark.parametrize("site", SITES)
def test_a_sites_names_give_each_student_their_own_files_back(read, site):
    files = {SITES[site](n, file): content for n in (0, 1) for file, content in OWN.items()}
    if site == "blackboard":
        receipt = "Lab_1_7{}_attempt_2025-10-09-13-22-00.txt"
        files |= {receipt.format(n): f"Name: Student {'AB'[n]} (7{n})\r\nFiles:" for n in (0, 1)}
    found = read(files | {"index.html": ""}).values()
    called = ["studenta", "studentb"] if site == "canvas" else ["Student A", "Student B"]
    assert [each.student for each in found] == list(zip(called, ["70", "71"], strict=True))
    for each in found:
        assert each.program == "agent.py"
        assert names(each) - {"w_1-2.json"} == set(OWN)
    assert [each.note for each in found] == ["", "late" * (site == "canvas")]


def test_the_latest_attempt_is_the_one_that_runs(read):
    attempt = "7-55 - Student A - {}/{}".format
    files = {
        attempt("Oct 9, 2025 1159 AM", "agent.py"): FIRST,
        attempt("Oct 9, 2025 1159 AM", "data.json"): "1",
        attempt("Oct 9, 2025 105 PM", "better.py"): FIRST,
        attempt("Sep 30, 2025 1159 PM", "data.json"): "0",
    }
    (found,) = read(files).values()
    assert (found.program, found.files["data.json"]) == ("better.py", b"1")
    assert found.note == "ran better.py, not agent.py"


def test_namesakes_anonymous_students_and_typed_answers_all_get_rows(read):
    files = ["same_1_5_a.py", "same_2_6_a.py", "LATE_anon_x7Kq2_8_a.py", "typed_4_text.html"]
    found = read(dict.fromkeys(files, FIRST))
    assert list(found) == ["anon_x7Kq2", "same (1)", "same (2)", "typed"]
    assert found["typed"].problem == "has no Python file that can be read, only text.html"


@pytest.mark.parametrize("pattern", ["lab_3_100{}_agent.py", "2025_0{}_agent.py"])
def test_plain_names_with_numbers_are_not_taken_for_a_sites(read, pattern):
    files = [pattern.format(number) for number in range(3)]
    assert [f"{name}.py" for name in read(dict.fromkeys(files, FIRST))] == files


def test_in_a_flat_folder_helpers_are_not_students_and_nobody_vanishes(read):
    cell = {"cell_type": "code", "source": ["!pip install x\n", "x = (5\n% 2)\n"]}
    cells = [{**cell, "source": cell["source"][:1]}, {**cell, "source": [cell["source"][1], FIRST]}]
    found = read(
        {
            "a.py": "import tools, random, package\nopen('data/w.json')\n" + FIRST,
            "a.pdf": "",
            "tools.py": "import deeper",
            "deeper.py": "",
            "package/__init__.py": "",
            "data/w.json": "",
            "random.py": FIRST,
            "time.py": "import time",
            "b/src/main.py": "from tools import choose",
            "b/src/tools.py": FIRST,
            "b/src/test_it.py": "from tools import choose",
            "c.zip": zipped({"c/inner.zip": zipped({"x.PY.txt": FIRST}), "__MACOSX/._x.py": ""}),
            "d.ipynb": json.dumps({"cells": cells}),
            "e.docx": "",
            "f.zip": "broken",
            "g.txt": FIRST,
            "._a.py": "",
        }
    )
    assert {name: each.program for name, each in found.items()} == {
        **{name: f"{name}.py" for name in ("a", "d", "g", "random", "time")},
        "b": "src/main.py",
        "c": "c/x.py",
        "e": "",
        "f": "",
    }
    assert names(found["a"]) == {
        "a.py",
        "tools.py",
        "deeper.py",
        "package/__init__.py",
        "data/w.json",
    }
    assert "f.zip, but it is not a zip" in found["f"].problem
    exec(found["d"].files["d.py"], notebook := {})
    assert notebook["x"] == 1


def test_one_students_folder_is_not_a_class(read):
    assert list(read({f"Student A/{name}": content for name, content in OWN.items()})) == [
        "Student A"
    ]


def test_no_path_in_a_zip_leads_out_of_the_work_folder(tmp_path):
    paths = ["a/agent.py", "a/../../up.txt", "a\\..\\..\\back.txt", "a/C:/drive.txt", "/a/root.txt"]
    (tmp_path / "a.zip").write_bytes(zipped(dict.fromkeys(paths, "")))
    (found,) = submissions.read(tmp_path / "a.zip", "choose").values()
    archives.write_files(found.files, work := tmp_path / "deep" / "work")
    written = [path for path in tmp_path.rglob("*.*") if path.name != "a.zip"]
    assert len(written) == len(paths) and all(work in path.parents for path in written)


def test_too_much_is_refused_and_one_students_large_zip_is_only_their_problem(read, monkeypatch):
    monkeypatch.setattr(archives, "MAX_INNER_BYTES", 2**20)
    files = {"a.py": FIRST, "b.zip": zipped({"b.py": FIRST, "zeros": bytes(2**21)})}
    assert ["limit of 1 MB" in each.problem for each in read(files).values()] == [False, True]
    monkeypatch.setattr(archives, "MAX_BYTES", 2**20)
    halves = dict.fromkeys(("c.zip", "d.zip"), zipped({"zeros": bytes(2**19)}))
    with pytest.raises(UserError, match="more than the limit"):
        read(files | halves)


@pytest.mark.parametrize(
    ("name", "message"), [("gone", "no such"), ("a.zip", "not a zip"), ("empty", "of 0 students")]
)
def test_what_is_no_class_is_refused(tmp_path, name, message):
    lay_out(tmp_path, {"a.zip": "text", "empty/notes.md": ""})
    with pytest.raises(UserError, match=message):
        submissions.read(tmp_path / name, "choose")
