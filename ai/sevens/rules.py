"""The rules of three-player Sevens. A `Game` is a value: a move gives a new one."""

from typing import NamedTuple

from ai.compile.kernel import inner
from ai.lab.arrays import Array
from ai.lab.rng import Stream, shuffle
from ai.sevens.cards import HIGH, LOW, SEVEN, SEVENS

DRAW = 3
UNDECIDED = -1
STUCK_LIMIT = 60
MAX_MOVES = 52 * 2 * STUCK_LIMIT
"""No game is longer: fewer than 60 stuck turns, of two gifts each, follow any card."""


class Game(NamedTuple):
    """The whole truth, which no player is shown."""

    hands: tuple[int, int, int]
    table: int
    turn: int
    """The seat whose turn it is."""
    mover: int
    """The seat that chooses a card now: not `turn` if that one is stuck and gets gifts."""
    stuck: int
    """How many turns in a row have been stuck."""
    winner: int
    """A seat, DRAW or UNDECIDED."""


@inner
def next_seat(seat: int) -> int:
    return 0 if seat == 2 else seat + 1


@inner
def fitting(table: int) -> int:
    """The sevens, and every card whose inner neighbour is on the table."""
    return SEVENS | (table << 1 & HIGH) | (table >> 1 & LOW)


@inner
def can_go_out(hand: int, table: int) -> bool:
    """Whether the whole hand could be laid down in one run."""
    return hand & ~fitting(table | hand) == 0


@inner
def legal_cards(hand: int, table: int, giving: bool) -> int:
    if giving:
        return hand
    return hand & fitting(table) if table else hand & 1 << SEVEN


@inner
def _toggled(hands: tuple[int, int, int], seat: int, cards: int) -> tuple[int, int, int]:
    """The hands with these cards taken from, or added to, one of them."""
    return (
        hands[0] ^ (cards if seat == 0 else 0),
        hands[1] ^ (cards if seat == 1 else 0),
        hands[2] ^ (cards if seat == 2 else 0),
    )


@inner
def _begin_turn(hands: tuple[int, int, int], table: int, turn: int, stuck: int) -> Game:
    if can_go_out(hands[turn], table):
        return Game(hands, table, turn, turn, stuck, turn)
    if hands[turn] & fitting(table):
        return Game(hands, table, turn, turn, 0, UNDECIDED)
    winner = DRAW if stuck + 1 == STUCK_LIMIT else UNDECIDED
    return Game(hands, table, turn, next_seat(turn), stuck + 1, winner)


@inner
def shuffle_deck(deck: Array, stream: Stream) -> None:
    for card in range(52):
        deck[card] = card
    shuffle(stream, deck)


@inner
def deal(deck: Array) -> Game:
    """Seventeen cards each. The last goes to the holder of 7H, who starts."""
    hands, first = (0, 0, 0), 0
    for place in range(51):
        hands = _toggled(hands, place // 17, 1 << deck[place])
        if deck[place] == SEVEN:
            first = place // 17
    return _begin_turn(_toggled(hands, first, 1 << deck[51]), 0, first, 0)


@inner
def move(game: Game, card: int) -> Game:
    """The game after the mover plays or gives a legal card."""
    hands = _toggled(game.hands, game.mover, 1 << card)
    if game.mover == game.turn:
        return _begin_turn(hands, game.table | 1 << card, next_seat(game.turn), 0)
    hands = _toggled(hands, game.turn, 1 << card)
    if hands[game.mover] == 0:
        return Game(hands, game.table, game.turn, game.mover, game.stuck, game.mover)
    if next_seat(game.mover) != game.turn:
        return Game(hands, game.table, game.turn, next_seat(game.mover), game.stuck, UNDECIDED)
    return _begin_turn(hands, game.table, next_seat(game.turn), game.stuck)


@inner
def reward(winner: int, seat: int) -> float:
    return 1 / 3 if winner == DRAW else 1.0 if winner == seat else 0.0


@inner
def winner_of(deck: Array, cards: Array) -> int:
    """Who has won after these legal moves."""
    game = deal(deck)
    for card in cards:
        game = move(game, card)
    return game.winner
