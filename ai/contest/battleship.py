"""Battleship for any shooters: forests, yardsticks and students' agents."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from ai.battleship import export, players, study
from ai.battleship.rules import HIDDEN, HIT, RULES, SHIP_NAMES, SQUARE_NAMES, SQUARES, WATER, View
from ai.battleship.shooting import Games, Shooter, caveat
from ai.contest.agent import Agent, AgentFile
from ai.contest.arena import Snapshot, Source
from ai.lab.arrays import Array
from ai.lab.errors import UserError
from ai.lab.learner import choose
from ai.lab.stats import Estimate, mean
from ai.lab.verdicts import Scale

_NAMES = np.array(SQUARE_NAMES, object)


def view_for_agent(view: View) -> dict[str, list[str]]:
    """All that a shooter may know. Shots and sinkings are in the order that they happened."""
    order = np.argsort(view.turns, kind="stable")
    kinds = {"hits": HIT, "misses": WATER, "hidden": HIDDEN}
    seen = {key: _NAMES[order[view.squares[order] == kind]].tolist() for key, kind in kinds.items()}
    sunk = sorted(
        (view.turns[square], ship) for ship, square in enumerate(view.sank) if square >= 0
    )
    return seen | {"sunk": [SHIP_NAMES[ship] for _, ship in sunk]}


class AgentShooter:
    """An agent as a `Shooter`: its map has a 1 on the square that it chose."""

    gives_chances = False

    def __init__(self, file: AgentFile) -> None:
        self.agent = Agent(file)
        self.name = self.agent.name

    def scores(self, views: View, luck: Array) -> Array:
        scores = np.zeros((len(luck), SQUARES))
        for game, parts in enumerate(zip(*views, strict=True)):
            view = view_for_agent(View(*parts))
            hits = " ".join(view["hits"]) or "none"
            position = f"at shot {SQUARES - len(view['hidden']) + 1} (hits so far: {hits})"
            answer = self.agent.ask(view, position)
            if answer.upper() not in view["hidden"]:
                why = "was fired at before" if answer.upper() in SQUARE_NAMES else "is not a square"
                raise self.agent.fault(f"chose '{answer}', which {why}, {position}")
            scores[game, SQUARE_NAMES.index(answer.upper())] = 1
        return scores


def load(source: Source, rules: str) -> Shooter:
    choose(RULES, rules, "rule set")
    if isinstance(source, AgentFile):
        return AgentShooter(source)
    if not isinstance(source, Snapshot):
        return players.shooter(source, rules)
    shooter: Shooter = source.state.shooter
    return shooter


def remark(shooter: Shooter, rules: str) -> str:
    """What an agent has printed, or that a forest was trained under other rules."""
    return shooter.agent.note if isinstance(shooter, AgentShooter) else caveat(shooter, rules)


def evaluate(shooter: Shooter, fleets: Array, rules: str, seed: int) -> Iterator[Games]:
    """An agent plays one game at a time, so that it may keep notes between its shots."""
    return study.evaluate(
        shooter, fleets, rules, seed, 1 if isinstance(shooter, AgentShooter) else 256
    )


@dataclass
class BattleshipArena:
    games: int
    seed: int
    rules: str = "hit-miss"
    placer: Source = "random"
    scale = Scale("mean shots", lower_is_better=True)
    is_sampled = True
    function = "shoot"
    yardsticks = ("random", "hunt", "density", "posterior")

    def __post_init__(self) -> None:
        self.rules = str(self.rules).strip().lower()
        choose(RULES, self.rules, "rule set")

    @staticmethod
    def options() -> Mapping[str, Sequence[str]]:
        return {"rules": tuple(RULES), "placer": tuple(players.PLACERS)}

    @staticmethod
    def model(snapshot: Snapshot) -> Mapping[str, object]:
        state = snapshot.state
        return export.as_json(
            state.placer if snapshot.run.learner.name == "placer" else state.shooter
        )

    @cached_property
    def fleets(self) -> Array:
        if isinstance(self.placer, AgentFile):
            raise UserError("An agent can shoot, but not hide a fleet. Choose another placer.")
        placer = self.placer
        hider = placer.state.placer if isinstance(placer, Snapshot) else players.placer(placer)
        return study.fresh_fleets(self.games, self.seed, hider)

    def play(self, source: Source) -> Iterator[tuple[Array, str]]:
        shooter = load(source, self.rules)
        for games in evaluate(shooter, self.fleets, self.rules, self.seed):
            yield games.shots, remark(shooter, self.rules)

    def score(self, results: Array) -> Estimate:
        return mean(results)
