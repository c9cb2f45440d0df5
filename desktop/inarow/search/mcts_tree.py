"""The tree of a Monte Carlo search. Branches are as wide as their visits, so any size fits."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property, partial

from PySide6.QtCore import QPointF, QRectF

from ai.inarow.board import Board
from ai.inarow.search.mcts import UNPROVED, Tree
from ai.lab.numerals import signed
from ai.lab.words import counted
from desktop.base.theme import theme
from desktop.inarow.drawing import draw_small
from desktop.widgets.canvas import Canvas
from desktop.widgets.network import draw_link, hairline
from desktop.widgets.pen import LEFT, Pen

LEVELS, LEAST_WIDTH = 7, 7
"""How many levels are drawn as dots, and how little room one may have."""


@dataclass(frozen=True)
class TreeScene:
    root: Board
    tree: Tree
    opened: tuple[int, ...] = ()
    """The actions from the root to the node that stands at the top."""
    path: Sequence[int] = ()
    """The actions of the simulation that is under way."""
    is_expanded: bool = True
    """Whether the path's last node is to be drawn, if the tree does not have it yet."""

    def node(self, actions: Sequence[int]) -> int | None:
        """Its index, or None if the search has not been there."""
        index = 0
        for action in actions:
            if not (index := int(self.tree.nodes[index]["child"][action])):
                return None
        return index

    @cached_property
    def levels(self) -> int:
        """How many to make room for under the open node's children: its favourite line's."""
        node, depth = self.tree.nodes[self.node(self.opened) or 0], 0
        while node["visits"].any():
            node, depth = self.tree.nodes[node["child"][node["visits"].argmax()]], depth + 1
        return min(max(depth, len(self.path) - len(self.opened) - 1, 4), LEVELS)

    def board(self, actions: Sequence[int]) -> Board:
        board = self.root
        for action in actions:
            board = board.then(action)
        return board


