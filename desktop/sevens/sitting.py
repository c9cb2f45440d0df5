"""A game with a person in it: what is shown of it, and what is said."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace

from ai.sevens import players
from ai.sevens.history import SEATS, History, Move, spell
from ai.sevens.insight import card_values
from ai.sevens.match import BY_NETWORK, Player
from ai.sevens.rules import DRAW
from desktop.sevens.story import outcome

Seated = tuple[str, Player]
YOU = 0


@dataclass(frozen=True)
class Sitting:
    history: History
    names: tuple[str, str]
    """Of the players in West and East."""
    legal: tuple[int, ...] = ()
    """Your legal cards, if it is your move."""
    values: Mapping[int, float] = field(default_factory=dict)
    judge: str = ""
    """Whose values those are."""
    hint: int | None = None
    thoughts: Mapping[int, Mapping[int, float]] | None = None
    """If its thinking is shown: by seat, the values behind a network's latest choice."""
    banner: str = ""


def sit(
    history: History, seated: Sequence[Seated], valued: bool, thinking: bool, hint: bool
) -> Sitting:
    """Work out what there is to show. Card values are the first network opponent's."""
    champion, winner = ("champion", players.load("champion")), history.game.winner
    sitting = Sitting(history, (seated[0][0], seated[1][0]))
    if history.is_over:
        banners = {YOU: "You win!", DRAW: "A draw"}
        sitting = replace(sitting, banner=banners.get(winner) or f"{SEATS[winner]} wins")
    elif history.game.mover == YOU:
        advice = card_values(champion[1].network, history.view)
        best = next(iter(advice)) if hint else None
        sitting = replace(sitting, legal=tuple(sorted(advice)), hint=best)
        if valued:
            name, judge = next(s for s in (*seated, champion) if s[1].method == BY_NETWORK)
            sitting = replace(sitting, values=card_values(judge.network, history.view), judge=name)
    if not thinking:
        return sitting
    latest = {move.seat: move.view for move in history.moves}
    thoughts = {
        seat: card_values(player.network, latest[seat]) if player.method == BY_NETWORK else {}
        for seat, (_, player) in enumerate(seated, 1)
        if seat in latest
    }
    return replace(sitting, thoughts=thoughts)


def recount(move: Move, reveal: bool = False) -> str:
    """A move as you saw it."""
    card = spell(move.card) if reveal or move.is_seen_by(YOU) else "a card"
    who = "You" if move.seat == YOU else SEATS[move.seat]
    if not move.is_gift:
        return f"{who} played {card}"
    return f"{who} gave {card} to {'you' if move.game.turn == YOU else SEATS[move.game.turn]}"


def announce(sitting: Sitting) -> str:
    history, game = sitting.history, sitting.history.game
    if game.winner == YOU:
        how = "Your whole hand fits, so you go out" if game.hands[YOU] else "Your last card is gone"
        return f"{how}. You win!"
    if history.is_over:
        return f"{outcome(history)}."
    if sitting.hint is not None:
        return f"The champion would {'play' if game.turn == YOU else 'give'} {spell(sitting.hint)}."
    last = f"{recount(history.moves[-1])}. " if history.moves else ""
    if game.turn == game.mover:
        mine = "Your turn: play one of the raised cards."
        return last + (mine if game.mover == YOU else f"{SEATS[game.mover]} is to play.")
    if game.turn == YOU:
        return f"{last}You are stuck, so each of the others gives you a card."
    task = "Choose any card to give." if game.mover == YOU else "It gets a card from each of you."
    return f"{last}{SEATS[game.turn]} is stuck. {task}"
