"""The small pictures that Memory's pages share."""

from collections.abc import Sequence
from functools import partial
from math import ceil, sqrt

from PySide6.QtCore import QPointF, QRectF
from PySide6.QtGui import QColor, QMouseEvent

from ai.lab.arrays import Array
from ai.memory.puzzle import Case
from desktop.base.theme import faded, mix, theme
from desktop.memory.scene import Scene
from desktop.widgets.canvas import Canvas
from desktop.widgets.cards import draw_back, draw_card
from desktop.widgets.page import Scene as AnyScene
from desktop.widgets.pen import Pen, cell, inset

CARD_NAMES = ("A♠", "2♥", "3♣")


def deal_name(case: Case) -> str:
    return " ".join(CARD_NAMES[rank][0] for rank in case.deal)


def case_name(case: Case) -> str:
    shown = " then ".join(str(card + 1) for card in case.shown)
    return f"{deal_name(case)}, shown {shown}" + (f", wait {case.wait}" if case.wait else "")


def verdict(won: object) -> str:
    return "won ✓" if won else "lost ✕"


def outcome_colours() -> tuple[QColor, QColor]:
    """For a lost case and a won one."""
    return theme.signed(-0.55), theme.signed(0.2)


def draw_deal(pen: Pen, area: QRectF, case: Case, face_up: Sequence[int]) -> None:
    """The cards as large as fits, in two rows or one. In two, their backs are numbered."""
    rows = 1 if area.width() > 2.5 * area.height() else 2
    columns, gap, c = len(case.deal) // rows, 1 + rows, pen.colours
    width = min(area.width() / columns, area.height() / rows / 1.2)
    table = QRectF(0, 0, width * columns - gap, min(area.height(), width * rows * 1.4))
    table.moveCenter(area.center())
    for position, rank in enumerate(case.deal):
        rect = cell(table, rows, columns, position // columns, position % columns, gap)
        if position in face_up:
            draw_card(pen, rect, CARD_NAMES[rank])
        else:
            draw_back(pen, rect)
        if position not in face_up and rows == 2:
            pen.circle(rect.center(), rect.width() * 0.28, c.card_back)
            pen.text(inset(rect, 2), f"#{position + 1}", min(12, rect.width() // 2.4), c.card)
        pen.spot(rect, f"Card {position + 1}")


def draw_neuron(
    pen: Pen, centre: QPointF, radius: float, scene: Scene, neuron: int, value: float
) -> None:
    c, chosen = pen.colours, neuron == scene.focus.neuron
    if neuron not in scene.living:
        pen.circle(centre, radius * 0.2, c.faint)
        return
    fill = theme.signed(value) if value else c.panel
    pen.circle(centre, radius, fill, c.ink if chosen else c.faint, 2 if chosen else 0.7)
    if value < 0:
        minus = QPointF(radius * 0.4, 0)
        pen.line([centre - minus, centre + minus], faded(theme.ink_on(fill), 0.6))
    arm = QPointF(radius * 0.6, -radius * 0.6)
    if neuron in scene.surgery.silenced:
        pen.line([centre - arm, centre + arm], c.ink, 1.4)
    pen.spot(
        inset(QRectF(centre, centre), -radius),
        f"Neuron {neuron + 1}: {value:.3f}",
        partial(scene.choose_neuron, neuron),
    )


def draw_neurons(pen: Pen, area: QRectF, scene: Scene, values: Array) -> None:
    count = len(values)
    columns = 6 if scene.network.puzzle.cards == 6 and count <= 36 else ceil(sqrt(count))
    columns = min(columns, count)
    rows = ceil(count / columns)
    pitch = min(area.width() / columns, area.height() / rows, 26)
    corner = area.center() - QPointF(columns - 1, rows - 1) * pitch / 2
    for neuron, value in enumerate(values.tolist()):
        centre = corner + QPointF(neuron % columns, neuron // columns) * pitch
        draw_neuron(pen, centre, pitch * 0.43, scene, neuron, value)


def draw_preferences(pen: Pen, area: QRectF, shares: Array, pick: int | None) -> None:
    """A bar for each card, with its number below. They are grey where no pick is made."""
    c = pen.colours
    for card, share in enumerate(shares.tolist()):
        slot = cell(area, 1, len(shares), 0, card, 3)
        floor = slot.bottom() - 14
        bar = QRectF(slot.x(), floor, slot.width(), -max((floor - slot.top()) * share, 1.5))
        pale = mix(c.well, c.faint, 0.7) if pick is None else mix(c.well, c.violet, 0.35)
        pen.box(bar.normalized(), c.violet if card == pick else pale, radius=2)
        number = QRectF(slot.x() - 2, floor + 1, slot.width() + 4, 13)
        if card == pick:
            pen.text(number, str(card + 1), 11, c.violet, bold=True)
        elif slot.width() > 6:
            pen.text(number, str(card + 1), 11, c.muted)
        pen.spot(slot, f"Card {card + 1}: {share:.1%}")


class Dense(Canvas[AnyScene]):
    """A canvas with a bitmap. Its spots are whole rows or columns, and the mouse tells the rest."""

    _mouse = QPointF(-1, -1)

    def under_mouse(self, area: QRectF, rows: int, columns: int) -> tuple[int, int] | None:
        x = (self._mouse.x() / self.scale - area.x()) / area.width()
        y = (self._mouse.y() / self.scale - area.y()) / area.height()
        return (int(y * rows), int(x * columns)) if 0 <= x < 1 and 0 <= y < 1 else None

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        self._mouse = event.position()
        super().mouseMoveEvent(event)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self._mouse = event.position()
        super().mousePressEvent(event)
