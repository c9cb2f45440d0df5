import json
import signal
import threading
import time
from pathlib import Path

import pytest

from ai import catalog
from ai.coursework import feedback
from ai.coursework.boards import Look
from ai.coursework.submissions import Student, Submission
from ai.coursework.tournament import Limits, mark
from tests.coursework.classes import FIRST, lay_out, rows, table, zipped

PROGRAMS = {
    "data": {"agent.py": "open('weights.json').read()\n" + FIRST, "weights.json": "0"},
    "helpers": {
        "agent.py": "from ai import a\nfrom code import b\nfrom json import c\n" + FIRST,
        "ai.py": "a = 1",
        "code.py": "b = 1",
        "json.py": "c = 1",
    },
    "pickles": {
        "my agent.py": "import pickle\nclass Model: ...\n"
        "assert type(pickle.loads(b'c__main__\\nModel\\n)R.')) is Model\n"
        "def choose(view):\n    return pickle.loads(pickle.dumps((Model(), view)))[1].legal[0]\n"
    },
    "processes": {
        "agent.py": "import multiprocessing as m\npools = []\n"
        "def first(view):\n    return view.legal[0]\n"
        "def choose(view):\n"
        "    ways = m.get_all_start_methods()[:2]\n"
        "    pools[:] = pools or [m.get_context(way).Pool(1) for way in ways]\n"
        "    return [pool.apply(first, [view]) for pool in pools][0]\n"
    },
    "streams": {
        "agent.py": "import io, sys\nsys.stdout.reconfigure(encoding='utf-8')\n"
        "sys.stderr = io.TextIOWrapper(sys.stderr.buffer)\n"
        "print('♥', sys.stdout.fileno())\n" + FIRST
    },
    "script": {
        "agent.py": f"import argparse, sys\nargparse.ArgumentParser().parse_args()\n{FIRST}"
        "if __name__ == '__main__':\n    1 / 0\nsys.exit()\n"
    },
    "dataclass": {
        "agent.py": "from __future__ import annotations\nfrom dataclasses import dataclass\n"
        "def choose(view):\n    @dataclass\n    class Move:\n        card: str\n"
        "    return Move(view.legal[0]).card\n"
    },
    "bound": {
        "agent.py": "class A:\n  def choose(self, v): return v.legal[0]\nchoose = A().choose"
    },
    "borrows": {"agent.py": "from ai.sevens.agents import adapter\n" + FIRST},
    "plain": {"agent.py": FIRST},
}


def marked(code, game="sevens", games=40, seed=1, **limits):
    arena = catalog.game(game).arena_type(games, seed)
    work = Submission(Student("A"), {"agent.py": code.encode()}, "agent.py")
    return arena, mark(arena, "A", work, Limits(**limits), threading.Event())


def test_a_program_that_runs_with_python_runs_here(glassbox):
    lay_out("class", {f"{s}/{n}": code for s, own in PROGRAMS.items() for n, code in own.items()})
    assert not glassbox("tournament sevens class --games 20 --seconds 20 --out a.csv").status
    found = table("a.csv")
    assert {name: row["problem"] for name, row in found.items()} == dict.fromkeys(PROGRAMS, "")
    assert len({row["score"] for row in found.values()}) == 1
    assert {name: row["note"] for name, row in found.items() if row["note"]} == {
        "streams": "printed '♥' at line 4",
        "borrows": "imports Glassbox's own players or code (ai.sevens)",
    }


def test_marks_depend_on_the_work_and_the_seed_alone(glassbox):
    saves = (
        "import os, tempfile\nfor place in ('.', '..', '~', tempfile.gettempdir()):\n"
        "    open(os.path.expanduser(f'{place}/q{len(place)}.json'), 'x')\n" + FIRST
    )
    dice = (
        "import random, numpy as np\nrandom.seed()\n"
        "rngs = np.random.default_rng(), random.Random()\n"
        "print(sum(rng.random() for rng in (*rngs, random, np.random)))\n"
        "def choose(view):\n    return np.random.choice(view.legal)\n"
    )
    lay_out(".", {"class/a.py": saves, "class/b.py": saves, "class/c.py": dice, "q1.json": ""})
    first = json.loads(glassbox("tournament sevens class --games 50 --out a.csv --json").out)
    glassbox(f"tournament sevens class --games 50 --out b.csv --seed {first['seed']}")
    assert rows("a.csv") == rows("b.csv")
    assert {(row["problem"], row["seed"]) for row in rows("a.csv")} == {("", str(first["seed"]))}
    assert sorted(path.name for path in Path("class").iterdir()) == ["a.py", "b.py", "c.py"]
    glassbox("tournament sevens class --games 1 --out c.csv")
    assert rows("c.csv")[0]["seed"] not in (str(first["seed"]), "0")


def failing(condition):
    return (
        "games = 0\ndef shoot(view):\n    global games\n    games += len(view.hidden) == 100\n"
        f"    assert not ({condition})\n    return view.hidden[0]\n"
    )


def test_a_fault_forfeits_one_game_and_many_faults_the_score():
    (_, sound), (_, once) = (
        marked(failing(when), "battleship") for when in ("False", "games == 7")
    )
    assert once.results.tolist() == [*sound.results[:6], 100, *sound.results[7:]]
    assert "AssertionError at line 5, at shot 1 of game 7" in once.problem
    assert once.problem.endswith("forfeited 1 game of 40")
    _, often = marked(failing("games % 2"), "battleship")
    assert often.results is None and "failed in 5 of its first 9 games" in often.problem


