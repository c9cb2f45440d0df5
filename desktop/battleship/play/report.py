"""The side of the Play view: the race so far, the latest shots, your fleet's rating, the result."""

from collections.abc import Sequence
from itertools import zip_longest

from PySide6.QtCore import QRectF

from ai.battleship.game import YOU, Shot
from ai.battleship.rules import SHIP_SQUARES, SQUARE_NAMES
from ai.lab.verdicts import NUMBER, RATE
from desktop.base.theme import mix, theme
from desktop.battleship.play.battle import Battle
from desktop.widgets.canvas import Canvas
from desktop.widgets.pen import CENTRE, LEFT, RIGHT, Pen, cell

HOW_TO = (
    ("Move a ship", "Drag it. Or Tab to your board, then use the arrows and Enter."),
    ("Turn a ship", "Click it, or press R."),
    ("Begin", "Fire at the enemy's waters."),
)
LINE = 22


class Report(Canvas[Battle]):
    id = "the-battle"
    title = "The battle"
    about = "How many ship squares each side has hit, and the latest shots, newest first."
    design = (260, 470)

    def refresh(self, scene: Battle) -> None:
        if scene.is_placing:
            self.caption("", "Before the battle")
        else:
            self.caption(f"turn {len(scene.theirs.log)}")

    def draw(self, pen: Pen, scene: Battle) -> None:
        c, top = pen.colours, 6.0
        if scene.result:
            banner, fill = (
                QRectF(0, 2, pen.width, 58),
                c.green if scene.game.winner == YOU else c.ink,
            )
            pen.box(banner, fill, radius=9)
            pen.text(banner.adjusted(8, 0, -8, 0), scene.result, 18, theme.ink_on(fill), bold=True)
            top = 74
        bottom = pen.height - (108 if scene.rating else 0)
        if scene.is_placing:
            for index, (what, how) in enumerate(HOW_TO):
                pen.text(QRectF(0, top, pen.width, 20), what, 14, align=LEFT, bold=True)
                pen.paragraph(QRectF(0, top + 22, pen.width, 40), how, 13)
                top += 56 if index else 72
        else:
            for name, side in (("You", scene.theirs), ("The AI", scene.yours)):
                pen.figure(QRectF(0, top, pen.width, 18), name, f"{side.hits} of {SHIP_SQUARES}")
                for part in range(SHIP_SQUARES):
                    rect = cell(QRectF(0, top + 21, pen.width, 11), 1, SHIP_SQUARES, 0, part)
                    pen.box(rect, theme.signed(-1) if part < side.hits else c.well, radius=3)
                top += 44
            self._draw_log(pen, scene, QRectF(0, top + 4, pen.width, bottom - top - 4))
        if scene.rating:
            self._draw_rating(pen, scene, QRectF(0, bottom + 6, pen.width, 100))

    def table(self) -> Sequence[Sequence[object]]:
        logs = (self.scene.theirs.log, self.scene.yours.log) if self.scene else ()
        turns = enumerate(zip_longest(*logs, fillvalue=""), 1)
        return [("turn", "you", "the AI"), *((turn, *map(str, shots)) for turn, shots in turns)]

    def _draw_log(self, pen: Pen, scene: Battle, area: QRectF) -> None:
        c, half = pen.colours, (area.width() - 28) / 2
        pen.heading(28, area.top(), half, "You")
        pen.heading(28 + half, area.top(), half, "The AI")
        turns = list(enumerate(zip_longest(scene.theirs.log, scene.yours.log), 1))
        for line, (turn, shots) in enumerate(turns[::-1][: int(area.height() / LINE) - 1], 1):
            y = area.top() + line * LINE
            pen.rule(0, area.width(), y, c.well)
            pen.text(QRectF(0, y, 19, LINE), str(turn), 11, c.muted, RIGHT)
            for left, shot in zip((28, 28 + half), shots, strict=True):
                if shot:
                    ink, rect = c.orange if shot.hit else c.muted, QRectF(left, y, half - 5, LINE)
                    pen.text(rect, _entry(shot), 12, ink, LEFT, bold=shot.hit)

    def _draw_rating(self, pen: Pen, scene: Battle, area: QRectF) -> None:
        assert scene.rating
        (shots, usual, outlasts), c = scene.rating, pen.colours
        pen.box(area, mix(c.panel, c.blue, 0.08), radius=9)
        inner = area.adjusted(10, 8, -10, -6)
        head = QRectF(inner.x(), inner.y(), inner.width(), 26)
        pen.text(head, f"Your fleet lasts {shots} shots", 16, c.blue, bold=True)
        words = (
            f"Against {scene.shooter.name}, a random fleet lasts {NUMBER.describe(usual)}. "
            f"Yours outlasts {RATE.score(outlasts)} of {usual.samples}."
        )
        pen.paragraph(inner.adjusted(0, 26, 0, 0), words, 12, c.ink, CENTRE)


def _entry(shot: Shot) -> str:
    result = f"sank {shot.sank}" if shot.sank else "hit" if shot.hit else "miss"
    return f"{SQUARE_NAMES[shot.square]} {result}"
