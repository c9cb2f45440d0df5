import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.ensemble import RandomForestClassifier

from ai.battleship import study
from ai.battleship.game import Target
from ai.battleship.players.placers import occupied
from ai.battleship.players.shooters import aim
from ai.battleship.rules import HIDDEN, HIT, WATER, painted
from ai.battleship.shooter import examples, explain
from ai.battleship.shooter.boards import tabulate
from ai.battleship.shooter.learner import pool_of, training_boards
from ai.battleship.trees import features, forest
from ai.battleship.trees.feature_names import FEATURES
from ai.battleship.trees.growing import Dataset, Shape, grow
from ai.lab.errors import UserError
from tests.battleship.conftest import trained
from tests.battleship.test_rules import stacked
from tests.reference import battleship as reference
from tests.reference.scikit import forest_of_one, scikit_forest


def random_board(seed):
    return np.random.default_rng(seed).choice([WATER, HIDDEN, HIT], (10, 10), p=[0.2, 0.7, 0.1])


def described(view):
    return features.describe(view.batch(), features.FEATURES)[0]


def named(row):
    return {feature.name: value for feature, value in zip(FEATURES, row, strict=True)}


@pytest.mark.parametrize("seed", range(3))
def test_features_equal_the_obvious_ones(seed):
    board = random_board(seed)
    rows = described(painted(board))
    assert rows[:, :17].tolist() == reference.classic_features(board)
    for square in reference.BOARD[seed::7]:
        row, fits = named(rows[10 * square[0] + square[1]]), reference.fits(board, square)
        assert row["free squares up"] == reference.run_length(board, square, (-1, 0), (1, 2))
        assert row["hits running right"] == reference.run_length(board, square, (0, 1), (2,))
        assert row["fits of length 3"] == sum(length == 3 for length, _ in fits)
        assert row["fits clear of hits"] == sum(hits == 0 for _, hits in fits)
        assert row["fits through 2 hits"] == sum(hits == 2 for _, hits in fits)


def test_a_wreck_counts_as_water_only_when_the_sinking_is_announced():
    told, untold = (
        named(described(Target(stacked(), r, (40, 41)).view)[42]) for r in ("sunk", "hit-miss")
    )
    assert (told["hits running left"], told["ship squares afloat"]) == (0, 15)
    assert (untold["hits running left"], untold["ship squares afloat"]) == (2, 17)


def test_shares_give_a_cornered_hit_its_one_way_out():
    board = np.full(100, HIDDEN)
    board[[0, 10]] = HIT, WATER
    assert named(described(painted(board))[1])["share of hit ships"] == pytest.approx(100, abs=2)


def test_a_question_says_what_the_tree_tests():
    by_name = {feature.name: feature for feature in FEATURES}
    assert len(by_name) == features.FEATURES
    assert by_name["1 up, 1 left"].question(HIDDEN) == "1 up, 1 left: a hit?"
    assert by_name["2 right"].question(WATER) == "2 right: not water?"
    assert by_name["column"].question(7) == "column past 8?"
    assert by_name["hits so far"].question(4) == "5 or more hits so far?"
    board = random_board(0)
    for feature, value in zip(FEATURES, described(painted(board))[55], strict=True):
        if feature.offset:
            assert value == board[5 + feature.offset[0], 5 + feature.offset[1]]


@pytest.mark.parametrize("name", ["small_classic", "small_strong"])
def test_predictions_and_importance_equal_scikit_learns(name, request):
    run = request.getfixturevalue(name)
    model, table = scikit_forest(run)
    shooter, columns = run.state.shooter, list(table.columns)
    assert isinstance(model, RandomForestClassifier)
    game = study.replay(shooter, study.fresh_fleets(1)[0], shooter.rules)
    for shot in range(0, len(game.maps), 5):
        view = game.target.until(shot).view
        expected = model.predict_proba(described(view)[:, columns])[:, 1]
        assert game.maps[shot] == pytest.approx(expected * (view.squares == HIDDEN), abs=1e-6)
    importance = explain.importance(shooter.forest)[columns]
    assert importance == pytest.approx(model.feature_importances_, abs=1e-6)


def test_a_forest_taught_by_posterior_equals_scikit_learns():
    run = trained("strong", labels="posterior", boards=20, leaf=5)
    model, table = scikit_forest(run)
    rows = table.values.T.copy()
    assert np.mean((table.labels > 0) & (table.labels < 1)) > 0.5
    assert forest.predict(run.state.shooter.forest, rows) == pytest.approx(
        model.predict(rows), abs=1e-6
    )


def test_a_regression_tree_equals_scikit_learns():
    rows = occupied(study.fresh_fleets(600))
    table = Dataset(rows[:300].T.copy(), 40.0 + rows[:300, :30].sum(axis=1), tuple(range(100)))
    tree, model = (make(table, Shape(12, 2, 30), 0, 0) for make in (grow, forest_of_one))
    assert forest.predict(tree, rows) == pytest.approx(model.predict(rows))


