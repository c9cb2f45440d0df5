"""Every case of the puzzle, won or lost."""

from collections.abc import Sequence
from functools import partial

import numpy as np
from PySide6.QtCore import QRectF

from ai.lab.arrays import Array
from desktop.base.theme import theme
from desktop.memory.drawing import Dense, case_name, deal_name, outcome_colours, verdict
from desktop.memory.scene import Scene
from desktop.widgets.pen import LEFT, Pen, cell, inset


def _grid(scene: Scene) -> Array:
    """The numbers of the cases, with a row for each deal."""
    cases, puzzle = scene.evaluation.cases, scene.network.puzzle
    showings = 8 if puzzle.cards == 4 else 48
    by_wait = np.arange(len(cases)).reshape(puzzle.delay + 1, -1, showings)
    return np.hstack([*by_wait])


def _tip(scene: Scene, case: int) -> str:
    games = scene.evaluation.games
    first, second = games.picks[case] + 1
    name = case_name(scene.evaluation.cases[case])
    return f"Case {case + 1:,}: {name}\nPicks {first} and {second}: {verdict(games.won[case])}"


class AllCases(Dense[Scene]):
    id = "all-cases"
    title = "All cases"
    about = (
        "Every game that the puzzle can deal. A **row** is a layout of the cards, and the numbers "
        "in a cell are the cards that were shown, in order. With six cards the layouts run across "
        "instead. Pale blue is won and orange is lost.\n\nClick a case to watch it."
    )
    design = (390, 150)

    def refresh(self, scene: Scene) -> None:
        count = len(scene.evaluation.cases)
        self.caption(f"wins {scene.evaluation.wins:,} · click one", f"All {count:,} cases")

    def table(self) -> Sequence[Sequence[object]]:
        if not self.scene:
            return []
        games, cases = self.scene.evaluation.games, self.scene.evaluation.cases
        rows = zip(map(case_name, cases), *(games.picks.T + 1), games.won, strict=True)
        return [("case", "first pick", "second pick", "won"), *rows]

    def draw(self, pen: Pen, scene: Scene) -> None:
        grid, area = _grid(scene), inset(QRectF(0, 0, pen.width, pen.height), 2)
        if scene.network.puzzle.cards == 4:
            area, gap = area.adjusted(50, 0, 0, 0), 3 if grid.shape[1] == 8 else 1
            self._draw_cells(pen, area, scene, grid, gap)
        else:
            grid, gap, area = grid.T, 0, area.adjusted(2, 2, -2, -17)
            key = QRectF(0, area.bottom() + 3, pen.width, 15)
            words = "layouts across, ways to show them down; orange is lost"
            pen.text(key, words, 11, pen.colours.muted)
            self._draw_bitmap(pen, area, scene, grid)
        for case in (scene.focus.case, scene.focus.other)[: 1 + scene.compares]:
            row, column = np.argwhere(grid == case)[0].tolist()
            ring = inset(cell(area, len(grid), grid.shape[1], row, column, gap), 0 if gap else -2)
            pen.box(ring, line=pen.colours.violet, width=2, dash=case != scene.focus.case)

    def _draw_cells(self, pen: Pen, area: QRectF, scene: Scene, grid: Array, gap: float) -> None:
        cases, colours = scene.evaluation.cases, outcome_colours()
        for row, line in enumerate(grid.tolist()):
            side = cell(QRectF(2, area.y(), 48, area.height()), len(grid), 1, row, 0, gap)
            pen.text(side, deal_name(cases[line[0]]), 11, pen.colours.muted, LEFT, bold=True)
            for column, case in enumerate(line):
                rect = cell(area, len(grid), len(line), row, column, gap)
                won = bool(scene.evaluation.games.won[case])
                pen.box(rect, colours[won], radius=gap + 1)
                shown = ",".join(str(card + 1) for card in cases[case].shown)
                words = (
                    f"{shown} {'✓' if won else '✕'}" if rect.width() > 32 else "" if won else "✕"
                )
                pen.text(rect, words, 11, theme.ink_on(colours[won]))
                pen.spot(rect, partial(_tip, scene, case), partial(scene.choose_case, case))

    def _draw_bitmap(self, pen: Pen, area: QRectF, scene: Scene, grid: Array) -> None:
        rows, columns = grid.shape

        def case_in(column: int) -> int:
            return int(grid[(self.under_mouse(area, rows, columns) or (0, 0))[0], column])

        def mark(column: int) -> None:
            pen.spot(
                cell(area, 1, columns, 0, column, 0),
                lambda: _tip(scene, case_in(column)),
                lambda: scene.choose_case(case_in(column)),
            )

        pen.bitmap(area, scene.evaluation.games.won[grid], outcome_colours())
        for column in range(columns):
            mark(column)
