"""A game that only its declaration names works in every shared command."""

import csv
import json
import zipfile
from pathlib import Path

import pytest

from ai import catalog, notebook
from ai.lab.errors import UserError
from ai.lab.learner import PLAYER
from tests.lab.contract import Contract
from tests.toy.declaration import DOORS, GATES
from tests.toy.learners import AVERAGE, NUDGE, NUDGE_AT_GATES


class TestAverage(Contract):
    learner, fork_changes, rounds = AVERAGE, {"explore": 1}, 40


class TestNudge(TestAverage):
    learner = NUDGE


class TestNudgeAtGates(TestAverage):
    learner = NUDGE_AT_GATES


@pytest.fixture
def ask(glassbox):
    def answer(line):
        result = glassbox(f"{line} --json")
        assert result.status == 0, result.err
        return json.loads(result.out)

    return answer


def test_every_declaration_agrees_with_its_learners():
    learners = [(game, name) for game in catalog.GAMES.values() for name in game.methods]
    for game, name in learners:
        learner = game.learner(name)
        assert (learner.name, learner.game) == (name, game.id)
        assert PLAYER in game.roles and {*learner.roles} <= game.roles.keys()
        assert learner.key == learner.key.lower()
    assert len({game.learner(name).key for game, name in learners}) == len(learners)
    at_home = [name for game, name in learners if not game.methods[name].is_guest]
    assert sorted(at_home) == sorted({name for _, name in learners})


def test_it_is_listed(ask, glassbox):
    listed = ask("list")
    assert listed["players"]["doors"] == ["first"]
    assert listed["learners"]["average"]["games"] == ["doors"]
    assert listed["learners"]["nudge"]["games"] == ["doors", "gates"]
    assert "game=doors" in glassbox("list").out


@pytest.mark.parametrize("learner", DOORS.methods)
def test_each_learner_trains_and_its_file_plays(ask, learner):
    assert ask(f"train {learner} --out a.glassbox")["rounds"] == 200
    assert ask("evaluate doors a.glassbox")["win_rate"] > 0.7
    assert ask("evaluate doors first")["win_rate"] < 0.3
    assert notebook.score("doors", notebook.load("a.glassbox")).low > 0.7


@pytest.mark.parametrize("learner", ["average", "nudge", "nudge --set game=gates"])
def test_each_learner_sweeps(ask, learner):
    ask(f"sweep {learner} --vary explore=0,1 --seeds 2 --out s.csv")
    with Path("s.csv").open(encoding="utf-8-sig") as file:
        assert len(list(csv.DictReader(file))) == 4


def test_what_it_lacks_is_refused_in_words(glassbox):
    assert "takes no agents" in glassbox("tournament doors . --out m.csv").err
    assert "nothing to write" in glassbox("train average --out a.glassbox --log a.jsonl").err
    assert "Choose from: first" in glassbox("evaluate doors nobody").err


def test_a_learner_of_two_games_is_told_which_and_its_file_remembers(ask):
    ask("train nudge --rounds 20 --out home.glassbox")
    ask("train nudge --set game=gates --rounds 20 --out away.glassbox")
    assert notebook.load("home.glassbox").learner is NUDGE
    with zipfile.ZipFile("away.glassbox") as archive:
        assert json.loads(archive.read("run.json"))["game"] == "gates"
    for changes in ("", "--set game=gates"):
        ask(f"train nudge --resume away.glassbox {changes} --rounds 50 --out on.glassbox --force")
        resumed, whole = (
            notebook.load("on.glassbox"),
            notebook.train("nudge", rounds=50, game="gates"),
        )
        assert resumed.learner is whole.learner is NUDGE_AT_GATES
        assert (resumed.state.values == whole.state.values).all()
    assert len(GATES.load("away.glassbox")) == 5


def test_one_games_run_is_refused_by_the_other(ask, glassbox):
    ask("train nudge --set game=gates --rounds 5 --out away.glassbox")
    ask("train average --rounds 5 --out other.glassbox")
    ask("train sevens --rounds 0 --out sevens.glassbox")
    resume = "train nudge --out b.glassbox --resume"
    for line, words in {
        f"{resume} away.glassbox --set game=doors": "a run of gates, and one of doors",
        f"{resume} other.glassbox": "a nudge run is needed",
        f"{resume} sevens.glassbox": "a nudge run is needed",
        "evaluate doors away.glassbox": "a run of gates, and one of doors",
        "train average --set game=gates --out b.glassbox": "Choose from: doors.",
    }.items():
        result = glassbox(line)
        assert (result.status, words in result.err) == (1, True), result.err
    with pytest.raises(UserError, match="run of gates"):
        notebook.score("doors", notebook.load("away.glassbox"))
