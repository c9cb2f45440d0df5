import json
import threading
import time

import pytest

from ai.inarow import comparison
from ai.inarow.board import CONNECT_FOUR, TIC_TAC_TOE
from ai.inarow.comparison import Comparison
from ai.inarow.declaration import GAMES
from ai.lab.errors import UserError
from ai.lab.run import Run
from ai.lab.sweep import Sweep

PLAN = Comparison(TIC_TAC_TOE, "default", ("imitation", "q-table"), 2)


def finish(plan):
    return list({trial[:2]: trial for trial in plan.run(threading.Event())}.values())


@pytest.fixture(scope="module")
def trials():
    return finish(PLAN)


def test_a_trial_is_the_run_that_train_makes(trials):
    run = Run.begin(PLAN.learner("q-table"), seed=1)
    list(run.train(run.length))
    table = list(PLAN.series(trials))[1]
    assert table.finals[1] == run.measure(run.rounds)["mistakes"].value
    assert (table.rounds[-1], table.mistakes[-1].samples) == (run.length, 2)
    assert PLAN.share_done(trials) == 1


def test_an_unfinished_run_is_shown_only_while_there_is_no_other(trials):
    begun = trials[2]._replace(points=trials[2].points[:2])
    (alone,), (beside,) = PLAN.series([begun]), PLAN.series([trials[0], begun])
    assert (alone.rounds, alone.finals) == ([100, 300], {})
    assert {estimate.samples for estimate in beside.mistakes} == {1}


def test_measuring_is_not_timed(monkeypatch):
    late, clock, measure = [0], time.perf_counter, Run.measure

    def slowly(run, round_):
        late[0] += 1000
        return measure(run, round_)

    monkeypatch.setattr(Run, "measure", slowly)
    monkeypatch.setattr(time, "perf_counter", lambda: clock() + late[0])
    (trial,) = finish(Comparison(TIC_TAC_TOE, "default", ["q-table"], 1))
    assert 0 < trial.points[0].seconds < trial.points[-1].seconds < 1000


def test_alphazero_has_a_curve_with_search_and_one_without(monkeypatch):
    monkeypatch.setitem(comparison.SHORT, "alphazero", 100)
    plan = Comparison(CONNECT_FOUR, "short", ["alphazero"], 1)
    searching, alone = plan.series(finish(plan))
    assert searching.finals[0] < alone.finals[0]


def test_it_stops_when_asked():
    stop, seen = threading.Event(), []
    for trial in PLAN.run(stop):
        seen.append(trial)
        stop.set()
    assert len(seen) == 1


def test_results_come_back_from_json_unless_damaged(trials):
    written = json.loads(json.dumps(PLAN.as_json(trials)))
    plan, found = Comparison.from_json(TIC_TAC_TOE, written)
    assert list(plan.series(found)) == list(PLAN.series(trials))
    written[3][0][2][0][1] = -1
    with pytest.raises(UserError):
        Comparison.from_json(TIC_TAC_TOE, written)


@pytest.mark.parametrize("game", GAMES.values(), ids=GAMES)
def test_every_ready_question_is_a_sweep(game):
    for name, method in game.methods.items():
        for _, preset, varied, seeds, changes in method.questions.values():
            assert len(Sweep(game.learner(name), preset, varied, seeds, changes).groups) > 1
