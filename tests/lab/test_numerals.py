"""A number is read as it was meant, or refused."""

import json
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from ai import notebook
from ai.lab.errors import UserError
from ai.lab.numerals import Range, show_number

GAMES, SHARE = Range("games", 1, 10**8), Range("alpha", 0, 1, is_whole=False)
HIDDEN, WEIGHT = Range("hidden", 0, 512), Range("weight", -1e6, 1e6, is_whole=False)


@pytest.mark.parametrize(
    ("numbers", "text", "meant"),
    [
        *((GAMES, text, 5000) for text in ("5000", "5,000", "5 000", "5\u202f000", "5'000")),
        *((GAMES, text, 5000) for text in ("5_000", "5e3", " 5000.0 ", "+5000", "５０００")),
        (GAMES, "2.500", 2500),
        (GAMES, "1.000.000", 10**6),
        (GAMES, "1E6", 10**6),
        *((SHARE, text, 0.001) for text in ("1e-3", "0.001", "0,001", ".001", "1e−3")),
        (WEIGHT, "−1,5", -1.5),
        (WEIGHT, "1.500", 1.5),
    ],
)
def test_a_number_is_read_as_it_was_meant(numbers, text, meant):
    found = numbers.read(text)
    assert (found, type(found)) == (meant, type(meant))


@pytest.mark.parametrize(
    ("numbers", "value", "message"),
    [
        (GAMES, "5.000", "Write 5 or 5000"),
        (WEIGHT, "1,500", "Write 1.5 or 1500"),
        *((GAMES, value, "whole number") for value in ("1.5", "5,00", "5k", "", 1.125, True, None)),
        *((SHARE, value, "use 0 to 1") for value in ("-0.5", "50%", "nan", np.inf, 10**400)),
    ],
)
def test_anything_else_is_refused(numbers, value, message):
    with pytest.raises(UserError, match=message):
        numbers.read(value)


@given(st.lists(st.integers(1, 10**8), min_size=2, max_size=4), st.floats(-1e6, 1e6))
def test_what_is_shown_reads_back(wholes, weight):
    for separator in (", ", "; "):
        assert GAMES.read_list(separator.join(map(show_number, wholes))) == wholes
    assert WEIGHT.read(show_number(weight)) == pytest.approx(weight, rel=1e-11)


@pytest.mark.parametrize(
    ("numbers", "text", "meant"),
    [
        (GAMES, "1,000; 2,000", [1000, 2000]),
        (GAMES, "1,500, 2,500", [1500, 2500]),
        (GAMES, "50,000", [50_000]),
        (GAMES, "100,200", [100, 200]),
        (GAMES, "100 200 300", [100, 200, 300]),
        (GAMES, "1,10,100", [1, 10, 100]),
        (GAMES, "1,2, 3,", [1, 2, 3]),
        (HIDDEN, "16,128", [16, 128]),
        (SHARE, "0,0.3,1", [0, 0.3, 1]),
        (SHARE, "0,1", [0, 1]),
        (SHARE, "0,1; 0,5;", [0.1, 0.5]),
        (SHARE, "0,1, 0,5", [0.1, 0.5]),
        (SHARE, "0,5", [0.5]),
        (SHARE, "0,01", [0.01]),
        (SHARE, "1e-3,1e-2", [0.001, 0.01]),
    ],
)
def test_a_list_is_read_as_it_was_meant(numbers, text, meant):
    assert numbers.read_list(text) == meant


@pytest.mark.parametrize("text", ["2,500", "1,200,2,400", "1,000,2,000", "1.000, 2.000"])
def test_a_list_with_two_meanings_is_refused(text):
    with pytest.raises(UserError):
        GAMES.read_list(text)


def test_the_commands_read_settings_and_options_alike(glassbox):
    done = glassbox("train sevens --set games=5,000 --rounds 1e1 --seed 1,000 --out a --json")
    run = notebook.load("a")
    assert (json.loads(done.out)["rounds"], run.settings.games, run.seed) == (10, 5000, 1000)
    swept = glassbox("sweep sevens --vary games=1,000;2,000 --rounds 2 --seeds 1 --out s --json")
    assert [row["games"] for row in json.loads(swept.out)["runs"]] == [1000, 2000]


def test_a_notebook_takes_what_python_and_numpy_give(tmp_path):
    run = notebook.train("sevens", seed=np.int64(3), rounds=1e1, alpha=np.float32(0.5))
    notebook.save(run, tmp_path / "a.glassbox")
    assert (notebook.load(tmp_path / "a.glassbox").seed, run.rounds) == (3, 10)
    by_path = notebook.score("sevens", Path(tmp_path / "a.glassbox"), 1e2, against=run)
    assert by_path == notebook.score("sevens", run, np.int32(100), against=tmp_path / "a.glassbox")
    for hidden in ("16", 16, np.array([16]), range(16, 17)):
        rows = notebook.sweep("sevens", seeds=1, rounds=1, hidden=hidden)
        assert [row["hidden"] for row in rows] == [16]


@pytest.mark.parametrize(
    "call",
    [
        lambda: notebook.train("sevens", rounds=float("nan")),
        lambda: notebook.train("sevens", rounds=-1),
        lambda: notebook.train("sevens", seed=0.5),
        lambda: notebook.train(None),
        lambda: notebook.score("sevens", "random", games=0),
        lambda: notebook.score("sevens", "random", rules="sunk"),
        lambda: notebook.score("sevens", 7),
        lambda: notebook.score("sevens", notebook.train("memory", rounds=1)),
        lambda: notebook.score("battleship", "hunt", rules=notebook.train("memory", rounds=1)),
        lambda: notebook.sweep("sevens", seeds=None),
        lambda: notebook.sweep("sevens", seeds=1, rounds=0),
        lambda: notebook.save("a.glassbox", None),
    ],
)
def test_a_mistake_in_a_notebook_is_explained(call):
    with pytest.raises(UserError):
        call()
