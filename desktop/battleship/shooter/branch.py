"""The tree explorer: one way from root to leaf, in plain words, with the branches beside it."""

from collections.abc import Callable, Sequence
from functools import partial
from itertools import pairwise

from PySide6.QtCore import QPointF, QRectF

from ai.battleship.shooter.explain import Node
from ai.lab.words import counted
from desktop.base.theme import mix, theme
from desktop.battleship.board import shade
from desktop.battleship.shooter.growth import Growing
from desktop.battleship.shooter.prediction import Predicting, Prediction
from desktop.widgets.canvas import Canvas
from desktop.widgets.pen import LEFT, RIGHT, Pen, text_width

CHIP, DRIFT = 66, 7
"""The width of a branch that is not taken, and how far each answer moves the path aside."""


def describe(node: Node, has_split: bool = True) -> str:
    rows = f"{counted(node.rows, 'row')}, {node.ships:,} with a ship ({node.chance:.1%})"
    return f"{node.question}\n{rows}" if has_split and not node.is_leaf else rows


def draw_chance(pen: Pen, rect: QRectF, chance: float, text: str, now: bool = False) -> None:
    """Words on a chip that is shaded by a chance."""
    fill = shade(chance * 1.2)
    pen.box(rect, fill, pen.colours.violet if now else None, 2, min(rect.height() / 2, 10))
    size = min(12, rect.height() * 0.7)
    pen.text(rect.adjusted(3, 0, -3, 0), text, size, theme.ink_on(fill), bold=now)


def draw_branch(
    pen: Pen,
    path: Sequence[Node],
    now: int | None,
    ending: str,
    choose: Callable[[Node], object],
    open_: Callable[[Node], object],
) -> None:
    """A path, with the node at depth `now` in violet. No leans left and yes right."""
    c, pitch = pen.colours, min((pen.height - 4) / len(path), 40)
    height, size = min(pitch - 3, pitch * 0.8, 26), min(13, pitch * 0.62)
    widest = max(text_width(node.question, size) for node in path)
    width = min(max(widest + 88, 230), pen.width - 2 * CHIP - 36)
    answers = [child == node.yes for node, child in pairwise(path)]
    leans = [2 * sum(answers[:depth]) - depth for depth in range(len(path))]
    slack = pen.width - width - 2 * CHIP - 28
    drift = min(DRIFT, slack / max(max(leans) - min(leans), 1))
    start = (pen.width - width - drift * (max(leans) + min(leans))) / 2
    top = (pen.height - pitch * len(path) + pitch - height) / 2
    rects = [
        QRectF(start + drift * lean, top + pitch * depth, width, height)
        for depth, lean in enumerate(leans)
    ]
    reached = -1 if now is None else now
    pen.line([rect.center() for rect in rects], c.faint, 2)
    pen.line([rect.center() for rect in rects[: reached + 1]], c.violet, 2)

    for node, rect, yes in zip(path, rects, answers, strict=False):
        other, side = (node.no, -1) if yes else (node.yes, 1)
        chip = QRectF(0, 0, CHIP, min(height, 19))
        chip.moveCenter(rect.center() + QPointF(side * (width + CHIP + 24) / 2, pitch * 0.2))
        pen.line([rect.center() + QPointF(side * width / 2, 0), chip.center()], c.border, 1.5)
        answer = "no" if yes else "yes"
        draw_chance(pen, chip, other.chance, f"{answer} {other.chance:.0%}")
        pen.spot(chip, f"If {answer}: {describe(other, False)}", partial(open_, other))

        is_now, is_past = node.depth == now, node.depth <= reached
        fill = mix(c.panel, c.violet, 0.12 * is_now)
        pen.box(rect, fill, c.violet if is_past else c.faint, 1 + is_now, 6)
        pen.text(rect.adjusted(5, 0, 37 - width, 0), f"{node.chance:.0%}", size - 1, c.muted, RIGHT)
        pen.text(rect.adjusted(46, 0, -36, 0), node.question, size, c.ink, LEFT)
        ink = c.violet if is_past else c.muted
        pen.text(rect.adjusted(0, 0, -9, 0), "yes" if yes else "no", size, ink, RIGHT, bold=True)
        pen.spot(rect, describe(node), partial(choose, node))

    end, rect = path[-1], rects[-1].adjusted(width / 2 - 80, 0, 80 - width / 2, 1)
    fill = c.violet if end.depth == now else c.blue
    pen.box(rect, fill, radius=7)
    pen.text(rect, f"{ending} {end.chance:.0%}", size, theme.ink_on(fill), bold=True)
    pen.spot(rect, describe(end, False), partial(choose, end))


_READING = (
    "The number at the left of a question is the share of ships among the training rows that came "
    "that far. The chip beside it is the other answer: **click a chip to open that branch.**"
)


class GrowingBranch(Canvas[Growing]):
    id = "one-branch-close-up"
    title = "One branch, close up"
    about = f"One way through the tree, from its first question down. {_READING}"
    design = (490, 290)

    def __init__(self, pick: Callable[[Node], object]) -> None:
        super().__init__()
        self._pick = pick

    def refresh(self, scene: Growing) -> None:
        self.caption("click a branch to open it", f"Tree {scene.number:,}: one branch")

    def draw(self, pen: Pen, scene: Growing) -> None:
        path = scene.lineage(scene.node)
        while scene.has_split(node := path[-1]):
            path.append(max(node.no, node.yes, key=lambda child: child.rows))
        ending = "this leaf says" if node.is_leaf else "so far it says"
        now = scene.now.depth if scene.now else None
        draw_branch(pen, path, now, ending, self._pick, self._pick)


class SquarePath(Canvas[Predicting]):
    id = "the-path-through-a-tree"
    title = "The path through a tree"
    about = (
        "A tree knows a square only by its features. Each answer leads to the next question, and "
        f"the leaf at the end is the tree's vote. {_READING}"
    )
    design = (490, 290)

    def __init__(self, prediction: Prediction) -> None:
        super().__init__()
        self._prediction = prediction

    def refresh(self, scene: Predicting) -> None:
        what = "a branch not taken by" if scene.opened else "the path of"
        self.caption("click a branch to open it", f"Tree {scene.tree + 1:,}: {what} {scene.name}")

    def draw(self, pen: Pen, scene: Predicting) -> None:
        def choose(node: Node) -> None:
            if node in scene.own_path:
                self._prediction.show_tree(scene.tree, node.depth)

        now = scene.opened.depth - 1 if scene.opened else scene.asked
        ending = "it would say" if scene.opened else "this tree says"
        draw_branch(pen, scene.path, now, ending, choose, self._prediction.open)

    def table(self) -> Sequence[Sequence[object]]:
        path = self.scene.path if self.scene else []
        rows = [(node.depth, node.question, node.rows, node.chance) for node in path]
        return [("depth", "question", "rows", "chance"), *rows]
