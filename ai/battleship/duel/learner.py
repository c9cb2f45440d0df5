"""The duel: a shooter and a placer retrain against each other. A round is one side retrained.

In every round the latest shooter plays some games. If it is the placer's turn, they are on random
fleets, and a new placer learns which fleets lasted. If it is the shooter's turn, they are on the
latest placer's fleets, and a new shooter learns from their positions. Nothing makes this converge,
so every shooter also meets every placer, and both meet fixed opponents.
"""

from dataclasses import replace

import numpy as np

from ai.battleship.duel.meetings import cell, meeting
from ai.battleship.duel.settings import SIDES, DuelSettings
from ai.battleship.duel.turns import DuelState, Turn, take_turn
from ai.battleship.fleets import checked_fleets
from ai.battleship.placer.learner import cut_down
from ai.battleship.players import opponents
from ai.battleship.players.baselines import BASELINES
from ai.battleship.players.placers import Placer
from ai.battleship.players.shooters import Games, Shooter
from ai.battleship.rules import SQUARES
from ai.battleship.shooter.learner import CURVE_GAMES, score_on_curve
from ai.battleship.trees import forest as forests
from ai.battleship.trees.features import FEATURES
from ai.lab.arrays import Array, Arrays, checked
from ai.lab.errors import UserError
from ai.lab.learner import PLAYER, Curve, Learner, Preset
from ai.lab.stats import Estimate


class DuelLearner(Learner[DuelSettings, DuelState, Turn]):
    name = "duel"
    game = "battleship"
    roles = (PLAYER, "placer")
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
        return _state(opponents.shooter(settings.shooter, settings.rules), (), settings)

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
            "density_v_placer": score_on_curve(BASELINES["density"], state.rules, state.placer),
            **met,
        }

    def baselines(self, settings: DuelSettings) -> dict[str, Estimate]:
        return {"density v random": score_on_curve(BASELINES["density"], settings.rules)}

    def plays_as(
        self, state: DuelState, settings: DuelSettings, role: str, name: str
    ) -> Shooter | Placer:
        if role == PLAYER:
            return opponents.named(state.shooter, name)
        return opponents.named(state.placer, name)

    def pack(self, state: DuelState) -> Arrays:
        turns = [(SIDES.index(turn.side), turn.trained_on) for turn in state.turns]
        arrays = {"turns": np.array(turns, np.int64).reshape(-1, 2)}
        for number, turn in enumerate(state.turns):
            arrays |= {f"{number}_fleets": turn.games.fleets, f"{number}_fired": turn.games.turns}
            arrays |= forests.pack(turn.forest, f"{number}_")
        return {**arrays, **opponents.pack_shooter(state.opener)}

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
        opener = opponents.unpack_shooter(arrays, settings.shooter, settings.rules)
        return _state(opener, tuple(turns), settings)


def _state(opener: Shooter, turns: tuple[Turn, ...], settings: DuelSettings) -> DuelState:
    opener = cut_down(opener, settings.shooter_trees)
    return DuelState(opener, turns, settings.rules, settings.candidates)


DUEL = DuelLearner()
