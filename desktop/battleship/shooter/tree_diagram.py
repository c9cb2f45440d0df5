"""A whole tree in one picture, growing split by split."""

from collections import defaultdict
from collections.abc import Callable
from functools import lru_cache, partial
from typing import NamedTuple

from PySide6.QtCore import QLineF, QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QPainterPath, QPen

from ai.battleship.shooter.explain import Node
from ai.lab.words import counted
from desktop.base.theme import mix, theme
from desktop.battleship.board import shade
from desktop.battleship.shooter.branch import describe, draw_chance
from desktop.battleship.shooter.growth import Growing, splits_below
from desktop.widgets.canvas import Canvas
from desktop.widgets.pen import CENTRE, Pen, Spot, inset, text_width

LABELLED = 3
"""How many levels have room for their questions."""
COLUMNS = 300
"""Of the twigs of a level that fall in the same one of these, only one is drawn."""
FEW_LINKS = 1000
"""More are drawn as hairlines, which paint far faster."""
SHADES = 6


class Twig(NamedTuple):
    """A node's place in the picture, across from 0 to 1, and the link that leads to it."""

    node: Node
    parent: int
    middle: float
    room: float
    share: float
    """Of the tree's rows."""
    chance: float
    is_distinct: bool = True


@lru_cache(maxsize=2)
def arrange(root: Node) -> dict[int, Twig]:
    """Every node by number, in growing order. A branch gets room in proportion to its leaves."""
    splits = [(node, node.no, node.yes) for node in splits_below(root)]
    leaves: dict[int, int] = defaultdict(lambda: 1)
    for node, no, yes in reversed(splits):
        leaves[node.number] = leaves[no.number] + leaves[yes.number]
    twigs, rows = {root.number: Twig(root, root.number, 0.5, 1.0, 1.0, root.chance)}, root.rows
    taken: set[tuple[int, int]] = set()
    for node, no, yes in splits:
        part = leaves[no.number] / leaves[node.number]
        if node.depth < LABELLED - 1:
            part = 0.5 + 0.3 * (yes.is_leaf - no.is_leaf)
        middle, room = twigs[node.number][2:4]
        for child, side, width in ((no, -1, room * part), (yes, 1, room * (1 - part))):
            centre = middle + side * (room - width) / 2
            place = (child.depth, round(centre * COLUMNS))
            twigs[child.number] = Twig(
                child,
                node.number,
                centre,
                width,
                child.rows / rows,
                child.chance,
                place not in taken,
            )
            taken.add(place)
    return twigs


