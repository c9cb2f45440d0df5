"""The placer's learner: a forest that predicts how long a fleet will last. A round is 100 fleets.

Each round, a fixed shooter sinks 100 random fleets, and the shots that it took are their labels. A
few new trees then grow on all the fleets so far. The newer half of the trees make the prediction,
as the older ones saw too few fleets. To hide a fleet, draw many and take the one predicted hardest.
"""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache, partial
from typing import NamedTuple

import numpy as np

from ai.battleship.fleets import Purpose, checked_fleets
from ai.battleship.game import Target
from ai.battleship.placer.settings import MAX_FLEETS, PlacerSettings
from ai.battleship.players import opponents
from ai.battleship.players.placers import RANDOM, ForestPlacer, Placer, occupied
from ai.battleship.players.shooters import ForestShooter, Games, Shooter, play
from ai.battleship.rules import SHIP_SQUARES, SHIPS, SQUARES
from ai.battleship.shooter.learner import CURVE_GAMES, score_on_curve
from ai.battleship.trees import forest as forests
from ai.battleship.trees.forest import NO_TREES, Forest, join
from ai.battleship.trees.growing import Dataset, Shape, grow
from ai.lab.arrays import Array, Arrays, checked
from ai.lab.errors import UserError
from ai.lab.learner import Curve, Learner, Preset
from ai.lab.stats import Estimate
from ai.lab.threads import share

FLEETS_A_ROUND = 100
TREES_A_ROUND = 4


