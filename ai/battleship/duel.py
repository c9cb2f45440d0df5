"""The duel: a shooter and a placer retrain against each other. A round is one side retrained.

In every round the latest shooter plays some games. If it is the placer's turn, they are on random
fleets, and a new placer learns which fleets lasted. If it is the shooter's turn, they are on the
latest placer's fleets, and a new shooter learns from their positions. Nothing makes this converge,
so every shooter also meets every placer, and both meet fixed opponents.
"""

from collections import ChainMap
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from functools import partial
from itertools import product
from typing import NamedTuple

import numpy as np

from ai.battleship import forest as forests
from ai.battleship import players
from ai.battleship.boards import met_in_play, tabulate
from ai.battleship.features import FEATURES
from ai.battleship.fleets import Purpose, checked_fleets
from ai.battleship.forest import Forest, join
from ai.battleship.growing import Shape, grow
from ai.battleship.placer import PlacerSettings, cut_down, grow_placer
from ai.battleship.placing import MAX_CANDIDATES, RANDOM, ForestPlacer, Placer
from ai.battleship.rules import RULES, SQUARES
from ai.battleship.settings import PRESETS
from ai.battleship.shooter import CURVE_GAMES, position_gap, score_on_curve
from ai.battleship.shooting import ForestShooter, Games, Shooter, gather, play
from ai.battleship.yardsticks import YARDSTICKS
from ai.lab.arrays import Array, Arrays, checked
from ai.lab.errors import UserError
from ai.lab.learner import Curve, Learner, Preset
from ai.lab.settings import Settings, setting
from ai.lab.stats import Estimate
from ai.lab.threads import share

SIDES = ("placer", "shooter")
MAX_TURNS = 40
MOST_KEPT = 30_000
"""The positions of more games would be too many to hold."""
_SHOOTER, _PLACER = PRESETS["strong"].settings, PlacerSettings()


@dataclass(frozen=True)
class DuelSettings(Settings):
    games_kept: str = setting(
        "all",
        "Train on",
        f"Whether a side learns from all its games so far, up to the newest {MOST_KEPT:,}, or only "
        "from the latest round's.",
        choices=("all", "latest"),
        live=True,
    )
    retrain: str = setting(
        "in-turns",
        "Who retrains",
        "The sides take turns, the placer first, or one of them goes again and again.",
        choices=("in-turns", *SIDES),
        live=True,
    )
    turns: int = setting(
        8, "Turns", "How many times a side is retrained in all.", within=(1, MAX_TURNS), live=True
    )
    games: int = setting(
        3000, "Games a turn", "How many games each turn adds.", within=(10, 20_000), live=True
    )
    trees: int = setting(
        20, "Trees", "How many trees each new forest has.", within=(1, 100), live=True
    )
    rows: int = setting(
        100_000,
        "Rows a tree",
        "How many rows each of a shooter's trees draws.",
        within=(100, 1_000_000),
        live=True,
    )
    candidates: int = setting(
        100,
        "Candidates",
        "How many random fleets a placer draws to pick one from.",
        within=(1, MAX_CANDIDATES),
    )
    shooter: str = setting(
        "classic", "First shooter", "A player's name, or a saved shooter or duel."
    )
    shooter_trees: int = setting(
        30,
        "First shooter's trees",
        "How many of the first shooter's trees play, if it is a forest. 0 is all of them.",
        within=(0, 5000),
    )
    rules: str = setting(
        "hit-miss", "Rules", "Whether the shooter is told which ship sank.", choices=tuple(RULES)
    )


class Turn(NamedTuple):
    """The record of a round."""

    side: str
    games: Games
    """The games that were played for it."""
    trained_on: int
    """How many games the new forest learned from."""
    forest: Forest


