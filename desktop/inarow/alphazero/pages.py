"""The examples that a game gives, and how the opening changes over a run."""

from collections.abc import Callable, Sequence
from functools import partial

from PySide6.QtCore import QRectF

from ai.inarow.alphazero.record import GameRecord
from ai.lab.numerals import signed
from desktop.base.theme import theme
from desktop.inarow.drawing import draw_small
from desktop.views.stepping import END
from desktop.views.trainer import AnyTrainer
from desktop.widgets.canvas import Canvas
from desktop.widgets.pen import LEFT, RIGHT, Pen, cell


class ExamplesPage(Canvas[GameRecord]):
    id = "examples"
    title = "Examples from this game"
    about = (
        "Each searched position becomes a training example with two targets. The bars are the "
        "search's **visits**, which the prior learns to match. The number is the target for the "
        "**value**: a blend of the search's values and the game's result, for the player to move."
        "\n\nThey join the replay buffer. Click one to see its search."
    )
    design = (540, 310)

    def __init__(self, go: Callable[[int], object]) -> None:
        super().__init__()
        self._go = go

    def refresh(self, scene: GameRecord) -> None:
        self.caption(f"{len(scene.examples)} of {scene.count:,} so far")

    def draw(self, pen: Pen, scene: GameRecord) -> None:
        c, count = pen.colours, len(scene.examples)
        across = next(
            n
            for n in range(4, 12)
            if n * max(int(n * pen.height / pen.width / 1.25), 1) >= count or n == 11
        )
        down = max(-(-count // across), 2)
        for place, (board, shares, value) in enumerate(scene.examples):
            room = cell(
                QRectF(0, 0, pen.width, pen.height), down, across, *divmod(place, across), 5
            )
            bars = room.height() * 0.17
            rect = draw_small(pen, room.adjusted(0, bars + 2, 0, -13), board)
            width = (rect.width() - 4) / len(shares)
            for action, share in enumerate(shares.tolist()):
                height = max(bars * share, 0.6)
                pen.painter.fillRect(
                    QRectF(rect.x() + 3 + action * width, rect.y() - 1 - height, width - 2, height),
                    c.blue,
                )
            pen.text(
                QRectF(room.x(), rect.bottom(), room.width(), 13),
                signed(value + 0.0),
                11,
                bold=True,
            )
            tip = f"Move {board.pieces + 1}, {board.side} to move: value target {signed(value, 3)}"
            pen.spot(room, tip, partial(self._go, board.pieces))


class OpeningStrip(Canvas[object]):
    id = "its-opening"
    title = "Its opening"
    about = (
        "The network's prior for each first move, at each point of the learning curve. Bluer is "
        "likelier. In Connect Four only the middle column wins. In tic-tac-toe every first move "
        "draws. Click to go there."
    )
    design = (290, 150)
    most_stretch = 100

    def __init__(self, trainer: AnyTrainer) -> None:
        super().__init__()
        self._trainer = trainer
        trainer.measured.connect(self.update)

    def _points(self) -> dict[int, list[float]]:
        curve = self._trainer.place.run.curve if self._trainer.place else {}
        return {
            game: [e.value for key, e in scores.items() if key.startswith("first_move")]
            for game, scores in curve.items()
        }

    def refresh(self, scene: object) -> None:
        self.caption("prior of each first move")

    def table(self) -> Sequence[Sequence[object]]:
        rows = [
            (game, move, p)
            for game, priors in self._points().items()
            for move, p in enumerate(priors, 1)
        ]
        return [("game", "move", "prior"), *rows]

    def draw(self, pen: Pen, scene: object) -> None:
        c, points, area = (
            pen.colours,
            self._points(),
            QRectF(16, 0, pen.width - 18, pen.height - 17),
        )
        now = max((game for game in points if game <= self._trainer.position), default=0)
        for place, (game, priors) in enumerate(points.items()):
            for move, prior in enumerate(priors):
                room = cell(area, len(priors), max(len(points), 8), move, place, 1)
                pen.painter.fillRect(room, theme.signed(prior**0.7))
                pen.text(
                    QRectF(0, room.y(), 12, room.height()),
                    str(move + 1) * (not place),
                    10,
                    c.muted,
                    RIGHT,
                )
            column = cell(area, 1, max(len(points), 8), 0, place, 1)
            pen.box(column, None, c.violet if game == now else None, 1.5, 2)
            tip = f"Game {game:,}: " + ", ".join(f"{prior:.0%}" for prior in priors)
            pen.spot(column, tip, partial(self._trainer.visit, END, game))
        foot = QRectF(area.x(), area.bottom() + 2, area.width(), 14)
        pen.text(foot, "game 0", 11, c.muted, LEFT)
        pen.text(foot, f"{max(points):,}" if len(points) > 1 else "", 11, c.muted, RIGHT)
