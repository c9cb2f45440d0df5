import io
import json
import signal
import threading
import time
from pathlib import Path

from ai.coursework.exercises import running
from ai.coursework.exercises.catalog import EXERCISES, stub
from ai.coursework.marks import COLUMNS
from tests.coursework.classes import lay_out, rows, table, zipped

HEAD = "def q_update(q, reward, next_q, alpha, gamma):\n"
BODY = "    return q + alpha * (reward - gamma * max(next_q, default=0) - q)\n"
RIGHT, SIGN = HEAD + BODY, HEAD + BODY.replace("- gamma", "+ gamma")


def test_a_stub_is_written_once_and_fails_kindly(glassbox):
    assert [*json.loads(glassbox("exercise list --json").out)["exercises"]] == [*EXERCISES]
    assert not glassbox("exercise start TD --out a.py").status
    assert "exists" in glassbox("exercise start gini --out a.py").err
    assert "Choose from: td," in glassbox("exercise start tree --out b.py").err
    assert "End it with .py" in glassbox("exercise start td --out b").err
    assert "no file" in glassbox("exercise check td b.py").err
    status, out, _ = glassbox("exercise check td a.py")
    assert status == 1 and out.startswith("Nothing is written yet") and "score is 0%" in out
    assert "has no function called best_split" in glassbox("exercise check gini a.py").out


def test_prints_are_shown_in_measure_and_stay_out_of_the_json(glassbox):
    start = "import sys\nsys.stdout.reconfigure(encoding='utf-8')\n" + HEAD
    talks = start + "    print('γ is', gamma)\n"
    lay_out(".", {"right.py": talks + BODY, "sign.py": talks + SIGN.removeprefix(HEAD)})
    status, out, err = glassbox("exercise check q-learning right.py --json")
    found = json.loads(out)
    assert (status, found["passed"], found["score"]) == (0, True, 1)
    assert [check["passed"] for check in found["checks"]] == [True] * 5
    assert 10 < err.count("γ is") <= running.SHOWN_LINES
    status, out, _ = glassbox("exercise check q-learning sign.py")
    gamma = float(out.partition("gamma = ")[2].split()[0])
    assert status == 1 and f"It printed:\n    γ is {gamma}\nThe sign" in out


def test_a_script_may_wrap_its_output_anew(glassbox):
    start = "import io, sys\nsys.stdout = io.TextIOWrapper(sys.stdout.buffer, encoding='utf-8')\n"
    lay_out(".", {"right.py": start + "print('γ', flush=True)\n" + HEAD + BODY})
    status, out, err = glassbox("exercise check q-learning right.py")
    assert status == 0 and "γ" in out + err


def test_marks_are_not_written_under_a_workbooks_name(glassbox):
    lay_out(".", {"class/ann.py": HEAD + BODY})
    assert "Name marks.csv" in glassbox("exercise mark q-learning class --out marks.xlsx").err


def test_a_breakpoint_waits_for_the_student(glassbox, monkeypatch):
    class Slow(io.StringIO):
        def readline(self):
            time.sleep(0.3)
            return super().readline()

    Path("a.py").write_text(f"{HEAD}    breakpoint()\n{BODY}")
    monkeypatch.setattr("sys.stdin", Slow("p len(next_q) + 70\nq\n"))
    status, out, _ = glassbox("exercise check q-learning a.py --seconds 0.2")
    assert status == 1 and "(Pdb) 70" in out and "You left the debugger" in out


def test_a_class_is_marked_with_partial_credit_notes_and_pages(glassbox):
    own = "    return __import__('importlib').import_module('ai.methods.q_learning').q_update(*a)\n"
    work = {
        "Right": f"{HEAD}    breakpoint()\n{BODY}",
        "Sign": SIGN,
        "Stub": stub("q-learning"),
        "Loops": f"{HEAD}    while len(next_q): pass\n{BODY}",
        "Broken": "def q_update(:\n",
        "Borrows": f"def q_update(*a):\n{own}",
    }
    files = {f"{n}_{i}_assignsubmission_file/q.py": work[n] for i, n in enumerate(work, 1)}
    Path("a.zip").write_bytes(zipped(files | {"Essay_9_assignsubmission_file/a.pdf": ""}))
    command = "exercise mark q-learning a.zip --out a.csv --feedback pages --seconds 0.3 --json"
    seed = json.loads(glassbox(command).out)["seed"]
    found = table("a.csv")
    scores = {name: float(row["score"]) for name, row in found.items()}
    assert [*scores.values()] == [1, 1, 0.5, 0.2, 0, 0, 0]
    assert [*scores] == ["Borrows", "Right", "Sign", "Loops", "Broken", "Essay", "Stub"]
    assert [*found["Sign"]] == [*COLUMNS] and found["Sign"]["id"] == "2"
    assert {row["seed"] for row in found.values()} == {str(seed)} and seed
    assert [name for name, row in found.items() if "imports Glassbox" in row["note"]] == ["Borrows"]
    assert "sign" in found["Sign"]["problem"] and "only a.pdf" in found["Essay"]["problem"]
    assert "took more than 0.3 s at line 2" in found["Loops"]["problem"]
    pages = {path.stem: path.read_text(encoding="utf-8") for path in Path("pages").iterdir()}
    assert len(pages) == 7 and "smallest input" in pages["Sign 2"]
    assert "syntax error at line 1" in pages["Broken 5"] and "Well done" in pages["Right 1"]
    assert not [page for page in pages.values() if str(seed) in page]


def test_an_endless_loop_outside_the_function_is_stopped(tmp_path, monkeypatch):
    monkeypatch.setattr(running, "LOADING_SECONDS", 0.3)
    (tmp_path / "a.py").write_text(f"while True: pass\n{RIGHT}")
    report = running.check_file("q-learning", tmp_path / "a.py", seconds=0.1)
    assert report.score == 0 and report.failure.error == "took more than 0.3 s at line 1"


def test_marking_resumes_with_the_pages_of_those_marked_before(glassbox, tmp_path):
    count = f"open({str(tmp_path / 'runs')!r}, 'a').write('x')\n"
    waits = f"import os, time\nwhile os.path.exists({str(tmp_path / 'hold')!r}): time.sleep(0.01)\n"
    lay_out(".", {"class/a.py": count + SIGN, "class/b.py": waits + RIGHT, "hold": ""})
    journal, command = tmp_path / "a.csv.unfinished", "class --out a.csv --seconds 60"

    def interrupt():
        while not (journal.exists() and "\n" in journal.read_text()):
            time.sleep(0.01)
        signal.raise_signal(signal.SIGINT)

    threading.Thread(target=interrupt, daemon=True).start()
    assert glassbox(f"exercise mark q-learning {command}").status == 130
    a, b = rows("a.csv")
    assert a["score"] == "0.5" and not b["score"] and b["problem"].startswith("not run")
    Path("hold").unlink()
    assert "with exercise q-learning" in glassbox(f"exercise mark td {command}").err
    assert not glassbox(f"exercise mark q-learning {command} --feedback pages").status
    assert rows("a.csv") == [b | {"score": "1.0", "problem": ""}, a]
    assert Path("runs").read_text() == "x" and not journal.exists()
    assert "The sign of the next value" in Path("pages/a.html").read_text(encoding="utf-8")
