import numpy as np
import pytest

from ai.inarow.alphazero.learner import BATCH, AlphaZero
from ai.inarow.alphazero.replay import BLOCK, Examples
from ai.inarow.alphazero.selfplay import EXAMPLE
from ai.inarow.board import CONNECT_FOUR, TIC_TAC_TOE
from ai.inarow.learners.neural import DIVERGED
from ai.inarow.network import MOST_ACTIVE
from ai.inarow.rules import Position, mirrored
from ai.inarow.search import inputs, mcts
from ai.inarow.truth import Solved
from ai.lab import files, threads
from ai.lab.arrays import same
from ai.lab.run import Run
from ai.methods import backprop
from ai.methods.mcts import alphazero_error
from tests.inarow.games import assert_same_change, begin, both_games, layers_of

SMALL = {"hidden": 8, "simulations": 8}


def all_examples(state):
    return state.examples.take(np.arange(state.examples.count))


def test_threads_slices_and_files_change_no_bit(monkeypatch, tmp_path):
    run, rounds = begin(CONNECT_FOUR, "alphazero", **SMALL), 2 * BATCH + 21
    learner, start = run.learner, run.state
    run.seek(BATCH + 7)
    files.save(run, tmp_path / "part.glassbox", history=0)
    resumed = files.load_as(tmp_path / "part.glassbox", learner).seek(rounds).state
    for cores in (1, 2, 5):
        monkeypatch.setattr(threads, "CORES", cores)
        state = learner.advance(start, run.settings, run.seed, rounds)[0]
        assert same(learner.pack(state), learner.pack(resumed))


def test_it_never_trains_on_the_curves_positions_or_their_mirror_images():
    """The curve is given positions that this run is known to meet."""
    run, rules = begin(CONNECT_FOUR, "alphazero", **SMALL), CONNECT_FOUR.rules
    met = [Position(*row) for row in all_examples(run.seek(40).state)[["mine", "theirs"]].tolist()]
    curve = [*met[0::4], *(mirrored(rules, position) for position in met[1::4])]
    banned = {*curve, *(mirrored(rules, position) for position in curve)}

    class Watched(AlphaZero):
        test = Solved(np.array(curve), np.zeros((len(curve), 7)))

    run = Run.begin(Watched(CONNECT_FOUR, run.settings, run.settings), seed=run.seed)
    kept = all_examples(run.seek(40).state)[["mine", "theirs"]].tolist()
    assert kept == [position for position in met if position not in banned]
    assert run.summaries.rows[:, 0].sum() == len(kept)


@both_games
def test_a_record_is_the_game_that_trained(variant):
    run = begin(variant, "alphazero", **SMALL, opening=2)
    moment = run.seek(BATCH + 20)
    record, earlier = moment.record, run.state_at(BATCH + 19)
    assert record.boards[-1].is_over
    assert same(record.player.pack(), run.state_at(BATCH).model.pack())
    assert same(record.before.pack(), earlier.model.pack())
    assert same(record.model_at(len(record.drawn)).pack(), moment.state.model.pack())
    stored = all_examples(moment.state)[earlier.examples.count :]
    assert len(record.drawn) == run.settings.updates * len(stored)
    assert record.count // 2 <= record.drawn[:, 0].min() <= record.drawn[:, 0].max() < record.count
    searched = range(record.opening, len(record.moves))
    for move, example, row in zip(searched, record.examples, stored, strict=True):
        assert example.board.position == record.boards[move].position == row.item()[:2]
        assert example.value == row["value"]
        tree, shares = record.search(move).tree(run.settings.simulations), np.zeros(9)
        mcts.share_visits(tree, shares)
        assert example.shares == pytest.approx(shares[: variant.rules.actions], abs=0.01)
        best, value = mcts.verdict(tree)
        assert record.moves[move]["search"] == value
        assert record.moves[move]["is_best"] == (record.moves[move]["action"] == best)


@both_games
def test_the_values_target_lies_between_the_search_and_the_result(variant):
    for round_ in range(1, 6):
        by_search, by_result = (
            begin(variant, "alphazero", **SMALL, sampled=0, lambda_=each).seek(round_).record
            for each in (0, 1)
        )
        searches = by_search.moves["search"][by_search.opening :].tolist()
        assert [example.value for example in by_search.examples] == searches
        winner = by_result.boards[-1].winner
        for board, _, value in by_result.examples:
            assert value == {board.mover: 1, None: 0}.get(winner, -1)


@both_games
@pytest.mark.parametrize("changes", [{"hidden2": 33}, {"lines": False}], ids=["deep", "cells"])
def test_an_update_equals_the_plain_form(variant, changes):
    record = begin(variant, "alphazero", hidden=35, simulations=8, **changes).seek(20).record
    for is_mirrored in (0, 1):
        numbers = np.flatnonzero(record.drawn[:, 2] == is_mirrored)
        number = min(numbers, key=lambda each: record.drawn_example(each).board.pieces)
        update, (board, shares, value) = record.update(number), record.drawn_example(number)
        row = record.drawn_examples[number]
        position, visits = Position(*row.item()[:2]), row["visits"][: variant.rules.actions]
        if is_mirrored:
            position = mirrored(variant.rules, position)
            visits = visits.reshape(-1, variant.rules.columns)[:, ::-1].ravel()
        assert board.position == position
        assert shares == pytest.approx(visits / visits.sum())
        x, active = np.zeros(len(update.before.first)), np.zeros(MOST_ACTIVE, np.uint16)
        x[active[: inputs.encode(variant.rules, position, len(x) - 1, active)]] = 1
        layers = layers_of(record.model_at(number)[board.mover])
        values = backprop.forward(layers, x[:-1])
        prior, v = backprop.softmax(values[-1][:-1], board.mask), np.tanh(values[-1][-1])
        gradients = backprop.backward(layers, values, alphazero_error(prior, shares, v, value))
        first = backprop.descend(layers[:1], gradients[:1], 0.03)
        later = backprop.descend(layers[1:], gradients[1:], 0.001)
        assert_same_change(update.before, update.after, first + later)


def test_examples_are_found_across_blocks_and_never_change():
    rows = np.zeros(3 * BLOCK + 5, EXAMPLE)
    rows["mine"] = np.arange(len(rows))
    for count in (2 * BLOCK - 1, 2 * BLOCK, 2 * BLOCK + 1):
        old = Examples.of(rows[BLOCK - 9 : count], count)
        new = old.own(BLOCK).extended(rows[count:])
        old.own(BLOCK).extended(rows[:50])
        numbers = np.random.default_rng(0).permutation(np.arange(count - BLOCK, len(rows)))
        assert np.array_equal(new.take(numbers)["mine"], numbers)
        assert np.array_equal(old.take(numbers[numbers < count])["mine"], numbers[numbers < count])


@pytest.mark.filterwarnings("error")
def test_a_run_that_diverges_stops_there_and_can_be_saved(tmp_path):
    """No α within its range does that reliably, so its weights are made huge."""
    run = begin(TIC_TAC_TOE, "alphazero", **SMALL, hidden2=8, alpha=0.3)
    for side in run.state.model:
        side.second[:], side.last[:] = 1e5 * side.second, 1e5 * side.last
    assert not run.state.ending
    assert run.seek(300).state.ending == DIVERGED
    assert not run.state_at(run.rounds - 1).ending
    files.save(run, tmp_path / "wild.glassbox")
    loaded = files.load_as(tmp_path / "wild.glassbox", run.learner)
    assert 0 < loaded.measure(loaded.rounds)["network"].value < 1
