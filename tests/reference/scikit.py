"""A run's trees as scikit-learn's own forest classes grow them."""

import numpy as np
from sklearn.ensemble import RandomForestClassifier, RandomForestRegressor

from ai.battleship.fleets import Purpose
from ai.battleship.shooter.learner import pool_of, training_table
from ai.battleship.trees.growing import bootstrap


def forest_of_one(table, shape, seed, number):
    chance = np.random.default_rng([seed, Purpose.GROWING, number])
    rows, labels, draws = bootstrap(table, shape.rows, chance)
    kind = RandomForestClassifier if labels.dtype == bool else RandomForestRegressor
    model = kind(
        n_estimators=1,
        max_depth=shape.depth,
        min_samples_leaf=shape.leaf,
        max_features=min(shape.tries, len(table.columns)) or "sqrt",
        bootstrap=False,
        random_state=int(chance.integers(2**31)),
    )
    return model.fit(rows, labels, sample_weight=draws)


def scikit_forest(run):
    """The trees that play, as one forest, with the table that the last of them grew on."""
    models, last_pool = [], None
    for number in range(run.state.stage_start, run.rounds):
        if (pool := pool_of(number, run.settings)) != last_pool:
            table, last_pool = training_table(run.state, run.settings, run.seed, pool), pool
        models.append(forest_of_one(table, run.settings.shape, run.seed, number))
    models[0].estimators_ = [model.estimators_[0] for model in models]
    models[0].n_estimators = len(models)
    return models[0], table
