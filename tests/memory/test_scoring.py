import numpy as np
import pytest

from ai.memory import players
from ai.memory.network import ACTIVATIONS, Network, columns_of
from ai.memory.puzzle import PUZZLES, Puzzle, all_cases
from ai.memory.surgery import evaluate, results
from tests.reference import memory as reference


def random_networks(count, puzzle, activation, neurons=7):
    shape = (count, neurons, columns_of(puzzle.cards, neurons).width)
    tables = np.random.default_rng(5).normal(0, 0.7, shape).astype(np.float32)
    return [Network(weights, activation, puzzle) for weights in tables]


@pytest.mark.parametrize("activation", ACTIVATIONS)
@pytest.mark.parametrize("puzzle", [*PUZZLES.values(), Puzzle(6, True, 1)][1:], ids=str)
def test_both_kernels_play_as_the_reference_does(puzzle, activation):
    networks, cases = random_networks(67, puzzle, activation), all_cases(puzzle)
    won = results(networks)
    for place in (0, 63, 66):
        games = evaluate(networks[place]).games
        assert np.array_equal(games.won, won[place])
        for case in range(0, len(cases), len(cases) // 48):
            states, picks, win = reference.play(
                networks[place].matrices(), cases[case], activation, puzzle.one_at_a_time
            )
            assert np.allclose(games.h[case, : len(states)], states, atol=1e-4)
            assert (tuple(games.picks[case]), games.won[case]) == (picks, win)


def test_the_batched_baseline_agrees():
    networks = random_networks(100, Puzzle(), "clip")
    matrices = [np.stack([network.matrices()[name] for network in networks]) for name in "WUbV"]
    assert np.array_equal(reference.Batched().won(*matrices), results(networks))


def test_a_tie_goes_to_the_lowest_position_and_one_card_is_no_pair():
    blank = Network(np.zeros((1, 14), np.float32), "clip", Puzzle())
    assert not evaluate(blank).games.picks.any()
    assert not results([blank]).any()


def test_cards_that_it_has_not_seen_do_not_change_its_picks():
    for network in (players.load("six-cards"), *random_networks(2, Puzzle(6), "clip")):
        evaluation, first_picks, second_picks = evaluate(network), {}, {}
        for (deal, shown, _), picks in zip(evaluation.cases, evaluation.games.picks, strict=True):
            seen = tuple((card, deal[card]) for card in shown)
            assert first_picks.setdefault(seen, picks[0]) == picks[0]
            assert second_picks.setdefault((seen, deal[picks[0]]), picks[1]) == picks[1]
        assert len(first_picks) == 720


def test_the_flow_through_a_neurons_weights_adds_up_to_its_value(champion):
    evaluation, picks = evaluate(champion), champion.columns.picks
    for frame in range(5):
        flow, games = evaluation.flow(11, frame), evaluation.games
        assert np.allclose(flow[:, :picks].sum(axis=1).clip(0, 1), games.h[11, frame], atol=1e-4)
        assert np.allclose(flow[:, picks:].sum(axis=0), games.preferences[11, frame], atol=1e-4)
    assert evaluation.probabilities(11, 4).argmax() == games.picks[11, 1]
