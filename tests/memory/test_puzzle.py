from collections import defaultdict

import pytest

from ai.lab.errors import UserError
from ai.memory.evolution.learner import MEMORY
from ai.memory.play import Race, swapped, toggled, unfamiliar, weakness
from ai.memory.puzzle import PUZZLES, Case, Puzzle, all_cases
from ai.memory.surgery import evaluate
from tests.reference import memory as reference

REMEMBERED = {
    "no memory": lambda deal, shown: None,
    "positions only": lambda deal, shown: shown,
    "first card only": lambda deal, shown: (shown[0], deal[shown[0]]),
    "perfect": lambda deal, shown: tuple((card, deal[card]) for card in shown),
}


def best_score(cards, delay, remember):
    """Try every first pick for each memory, and every second pick for each rank it turns up."""
    deals_by_memory = defaultdict(list)
    for deal, shown, _ in reference.cases(cards, delay):
        deals_by_memory[remember(deal, shown)].append(deal)

    def wins(deals, first):
        others = [card for card in range(cards) if card != first]
        return sum(
            max(sum(deal[first] == deal[second] == rank for deal in deals) for second in others)
            for rank in range(cards // 2)
        )

    return sum(
        max(wins(deals, first) for first in range(cards)) for deals in deals_by_memory.values()
    )


@pytest.mark.parametrize("preset", PUZZLES)
def test_the_lines_on_the_curve_are_the_best_scores_by_enumeration(preset):
    settings = MEMORY.presets[preset].settings
    cards, delay = settings.puzzle.cards, settings.delay
    lines = {label: line.value for label, line in MEMORY.baselines(settings).items()}
    assert lines == {label: best_score(cards, delay, keep) for label, keep in REMEMBERED.items()}
    assert list(all_cases(settings.puzzle)) == reference.cases(cards, delay)


def test_the_known_counts():
    assert list(Puzzle().ceilings().values()) == [16, 24, 32, 48]
    assert len(all_cases(PUZZLES["six-cards"])) == 4320


@pytest.mark.parametrize("cards", [4, 6])
def test_following_the_hints_wins_every_deal(cards):
    race = Race.deal(Puzzle(cards), seed=1)
    while not race.over:
        race = race.next_turn() if len(race.picked) == 2 else race.pick(race.hint()[0])
    assert race.results == [True] * 5


def test_illegal_picks_are_refused_with_a_reason():
    race = Race((Case((0, 1, 0, 1), (0, 1)),) * 2).pick(0)
    for illegal in (lambda: race.pick(0), lambda: race.pick(4), race.next_turn):
        with pytest.raises(UserError):
            illegal()
    assert race.pick(1).results == [False]
    assert race.pick(1).undo() == race
    with pytest.raises(UserError, match="both picks"):
        race.pick(2).pick(1)


def test_the_dealer_is_told_when_a_case_is_outside_the_puzzle():
    case = Case((0, 0, 1, 1), (0, 2))
    assert not unfamiliar(Puzzle(), case)
    assert not unfamiliar(Puzzle(), toggled(toggled(case, 0), 1))
    assert "each rank" in unfamiliar(Puzzle(), swapped(case, 1, 2))
    assert "wait" in unfamiliar(Puzzle(), case._replace(wait=1))


def test_the_champions_weakness_is_a_longer_wait(champion):
    case = weakness(champion)
    assert case.wait == 1
    assert evaluate(champion, cases=[case, case._replace(wait=0)]).games.won.tolist() == [
        False,
        True,
    ]
