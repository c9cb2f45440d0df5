"""A round robin's standings as a table, as intervals, and as a sentence."""

from collections.abc import Collection, Iterable, Sequence

from ai.inarow.arena import BoardArena
from ai.inarow.round_robin import RATING, Rated, Standings
from ai.lab.verdicts import heading
from ai.lab.words import counted
from desktop.base.theme import theme
from desktop.widgets.canvas import Canvas
from desktop.widgets.intervals import IntervalPlot
from desktop.widgets.pen import Pen
from desktop.widgets.table import Cell, TablePage

MOST_DRAWN = 30


def summary(standings: Standings) -> str:
    rated = [(each.label, each.rating) for each in standings.players if each.rating]
    troubled = sum(bool(each.problem) for each in standings.players)
    trouble = f"{troubled} had a problem: click a row to read it." * bool(troubled)
    stopped = f"Stopped after {standings.done} of {counted(standings.rounds, 'round')}."
    lead = ""
    if rated:
        (name, best), *others = rated
        close = sum(rating.high >= best.low for _, rating in others)
        doubt = f", but its interval overlaps {counted(close, 'other')}" * bool(close)
        lead = f"{name} leads, with a rating of {RATING.score(best, 0)}{doubt}."
    return " ".join(filter(None, (stopped * (not standings.is_finished), lead, trouble)))


class RatingTable(TablePage[None]):
    id = "standings"
    title = "Standings"
    about = (
        "Every ticked player meets every other. Each short **random opening is played from both "
        "sides**, so that luck evens out, and players that never vary still play different games."
        "\n\nAn agent that fails or makes an illegal move forfeits that game. One that runs out "
        "of time, or forfeits over a tenth of its games, is withdrawn, and its games count for "
        "nobody.\n\nAgents' code runs with your rights, so add only a class that you trust."
    )
    names: Sequence[str] = ()
    """Of the rows."""

    def rank(
        self, players: Sequence[Rated], others: Iterable[str], ticked: Collection[str]
    ) -> None:
        found = {player.label: player for player in players}
        self.names, rows = [*found, *(name for name in others if name not in found)], []
        for name in self.names:
            cells: list[object] = [Cell(name, ticked=name in ticked), "", "", ""]
            if player := found.get(name):
                colour = theme.colours.orange if player.problem else None
                cells[3] = Cell(player.problem or player.note, colour=colour)
                if player.rating:
                    cells[1] = Cell(RATING.score(player.rating, 0), player.rating.value)
                    cells[2] = f"{player.wins:,} / {player.draws:,} / {player.losses:,}"
            rows.append(cells)
        self.fill(("Player", heading("Rating"), "Won / drawn / lost", "Remarks"), rows)


class RatingBars(Canvas[Sequence[Rated]]):
    id = "ratings"
    title = "Ratings"
    about = (
        "Ratings are on the Elo scale, and these players average 1500. A player who is 200 ahead "
        "should take 76% of the points, and one who is 400 ahead 91%.\n\nThe bar is the 95% "
        "interval. Its sample is **a pair of games** on one opening. The built-in players are "
        "grey: compare with them, since a rating means nothing outside its own round robin."
    )
    design = (430, 500)

    def refresh(self, scene: Sequence[Rated]) -> None:
        count = sum(bool(player.rating) for player in scene)
        self.caption(f"the best {MOST_DRAWN} of {count}, and the anchors" * (count > MOST_DRAWN))

    def draw(self, pen: Pen, scene: Sequence[Rated]) -> None:
        anchors = (*BoardArena.baselines, "perfect")
        rated = [
            (player.label, player.rating)
            for place, player in enumerate(scene)
            if player.rating and (place < MOST_DRAWN or player.label in anchors)
        ]
        if not rated:
            pen.message("Ratings appear here after the first round.")
            return
        ends = [end for _, rating in rated for end in rating[:3]]
        plot = IntervalPlot(pen, [name for name, _ in rated], ends, RATING, RATING.name)
        for row, (name, rating) in enumerate(rated):
            colour = pen.colours.muted if name in anchors else pen.colours.blue
            pen.spot(plot.interval(row, rating, colour), f"{name}: {RATING.describe(rating, 0)}")
