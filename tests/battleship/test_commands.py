import json
from pathlib import Path

import numpy as np
import pytest

from ai.battleship import study
from ai.battleship.players import opponents
from ai.battleship.players.placers import occupied
from ai.battleship.players.shooters import aim
from ai.battleship.rules import HIDDEN, SQUARE_NAMES, painted
from tests.reference import battleship as reference


def squares_of(ship):
    bow, stern = map(SQUARE_NAMES.index, ship.split("-"))
    return {SQUARE_NAMES[s] for s in range(bow, stern + 1, 1 if stern - bow < 10 else 10)}


def logged(path):
    return [json.loads(line) for line in Path(path).read_text().splitlines()]


def test_the_log_bears_out_the_result(glassbox):
    outcome = glassbox("evaluate battleship hunt --rules sunk --games 20 --json --log a.jsonl")
    result, games = json.loads(outcome.out), logged("a.jsonl")
    shots = [len(game["shots"]) for game in games]
    assert (result["games"], result["median_shots"]) == (20, np.median(shots))
    assert result["interval"][0] < result["mean_shots"] == np.mean(shots) < result["interval"][1]
    for game in games:
        ships = set().union(*map(squares_of, game["fleet"].values()))
        assert len(ships) == 17
        assert len(set(game["shots"])) == len(game["shots"])
        assert ships - set(game["shots"][:-1]) == {game["shots"][-1]}

    glassbox("evaluate battleship random --games 3 --log b.jsonl")
    assert [game["fleet"] for game in logged("b.jsonl")] == [game["fleet"] for game in games[:3]]


def test_trained_files_play_each_other(glassbox):
    glassbox("train battleship --set trees=2 --set rows=2000 --out s.glassbox")
    glassbox("train placer --set shooter=s.glassbox --rounds 1 --out p.glassbox")
    outcome = glassbox(
        "evaluate battleship s.glassbox --placer p.glassbox --rules sunk --games 5 --json"
    )
    assert json.loads(outcome.out)["games"] == 5
    assert "trained under hit-miss" in outcome.err


def test_an_export_predicts_as_the_player_does(glassbox):
    glassbox("train battleship --set trees=3 --set rows=2000 --out s.glassbox")
    glassbox("export battleship s.glassbox --out s.json")
    model, board = json.loads(Path("s.json").read_text()), np.full((10, 10), HIDDEN)
    board[4, 4] = 2
    rows, scores = (
        reference.classic_features(board),
        aim(opponents.shooter("s.glassbox"), painted(board)).scores,
    )
    assert (model["kind"], len(model["features"])) == ("shooter", 17)
    assert [reference.vote(model["trees"], row) for row in rows[:44]] == pytest.approx(scores[:44])

    glassbox("export battleship learned --out p.json")
    fleet, trees = study.fresh_fleets(1), json.loads(Path("p.json").read_text())["trees"]
    assert reference.vote(trees, occupied(fleet)[0]) == pytest.approx(
        opponents.placer("learned").predict(fleet)[0]
    )


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("evaluate battleship nobody", "Choose from: random, hunt"),
        ("evaluate battleship gone.glassbox", "Cannot open gone.glassbox"),
        ("evaluate battleship hunt --rules salvo", "Choose from: hit-miss, sunk"),
        ("evaluate battleship hunt --placer nobody", "Choose from: random, apart, learned"),
        ("export battleship hunt --out h.json", "has no model"),
        ("train battleship --set placer=nobody --out a.glassbox", "no placer 'nobody'"),
        ("train duel --set shooter= --out a.glassbox", "no player ''"),
    ],
)
def test_a_mistake_gets_one_message(glassbox, line, message):
    outcome = glassbox(line)
    assert outcome.status == 1
    assert message in outcome.err
    assert not list(Path().iterdir())
