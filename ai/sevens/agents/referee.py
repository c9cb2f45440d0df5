"""The referee of games with students' agents. It tells each only what its seat may know."""

from pathlib import Path

import numpy as np

from ai.compile.kernel import count_bits, inner, kernel
from ai.coursework.agent import Agent, AgentError
from ai.lab.arena import AgentFile
from ai.lab.arrays import Array
from ai.lab.rng import Stream, new_stream
from ai.sevens.agents import adapter
from ai.sevens.agents.adapter import FIELDS, UNSEEN
from ai.sevens.cards import NAMES, cards_in
from ai.sevens.history import History
from ai.sevens.match import FROM_OUTSIDE, MATCH_GAME, Player, Workspace, play_on
from ai.sevens.model.inputs import MAX_ACTIVE
from ai.sevens.model.network import Activity, Network
from ai.sevens.observation import Memories
from ai.sevens.rules import MAX_MOVES, UNDECIDED, Game, legal_cards, shuffle_deck

ADAPTER = Path(adapter.__file__)
Contestant = Player | Agent
_CARDS = {name.encode(): card for card, name in enumerate(NAMES)}


@inner
def _write_request(game: Game, legal: int, moves: Array, made: int, request: Array) -> None:
    seat = game.mover
    for suit in range(4):
        request[suit] = game.hands[seat] >> 13 * suit & 0x1FFF
        request[4 + suit] = game.table >> 13 * suit & 0x1FFF
        request[8 + suit] = legal >> 13 * suit & 0x1FFF
    request[12], request[13] = seat, game.turn
    for other in range(3):
        request[14 + other] = count_bits(game.hands[other])
    for number in range(made):
        mover, turn, card = moves[number]["mover"], moves[number]["turn"], moves[number]["card"]
        is_seen = mover == turn or seat != 3 - mover - turn
        request[FIELDS + number] = 64 * (3 * mover + turn) + (card if is_seen else UNSEEN)


@kernel
def _advance(
    seat: int,
    made: int,
    stream: Stream,
    first: int,
    second: int,
    kind: int,
    weights: Array,
    output: Array,
    deck: Array,
    moves: Array,
    request: Array,
) -> tuple[int, int, int, int]:
    """Play up to an agent's move and write its request: the winner, mover, moves and legal cards.

    The arguments are plain, because numba takes longer to read a named tuple than to play a game.
    """
    network = Network(kind, weights, output)
    memories = Memories(np.empty((3, 3), np.int64), np.empty(3, np.int64), np.empty(3, np.int64))
    activity = Activity(np.empty(MAX_ACTIVE, np.uint16), np.empty(weights.shape[1], np.float32))
    workspace = Workspace(deck, moves, np.empty((0, 3)), memories, activity)
    game, made = play_on(
        (Player(first, network), Player(second, network)), seat, stream, workspace, made
    )
    legal = legal_cards(game.hands[game.mover], game.table, game.mover != game.turn)
    _write_request(game, legal, moves, made, request)
    return game.winner, game.mover, made, legal


class Referee:
    """One player against two of another. At least one of them is an agent."""

    def __init__(self, player: Contestant, rival: Contestant) -> None:
        self._player, self._rival = player, rival
        first, second = (
            Player(FROM_OUTSIDE) if isinstance(c, Agent) else c for c in (player, rival)
        )
        network = second.network if isinstance(player, Agent) else first.network
        self.workspace = workspace = Workspace.blank(first, second)
        self._cards, self._request = workspace.moves["card"], bytearray(2 * (FIELDS + MAX_MOVES))
        request = np.frombuffer(self._request, np.uint16)
        self._table = (
            first.method,
            second.method,
            *network,
            workspace.deck,
            workspace.moves,
            request,
        )

    def play(self, seed: int, number: int, moves: bytearray) -> int:
        """The winner of a match's game. Its cards go into `moves`, also if an agent fails."""
        seat, stream = number % 3, new_stream(seed, MATCH_GAME, number)
        shuffle_deck(self.workspace.deck, stream)
        winner, mover, made, legal = _advance(seat, 0, stream, *self._table)
        try:
            while winner == UNDECIDED:
                agent = self._player if mover == seat else self._rival
                self._cards[made] = self._ask(agent, made, legal)
                winner, mover, made, legal = _advance(seat, made + 1, stream, *self._table)
        except AgentError as error:
            raise error.at(f"at move {made + 1} of game {number + 1}") from None
        finally:
            moves.extend(self._cards[:made].tolist())
        return winner

    def reply(self, history: History) -> int:
        """An agent's card at any point of a game. It has to be both of the players."""
        made = len(history.moves)
        self.workspace.deck[:], self._cards[:made] = history.deck, [m.card for m in history.moves]
        *_, legal = _advance(0, made, new_stream(0, 0, 0), *self._table)
        try:
            return self._ask(self._player, made, legal)
        except AgentError as error:
            raise error.at(f"at move {made + 1} of this game") from None

    def _ask(self, agent: Contestant, made: int, legal: int) -> int:
        assert isinstance(agent, Agent)
        answer = agent.ask(self._request[: 2 * (FIELDS + made)])
        card = _CARDS.get(answer.upper(), UNSEEN)
        if not legal >> card & 1:
            chosen, allowed = (
                answer[:80].decode(errors="replace"),
                (NAMES[c] for c in cards_in(legal)),
            )
            raise AgentError(
                agent.file, f"chose '{chosen}' when only {' '.join(allowed)} was legal"
            )
        return card


def start(file: AgentFile) -> Agent:
    return Agent(file, ADAPTER)
