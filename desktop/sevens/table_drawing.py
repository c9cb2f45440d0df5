"""Drawing the stacks and the hands, for training and for play."""

from collections.abc import Callable, Mapping, Sequence

from PySide6.QtCore import QRectF
from PySide6.QtGui import QColor

from ai.sevens.cards import SEVEN
from ai.sevens.history import spell
from desktop.base.theme import faded, mix
from desktop.widgets.cards import draw_back, draw_card
from desktop.widgets.pen import Pen, cell

Mark = Callable[[int], QColor | None]


def slot(area: QRectF, card: int) -> QRectF:
    """Where a card lies: a row for each suit."""
    return cell(area, 4, 13, *divmod(card, 13), gap=area.width() / 150)


def draw_stacks(pen: Pen, area: QRectF, table: int, mark: Mark, later: int = 0) -> None:
    """The cards on the table. Those in `later` had not been played yet, and are ghosts."""
    c = pen.colours
    for card in range(52):
        rect = slot(area, card)
        if table >> card & 1:
            draw_card(pen, rect, spell(card), mark(card))
            continue
        pen.box(rect, mix(c.felt, c.ink, 0.05), mark(card), 1.5, rect.width() * 0.14, dash=True)
        if later >> card & 1:
            pen.painter.setOpacity(0.28)
            draw_card(pen, rect, spell(card))
            pen.painter.setOpacity(1)
        elif card % 13 == SEVEN:
            pen.text(rect, spell(card), rect.width() * 0.36, faded(c.ink, 0.3), bold=True)


def fan(area: QRectF, count: int, width: float, gap: float = 2, align: float = 0) -> list[QRectF]:
    """Places for cards side by side, overlapping if they must. `align` is 0, ½ or 1."""
    step = min(width + gap, (area.width() - width) / max(count - 1, 1))
    left = area.x() + align * (area.width() - width - step * (count - 1))
    return [QRectF(left + step * n, area.y(), width, area.height()) for n in range(count)]


def draw_backs(pen: Pen, area: QRectF, count: int, align: float = 0) -> None:
    width = area.height() * 0.7
    for rect in fan(area, count, width, -0.68 * width, align):
        draw_back(pen, rect)


def draw_hand(
    pen: Pen,
    places: Sequence[QRectF],
    cards: Sequence[int],
    raised: Sequence[int | None],
    mark: Mark,
    values: Mapping[int, float],
    gone: int | None = None,
) -> dict[int, QRectF]:
    """Cards with the legal ones raised, and their values beneath. Returns what shows of each.

    The card that is `gone` has just left the hand, and is a ghost.
    """
    showing = {}
    step = places[1].x() - places[0].x() if len(places) > 1 else 99
    for card, place in zip(cards, places, strict=True):
        rect = place.translated(0, -place.height() * 0.14 * (card in raised))
        pen.painter.setOpacity(0.45 if card == gone else 1)
        draw_card(pen, rect, spell(card), mark(card))
        pen.painter.setOpacity(1)
        showing[card] = QRectF(rect.x(), rect.y(), min(rect.width(), step), rect.height())
        if card in values:
            under = QRectF(rect.x() - 1, place.bottom() + 2, showing[card].width() + 2, 13)
            text = f"{100 * values[card]:.1f}" + "%" * (step > 40)
            size = min(max(place.width() * 0.23, 10), 13)
            pen.text(under, text, size, mark(card) or pen.colours.muted, bold=True)
    return showing
