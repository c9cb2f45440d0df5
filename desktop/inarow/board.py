"""The board as a page, with a number for each move and ghosts of moves that are only imagined."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import partial
from typing import NamedTuple

from PySide6.QtCore import QPointF, QRectF

from ai.inarow.board import Board
from ai.inarow.players import Meaning
from ai.lab.numerals import signed
from desktop.base.theme import faded, mix, theme
from desktop.inarow.drawing import cell_rect, disc_colour, draw_piece, draw_small, fitted
from desktop.widgets.canvas import Canvas
from desktop.widgets.pen import LEFT, Pen, inset

HEAD, FOOT = 66, 84
NAMES = {Meaning.VALUE: "value", Meaning.PROBABILITY: "probability", Meaning.VISITS: "visits"}


def shown(value: float, meaning: Meaning) -> str:
    return (signed(value) if value else "0") if meaning is Meaning.VALUE else f"{value:.0%}"


class Transition(NamedTuple):
    title: str
    action: int
    words: str


@dataclass(frozen=True)
class BoardScene:
    board: Board
    note: str = ""
    scores: Mapping[int, float] = field(default_factory=dict)
    meaning: Meaning = Meaning.VALUE
    others: Mapping[int, float] = field(default_factory=dict)
    """Numbers to compare the scores with: the prior, or the scores before an update."""
    others_name: str = "before"
    action: int | None = None
    """The move that matters now."""
    marks: Mapping[int, str] = field(default_factory=dict)
    """A word for some of the moves."""
    ghosts: Sequence[int] = ()
    """Moves to draw on top of the position, numbered..."""
    planned: int = 99
    """...of which those past this many were random, and are drawn fainter."""
    transition: Transition | None = None


class BoardPage(Canvas[BoardScene]):
    id = "board"
    title = "Board"
    about = (
        "Each free square or column shows what the player to move thinks of it. A **value** runs "
        "from −1, a sure loss, to +1, a sure win. Blue is good for that player, and orange is bad."
        "\n\nViolet marks the move that matters now. Numbered pieces are only imagined."
    )
    design = (300, 310)

    def __init__(self, choose: Callable[[int], object] | None = None) -> None:
        super().__init__()
        self._choose = choose
        self.is_animated = False
        self._moves: tuple[int, ...] = ()

    def refresh(self, scene: BoardScene) -> None:
        board = scene.board
        state = f"{board.side} to move"
        if board.is_over:
            state = "a draw" if board.winner is None else f"{board.variant.sides[board.winner]} won"
        self.caption(" · ".join(filter(None, [state, scene.note])))
        if self.is_animated and board.moves and board.moves[:-1] == self._moves:
            self.animate(320)
        self._moves = board.moves

    def table(self) -> Sequence[Sequence[object]]:
        if not (self.scene and self.scene.scores):
            return []
        rows = [(action + 1, score) for action, score in self.scene.scores.items()]
        return [(self.scene.board.variant.place, NAMES[self.scene.meaning]), *rows]

    def draw(self, pen: Pen, scene: BoardScene) -> None:
        variant = scene.board.variant
        has_foot = scene.transition and not variant.pieces_fall
        area = QRectF(0, 0, pen.width, pen.height - FOOT * bool(has_foot))
        if variant.pieces_fall:
            head = HEAD if scene.scores else 30
            rect = fitted(inset(area.adjusted(0, head, 0, 0), 3), variant)
            self._draw_columns(pen, rect, scene, head)
        else:
            self._draw_squares(pen, rect := fitted(area, variant), scene)
        self._draw_pieces(pen, rect, scene)
        if has_foot and scene.transition:
            _draw_transition(
                pen,
                QRectF(0, area.bottom() + 4, pen.width, FOOT - 4),
                scene.board,
                scene.transition,
            )

    def _offer(self, pen: Pen, rect: QRectF, scene: BoardScene, action: int) -> None:
        tip = f"{scene.board.variant.place.capitalize()} {action + 1}"
        for name, numbers in (
            (NAMES[scene.meaning], scene.scores),
            (scene.others_name, scene.others),
        ):
            if action in numbers:
                value, is_value = numbers[action], scene.meaning is Meaning.VALUE
                tip += f", {name} {signed(value, 4) if is_value else f'{value:.1%}'}"
        pen.spot(rect, tip, self._choose and partial(self._choose, action))

    def _draw_squares(self, pen: Pen, rect: QRectF, scene: BoardScene) -> None:
        c, board = pen.colours, scene.board
        for square, owner in enumerate(board.owners):
            room, score = (
                inset(cell_rect(rect, board.variant, square), 2.5),
                scene.scores.get(square),
            )
            fill = c.well if score is None else theme.signed(0.7 * score)
            pen.box(room, fill, c.violet if square == scene.action else None, 3, 8)
            self._offer(pen, room, scene, square)
            if owner is not None:
                continue
            ink, size, third = theme.ink_on(fill), room.width() / 5.2, room.height() / 3
            number = QRectF(room.x() + 5, room.y() + 2, 14, 14)
            pen.text(number, str(square + 1), 10, c.muted if score is None else ink, LEFT)
            if square in scene.ghosts:
                continue
            if score is not None:
                pen.text(inset(room, 3), shown(score, scene.meaning), size, ink, bold=True)
            under = scene.marks.get(square, "")
            if not under and square in scene.others:
                under = f"{scene.others_name} {shown(scene.others[square], scene.meaning)}"
            pen.text(room.adjusted(2, 2 * third - 2, -2, -2), under, min(size * 0.75, 12), ink)

    def _draw_columns(self, pen: Pen, rect: QRectF, scene: BoardScene, head: float) -> None:
        c, variant = pen.colours, scene.board.variant
        pen.box(inset(rect, -3), c.card_back, radius=10)
        for cell in range(variant.rules.cells):
            room = cell_rect(rect, variant, cell)
            pen.circle(room.center(), room.width() * 0.42, c.panel)
        top, tallest = (
            rect.top() - 3 - head,
            max([*scene.scores.values(), *scene.others.values(), 0.01]),
        )
        if scene.scores and scene.meaning is not Meaning.VALUE:
            names = [(scene.others_name, c.faint)] * bool(scene.others) + [
                (NAMES[scene.meaning], c.blue)
            ]
            for place, (name, colour) in enumerate(names):
                pen.box(QRectF(rect.x() + 64 * place, top + 1, 8, 8), colour, radius=2)
                pen.text(
                    QRectF(rect.x() + 64 * place + 11, top - 1, 70, 12), name, 10, c.muted, LEFT
                )
        for column in range(variant.rules.columns):
            hole, is_now = cell_rect(rect, variant, column), column == scene.action
            over = QRectF(hole.x(), top, hole.width(), head)
            ink = c.violet if is_now else c.muted
            pen.text(over.adjusted(0, head - 14, 0, 0), str(column + 1), 11, ink, bold=is_now)
            if column in scene.scores:
                _draw_score(pen, over.adjusted(2, 12, -2, -14), scene, column, tallest)
            elif column in scene.marks:
                pen.text(
                    over.adjusted(0, head - 28, 0, -14), scene.marks[column], 11, ink, bold=True
                )
            if is_now and column in scene.board.legal and not scene.ghosts:
                landing = cell_rect(rect, variant, scene.board.cell_of(column))
                pen.circle(landing.center(), hole.width() * 0.39, None, c.violet, 3)
            self._offer(pen, over.adjusted(0, 0, 0, rect.height()), scene, column)

    def _draw_pieces(self, pen: Pen, rect: QRectF, scene: BoardScene) -> None:
        c, board, variant = pen.colours, scene.board, scene.board.variant
        last = board.last_cell if self.is_animated else None
        for cell, owner in enumerate(board.owners):
            room = cell_rect(rect, variant, cell)
            if cell == last and variant.pieces_fall:
                room.translate(0, (rect.top() - room.bottom()) * (1 - self.progress**3))
            elif cell == last:
                room = inset(room, room.width() * 0.4 * (1 - self.progress))
            if owner is not None:
                draw_piece(pen, room, variant, owner, c.violet if cell == last else None)
        if (line := board.winning_line) and self.progress == 1:
            ends = [cell_rect(rect, variant, line[end]).center() for end in (0, -1)]
            pen.line(
                ends, faded(c.card if variant.pieces_fall else c.violet, 0.8), rect.width() / 45
            )
        for number, action in enumerate(scene.ghosts):
            room, is_planned = (
                cell_rect(rect, variant, board.cell_of(action)),
                number < scene.planned,
            )
            ink = c.violet if is_planned else c.muted
            if variant.pieces_fall:
                fill = mix(c.panel, disc_colour(pen, board.mover), 0.35)
                pen.circle(
                    room.center(), room.width() * 0.41, fill, ink if is_planned else None, 2.2
                )
            else:
                draw_piece(pen, room, variant, board.mover, faded(ink, 0.55))
                room = inset(room, room.width() * 0.39)
                pen.circle(room.center(), room.width() * 0.55, c.well)
            pen.text(room, str(number + 1), min(14, room.width() * 0.6), ink, bold=is_planned)
            board = board.then(action)


def _draw_score(pen: Pen, room: QRectF, scene: BoardScene, column: int, tallest: float) -> None:
    c, score = pen.colours, scene.scores[column]
    text, ink = shown(score, scene.meaning), c.violet if column == scene.action else c.ink
    if scene.meaning is Meaning.VALUE:
        tile, fill = room.adjusted(0, 14, 0, -2), theme.signed(0.7 * score)
        pen.box(tile, fill, c.violet if column == scene.action else None, 2)
        pen.text(inset(tile, 1), text, 11, theme.ink_on(fill), bold=True)
        above = scene.marks.get(column) or (signed(scene.others[column]) if scene.others else "")
        pen.text(QRectF(room.x(), room.y(), room.width(), 13), above, 10, c.muted)
        return
    bars = [(scene.others.get(column, 0), c.faint)] * bool(scene.others) + [(score, c.blue)]
    width = min(room.width() / 2.6, 14)
    for place, (value, colour) in enumerate(bars):
        height = max((room.height() - 12) * value / tallest, 1)
        left = room.center().x() + (place - len(bars) / 2) * width
        pen.box(QRectF(left, room.bottom() - height, width - 1.5, height), colour, radius=2)
    mark = scene.marks.get(column, "")
    pen.text(
        QRectF(room.x(), room.y() - 1, room.width(), 12),
        mark if len(mark) > 1 else mark + text,
        10,
        ink,
    )


def _draw_transition(pen: Pen, area: QRectF, board: Board, transition: Transition) -> None:
    c, action, size = pen.colours, transition.action, area.height() - 30
    pen.heading(0, area.y(), area.width(), transition.title)
    sides = (("state", board, None), ("next state", board.then(action), board.cell_of(action)))
    for (name, each, cell), left in zip(sides, (6, area.width() - size - 6), strict=True):
        draw_small(pen, QRectF(left, area.y() + 17, size, size), each, cell)
        pen.text(QRectF(left - 8, area.bottom() - 13, size + 16, 13), name, 10, c.muted)
    y, left, right = area.y() + 17 + size / 2, size + 16, area.width() - size - 16
    pen.line([QPointF(left, y), QPointF(right, y)], c.faint, 1.2)
    pen.line(
        [QPointF(right - 5, y - 4), QPointF(right, y), QPointF(right - 5, y + 4)], c.faint, 1.2
    )
    words = f"action: {board.variant.place} {action + 1}"
    pen.text(QRectF(left, y - 19, right - left, 15), words, 11, c.muted)
    pen.text(QRectF(left, y + 4, right - left, 15), transition.words, 11, bold=True)
