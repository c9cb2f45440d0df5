import numpy as np
import pytest

from ai.battleship import study
from ai.battleship.duel import meetings, turns
from ai.battleship.duel.learner import DUEL
from ai.battleship.fleets import Purpose
from ai.battleship.placer.learner import PLACER, game_of, ranking
from ai.battleship.players import opponents
from ai.battleship.players.placers import APART, occupied
from ai.battleship.players.shooters import play
from ai.battleship.shooter.learner import SHOOTER, pool_of, training_boards
from ai.battleship.trees import forest
from ai.lab import files
from ai.lab.errors import UserError
from ai.lab.run import Run
from tests.battleship.conftest import QUICK, trained
from tests.lab.contract import Contract

QUICK_PLACER = {"shooter_trees": 3, "candidates": 5}
QUICK_DUEL = {"shooter_trees": 3, "candidates": 5, "games": 30, "trees": 2, "rows": 1000}


def begin(learner, changes, seed=0):
    return Run.begin(learner, "", learner.presets["classic"].settings.changed(changes), seed)


def reopened(run, path):
    files.save(run, path)
    return files.load_as(path, run.learner)


class TestClassic(Contract):
    learner, changes, fork_changes, rounds = SHOOTER, QUICK | {"rows": 1000}, {"depth": 3}, 14


class TestOwnPlay(Contract):
    learner, preset, fork_changes = SHOOTER, "strong", {"fits": False}
    changes = QUICK | {"trees": 2, "stages": 2, "boards": 30, "rules": "sunk", "leaf": 5}


class TestPlacer(Contract):
    learner, changes, fork_changes, rounds = PLACER, QUICK_PLACER, {"depth": 2}, 4


class TestDuel(Contract):
    learner, changes, fork_changes, rounds = DUEL, QUICK_DUEL, {"games_kept": "latest"}, 4


def ends_of_ranges(learner, too_slow):
    fields = learner.presets["classic"].settings.fields()
    ends = [(f.key, end) for f in fields if f.within for end in f.within]
    ends += [(f.key, choice) for f in fields for choice in f.choices]
    ends += [(f.key, value) for f in fields if f.kind is bool for value in (False, True)]
    return [end for end in ends if end not in too_slow]


@pytest.mark.parametrize(
    ("learner", "quick", "key", "value"),
    [
        (learner, quick, *end)
        for learner, quick, too_slow in (
            (
                SHOOTER,
                {**QUICK, "trees": 1, "boards": 20, "positions": "own-play"},
                [("boards", 200_000)],
            ),
            (PLACER, QUICK_PLACER, [("shooter_trees", 0), ("shooter_trees", 5000)]),
            (DUEL, QUICK_DUEL | {"games": 10}, [("games", 20_000)]),
        )
        for end in ends_of_ranges(learner, too_slow)
    ],
    ids=lambda value: getattr(value, "name", "" if isinstance(value, dict) else None),
)
def test_settings_work_at_both_ends(learner, quick, key, value, tmp_path):
    run = begin(learner, quick | {key: value})
    run.seek(2)
    assert reopened(run, tmp_path / "run.glassbox").rounds == 2


def test_a_new_stage_replaces_the_forest_that_plays(small_strong):
    assert [small_strong.seek(n).state.shooter.forest.trees for n in (1, 4, 5, 8)] == [1, 4, 1, 4]
    assert [state.round for state in small_strong.checkpoints.all()] == [0, 8]


def test_the_classic_pools_use_every_board():
    settings = SHOOTER.presets["classic"].settings
    pools = {pool_of(tree, settings) for tree in range(settings.trees)}
    used = np.concatenate([np.arange(pool.first, pool.first + pool.boards) for pool in pools])
    assert len(np.unique(used % settings.boards)) == 100_000


def test_better_data_and_better_features_each_help():
    shooters = (
        opponents.shooter("classic").first(30),
        trained("own-play", trees=20, boards=4000, rows=100_000).state.shooter,
        trained("strong", trees=4, boards=500, rows=50_000).state.shooter,
    )
    fleets = study.fresh_fleets(600)
    classic, own_play, strong = (play(one, fleets, "hit-miss").score for one in shooters)
    assert classic.low > own_play.high > own_play.low > strong.high


def test_training_on_apart_fleets_cures_probing():
    fleets, sizes = (
        study.fresh_fleets(300, placer=APART),
        {"trees": 10, "boards": 3000, "rows": 50_000},
    )
    usual, cured = (
        study.habits(
            play(trained("classic", placer=name, **sizes).state.shooter, fleets, "hit-miss")
        )
        for name in ("random", "apart")
    )
    assert cured.probes.high < usual.probes.low / 2


