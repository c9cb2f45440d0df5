"""Players' results as a table, as intervals, and as a sentence."""

from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass

from ai.lab.arena import Arena, Entry, Standing
from ai.lab.words import counted, joined
from desktop.base.theme import theme
from desktop.experiment.section import score_heading
from desktop.widgets.canvas import Canvas
from desktop.widgets.intervals import IntervalPlot
from desktop.widgets.pen import Pen
from desktop.widgets.table import Cell, TablePage

MOST_DRAWN = 30


@dataclass(frozen=True)
class Outcome:
    arena: Arena
    standings: Sequence[Standing]

    def summary(self) -> str:
        (entry, score, _), scale = self.standings[0], self.arena.scale
        troubled = sum(not standing.score for standing in self.standings)
        trouble = f"{troubled} could not finish: click a row to read why." * bool(troubled)
        if not score:
            return trouble
        close = sum(behind.could_be_zero for _, _, behind in self.standings if behind)
        rivals = f", but {counted(close, 'other')} cannot be told from it" * bool(close)
        result = f"{scale.score(score)}{' of' * scale.percent} {scale.name}"
        return joined(f"{entry.name} leads, with {result}{rivals}.", trouble)


class Ranking(TablePage[None]):
    id = "ranking"
    title = "Ranking"
    about = (
        "Every ticked player meets **the same games**, so each is compared with the best "
        "game by game. A difference whose 95% interval holds 0 is *within the noise*.\n\nAn "
        "**agent** is a Python function of your own. It runs in a separate process, sees only what "
        "a player may know, and is read again for every measurement. Its code runs with your "
        "rights, so add only files that you trust.\n\nTo mark a class, drop the course site's zip "
        "or a folder here. Click a student to read their page or watch their games."
    )
    names: Sequence[str] = ()
    """Of the rows."""

    def rank(self, outcome: Outcome, others: Iterable[str], ticked: Collection[str]) -> None:
        """The selection stays with its player as the rows move."""
        scale, at = outcome.arena.scale, self.view.currentRow()
        selected = self.names[at] if 0 <= at < len(self.names) else None
        results = {standing.entry.name: standing for standing in outcome.standings}
        self.names, rows = [*results, *(name for name in others if name not in results)], []
        for name in self.names:
            entry, score, behind = results.get(name) or (Entry(name, None), None, None)
            shown = Cell(scale.score(score), score.value) if score else ""
            remark = Cell(
                entry.problem or entry.note, colour=theme.colours.orange if entry.problem else None
            )
            head = Cell(name, ticked=name in ticked)
            rows.append((head, shown, scale.verdict(behind) if score else "", remark))
        heading = score_heading(scale.name, outcome.arena.is_sampled)
        self.fill(("Player", heading, "Against the best", "Remarks"), rows)
        if selected in self.names:
            self.view.setAutoScroll(False)
            self.select(self.names.index(selected))
            self.view.setAutoScroll(True)


class Scores(Canvas[Outcome]):
    id = "scores"
    title = "Scores"
    about = "Each player's score. The bar is its 95% interval."
    design = (430, 500)

    def refresh(self, scene: Outcome) -> None:
        count = sum(bool(standing.score) for standing in scene.standings)
        self.caption(
            f"the best {MOST_DRAWN} of {count:,}, and the baselines" * (count > MOST_DRAWN)
        )

    def draw(self, pen: Pen, scene: Outcome) -> None:
        baselines = scene.arena.baselines
        scored = [
            (entry.name, score)
            for place, (entry, score, _) in enumerate(scene.standings)
            if score and (place < MOST_DRAWN or entry.name in baselines)
        ]
        if not scored:
            pen.message("Scores appear here as each player finishes.")
            return
        scale, ends = scene.arena.scale, [end for _, score in scored for end in score[:3]]
        plot = IntervalPlot(pen, [name for name, _ in scored], ends, scale, scale.name)
        for row, (name, score) in enumerate(scored):
            colour = pen.colours.muted if name in baselines else pen.colours.blue
            pen.spot(plot.interval(row, score, colour), f"{name}: {scale.score(score)}")