@pytest.mark.parametrize(
    "delay",
    [
        "time.sleep(0.04)",
        "end = time.process_time() + 0.02\n    while time.process_time() < end: pass",
    ],
)
def test_the_budget_stops_an_agent_that_computes_or_sleeps_within_each_moves_limit(delay):
    code = f"import time\ndef choose(view):\n    {delay}\n    return view.legal[0]\n"
    _, entry = marked(code, seconds=0.1, budget=0.01)
    assert entry.results is None and "used up its time budget" in entry.problem


@pytest.mark.parametrize("stuck", ["threading.Event().wait()", "9 ** 9 ** 9"])
def test_an_agent_that_waits_or_holds_the_interpreter_for_ever_is_stopped(stuck):
    code = f"import threading\n\ndef choose(view):\n    {stuck}\n"
    _, entry = marked(code, seconds=0.05)
    assert "took more than 0.05 s at line 4" in entry.problem


@pytest.mark.skipif(
    "sys.platform == 'win32'", reason="It takes a signal to withhold the processor."
)
def test_time_in_which_the_machine_does_not_run_an_agent_is_not_held_against_it():
    pause = "kill -STOP $PPID; sleep 0.6; kill -CONT $PPID"
    code = (
        f"import os\npauses = [{pause!r}]\ndef choose(view):\n"
        "    pauses and os.system(pauses.pop())\n    return view.legal[0]\n"
    )
    assert marked(code, games=3, seconds=0.3)[1].problem == ""


def test_an_interrupt_keeps_the_finished_marks_and_the_same_command_resumes(glassbox, tmp_path):
    count = f"open({str(tmp_path / 'runs')!r}, 'a').write('x')\n"
    waits = f"import os, time\nwhile os.path.exists({str(tmp_path / 'hold')!r}): time.sleep(0.01)\n"
    files = {"class/a.py": count + FIRST, "class/b.py": waits + FIRST, "a.csv": "old", "hold": ""}
    lay_out(".", files)
    journal, command = tmp_path / "a.csv.unfinished", "tournament sevens class --out a.csv"

    def interrupt():
        while not (journal.exists() and "\n" in journal.read_text()):
            time.sleep(0.01)
        signal.raise_signal(signal.SIGINT)

    threading.Thread(target=interrupt, daemon=True).start()
    assert glassbox(f"{command} --games 30 --force").status == 130
    a, b = rows("a.csv")
    assert a["score"] and not b["score"] and b["problem"].startswith("not run")
    assert Path("a (earlier).csv").read_text() == "old"
    Path("hold").unlink()
    for other in ("--games 31", "--games 30 --seed 0"):
        assert "Give the same to resume" in glassbox(f"{command} {other}").err
    with journal.open("a") as file:
        file.write('\n["cut short')
    assert not glassbox(f"{command} --games 30 --force --feedback pages").status
    assert rows("a.csv") == [a, a | {"agent": "b"}]
    assert Path("runs").read_text() == "x" and not journal.exists()
    assert "Where you lost most" in Path("pages/a.html").read_text(encoding="utf-8")
    assert "exists" in glassbox(f"{command} --games 30").err


def test_each_student_gets_a_page_about_themselves_alone(glassbox):
    files = {
        "<b>A_1_assignsubmission_file/agent.py": "import tools\n" + FIRST,
        "<b>A_1_assignsubmission_file/tools.py": "\nx = 1 <None",
        "=Twin_2_assignsubmission_file/agent.py": FIRST,
        "=Twin_3_assignsubmission_file/essay.pdf": "",
    }
    Path("a.zip").write_bytes(zipped(files))
    assert not glassbox("tournament sevens a.zip --games 30 --out a.csv --feedback pages").status
    assert [(r["agent"], r["id"]) for r in rows("a.csv")] == [
        ("'=Twin", "2"),
        ("<b>A", "1"),
        ("'=Twin", "3"),
    ]
    pages = {path.stem: path.read_text(encoding="utf-8") for path in Path("pages").iterdir()}
    broken, sound, essay = (pages.pop(name) for name in ("_b_A 1", "=Twin 2", "=Twin 3"))
    assert "<h1>&lt;b&gt;A</h1>" in broken and "Twin" not in broken and not pages
    assert "at line 2 of tools.py" in broken and "<pre>x = 1 &lt;None</pre>" in broken
    assert "only essay.pdf" in essay and "essay" not in sound
    assert "heuristic" in sound and sound.count("The champion prefers") == 3
    assert "exists" in glassbox("tournament sevens a.zip --out b.csv --feedback pages").err


def test_the_costliest_sevens_position_is_the_worst_of_all_lost_games():
    arena, entry = marked(FIRST, games=12)
    lost = [arena.replay(n, moves) for n, moves in enumerate(entry.moves) if not entry.results[n]]
    assert not [game for game in lost if game[-1].text == "You won."]
    worst = max((position for game in lost for position in game), key=lambda p: p.cost)
    assert feedback.costliest(arena, entry)[0] == worst
    (better,) = (cell.text for row in worst.board for cell in row if cell.look == Look.BETTER)
    assert f"prefers {better}" in worst.text


def test_a_battleship_position_shows_the_shots_so_far_and_a_likelier_square():
    arena, entry = marked(failing("False"), "battleship", games=3)
    for position in feedback.costliest(arena, entry):
        looks = [cell.look for row in position.board[1:] for cell in row[1:]]
        shot = int(position.title.split()[-1])
        assert looks.index(Look.CHOSEN) == shot - 1 < looks.index(Look.BETTER)
        assert set(looks[: shot - 1]) <= {Look.USED, Look.MARKED}
    assert position.cost > 0.5