@dataclass(frozen=True, eq=False)
class DuelState:
    opener: Shooter
    turns: tuple[Turn, ...]
    rules: str
    candidates: int

    @property
    def round(self) -> int:
        return len(self.turns)

    @property
    def ending(self) -> str:
        if self.round >= MAX_TURNS:
            return f"A duel has at most {MAX_TURNS} turns."
        return forests.outgrown(*(turn.forest for turn in self.turns))

    @property
    def nbytes(self) -> int:
        return sum(turn.forest.nbytes + turn.games.turns.nbytes for turn in self.turns)

    @property
    def shooters(self) -> list[Shooter]:
        """Every shooter so far, oldest first."""
        grown = enumerate((turn.forest for turn in self.turns if turn.side == "shooter"), 1)
        return [self.opener, *(ForestShooter(f"shooter {n}", f, self.rules) for n, f in grown)]

    @property
    def placers(self) -> list[Placer]:
        grown = enumerate((turn.forest for turn in self.turns if turn.side == "placer"), 1)
        return [RANDOM, *(ForestPlacer(f"placer {n}", f, self.candidates) for n, f in grown)]

    @property
    def shooter(self) -> Shooter:
        return self.shooters[-1]

    @property
    def placer(self) -> Placer:
        return self.placers[-1]

    def until(self, round_: int) -> "DuelState":
        return replace(self, turns=self.turns[:round_])


def next_side(state: DuelState, settings: DuelSettings) -> str:
    if settings.retrain in SIDES:
        return settings.retrain
    return "shooter" if state.turns and state.turns[-1].side == "placer" else "placer"


def take_turn(state: DuelState, settings: DuelSettings, seed: int) -> Turn:
    side = next_side(state, settings)
    first = sum(len(turn.games.fleets) for turn in state.turns)
    hider = RANDOM if side == "placer" else state.placer
    purpose = Purpose.LABELLING if side == "placer" else Purpose.TRAINING
    fleets = hider.fleets(seed, purpose, first + np.arange(settings.games))
    new = play(state.shooter, fleets, state.rules, seed, first)

    # A shooter can learn from any game. A placer's labels have to be of fleets drawn at random.
    earlier = [turn.games for turn in state.turns if side in ("shooter", turn.side)]
    games = gather([*earlier, new]) if settings.games_kept == "all" else new
    games = Games(games.fleets[-MOST_KEPT:], games.turns[-MOST_KEPT:], games.rules)
    numbers = range(state.round * 1000, state.round * 1000 + settings.trees)
    if side == "placer":
        forest = grow_placer(games.fleets, games.shots, _PLACER.depth, _PLACER.leaf, seed, numbers)
    else:
        gap = position_gap(settings.rows, len(games.fleets))
        rows = tabulate(met_in_play(games, gap, seed, first), _SHOOTER.columns)
        shape = Shape(_SHOOTER.depth, _SHOOTER.leaf, _SHOOTER.tries, settings.rows)
        forest = join(share(partial(grow, rows, shape, seed), numbers))
    return Turn(side, new, len(games.fleets), forest)


def meeting(state: DuelState, shooter: int, placer: int) -> Estimate:
    """The mean shots that one of the duel's shooters needs for one of its placers' fleets."""
    return score_on_curve(state.shooters[shooter], state.rules, state.placers[placer])


def cell(shooter: int, placer: int) -> str:
    """The key under which `measure` reports a meeting."""
    return f"shooter_{shooter}_v_placer_{placer}"


def table(
    state: DuelState, points: Iterable[Mapping[str, Estimate]]
) -> dict[tuple[int, int], Estimate]:
    """The meetings (shooter, placer) that a curve's points have measured so far."""
    measured = ChainMap(*map(dict, points))
    pairs = product(range(len(state.shooters)), range(len(state.placers)))
    return {pair: measured[cell(*pair)] for pair in pairs if cell(*pair) in measured}


def setbacks(met: Mapping[tuple[int, int], Estimate]) -> set[tuple[int, int]]:
    """The meetings in which a shooter does clearly worse than an earlier one did."""
    return {
        (shooter, placer)
        for (shooter, placer), (earlier, same) in product(met, met)
        if same == placer
        and earlier < shooter
        and met[earlier, same].high < met[shooter, placer].low
    }


