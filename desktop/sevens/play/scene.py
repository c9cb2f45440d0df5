"""A game with a person in it: what is shown of it, and what is said."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace

from ai.coursework.agent import Agent
from ai.sevens import players
from ai.sevens.agents.referee import Contestant
from ai.sevens.history import SEATS, History, Move, spell
from ai.sevens.match import BY_NETWORK, Player
from ai.sevens.model.explain import card_values
from ai.sevens.model.network import Network
from ai.sevens.rules import DRAW
from desktop.sevens.td.story import outcome

Seated = tuple[str, Contestant | None]
"""A player and its name. A person has no player."""
PERSON = "you"
YOU = 0
"""The seat that the table is seen from, also when a machine sits in it."""


@dataclass(frozen=True)
class PlayScene:
    history: History
    names: tuple[str, ...]
    """Of the players, by seat."""
    legal: tuple[int, ...] = ()
    """Your legal cards, if it is your move."""
    values: Mapping[int, float] = field(default_factory=dict)
    adviser: str = ""
    """Whose values those are."""
    hint: int | None = None
    thoughts: Mapping[int, Mapping[int, float]] | None = None
    """If its thinking is shown: by seat, the values behind a network's latest choice."""
    banner: str = ""
    notes: tuple[str, ...] = ()
    """What agents have printed."""

    def called(self, seat: int) -> str:
        return "You" if self.names[seat] == PERSON else SEATS[seat]

    def recount(self, move: Move) -> str:
        """A move as South saw it."""
        card = spell(move.card) if self.thoughts is not None or move.is_seen_by(YOU) else "a card"
        if not move.is_gift:
            return f"{self.called(move.seat)} played {card}"
        receiver = self.called(move.game.turn).replace("You", "you")
        return f"{self.called(move.seat)} gave {card} to {receiver}"


def _network(player: Contestant | None) -> Network | None:
    return player.network if isinstance(player, Player) and player.method == BY_NETWORK else None


def play_scene(
    history: History, seated: Sequence[Seated], valued: bool, thinking: bool, hint: bool
) -> PlayScene:
    """Work out what there is to show. Card values are the first network opponent's."""
    champion, winner = players.load("champion").network, history.game.winner
    notes = [f"{name} {p.note}" for name, p in seated if isinstance(p, Agent) and p.note]
    scene = PlayScene(history, tuple(name for name, _ in seated), notes=tuple(notes))
    if history.is_over:
        who = "" if winner == DRAW else scene.called(winner)
        scene = replace(scene, banner={"": "A draw", "You": "You win!"}.get(who, f"{who} wins"))
    elif not seated[history.game.mover][1]:
        advice = card_values(champion, history.view)
        best = next(iter(advice)) if hint else None
        scene = replace(scene, legal=tuple(sorted(advice)), hint=best)
        if valued:
            advisers = [(name, network) for name, p in seated if (network := _network(p))]
            name, adviser = advisers[0] if advisers else ("champion", champion)
            scene = replace(scene, values=card_values(adviser, history.view), adviser=name)
    if not thinking:
        return scene
    latest = {move.seat: move.view for move in history.moves}
    thoughts = {
        seat: card_values(network, view) if (network := _network(seated[seat][1])) else {}
        for seat, view in latest.items()
    }
    return replace(scene, thoughts=thoughts)


def announce(scene: PlayScene) -> str:
    history, game = scene.history, scene.history.game
    is_playing = scene.names[YOU] == PERSON
    if game.winner == YOU and is_playing:
        how = "Your whole hand fits, so you go out" if game.hands[YOU] else "Your last card is gone"
        return f"{how}. You win!"
    if history.is_over:
        return f"{outcome(history)}."
    if scene.hint is not None:
        return f"The champion would {'play' if game.turn == YOU else 'give'} {spell(scene.hint)}."
    last = f"{scene.recount(history.moves[-1])}. " if history.moves else ""
    if game.turn == game.mover:
        mine = "Your turn: play one of the marked cards."
        return last + (mine if scene.legal else f"{SEATS[game.mover]} is to play.")
    if game.turn == YOU and is_playing:
        return f"{last}You are stuck, so each of the others gives you a card."
    task = "Choose any card to give." if scene.legal else "It gets a card from each of the others."
    return f"{last}{SEATS[game.turn]} is stuck. {task}"
