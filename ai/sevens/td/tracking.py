"""Following one weight through a run."""

from collections.abc import Iterator

import numpy as np

from ai.lab.arrays import Array
from ai.lab.run import Run
from ai.sevens.model.explain import Weight
from ai.sevens.td.learner import SevensState
from ai.sevens.td.record import GameRecord
from ai.sevens.td.settings import SevensSettings


def weight_history(
    run: Run[SevensSettings, SevensState, GameRecord], weight: Weight, points: int = 60
) -> Iterator[tuple[Array, Array]]:
    """(games, values) over the run: from its checkpoints at once, then with the gaps replayed."""
    values = {state.round: weight.of(state.network) for state in run.checkpoints.all()}
    last = max(values)
    gap = max(last // points, 1)
    for round_ in range(0, last + 1, gap):
        if round_ == 0 or min(abs(round_ - known) for known in values) > gap // 2:
            values[round_] = weight.of(run.state_at(round_).network)
            games, weights = np.array(sorted(values.items())).T
            yield games, weights
