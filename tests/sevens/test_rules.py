import random

import pytest
from hypothesis import given
from hypothesis import strategies as st

from ai.lab.errors import UserError
from ai.sevens.baselines import heuristic_card
from ai.sevens.cards import NAMES, SEVEN, card_set, cards_in
from ai.sevens.editor import toggle_card
from ai.sevens.history import History
from ai.sevens.observation import legal_actions
from ai.sevens.rules import DRAW, UNDECIDED, Game, move
from tests.reference import sevens as slow

decks = st.permutations(range(52))


def named(text):
    return card_set(NAMES.index(name) for name in text.split())


@given(decks, st.integers(0, 10**6))
def test_random_games_agree_with_the_plain_rules(deck, seed):
    rng, history, plain = random.Random(seed), History.of(deck), slow.Game(deck)
    while not plain.over:
        assert (history.game.mover, history.game.turn) == (plain.mover, plain.turn)
        assert cards_in(legal_actions(history.view)) == plain.legal()
        assert heuristic_card(history.view) == slow.heuristic(plain)
        card = rng.choice(plain.legal())
        history = history.then(card)
        plain.move(card)
        assert history.game.hands == tuple(map(card_set, plain.hands))
    assert history.game.winner == (DRAW if plain.winner is None else plain.winner)


def test_the_last_card_goes_to_seat_0_if_it_is_the_seven_of_hearts():
    game = History.of([card for card in range(52) if card != SEVEN] + [SEVEN]).game
    assert (game.mover, game.hands[0].bit_count()) == (0, 18)


def test_giving_the_last_card_away_wins():
    game = Game((named("KH"), named("AH"), named("6H 2H")), named("7H"), 0, 1, 1, UNDECIDED)
    assert move(game, NAMES.index("AH")).winner == 1


@pytest.mark.parametrize(("stuck", "winner"), [(58, UNDECIDED), (59, DRAW)])
def test_the_sixtieth_stuck_turn_is_a_draw(stuck, winner):
    hands = (named("KH"), named("AH"), named("6H 2H 3H"))
    assert (
        move(Game(hands, named("7H"), 0, 2, stuck, UNDECIDED), NAMES.index("2H")).winner == winner
    )


def test_an_illegal_card_is_refused_with_its_reason():
    history = History.of([*range(0, 52, 3), *range(1, 52, 3), *range(2, 52, 3)])
    with pytest.raises(UserError, match="start with 7♥"):
        history.then(0)
    with pytest.raises(UserError, match="not in the hand"):
        history.then(1)
    with pytest.raises(UserError, match="2♥ does not fit yet: 3♥"):
        history.then(SEVEN).then(1)


@given(decks, st.integers(0, 25), st.lists(st.integers(0, 51), max_size=60))
def test_the_editor_makes_only_possible_positions(deck, moves, clicks):
    history = History.of(deck)
    while len(history.moves) < moves and not history.is_over:
        history = history.then(heuristic_card(history.view))
    view = history.choice_near(moves)
    for card in clicks:
        try:
            view = toggle_card(view, card)
        except UserError:
            continue
        sizes = view.hand.bit_count(), view.next.size, view.previous.size
        assert min(sizes) > 0
        assert sum(sizes) + view.table.bit_count() == 52
        assert not view.hand & view.table
        assert legal_actions(view)
        assert view.giving or not slow.can_go_out(cards_in(view.hand), cards_in(view.table))
