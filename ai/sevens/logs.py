"""Games as `--log` writes them. Each is played again from its seed, one at a time."""

from collections.abc import Iterator

from ai.sevens.history import log_entry
from ai.sevens.match import MATCH_GAME, Player, Workspace, play_games

Entry = dict[str, object]


def match_log(player: Player, rival: Player, games: int, seed: int) -> Iterator[Entry]:
    workspace = Workspace.blank(player, rival)
    for game in range(games):
        winners, moves = play_games((player, rival), seed, MATCH_GAME, (game, game + 1), workspace)
        yield log_entry(workspace.deck, workspace.moves["card"][:moves], winners[0])