class TreeDiagram(Canvas[Growing]):
    id = "the-tree"
    title = "The tree"
    about = (
        "A decision tree sorts its training rows with yes-or-no questions. **No goes left and yes "
        "goes right.** A thick branch carries many rows, and a blue one is rich in ships. Pale "
        "twigs are splits still to come: this is a replay of the tree that scikit-learn grew. "
        "Point at any fork for its numbers, or click it. The title's menu has a close view of one "
        "branch, with every question written out."
    )
    design = (490, 290)

    def __init__(self, pick: Callable[[Node], object]) -> None:
        super().__init__()
        self._pick = pick
        self._width = 0.0
        self._levels: list[float] = []
        self._shown: list[Twig] = []

    def refresh(self, scene: Growing) -> None:
        self._shown = []
        note = f"{scene.made:,} of {counted(len(scene.splits), 'split')} · no is left, yes right"
        self.caption(note, f"Tree {scene.number:,}")

    def draw(self, pen: Pen, scene: Growing) -> None:
        twigs, depth = arrange(scene.root), int(scene.root.forest.depths[0])
        head = min(52.0, (pen.height - 34) / max(depth, 1) * 2.2)
        tail = (pen.height - 26 - head * LABELLED) / max(depth - LABELLED, 1)
        self._width = pen.width
        self._levels = [
            15 + head * min(level, LABELLED) + tail * max(level - LABELLED, 0)
            for level in range(depth + 1)
        ]
        root, *links = twigs.values()
        grown = [twig for twig in links[: 2 * scene.made] if twig.is_distinct]
        to_come = [twig for twig in links[2 * scene.made :] if twig.is_distinct]
        self._draw_links(pen, twigs, to_come, is_grown=False)
        self._draw_links(pen, twigs, grown, is_grown=True)
        self._shown = [root, *grown]
        if now := scene.now:
            forks = [now.no, now.yes] if scene.has_split(now) else []
            for twig in (twigs[node.number] for node in [*scene.lineage(now)[1:], *forks]):
                self._draw_bough(pen, twigs[twig.parent], twig, pen.colours.violet, 2.2)
        for twig in self._shown[: 2 ** (LABELLED + 1)]:
            if twig.node.depth <= LABELLED:
                self._draw_label(pen, scene, twig)
        if now and now.depth >= LABELLED:
            self._draw_callout(pen, scene, twigs[now.number])

    def spot_at(self, position: QPointF) -> Spot | None:
        """Deep forks are too many to be spots, so the nearest is found when it is wanted."""
        if (spot := super().spot_at(position)) or not (self.scene and self._shown):
            return spot
        here = position / self.scale
        twig = min(self._shown, key=lambda twig: (self._point(twig) - here).manhattanLength())
        rect = inset(QRectF(self._point(twig), self._point(twig)), -9)
        if not rect.contains(here):
            return None
        tip = describe(twig.node, self.scene.has_split(twig.node))
        return Spot(rect, tip, partial(self._pick, twig.node))

    def _point(self, twig: Twig) -> QPointF:
        return QPointF(4 + twig.middle * (self._width - 8), self._levels[twig.node.depth])

    def _draw_links(
        self, pen: Pen, twigs: dict[int, Twig], links: list[Twig], is_grown: bool
    ) -> None:
        # Fine twigs are drawn in a few batches, as there are thousands.
        batches: dict[int, list[QLineF]] = defaultdict(list)
        for twig in links:
            tint = round(SHADES * min(twig.chance * 1.8, 1)) if is_grown else -1
            width, parent = 0.8 + 9 * twig.share**0.6 * is_grown, twigs[twig.parent]
            if width > 1.5 or twig.node.depth <= LABELLED:
                self._draw_bough(pen, parent, twig, _colour(tint), width)
            else:
                batches[tint].append(QLineF(self._point(parent), self._point(twig)))
        for tint, lines in sorted(batches.items()):
            pen.painter.setPen(QPen(_colour(tint), 0.8 if len(links) < FEW_LINKS else 0))
            pen.painter.drawLines(lines)

    def _draw_bough(self, pen: Pen, parent: Twig, twig: Twig, colour: QColor, width: float) -> None:
        start, end = self._point(parent), self._point(twig)
        path, halfway = QPainterPath(start), (start.y() + end.y()) / 2
        if twig.node.depth <= LABELLED:
            path.cubicTo(QPointF(start.x(), halfway + 6), QPointF(end.x(), halfway - 6), end)
        else:
            path.lineTo(end)
        pen.painter.strokePath(path, QPen(colour, width, c=Qt.PenCapStyle.RoundCap))

    def _draw_label(self, pen: Pen, scene: Growing, twig: Twig) -> None:
        node, c, room = twig.node, pen.colours, twig.room * pen.width - 6
        if scene.has_split(node) and node.depth < LABELLED:
            wide = text_width(node.question, 12) + 16
            rect = QRectF(0, 0, min(wide, room), 23 if wide <= room else 30)
            rect.moveCenter(self._point(twig))
            is_now = node == scene.now
            fill = mix(c.panel, c.violet, 0.12 * is_now)
            pen.box(rect, fill, c.violet if is_now else c.faint, 1 + is_now, 6)
            pen.paragraph(rect, node.question, 12 if wide <= room else 10, c.ink, CENTRE)
        elif not scene.has_split(node) and room > 26:
            words = " ships" * (node.depth < LABELLED and room > 80)
            rect = QRectF(0, 0, 76 if words else min(38, room), 20)
            rect.moveCenter(self._point(twig))
            draw_chance(pen, rect, node.chance, f"{node.chance:.0%}{words}", node == scene.now)
        else:
            rect = inset(QRectF(self._point(twig), self._point(twig)), -5)
            if not scene.has_split(node):
                pen.circle(rect.center(), 4, shade(node.chance), c.faint)
        pen.spot(rect, partial(describe, node, scene.has_split(node)), partial(self._pick, node))

    def _draw_callout(self, pen: Pen, scene: Growing, twig: Twig) -> None:
        c, node, point = pen.colours, twig.node, self._point(twig)
        text = node.question if scene.has_split(node) else f"{node.chance:.0%} ships"
        rect = QRectF(point.x() + 11, point.y() - 17, text_width(text, 12) + 16, 23)
        if rect.right() > pen.width - 1:
            rect.moveRight(point.x() - 11)
        pen.box(rect, mix(c.panel, c.violet, 0.12), c.violet, 2, 6)
        pen.text(rect, text)
        pen.circle(point, 4.5, c.violet, c.panel, 1.5)


def _colour(tint: int) -> QColor:
    c = theme.colours
    return c.border if tint < 0 else mix(c.faint, c.blue, tint / SHADES)
