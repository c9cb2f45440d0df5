import numpy as np

from ai.memory import players
from ai.memory.pruning import compact, prune, pruned, shrink
from ai.memory.surgery import Overwrite, Surgery, evaluate, needs, results
from tests.memory.conftest import begin
from tests.reference import memory as reference


def test_a_wiped_memory_is_no_better_than_none(champion):
    wiped = evaluate(champion, Surgery(overwrites=(Overwrite(2),)))
    assert not wiped.games.h[:, 2].any()
    assert wiped.wins <= 16
    assert evaluate(champion).wins == 48


def test_a_transplant_makes_it_pick_as_in_the_donors_deal(champion):
    intact = evaluate(champion).games
    operated = evaluate(champion, Surgery(overwrites=(Overwrite(2, donor=30),))).games
    assert len(set(intact.picks[:, 0])) > 1
    assert (operated.picks[:, 0] == intact.picks[30, 0]).all()
    assert (operated.h[:, 3] == intact.h[30, 3]).all()
    assert np.array_equal(operated.h[:, :2], intact.h[:, :2])


def test_the_table_of_needs_is_what_dropping_each_neuron_loses(champion):
    table = needs(champion)
    assert table.any()
    for neuron, lost in enumerate(table):
        matrices = champion.without(neuron).matrices()
        assert lost.tolist() == [not reference.play(matrices, c)[2] for c in reference.cases()]


def test_edits_and_extra_frames_are_played_and_leave_the_network_alone(champion):
    before = champion.weights.copy()
    evaluation = evaluate(champion, Surgery(edits=((2, champion.columns.bias, 5.0),), wait=2))
    matrices = {name: matrix.copy() for name, matrix in champion.matrices().items()}
    matrices["b"][2] = 5
    expected = [reference.play(matrices, (*case[:2], 2))[2] for case in reference.cases()]
    assert evaluation.games.won.tolist() == expected
    assert len(evaluation.face_up(0)) == 7
    assert np.array_equal(champion.weights, before)


def test_pruning_stays_perfect_and_leaves_nothing_to_spare(champion):
    steps = list(prune(champion))
    assert results(steps).all()
    small = compact(steps[-1])
    assert results([small]).all()
    assert small.weights.any(axis=1).all()
    cuts = [small.with_weight(*weight, 0) for weight in np.argwhere(small.weights)]
    assert len(cuts) < champion.weights.size / 2
    assert not results(cuts).all(axis=1).any()


def test_pruning_an_imperfect_network_keeps_its_wins():
    run = begin()
    network = run.seek(20).state.network(0, run.settings)
    assert results([pruned(network)])[0][results([network])[0]].all()


def test_evolving_again_makes_up_for_a_dropped_neuron(champion):
    small = pruned(champion)
    *_, smaller = shrink(small, small.neurons - 2, seed=0, generations=5000)
    assert smaller.neurons == small.neurons - 2
    assert results([smaller]).all()


def test_padding_changes_no_pick():
    tiny = players.load("tiny")
    assert np.array_equal(evaluate(tiny.padded(16)).games.picks, evaluate(tiny).games.picks)