class DuelLearner(Learner[DuelSettings, DuelState, Turn]):
    name = "duel"
    noun = "turn"
    presets = {  # noqa: RUF012
        "classic": Preset(
            "All games", "Each side learns from all its games so far.", DuelSettings()
        ),
        "latest": Preset(
            "Latest games only",
            "Each side learns from the latest games alone, and forgets the rest.",
            DuelSettings(games_kept="latest"),
        ),
    }
    columns = ("shots", "trained_on")
    curve = Curve(
        "mean shots",
        f"mean shots over {CURVE_GAMES} fleets",
        {
            "mean_shots": "shooter v placer",
            "shooter_v_random": "shooter v random",
            "density_v_placer": "density v placer",
        },
        gap=1,
        growth=1.0,
    )

    def length(self, settings: DuelSettings) -> int:
        return settings.turns

    def start(self, settings: DuelSettings, seed: int) -> DuelState:
        return _state(players.shooter(settings.shooter, settings.rules), (), settings)

    def advance(
        self, state: DuelState, settings: DuelSettings, seed: int, rounds: int
    ) -> tuple[DuelState, Array, Turn]:
        done = state.round
        while state.round < done + rounds and not state.ending:
            state = replace(state, turns=(*state.turns, take_turn(state, settings, seed)))
        summaries = [(turn.games.shots.mean(), turn.trained_on) for turn in state.turns[done:]]
        return state, np.array(summaries, np.float32), state.turns[-1]

    def recall(
        self, state: DuelState, settings: DuelSettings, seed: int, round_: int
    ) -> tuple[DuelState, Turn]:
        return state.until(round_), state.turns[round_ - 1]

    def measure(self, state: DuelState, settings: DuelSettings, seed: int) -> dict[str, Estimate]:
        """The newcomer against every opponent so far. All rounds together fill the whole table."""
        shooter, placer = len(state.shooters) - 1, len(state.placers) - 1
        if state.turns and state.turns[-1].side == "shooter":
            pairs = [(shooter, other) for other in range(placer + 1)]
        else:
            pairs = [(other, placer) for other in range(shooter + 1)]
        met = {cell(*pair): meeting(state, *pair) for pair in pairs}
        return {
            "mean_shots": met[cell(shooter, placer)],
            "shooter_v_random": met.get(cell(shooter, 0)) or meeting(state, shooter, 0),
            "density_v_placer": score_on_curve(YARDSTICKS["density"], state.rules, state.placer),
            **met,
        }

    def baselines(self, settings: DuelSettings) -> dict[str, Estimate]:
        return {"density v random": score_on_curve(YARDSTICKS["density"], settings.rules)}

    def pack(self, state: DuelState) -> Arrays:
        turns = [(SIDES.index(turn.side), turn.trained_on) for turn in state.turns]
        arrays = {"turns": np.array(turns, np.int64).reshape(-1, 2)}
        for number, turn in enumerate(state.turns):
            arrays |= {f"{number}_fleets": turn.games.fleets, f"{number}_fired": turn.games.turns}
            arrays |= forests.pack(turn.forest, f"{number}_")
        return {**arrays, **players.pack_shooter(state.opener)}

    def unpack(self, arrays: Arrays, settings: DuelSettings, round_: int) -> DuelState:
        turns = []
        listed = checked(arrays, "turns", np.int64, (round_, 2), (0, np.inf)).tolist()
        for number, (side, trained_on) in enumerate(listed):
            fleets = checked_fleets(arrays, f"{number}_fleets")
            shape = (len(fleets), SQUARES)
            fired = checked(arrays, f"{number}_fired", np.uint8, shape, (0, SQUARES))
            if side >= len(SIDES) or not len(fleets):
                raise UserError(f"turn {number + 1} has no side or no games")
            limits = (SQUARES, SQUARES) if SIDES[side] == "placer" else (FEATURES, 1)
            forest = forests.unpack(arrays, *limits, f"{number}_")
            turns.append(
                Turn(SIDES[side], Games(fleets, fired, settings.rules), trained_on, forest)
            )
        opener = players.unpack_shooter(arrays, settings.shooter, settings.rules)
        return _state(opener, tuple(turns), settings)


def _state(opener: Shooter, turns: tuple[Turn, ...], settings: DuelSettings) -> DuelState:
    opener = cut_down(opener, settings.shooter_trees)
    return DuelState(opener, turns, settings.rules, settings.candidates)


DUEL = DuelLearner()