class TreePage(Canvas[TreeScene]):
    id = "search-tree"
    title = "Search tree"
    about = (
        "Each node is a position that the search has reached. A branch is as thick as its "
        "**visits**, and a dot's colour is its mean value for the player to move at the root: blue "
        "is good, and orange is bad. The violet path is this simulation.\n\nClick any node to put "
        "it at the top, with its board and its arithmetic. Branches too thin to draw appear then."
    )
    design = (540, 310)

    def __init__(self, open_: Callable[[tuple[int, ...]], object]) -> None:
        super().__init__()
        self._open = open_

    def refresh(self, scene: TreeScene) -> None:
        is_growing = scene.is_expanded and scene.node(scene.path) is None
        nodes = counted(int(scene.tree.counts[0]) + is_growing, "node")
        self.caption(f"{nodes} · colour: value for {scene.root.side}")

    def draw(self, pen: Pen, scene: TreeScene) -> None:
        c, top, index = pen.colours, scene.opened, scene.node(scene.opened) or 0
        node, board = scene.tree.nodes[index], scene.board(top)
        rect = draw_small(pen, QRectF(pen.width / 2 - 30, 1, 60, 52), board, None, c.violet)
        beside = QRectF(rect.right() + 8, 8, pen.width / 2 - 44, 16)
        pen.text(
            beside,
            counted(max(int(node["count"]) - (not top), 0), "visit" if top else "simulation"),
            12,
            c.ink,
            LEFT,
            True,
        )
        value = float(node["sum"]) / max(int(node["count"]), 1) + 0.0
        proved = " (proved)" * bool(node["proof"] != UNPROVED)
        value = float(node["proof"]) if proved else value
        name = "value" if proved or node["count"] > 1 else "first guess"
        pen.text(
            beside.translated(0, 17),
            f"{name} for {board.side} {signed(value)}{proved}",
            12,
            c.muted,
            LEFT,
        )
        if top:
            up = QRectF(0, 8, pen.width / 2 - 44, 18)
            pen.text(
                up,
                f"↑ Up from {' '.join(str(action + 1) for action in top)}",
                12,
                c.blue,
                LEFT,
                True,
            )
            pen.spot(up, "Up one level", partial(self._open, top[:-1]))
        visits = node["visits"].tolist()
        wanted = [
            0.7 + 3 * (visits[a] / max(sum(visits), 1)) ** 0.7 if visits[a] else 0.45
            for a in board.legal
        ]
        left, start = 0.0, QPointF(rect.center().x(), rect.bottom())
        for action, share in zip(board.legal, wanted, strict=True):
            width = pen.width * share / sum(wanted)
            self._draw_child(pen, scene, (*top, action), index, start, QRectF(left, 84, width, 44))
            left += width

    def _draw_child(
        self,
        pen: Pen,
        scene: TreeScene,
        actions: tuple[int, ...],
        parent: int,
        start: QPointF,
        room: QRectF,
    ) -> None:
        c, node, action = pen.colours, scene.tree.nodes[parent], actions[-1]
        visits, is_now = int(node["visits"][action]), tuple(scene.path[: len(actions)]) == actions
        width = 9 * visits / max(int(node["count"]), 1)
        draw_link(
            pen,
            start,
            QPointF(room.center().x(), room.y() + 1),
            c.violet if is_now else c.faint,
            max(width, 1 + is_now),
            True,
        )
        under, ink = (
            QRectF(room.x(), room.bottom(), room.width(), 13),
            c.violet if is_now else c.ink,
        )
        board = scene.board(actions[:-1])
        if not (visits or (is_now and scene.is_expanded)):
            is_dropped = not node["actions"] >> action & 1
            pen.box(
                dot := QRectF(room.center().x() - 8, room.y() + 1, 16, 16),
                c.panel,
                c.violet if is_now else c.faint,
                1,
                8,
                True,
            )
            pen.text(dot, str(action + 1), 10, c.muted)
            pen.text(dot.translated(0, 17), "✕" if is_dropped else "0", 10, c.muted)
            pen.spot(
                dot,
                f"Move {action + 1}: {'dropped by the tactics' if is_dropped else 'not tried yet'}",
            )
            return
        area = QRectF(
            room.center().x() - min(room.width() - 2, 54) / 2,
            room.y(),
            min(room.width() - 2, 54),
            44,
        )
        draw_small(
            pen, area, board.then(action), board.cell_of(action), c.violet if is_now else None
        )
        if visits:
            q = signed(float(node["total"][action]) / visits + 0.0)
            pen.text(under, f"n {visits:,}", 10, ink, bold=True)
            pen.text(under.translated(0, 11), f"Q {q}", 10, ink)
            pen.spot(
                area,
                f"Move {action + 1}: {counted(visits, 'visit')}, Q {q}",
                partial(self._open, actions),
            )
            below = QRectF(room.x() + 2, under.bottom() + 13, room.width() - 4, 0)
            self._draw_below(pen, scene, actions, int(node["child"][action]), below)
        else:
            pen.text(under, "new", 10, ink, bold=True)

    def _draw_below(
        self, pen: Pen, scene: TreeScene, actions: tuple[int, ...], index: int, room: QRectF
    ) -> None:
        """A node's children, as dots that share the width of `room` by their visits."""
        c, node, depth = pen.colours, scene.tree.nodes[index], len(actions) - len(scene.opened)
        is_on_path = tuple(scene.path[: len(actions)]) == actions and len(scene.path) > len(actions)
        following = scene.path[len(actions)] if is_on_path else None
        visits = {a: n for a, n in enumerate(node["visits"].tolist()) if n or a == following}
        ranked = sorted(visits, key=lambda a: (a != following, -visits[a]))
        kept = sorted(ranked[: max(int(room.width() // LEAST_WIDTH), 1)])
        if depth > scene.levels or not kept:
            return
        spare, total = max(room.width() - LEAST_WIDTH * len(kept), 0), sum(visits[a] for a in kept)
        left, y = room.x(), room.y() + (pen.height - 162) / scene.levels
        for action in kept:
            count, is_now = visits[action], action == following
            width = min(LEAST_WIDTH, room.width()) + spare * (count / total if total else 1)
            centre, left = QPointF(left + width / 2, y), left + width
            thick = (
                2
                if is_now
                else 6
                * count
                / max(int(scene.tree.nodes[scene.node(scene.opened) or 0]["count"]), 1)
            )
            draw_link(
                pen,
                QPointF(room.center().x(), room.y()),
                centre,
                c.violet if is_now else hairline(pen, 0.8),
                thick * (thick > 1),
                True,
            )
            if not count:
                pen.circle(
                    centre,
                    4.5 if scene.is_expanded else 2,
                    c.violet if scene.is_expanded else c.panel,
                    c.violet,
                )
                continue
            self._draw_below(
                pen,
                scene,
                (*actions, action),
                int(node["child"][action]),
                QRectF(centre.x() - width / 2, y, width, 0),
            )
            q, radius = float(node["total"][action]) / count, min(width / 2, 2.6 + count**0.3, 6.5)
            pen.circle(
                centre,
                radius,
                theme.signed(q * (-1) ** len(actions)),
                c.violet if is_now else c.faint,
                0.8 + is_now,
            )
            tip = (
                f"Moves {' '.join(str(a + 1) for a in (*actions, action))}: "
                f"{counted(int(count), 'visit')}, Q {signed(q)} for its mover"
            )
            pen.spot(
                QRectF(centre.x() - 4, y - 6, 8, 12), tip, partial(self._open, (*actions, action))
            )
