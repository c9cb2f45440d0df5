import csv
import json
import re
import threading
from pathlib import Path

import numpy as np
import pytest

from ai import catalog, notebook
from ai.lab.arena import Entry, standings
from ai.lab.sweep import Sweep, findings
from ai.sevens.td.learner import SEVENS


def rows(name):
    with Path(name).open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


def test_any_number_of_workers_gives_the_rows_that_train_would(glassbox):
    line = "sweep sevens --vary lambda=0,0.7 --vary Alpha=0.01,0.1 --seeds 2 --rounds 150"
    for workers in (1, 3):
        assert not glassbox(f"{line} --workers {workers} --out {workers}.csv").status
    assert Path("1.csv").read_bytes() == Path("3.csv").read_bytes()
    last = rows("1.csv")[-1]
    assert len(rows("1.csv")) == 8
    assert list(last)[:4] == ["lambda", "alpha", "seed", "rounds"]
    alone = "train sevens --set lambda=0.7 --set alpha=0.1 --seed 1 --rounds 150 --out x --json"
    assert float(last["v_random"]) == json.loads(glassbox(alone).out)["metrics"]["v_random"]


def test_runs_that_fail_to_learn_are_counted(glassbox):
    result = glassbox("sweep memory --vary recurrent=yes,no --seeds 2 --rounds 1500 --out m.csv")
    assert [bool(row["failure"]) for row in rows("m.csv")][2:] == [True, True]
    assert all(float(row["wins"]) <= 16 for row in rows("m.csv")[2:])
    assert "2 of 2" in result.out


def test_a_real_difference_is_told_from_noise():
    def verdicts(varied):
        sweep = Sweep(SEVENS, "classic", varied, 4, rounds=400)
        return {
            SEVENS.curve.scale.verdict(f.behind)
            for f in findings(sweep, [*sweep.run()], "v_heuristic")
        }

    assert any(verdict.startswith("worse by") for verdict in verdicts({"alpha": [0, 0.01]}))
    assert verdicts({"alpha": [0.01, 0.0101]}) == {"best", "within the noise"}


def test_stopping_keeps_what_has_finished_and_leaves_no_work_behind():
    sweep, stop, trials = Sweep(SEVENS, "classic", {}, 500, rounds=200), threading.Event(), []
    for trial in sweep.run(stop=stop):
        trials.append(trial)
        stop.set()
    assert 1 <= len(trials) < 50
    assert all(trial.rounds == 200 for trial in trials)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ("--vary alpha=0.1,7", "alpha cannot be '7'"),
        ("--vary alpha=0,1,0,5", "cannot be '5'"),
        ("--vary alpha=0.1,0.10", "given twice"),
        ("--vary alpha=0.1 --vary ALPHA=0.2", "varied twice"),
        ("--vary alpha=", "0 runs"),
        ("--vary alpha=0.1,0.2 --seeds 9000", "1 to 10,000"),
    ],
)
def test_a_bad_sweep_is_refused_before_any_work(glassbox, options, message):
    assert message in glassbox(f"sweep sevens --seeds 2 {options} --out x.csv").err
    assert not Path("x.csv").exists()


@pytest.mark.parametrize("learner", catalog.learners())
def test_the_ready_questions_are_sound_sweeps(learner):
    for question in catalog.learners()[learner].methods[learner].questions.values():
        sweep = Sweep(
            catalog.learner(learner), question.preset, question.varied, 1, question.changes
        )
        assert len({sweep.settings(group) for group in range(len(sweep.groups))}) >= 2


def test_pairing_finds_a_difference_that_separate_intervals_would_hide():
    luck, arena = (
        np.random.default_rng(0).normal(60, 10, 50),
        catalog.game("battleship").arena_type(50, 0),
    )
    entries = [Entry("b", luck + np.arange(50) % 2), Entry("c", None, "crashed"), Entry("a", luck)]
    first, second, last = standings(arena, entries)
    assert [first.entry.name, second.entry.name, last.entry.name] == ["a", "b", "c"]
    assert second.score.low < first.score.value
    assert not second.behind.could_be_zero


def test_the_notebook_example_runs_and_agrees_with_the_commands(glassbox, capsys):
    page = (Path(__file__).parents[2] / "docs" / "python.md").read_text(encoding="utf-8")
    names = {}
    exec(re.search(r"```python\n(.*?)```", page, re.DOTALL)[1], names)
    capsys.readouterr()
    line = "evaluate sevens mine.glassbox --against random --games 3000 --json"
    assert names["result"].value == json.loads(glassbox(line).out)["win_rate"]
    assert notebook.load("mine.glassbox").curve == names["run"].curve
    assert notebook.score("memory", "champion").value == 1
