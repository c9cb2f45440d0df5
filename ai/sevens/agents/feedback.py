"""An agent's games of Sevens as boards, with the champion's opinion of each of its moves."""

from collections.abc import Mapping

import numpy as np

from ai.compile.kernel import kernel
from ai.coursework.boards import Cell, Look, Position
from ai.lab.arrays import Array
from ai.lab.rng import new_stream
from ai.sevens import coach, players
from ai.sevens.coach import MoveReview
from ai.sevens.history import History, Move, spell
from ai.sevens.match import MATCH_GAME
from ai.sevens.model.network import Activity, Network, best_card, logit, sigmoid
from ai.sevens.observation import Memories, afterstate, forget, observe, remember
from ai.sevens.rules import DRAW, Game, deal, move, shuffle_deck

KEY = {Look.MARKED: "in your hand", Look.USED: "on the table", Look.EMPTY: "elsewhere"}


@kernel
def _worst_cost(
    adviser: Network, seed: int, number: int, cards: Array, memories: Memories, activity: Activity
) -> float:
    """The most win chance that one move of the measured seat gave away in a match's game."""
    deck, worst = np.empty(52, np.int64), 0.0
    shuffle_deck(deck, new_stream(seed, MATCH_GAME, number))
    forget(memories)
    game = deal(deck)
    for card in cards:
        if game.mover == number % 3:
            view = observe(game, memories)
            best = best_card(adviser, view, activity)
            if best != card:
                chance = sigmoid(logit(adviser, afterstate(view, card), activity))
                worst = max(
                    worst, sigmoid(logit(adviser, afterstate(view, best), activity)) - chance
                )
        remember(memories, game, card)
        game = move(game, card)
    return worst


def costliest_first(seed: int, games: Mapping[int, bytes]) -> list[int]:
    adviser = players.load("champion").network
    scratch = Memories.blank(), Activity.blank(adviser.hidden)

    def cost(number: int) -> float:
        return _worst_cost(adviser, seed, number, np.array([*games[number]], np.int64), *scratch)

    return sorted(games, key=cost, reverse=True)


def _board(game: Game, seat: int, marks: Mapping[int, Look]) -> list[list[Cell]]:
    def cell(card: int) -> Cell:
        is_held, is_down = game.hands[seat] >> card & 1, game.table >> card & 1
        look = Look.MARKED if is_held else Look.USED if is_down else Look.EMPTY
        return Cell(spell(card), marks.get(card, look))

    return [[cell(card) for card in range(ace, ace + 13)] for ace in range(0, 52, 13)]


def _who(other: int, seat: int) -> str:
    return ("you", "the next player", "the previous player")[(other - seat) % 3]


def _own_move(title: str, made: Move, verdict: MoveReview) -> Position:
    verb, to = (
        ("gave", f" to {_who(made.game.turn, made.seat)}") if made.is_gift else ("played", "")
    )
    text = f"You {verb} {spell(made.card)}{to}, which left a {verdict.chance:.0%} chance to win."
    marks = {made.card: Look.NOW}
    if verdict.cost >= 0.01:
        marks = {made.card: Look.CHOSEN, verdict.best: Look.BETTER}
        text += f" The champion prefers {spell(verdict.best)}, for {verdict.best_chance:.0%}."
    cost = verdict.cost if len(marks) > 1 else 0
    return Position(title, _board(made.game, made.seat, marks), text, KEY, cost)


def _other_move(title: str, made: Move, seat: int) -> Position:
    is_seen = made.is_seen_by(seat)
    card = spell(made.card) if is_seen else "a card"
    deed = f"gave {card} to {_who(made.game.turn, seat)}" if made.is_gift else f"played {card}"
    board = _board(made.game, seat, {made.card: Look.NOW} if is_seen else {})
    return Position(title, board, f"{_who(made.seat, seat).capitalize()} {deed}.", KEY)


def replay(seed: int, number: int, cards: bytes) -> list[Position]:
    """A match's game as its measured seat saw it."""
    seat = number % 3
    history = History.of(History.dealt(new_stream(seed, MATCH_GAME, number)).deck, cards)
    verdicts = {v.number: v for v in coach.review(history, seat, players.load("champion").network)}
    positions = []
    for index, made in enumerate(history.moves):
        title, verdict = f"Game {number + 1}, move {index + 1}", verdicts.get(index)
        positions.append(
            _own_move(title, made, verdict) if verdict else _other_move(title, made, seat)
        )
    game = history.game
    if not history.is_over:
        title, task = f"move {len(cards) + 1}", "play" if game.mover == game.turn else "give"
        ending = f"Your agent failed here, when it had to {task} a card."
    else:
        title = "the end"
        ending = (
            "A draw." if game.winner == DRAW else f"{_who(game.winner, seat).capitalize()} won."
        )
    return [
        *positions,
        Position(f"Game {number + 1}, {title}", _board(game, seat, {}), ending, KEY),
    ]
