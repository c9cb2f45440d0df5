"""Two ways to learn each door's value. The second serves both games."""

from dataclasses import dataclass

import numpy as np

from ai.lab.arrays import checked
from ai.lab.learner import Curve, Learner, Preset
from ai.lab.settings import Settings, setting
from ai.lab.stats import exact, proportion
from tests.toy.rules import CHANCES, wins

TRAINING, MEASURING = range(2)


@dataclass(frozen=True)
class ToySettings(Settings):
    tries: int = setting(200, "Tries", "How many doors to open.", within=(1, 10_000))
    explore: float = setting(
        0.5, "Explore", "How often to pick at random.", within=(0, 1), live=True
    )


@dataclass(frozen=True)
class ToyState:
    round: int
    values: np.ndarray
    counts: np.ndarray
    ending = ""

    @property
    def nbytes(self):
        return self.values.nbytes + self.counts.nbytes


class Average(Learner):
    """A door's value is the mean of its results."""

    name, noun, columns = "average", "attempt", ("won",)
    curve = Curve("games won", "won of 500 games", {"won": "won"}, 20, 1.5, percent=True)

    def __init__(self, game):
        self.game = game
        self.presets = {"plain": Preset("Plain", "Explores half of the time.", ToySettings())}

    def rate(self, count):
        return 1 / count

    def length(self, settings):
        return settings.tries

    def start(self, settings, seed):
        doors = len(CHANCES[self.game])
        return ToyState(0, np.random.default_rng(seed).random(doors) / 100, np.zeros(doors))

    def advance(self, state, settings, seed, rounds):
        values, counts, rows = state.values.copy(), state.counts.copy(), []
        for round_ in range(state.round, state.round + rounds):
            rng = np.random.default_rng([seed, TRAINING, round_])
            door = rng.integers(len(values)) if rng.random() < settings.explore else values.argmax()
            won = rng.random() < CHANCES[self.game][door]
            counts[door] += 1
            values[door] += self.rate(counts[door]) * (won - values[door])
            rows.append([won])
        return ToyState(state.round + rounds, values, counts), np.float32(rows), int(door)

    def measure(self, state, settings, seed):
        return {
            "won": proportion(int(wins(self.game, state.values, 500, [seed, MEASURING]).sum()), 500)
        }

    def baselines(self, settings):
        return {"best door": exact(max(CHANCES[self.game]))}

    def plays_as(self, state, settings, role, name):
        return state.values

    def pack(self, state):
        return {"values": state.values, "counts": state.counts}

    def unpack(self, arrays, settings, round_):
        shape = (len(CHANCES[self.game]),)
        return ToyState(
            round_, *(checked(arrays, key, np.float64, shape) for key in ("values", "counts"))
        )


class Nudge(Average):
    """A door's value moves a fixed share of the way to each result."""

    name = "nudge"

    @property
    def key(self):
        return f"nudge-{self.game}"

    def rate(self, count):
        return 0.05


AVERAGE, NUDGE, NUDGE_AT_GATES = Average("doors"), Nudge("doors"), Nudge("gates")
