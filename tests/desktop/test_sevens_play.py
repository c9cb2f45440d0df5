import itertools

import numpy as np
import pytest

from ai.sevens.cards import cards_in
from ai.sevens.history import spell
from ai.sevens.rules import fitting
from desktop.views.play import TRAINED
from tests.desktop.driving import click, click_spot, press, settle, show, spots, wait_until
from tests.desktop.test_sevens_train import written_on


@pytest.fixture
def view(window, monkeypatch):
    seeds = itertools.count(1)
    monkeypatch.setattr("desktop.sevens.play.view.secrets.randbits", lambda _: next(seeds))
    return your_move(show(window, "sevens", "play"))


def your_move(view):
    wait_until(lambda: view.scene.legal or view.scene.history.is_over)
    settle()
    return view


def play_to_the_end(view):
    while not your_move(view).scene.history.is_over:
        click_spot(view.table, spell(view.scene.legal[0]))
    return view.scene.history


def test_games_are_played_to_their_end_by_clicks_with_gifts_and_going_out(view):
    games = []
    for _ in range(3):
        games.append(play_to_the_end(view))
        assert view.scene.banner
        click(view.new_button)
    assert any(move.is_gift and move.seat == 0 for game in games for move in game.moves)
    assert any(game.game.hands[game.game.winner] for game in games)
    wins = [sum(game.game.winner == seat for game in games) for seat in range(3)]
    assert view.score.text() == "You {} · West {} · East {}".format(*wins)


def test_the_winner_lays_its_run_down_and_holds_no_card(view, monkeypatch):
    while not (history := play_to_the_end(view)).last_run:
        click(view.new_button)
    winner, run = history.game.winner, history.last_run
    assert sorted(run) == cards_in(history.game.hands[winner])
    assert all(fitting(history.laid_down(n).table) >> card & 1 for n, card in enumerate(run))
    for flown in (0, 1, len(run)):
        view.table.progress = (flown + 0.5) / (1 + len(run))
        texts = written_on(view.table, monkeypatch)
        assert view.scene.banner not in texts
        who = view.scene.called(winner)
        assert any(t.startswith(who) and f"· {len(run) - flown} card" in t for t in texts)
    view.table.progress = 1
    texts = written_on(view.table, monkeypatch)
    assert view.scene.banner in texts
    assert any(t.startswith(view.scene.called(winner)) and "· 0 cards" in t for t in texts)


def test_a_game_can_be_played_by_keys_alone(window, view):
    for _ in range(400):
        if your_move(view).scene.history.is_over:
            break
        press(window, "Enter")
    assert view.scene.history.is_over


def test_an_illegal_card_changes_nothing_and_says_why(view):
    history = view.scene.history
    card = next(c for c in cards_in(history.game.hands[0]) if c not in view.scene.legal)
    click_spot(view.table, spell(card))
    assert view.scene.history is history
    assert "does not fit" in view.sentence.text() or "start with" in view.sentence.text()


def test_values_hints_and_hidden_cards_wait_until_asked_for(window, view):
    assert (view.scene.values, view.scene.hint, view.scene.thoughts) == ({}, None, None)
    click(view.values)
    assert set(view.scene.values) == set(view.scene.legal)
    press(window, "H")
    assert view.scene.hint == max(view.scene.values, key=view.scene.values.get)
    click(view.thinking)
    assert "revealed" in view.table.note


def test_undo_goes_back_to_your_last_move(view):
    before = view.scene.history.game
    click_spot(view.table, spell(view.scene.legal[0]))
    click(your_move(view).undo_button)
    assert view.scene.history.game == before


def test_the_trained_opponent_is_the_network_where_the_timeline_stands(window, view):
    trainer = show(window, "sevens").trainer
    for round_ in (300, 120):
        trainer.seek(round_)
        settle()
    show(window, "sevens", "play").choices[2].pick(TRAINED)
    settle()
    assert view.scene.names[2] == "yours after 120 games"
    assert np.array_equal(
        view._seated[2][1].network.weights, trainer.place.moment.state.network.weights
    )


def test_the_review_lists_the_costliest_moves_and_plays_on_from_one(view):
    history = play_to_the_end(view)
    click(view.review)
    panels = view.review_panels
    click_spot(panels.costliest, spots(panels.costliest)[1])
    review = panels.costliest.scene
    assert review.chosen.cost == sorted(verdict.cost for verdict in review.verdicts)[-2]
    assert spell(review.chosen.best) in view.sentence.text()
    click(panels.resume)
    assert view.scene.history.game == history.moves[review.chosen.number].game
    assert view.table.isVisible()


def test_a_refused_player_is_not_named_in_the_bar(view, tmp_path, monkeypatch):
    (broken := tmp_path / "broken.py").write_text("def choose(:")
    monkeypatch.setattr("desktop.base.dialogs.file_to_open", lambda *_: broken)
    choice = view.choices[1]
    choice.pick("heuristic")
    settle()
    next(each for each in choice.menu().actions() if each.text().startswith("An agent")).trigger()
    settle()
    assert "syntax error" in view.sentence.text() and choice.value == "heuristic"
