"""The same games for every player, and the command that plays them."""

from dataclasses import dataclass

from ai.lab.options import Games, Json, report
from ai.lab.stats import proportion
from ai.lab.verdicts import Scale
from tests.toy.declaration import DOORS, GATES
from tests.toy.rules import wins


@dataclass
class DoorsArena:
    games: int
    seed: int
    game = DOORS
    scale = Scale("games won", percent=True)
    is_sampled = True
    function = ""
    baselines = ("first",)

    @staticmethod
    def options():
        return {}

    def play(self, source):
        yield wins(self.game.id, self.game.load(source), self.games, self.seed).astype(float), ""

    def score(self, results):
        return proportion(results.sum(), len(results))


class GatesArena(DoorsArena):
    game = GATES


def evaluate(player: str, games: Games = 1000, as_json: Json = False):
    """Measure a player of Doors."""
    won = wins(DOORS.id, DOORS.load(player), games, 0).mean()
    report(as_json, {"win_rate": won}, f"It won {won:.1%}.")