@dataclass(frozen=True, eq=False)
class PlacerState:
    fleets: Array
    shots: Array
    """Uint8: the label of each fleet."""
    grown: Forest
    """Every tree so far, the retired ones too."""
    candidates: int
    opponent: Shooter

    @property
    def round(self) -> int:
        return len(self.shots) // FLEETS_A_ROUND

    @property
    def ending(self) -> str:
        if len(self.shots) >= MAX_FLEETS:
            return f"A placer keeps at most {MAX_FLEETS:,} fleets."
        return forests.outgrown(self.grown)

    @property
    def nbytes(self) -> int:
        return self.fleets.nbytes + self.shots.nbytes + self.grown.nbytes

    @cached_property
    def placer(self) -> ForestPlacer:
        newer = self.grown.part(self.round // 2 * TREES_A_ROUND, self.grown.trees)
        return ForestPlacer("the placer", newer, self.candidates)

    def until(self, round_: int) -> "PlacerState":
        count, grown = round_ * FLEETS_A_ROUND, self.grown.first(round_ * TREES_A_ROUND)
        return replace(self, fleets=self.fleets[:count], shots=self.shots[:count], grown=grown)


class Labelling(NamedTuple):
    """The record of a round."""

    fleets: Array
    shots: Array
    predicted: Array | None
    """What the placer expected before it saw these games. None in the first round."""

    def error(self, predicted: Array | None) -> float:
        """The mean absolute error, in shots. None is the baseline, which predicts the mean."""
        errors = self.shots - (self.shots.mean() if predicted is None else predicted)
        return float(np.abs(errors).mean())


@lru_cache(maxsize=2)
def batch_after(done: int, opponent: Shooter, rules: str, seed: int) -> tuple[Array, Array]:
    """The next round's fleets and their labels. It is most of a round, so a view asks ahead."""
    first = done * FLEETS_A_ROUND
    fleets = RANDOM.fleets(seed, Purpose.LABELLING, first + np.arange(FLEETS_A_ROUND))
    return fleets, play(opponent, fleets, rules, seed, first).shots


def grow_placer(
    fleets: Array, shots: Array, depth: int, leaf: int, seed: int, numbers: range
) -> Forest:
    """Regression trees from a fleet's 100 squares to the shots that it lasted."""
    table = Dataset(occupied(fleets).T.copy(), shots.astype(float), tuple(range(SQUARES)))
    return join(share(partial(grow, table, Shape(depth, leaf, SQUARES // 3), seed), numbers))


class Ranking(NamedTuple):
    """One choice of a fleet: the candidates, predicted hardest first, and how they really fare."""

    predicted: Array
    games: Games


def ranking(state: PlacerState, rules: str, draw: int = 0) -> Ranking:
    candidates, predicted = state.placer.consider(0, Purpose.EVALUATING, np.array([draw]))
    order = np.argsort(-predicted[0], kind="stable")
    return Ranking(predicted[0, order], play(state.opponent, candidates[0, order], rules))


def game_of(state: PlacerState, rules: str, seed: int, fleet: int) -> Target:
    """The game that labelled one of the fleets, played again."""
    return play(state.opponent, state.fleets[fleet][None], rules, seed, fleet).target(0)


def cut_down(shooter: Shooter, trees: int) -> Shooter:
    return shooter.first(trees) if trees and isinstance(shooter, ForestShooter) else shooter


class PlacerLearner(Learner[PlacerSettings, PlacerState, Labelling]):
    name = "placer"
    game = "battleship"
    roles = ("placer",)
    noun = "batch"
    presets = {  # noqa: RUF012
        "classic": Preset(
            "Classic: hide from 30 trees",
            "10,000 fleets against the first 30 trees of the classic forest.",
            PlacerSettings(),
        )
    }
    columns = ("shots", "error")
    curve = Curve(
        "mean shots",
        f"mean shots that {CURVE_GAMES} fleets survive: more is better",
        {"mean_shots": "placer", "random_shots": "random"},
        gap=1,
        growth=1.6,
    )

    def length(self, settings: PlacerSettings) -> int:
        return -(-settings.fleets // FLEETS_A_ROUND)

    def start(self, settings: PlacerSettings, seed: int) -> PlacerState:
        shooter = opponents.shooter(settings.shooter, settings.rules)
        nothing = np.empty((0, SHIPS), np.int16), np.empty(0, np.uint8), NO_TREES
        return PlacerState(*nothing, settings.candidates, cut_down(shooter, settings.shooter_trees))

    def advance(
        self, state: PlacerState, settings: PlacerSettings, seed: int, rounds: int
    ) -> tuple[PlacerState, Array, Labelling]:
        summaries = []
        for _ in range(rounds):
            trees = state.grown.trees
            new, labels = batch_after(state.round, state.opponent, settings.rules, seed)
            fleets = np.concatenate([state.fleets, new])
            shots = np.concatenate([state.shots, labels.astype(np.uint8)])
            numbers = range(trees, trees + TREES_A_ROUND)
            grown = grow_placer(fleets, shots, settings.depth, settings.leaf, seed, numbers)
            state = PlacerState(
                fleets, shots, join([state.grown, grown]), settings.candidates, state.opponent
            )
            record = _labelling(state)
            summaries.append((labels.mean(), record.error(record.predicted)))
            if state.ending:
                break
        return state, np.array(summaries, np.float32), record

    def recall(
        self, state: PlacerState, settings: PlacerSettings, seed: int, round_: int
    ) -> tuple[PlacerState, Labelling]:
        earlier = replace(state.until(round_), candidates=settings.candidates)
        return earlier, _labelling(earlier)

    def measure(
        self, state: PlacerState, settings: PlacerSettings, seed: int
    ) -> dict[str, Estimate]:
        return {
            "mean_shots": score_on_curve(state.opponent, settings.rules, state.placer),
            "random_shots": _unhidden_score(state.opponent, settings.rules),
        }

    def baselines(self, settings: PlacerSettings) -> dict[str, Estimate]:
        # The level to beat depends on the opponent, which only a state holds: see `measure`.
        return {}

    def plays_as(
        self, state: PlacerState, settings: PlacerSettings, role: str, name: str
    ) -> Placer:
        return opponents.named(state.placer, name)

    def shortfall(self, scores: Mapping[str, Estimate]) -> str:
        hides = scores["mean_shots"].low > scores["random_shots"].high
        return "" if hides else "hides no better than random"

    def pack(self, state: PlacerState) -> Arrays:
        labelled = {"fleets": state.fleets, "shots": state.shots}
        return {**labelled, **forests.pack(state.grown), **opponents.pack_shooter(state.opponent)}

    def unpack(self, arrays: Arrays, settings: PlacerSettings, round_: int) -> PlacerState:
        count = round_ * FLEETS_A_ROUND
        fleets = checked_fleets(arrays, "fleets", count)
        shots = checked(arrays, "shots", np.uint8, (count,), (SHIP_SQUARES, SQUARES))
        grown = forests.unpack(arrays, SQUARES, top_label=SQUARES)
        if grown.trees != round_ * TREES_A_ROUND:
            raise UserError("it holds the wrong number of trees")
        shooter = opponents.unpack_shooter(arrays, settings.shooter, settings.rules)
        opponent = cut_down(shooter, settings.shooter_trees)
        return PlacerState(fleets, shots, grown, settings.candidates, opponent)


@lru_cache(maxsize=2)
def _unhidden_score(opponent: Shooter, rules: str) -> Estimate:
    return score_on_curve(opponent, rules)


def _labelling(state: PlacerState) -> Labelling:
    fleets, shots = state.fleets[-FLEETS_A_ROUND:], state.shots[-FLEETS_A_ROUND:]
    before = state.until(state.round - 1)
    return Labelling(fleets, shots, before.placer.predict(fleets) if before.round else None)


PLACER = PlacerLearner()