@pytest.mark.parametrize("label", [False, True])
def test_rows_of_one_label_make_a_tree_of_one_leaf(label):
    tree = grow(Dataset(np.zeros((1, 9), np.uint8), np.full(9, label), (0,)), Shape(3, 1, 0), 0, 0)
    assert forest.predict(tree, np.zeros((1, 17), np.uint8)) == [label]


def test_splits_replay_the_real_tree(small_classic):
    real = scikit_forest(small_classic)[0].estimators_[2].tree_
    grown = small_classic.state.shooter.forest
    splits, asks = explain.splits(grown, 2), real.children_left >= 0
    assert splits[0].rows == small_classic.settings.rows
    assert sorted(node.rows for node in splits) == sorted(real.weighted_n_node_samples[asks])
    assert sorted(node.impurity for node in splits) == pytest.approx(sorted(real.impurity[asks]))
    assert min(node.gain for node in splits) > -1e-12
    line = explain.lineage(grown, 2, splits[-1].number)
    assert (line[0], line[-1], line[-1].depth) == (splits[0], splits[-1], splits[-1].depth)
    assert all(line[i + 1] in (line[i].yes, line[i].no) for i in range(len(line) - 1))


def test_a_tree_cut_back_predicts_from_its_open_nodes(small_classic):
    shooter, view = small_classic.state.shooter.first(1), painted(random_board(1))
    root, hidden = explain.root(shooter.forest, 0), view.squares == HIDDEN
    second_level = explain.visits(shooter, view, 0)[1]
    halves = np.where(second_level == root.yes.number, root.yes.chance, root.no.chance)
    maps = [aim(explain.cut_back(shooter, splits), view).scores for splits in (0, 1, 10**6)]
    assert maps[0] == pytest.approx(root.chance * hidden)
    assert maps[1] == pytest.approx(halves * hidden)
    assert np.array_equal(maps[2], aim(shooter, view).scores)


def test_an_explanation_adds_up_to_the_map(small_strong):
    shooter, view = small_strong.state.shooter, Target(stacked(), "sunk", (0, 1, 55)).view
    why = explain.explain(shooter, view, 2)
    assert why.chance == pytest.approx(aim(shooter, view).scores[2])
    assert why.base + why.contributions.sum() == pytest.approx(why.chance)
    assert why.votes[:2].mean() == pytest.approx(aim(shooter.first(2), view).scores[2])
    *questions, leaf = path = why.path(1)
    assert [node.yes if why.answer(node) else node.no for node in questions] == path[1:]
    assert leaf.is_leaf
    assert leaf.chance == pytest.approx(why.votes[1])


@pytest.mark.parametrize("name", ["small_classic", "small_strong"])
def test_an_example_is_a_real_training_board(name, request):
    run = request.getfixturevalue(name)
    pool = run.seek(run.rounds).record.pool
    table = tabulate(training_boards(run.state, run.settings, run.seed, pool), run.settings.columns)
    example = examples.example(run.state, run.settings, run.seed, pool, board=7)
    assert example.rows.tobytes() in table.values.T.tobytes()
    assert np.array_equal(example.labels, occupied(example.fleet[None])[0, example.squares])
    hidden = np.count_nonzero(example.view.squares == HIDDEN)
    assert len(example.rows) == (hidden if pool.stage else 100)


def test_classic_boards_reveal_0_to_49_squares(small_classic):
    run = small_classic
    settings = run.settings.changed({"rows": 0, "boards": 2000})
    boards = training_boards(run.state, settings, 0, pool_of(0, settings))
    assert set((boards.views.squares != HIDDEN).sum(axis=1)) == set(range(50))
    assert boards.used.sum() == 2000 * 100


@given(st.lists(st.booleans(), min_size=1, max_size=9))
def test_only_nodes_that_make_a_tree_are_loaded(asks):
    leaves = len(asks) - sum(asks)
    arrays = {
        "sizes": np.array([len(asks)]),
        "threshold": np.where(asks, 0, forest.LEAF).astype(np.uint8),
        "feature": np.zeros(sum(asks), np.uint8),
        "rows": np.ones(leaves, np.int32),
        "total": np.ones(leaves, np.float32),
    }
    open_places = 1 + np.cumsum(np.where(asks, 1, -1))
    if open_places[-1] == 0 and open_places[:-1].all():
        assert forest.predict(forest.unpack(arrays, 1, 1), np.ones((1, 1), np.uint8)) == [1]
    else:
        with pytest.raises(UserError):
            forest.unpack(arrays, 1, 1)


@pytest.mark.parametrize(
    ("name", "value"),
    [("feature", 200), ("sizes", 3), ("rows", 0), ("rows", 2**31 - 1), ("total", 10**6)],
)
def test_a_damaged_forest_is_refused(small_classic, name, value):
    arrays = dict(forest.pack(small_classic.state.grown))
    arrays[name] = np.full_like(arrays[name], value)
    with pytest.raises(UserError):
        forest.unpack(arrays, features.FEATURES, 1)
