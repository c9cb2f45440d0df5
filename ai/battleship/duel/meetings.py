"""Every shooter of a duel against every placer."""

from collections import ChainMap
from collections.abc import Iterable, Mapping
from itertools import product

from ai.battleship.duel.turns import DuelState
from ai.battleship.shooter.learner import score_on_curve
from ai.lab.stats import Estimate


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
