import json
import os
import shutil
import sys
import zipfile
from pathlib import Path

import pytest

from ai.battleship import arena as battleship
from ai.battleship import study
from ai.battleship.players import opponents
from ai.coursework.agent import Agent
from ai.lab.arena import AgentFile
from ai.sevens import arena as sevens
from ai.sevens import coach
from ai.sevens.agents.referee import ADAPTER
from ai.sevens.cards import NAMES, cards_in
from ai.sevens.match import RANDOM
from tests.coursework.classes import FIRST, table

EXAMPLES = Path(__file__).parents[2] / "docs" / "examples"
TROUBLE = {
    "raises": ("def choose(view):\n    return 1 / 0\n", "ZeroDivisionError at line 2"),
    "exits": ("import sys\ndef choose(view):\n    sys.exit()\n", "exited at line 3"),
    "dies": ("import os\ndef choose(view):\n    os._exit(0)\n", "stopped running, at move"),
    "hängs": ("def choose(view):\n    while True: pass\n", "more than 1 s at line 2"),
    "reads": ("def choose(view):\n    return input()\n", "EOFError at line 2"),
    "cheats": ("def choose(view):\n    return 'ZZ'\n", "chose 'ZZ' when only"),
    "forgets": ("def choose(view):\n    view.legal[0]\n", "chose 'None'"),
    "typo": ("x = 1\ndef choose(view)\n", "syntax error at line 2"),
    "method": ("class A:\n    def choose(self, view): ...\n", "method of the class A. Make it"),
    "selfish": ("def choose(self, view): ...\n", "Remove self"),
    "sleeps": ("import time\ndef choose(view):\n    time.sleep(99)\n", "more than 1 s at line 3"),
    "=empty": ("", "no function called choose"),
}


def test_each_fault_gets_its_message_and_the_others_stand(glassbox):
    Path("class").mkdir()
    chatty = (
        "import os\ndef choose(view):\n    print('hm')\n    os.write(1, b'!')\n"
        "    return view.legal[0].lower()\n"
    )
    codes = {name: code for name, (code, _) in TROUBLE.items()} | {"good": FIRST, "chatty": chatty}
    for name, code in codes.items():
        Path("class", f"{name}.py").write_text(code)
    result = glassbox(
        "tournament sevens class --games 30 --seed 0 --seconds 1 --out marks.csv --json"
    )
    assert result.status == 0
    assert set(json.loads(result.out)["yardsticks"]) >= {"random", "heuristic"}
    rows = table("marks.csv")
    for name, (_, message) in TROUBLE.items():
        row = rows[f"'{name}" if name[0] == "=" else name]
        assert message in row["problem"]
        assert not row["score"]
    assert rows["chatty"]["note"] == "printed 'hm' at line 3"
    assert rows["chatty"]["problem"] == rows["good"]["problem"] == ""
    alone = glassbox("evaluate sevens class/good.py:choose --against heuristic --games 30 --json")
    assert float(rows["chatty"]["score"]) == json.loads(alone.out)["win_rate"]


@pytest.mark.skipif("sys.platform != 'linux'", reason="only Linux enforces the memory limit")
def test_an_agent_that_eats_memory_is_stopped_at_its_line(glassbox):
    Path("hog.py").write_text("def choose(view):\n    return bytearray(5 * 2**30)\n")
    result = glassbox("evaluate sevens hog.py:choose --against random")
    assert result.status
    assert "more than 2 GB of memory at line 2" in result.err


def test_an_agent_meets_the_same_games_as_the_built_in_player_that_it_copies(glassbox):
    Path("twin.py").write_text(
        f"import sys, types\nsys.path.insert(0, {str(EXAMPLES.parents[1])!r})\n"
        "from tests.reference.sevens import heuristic\n"
        f"NAMES = {NAMES!r}\n"
        "def choose(view):\n"
        "    hand, table, legal = ([NAMES.index(c) for c in s] for s in view[:3])\n"
        "    game = types.SimpleNamespace(hands=[set(hand)], mover=0, table=set(table),\n"
        "                                 givers=view.giving, legal=lambda: legal)\n"
        "    return NAMES[heuristic(game)]\n"
    )
    for name, player in (("a", "twin.py:choose"), ("b", "heuristic")):
        assert not glassbox(
            f"evaluate sevens {player} --against random --games 30 --log {name}"
        ).status
    assert Path("a").read_text() == Path("b").read_text()