def test_the_placer_learns_to_hide_and_picks_its_best_candidate():
    run = begin(PLACER, {"shooter_trees": 5})
    moment = run.seek(15)
    scores, placer = run.measure(15), moment.state.placer
    assert scores["mean_shots"].low > scores["random_shots"].high + 3
    assert len(game_of(moment.state, "hit-miss", 0, 1407).shots) == moment.record.shots[7]
    assert np.array_equal(
        moment.record.predicted, run.seek(14).state.placer.predict(moment.record.fleets)
    )
    candidates, shots = placer.consider(0, Purpose.PLAYING, np.arange(1))
    chosen = placer.fleets(0, Purpose.PLAYING, np.arange(1))
    assert placer.predict(chosen) == shots.max()
    assert chosen[0].tolist() in candidates[0].tolist()
    ranked = ranking(moment.state, "hit-miss")
    assert np.array_equal(ranked.games.fleets[:1], study.fresh_fleets(1, placer=placer))
    assert study.hideouts(placer, 50).sum() == pytest.approx(occupied(chosen).sum())


def test_a_duel_takes_turns_and_fills_its_table():
    run = begin(DUEL, QUICK_DUEL)
    turns = run.seek(4).state.turns
    assert [(turn.side, turn.trained_on) for turn in turns] == [
        ("placer", 30),
        ("shooter", 60),
        ("placer", 60),
        ("shooter", 120),
    ]
    table = meetings.table(run.state, [run.measure(point) for point in range(5)])
    assert table == {(s, p): meetings.meeting(run.state, s, p) for s in range(3) for p in range(3)}
    again = run.fork(4, "", run.settings.changed({"retrain": "shooter", "games_kept": "latest"}))
    assert again.seek(5).record[::2] == ("shooter", 30)


def test_a_saved_run_outlives_its_opponents_file(tmp_path, small_classic):
    shooter_file, placer_file = tmp_path / "shooter.glassbox", tmp_path / "placer.glassbox"
    files.save(small_classic, shooter_file)
    placer = begin(PLACER, QUICK_PLACER | {"shooter": str(shooter_file)})
    placer.seek(1)
    files.save(placer, placer_file)
    shooter = begin(SHOOTER, QUICK | {"placer": str(placer_file)})
    fight = begin(DUEL, QUICK_DUEL | {"shooter": str(shooter_file)})
    shooter_file.unlink()
    placer_file.unlink()
    for run in (placer, shooter, fight):
        loaded = reopened(run, tmp_path / "again.glassbox")
        loaded.seek(2)
        run.seek(2)
        assert np.array_equal(loaded.summaries.rows, run.summaries.rows)
    boards = training_boards(shooter.state, shooter.settings, 0, pool_of(0, shooter.settings))
    hidden = placer.state_at(1).placer.fleets(0, Purpose.TRAINING, np.arange(len(boards.fleets)))
    assert np.array_equal(boards.fleets, hidden)


def test_an_untrained_or_wrong_file_is_no_player(tmp_path):
    path = tmp_path / "new.glassbox"
    files.save(begin(PLACER, {}), path)
    with pytest.raises(UserError, match="no trained placer"):
        opponents.placer(str(path))
    with pytest.raises(UserError, match="holds a placer run"):
        opponents.shooter(str(path))


@pytest.mark.parametrize(
    ("learner", "changes"),
    [(SHOOTER, QUICK | {"trees": 30}), (PLACER, QUICK_PLACER), (DUEL, QUICK_DUEL)],
    ids=["shooter", "placer", "duel"],
)
def test_a_run_ends_whole_when_its_trees_are_too_large(learner, changes, monkeypatch, tmp_path):
    monkeypatch.setattr(forest, "MOST_NODES", 1500 if learner is SHOOTER else 30)
    run = begin(learner, changes)
    at_once, rows, _ = learner.advance(run.state, run.settings, 0, 30)
    state = run.state
    while not state.ending:
        state = learner.advance(state, run.settings, 0, 1)[0]
    assert "limit" in at_once.ending
    assert at_once.round == state.round == len(rows) < 30
    run.seek(30)
    assert reopened(run, tmp_path / "a.glassbox").state.ending == state.ending


def test_own_play_that_could_not_be_held_is_refused_before_any_work():
    with pytest.raises(UserError, match="too many to hold"):
        Run.begin(SHOOTER, "strong", changes={"boards": 200_000})


def test_a_long_duel_learns_from_its_newest_games(monkeypatch):
    monkeypatch.setattr(turns, "MOST_KEPT", 70)
    run = begin(DUEL, QUICK_DUEL)
    assert [turn.trained_on for turn in run.seek(4).state.turns] == [30, 60, 60, 70]
