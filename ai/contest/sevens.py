"""Sevens for any players: networks, yardsticks and students' agents."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from ai.contest.agent import Agent, AgentFile
from ai.contest.arena import Snapshot, Source
from ai.lab.arrays import Array
from ai.lab.chance import new_stream
from ai.lab.stats import Estimate, proportion
from ai.lab.verdicts import Scale
from ai.sevens import coach, logs, match, players
from ai.sevens.cards import NAMES, cards_in
from ai.sevens.history import History, log_entry
from ai.sevens.match import FROM_OUTSIDE, MATCH_GAME, Player, Result, Sheet
from ai.sevens.rules import UNDECIDED, Game, legal_cards, shuffle_deck

Contestant = Player | Agent
Made = tuple[int, int, int]
"""A move: the mover, the seat whose turn it was, and the card."""


def load(source: Source) -> Contestant:
    if isinstance(source, AgentFile):
        return Agent(source)
    if isinstance(source, Snapshot):
        return players.from_network(source.state.network)
    return players.load(source)


def view_for_agent(game: Game, moves: Iterable[Made]) -> dict[str, object]:
    """All that the mover may know, with cards as text."""
    seat, giving, history = game.mover, game.mover != game.turn, []
    for mover, turn, card in [*moves, (seat, game.turn, -1)]:
        if mover == (turn + 1) % 3:
            history.append({"seat": turn, "action": "stuck", "card": None, "to": None})
        if card >= 0:
            action, to = ("play", None) if mover == turn else ("give", turn)
            seen = NAMES[card] if to is None or seat in (mover, turn) else None
            history.append({"seat": mover, "action": action, "card": seen, "to": to})
    sets = {
        "hand": game.hands[seat],
        "table": game.table,
        "legal": legal_cards(game.hands[seat], game.table, giving),
    }
    view: dict[str, object] = {
        key: [NAMES[c] for c in cards_in(cards)] for key, cards in sets.items()
    }
    sizes = [hand.bit_count() for hand in game.hands]
    return view | {"giving": giving, "seat": seat, "hand_sizes": sizes, "history": history}


def ask(agent: Agent, game: Game, moves: Sequence[Made], which: str) -> int:
    view, position = view_for_agent(game, moves), f"at move {len(moves) + 1} of {which}"
    answer, legal = agent.ask(view, position), view["legal"]
    assert isinstance(legal, list)
    if answer.upper() not in legal:
        raise agent.fault(f"chose '{answer}' {position}, where only {' '.join(legal)} was legal")
    return NAMES.index(answer.upper())


def reply(contestant: Contestant, history: History, seed: int) -> int:
    """The mover's card in a game with a person."""
    if not isinstance(contestant, Agent):
        return coach.reply(contestant, history, seed)
    moves = [(made.seat, made.game.turn, made.card) for made in history.moves]
    return ask(contestant, history.game, moves, "this game")


def play_match(
    player: Contestant,
    rival: Contestant,
    games: int,
    seed: int,
    log: list[logs.Entry] | None = None,
) -> Iterator[Result]:
    """The result so far, again and again. Agents meet the same deals as any other player."""
    if not (isinstance(player, Agent) or isinstance(rival, Agent)):
        yield from match.play_match(player, rival, games, seed)
        if log is not None:
            log += logs.match_log(player, rival, games, seed)
        return
    first, second = (Player(FROM_OUTSIDE) if isinstance(c, Agent) else c for c in (player, rival))
    sheet, winners = Sheet.blank(first, second), np.empty(games, np.int8)
    for number in range(games):
        stream = new_stream(seed, MATCH_GAME, number)
        shuffle_deck(sheet.deck, stream)
        game, made = match.play_on((first, second), number % 3, stream, sheet, 0)
        while game.winner == UNDECIDED:
            agent = player if game.mover == number % 3 else rival
            assert isinstance(agent, Agent)
            moves = [row[:3] for row in sheet.moves[:made].tolist()]
            sheet.moves["card"][made] = ask(agent, game, moves, f"game {number + 1}")
            game, made = match.play_on((first, second), number % 3, stream, sheet, made + 1)
        winners[number] = game.winner
        if log is not None:
            log.append(log_entry(sheet.deck, sheet.moves["card"][:made], game.winner))
        yield Result(winners[: number + 1], sheet.bins)


@dataclass
class SevensArena:
    games: int
    seed: int
    against: Source = "heuristic"
    scale = Scale("games won", percent=True)
    is_sampled = True
    function = "choose"
    yardsticks = ("random", "heuristic", "classic", "champion")

    @staticmethod
    def options() -> Mapping[str, Sequence[str]]:
        return {"against": ("heuristic", "random", "classic", "champion")}

    @staticmethod
    def model(snapshot: Snapshot) -> Mapping[str, object]:
        return players.as_json(players.from_network(snapshot.state.network))

    def play(self, source: Source) -> Iterator[tuple[Array, str]]:
        player = load(source)
        for result in play_match(player, load(self.against), self.games, self.seed):
            yield result.won, player.note if isinstance(player, Agent) else ""

    def score(self, results: Array) -> Estimate:
        return proportion(int(results.sum()), len(results))
