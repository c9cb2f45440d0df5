"""Games as `--log` writes them. Each is played again from its seed, one at a time."""

from collections.abc import Iterator

import numpy as np

from ai.lab.run import Run
from ai.sevens.history import log_entry
from ai.sevens.learner import SevensState
from ai.sevens.match import MATCH_GAME, Player, Sheet, play_games
from ai.sevens.record import GameRecord
from ai.sevens.rules import winner_of
from ai.sevens.settings import SevensSettings

Entry = dict[str, object]


def self_play_log(run: Run[SevensSettings, SevensState, GameRecord], done: int) -> Iterator[Entry]:
    """The training games that followed the first `done`."""
    state = run.state_at(done)
    while state.round < run.rounds:
        state, _, record = run.learner.advance(state, run.settings_after(state.round), run.seed, 1)
        cards = np.ascontiguousarray(record.moves["card"])
        yield log_entry(record.deck, cards, winner_of(record.deck, cards))


def match_log(player: Player, rival: Player, games: int, seed: int) -> Iterator[Entry]:
    sheet = Sheet.blank(player, rival)
    for game in range(games):
        winners, moves = play_games((player, rival), seed, MATCH_GAME, (game, game + 1), sheet)
        yield log_entry(sheet.deck, sheet.moves["card"][:moves], winners[0])
