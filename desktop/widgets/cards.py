"""Playing cards, for any game that has them."""

from PySide6.QtCore import QPointF, QRectF
from PySide6.QtGui import QColor

from desktop.base.theme import SYMBOLS, faded, mix
from desktop.widgets.pen import Pen, inset


def draw_suit(pen: Pen, rect: QRectF, suit: str, size: float, on_card: bool = False) -> None:
    """One of ♥ ♦ ♣ ♠."""
    c = pen.colours
    red, black = (c.card_red, c.card_ink) if on_card else (mix(c.card_red, c.orange, 0.15), c.ink)
    pen.text(rect, suit, size, red if suit in "♥♦" else black, family=SYMBOLS)


def draw_card(pen: Pen, rect: QRectF, name: str, mark: QColor | None = None) -> None:
    """A card face up, named like 10♥. A large one has corner indices, which show in a fan."""
    c, width, height = pen.colours, rect.width(), rect.height()
    rank, suit, radius = name[:-1], name[-1], min(width, height) * 0.14
    ink = c.card_red if suit in "♥♦" else c.card_ink
    pen.box(rect.translated(0, 1), faded(c.card_ink, 0.12), radius=radius)
    pen.box(rect, c.card, mix(c.card, c.card_ink, 0.25), 0.8, radius)
    if mark:
        # The card is pale in both themes, so a dark theme's pale mark gets a dark inner edge.
        pen.box(inset(rect, 1), line=c.panel, width=1.6, radius=radius)
        pen.box(inset(rect, -0.3), line=mark, width=2.2, radius=radius)
    if width >= 48 and height > width:
        size = width * 0.27
        corner = QRectF(rect.x() + 2, rect.y() + 3, size * 1.3, size * 1.15)
        pen.text(corner, rank, size, ink, bold=True)
        draw_suit(pen, corner.translated(0, size), suit, size * 0.85, on_card=True)
        face = rect.adjusted(width * 0.2, height * 0.3, 0, 0)
        draw_suit(pen, face, suit, width * 0.58, on_card=True)
    else:
        size = min(width * 0.5, height * 0.38)
        half = QRectF(rect.x(), rect.center().y() - size * 1.1, width, size * 1.1)
        pen.text(half, rank, size, ink, bold=True)
        draw_suit(pen, half.translated(0, size * 1.08), suit, size, on_card=True)


def draw_back(pen: Pen, rect: QRectF, mark: QColor | None = None) -> None:
    c, side = pen.colours, min(rect.width(), rect.height())
    pen.box(rect, c.card_back, mark or c.card, 2.2 if mark else 0.8, side * 0.14)
    if side >= 24:
        trim, centre, reach = faded(c.card, 0.3), rect.center(), side * 0.18
        pen.box(inset(rect, side * 0.1), line=trim, radius=side * 0.08)
        corners = [(0, -1.3), (1, 0), (0, 1.3), (-1, 0), (0, -1.3)]
        pen.line([centre + QPointF(x * reach, y * reach) for x, y in corners], trim)