def test_a_view_is_what_its_seat_has_seen_and_no_more(tmp_path):
    path = tmp_path / "a.py"
    path.write_text(
        "def f(view):\n    assert isinstance(view.hand_sizes, tuple) and hash(view)\n"
        "    __import__('json').dump(view._asdict(), open('view.json', 'w'))\n"
        "    return view.legal[0]\n"
    )
    agent, hidden_gifts = Agent(AgentFile(path, "f"), ADAPTER), 0
    for seed in range(10):
        history, held, events = coach.new_deal(seed), [0, 0, 0], []
        while not history.is_over:
            game = history.game
            held = [seen | hand for seen, hand in zip(held, game.hands, strict=True)]
            sevens.reply(agent, history, seed)
            known, text = held[game.mover] | game.table, (tmp_path / "view.json").read_text()
            assert not [
                n for card, n in enumerate(NAMES) if f'"{n}"' in text and not known >> card & 1
            ]
            view, is_gift = json.loads(text), game.mover != game.turn
            assert view["hand"] == [NAMES[card] for card in cards_in(game.hands[game.mover])]
            assert view["table"] == [NAMES[card] for card in cards_in(game.table)]
            assert view["hand_sizes"] == [hand.bit_count() for hand in game.hands]
            assert (view["seat"], view["giving"]) == (game.mover, is_gift)
            events += [[game.turn, "stuck", None]] * (game.mover == (game.turn + 1) % 3)
            assert [[seat, action, to] for seat, action, _, to in view["history"]] == events
            events.append(
                [game.mover, "give", game.turn] if is_gift else [game.mover, "play", None]
            )
            hidden_gifts += any(e[1] == "give" and not e[2] for e in view["history"])
            history = history.then(coach.reply(RANDOM, history, seed))
    assert hidden_gifts
    process = agent._process
    del agent
    assert process.poll() is not None


def test_a_battleship_agent_is_told_the_same_by_the_referee_as_by_the_rules(tmp_path):
    path = tmp_path / "a.py"
    path.write_text(
        "def shoot(view):\n"
        "    assert len(set(sum(view[:3], ()))) == sum(map(len, view[:3])) == 100\n"
        "    return view.hidden[hash(view) % len(view.hidden)]\n"
    )
    shooter, fleets = opponents.shooter(AgentFile(path, "shoot"), "sunk"), study.fresh_fleets(3)
    *_, games = battleship.evaluate(shooter, fleets, "sunk", 0)
    for number, fleet in enumerate(fleets):
        assert games.target(number).shots == study.replay(shooter, fleet, "sunk").target.shots


def test_the_documented_examples_beat_chance(glassbox):
    for name in ("long_suits.py", "neighbours.py"):
        shutil.copy(EXAMPLES / name, name)
        assert (EXAMPLES / name).read_text() in (EXAMPLES.parent / "agents.md").read_text()
    sevens = glassbox("evaluate sevens long_suits.py:choose --against random --games 200 --json")
    assert json.loads(sevens.out)["interval"][0] > 1 / 3
    shots = glassbox("evaluate battleship neighbours.py:shoot --games 20 --json")
    assert json.loads(shots.out)["interval"][1] < 80


def test_a_battleship_agent_hears_of_sinkings_only_under_sunk_and_may_not_fire_twice(glassbox):
    Path("class").mkdir()
    Path("class/told.py").write_text(
        "def shoot(view):\n    assert not view.sunk, view.sunk\n    return view.hidden[0]\n"
    )
    Path("class/twice.py").write_text("def shoot(view):\n    return 'A1'\n")
    glassbox("tournament battleship class --games 3 --out a.csv")
    glassbox("tournament battleship class --games 3 --rules sunk --out b.csv")
    assert not table("a.csv")["told"]["problem"]
    assert "AssertionError at line 2: ('" in table("b.csv")["told"]["problem"]
    assert "fired at before, at shot 2" in table("a.csv")["twice"]["problem"]


@pytest.mark.skipif(sys.platform != "linux", reason="Other systems refuse such a name.")
def test_a_file_name_in_another_encoding_does_not_lose_the_marks(glassbox):
    Path("class").mkdir()
    Path("class", os.fsdecode(b"Ren\xe9.py")).write_text(FIRST)
    assert glassbox("tournament sevens class --games 3 --out marks.csv").status == 0
    assert [row["problem"] for row in table("marks.csv").values()] == [""]


def test_a_saved_run_that_names_an_agent_runs_no_code(glassbox):
    Path("trap.py").write_text("open('sprung', 'w')\ndef shoot(view): ...\n")
    glassbox("train placer --set shooter=hunt --rounds 1 --out a.glassbox")
    with zipfile.ZipFile("a.glassbox") as old, zipfile.ZipFile("b.glassbox", "w") as new:
        for name in old.namelist():
            content = old.read(name)
            new.writestr(
                name,
                content.replace(b'"hunt"', b'"trap.py:shoot"') if name == "run.json" else content,
            )
    assert glassbox("train placer --resume b.glassbox --rounds 2 --out c.glassbox").status
    assert glassbox("train placer --set shooter=trap.py:shoot --out d.glassbox").status
    assert not Path("sprung").exists()
