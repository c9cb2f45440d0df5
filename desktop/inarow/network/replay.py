"""DQN's replay buffer and target network."""

from typing import NamedTuple

from PySide6.QtCore import QPointF, QRectF

from ai.inarow.learners.dqn import DQNSettings
from ai.inarow.learners.record import NetworkRound
from ai.lab.words import counted
from desktop.base.theme import mix
from desktop.inarow.drawing import draw_small
from desktop.widgets.canvas import Canvas
from desktop.widgets.pen import LEFT, RIGHT, Pen

SHOWN = 9


class ReplayScene(NamedTuple):
    record: NetworkRound
    settings: DQNSettings
    game: int
    stored: int
    """How many moves have ever been put in the buffer."""
    updates: int
    """How many of this game's updates have begun."""


class ReplayPage(Canvas[ReplayScene]):
    id = "replay-buffer"
    title = "Replay buffer"
    about = (
        "DQN keeps its latest moves in a **replay buffer**, "
        "and each update learns from one that is "
        "drawn at random. So updates in a row are not about the same game, and a rare move is used "
        "many times.\n\nIts targets come from a **target network**: "
        "a copy that is renewed only now "
        "and then, so that the target holds still. Both can be switched off above."
    )
    design = (590, 150)
    most_stretch = 100

    def refresh(self, scene: ReplayScene) -> None:
        settings = scene.settings
        age = counted((scene.game - 1) % settings.copy_every, "game")
        self.caption(
            f"the target network is {age} old" if settings.target_network else "no target network"
        )

    def draw(self, pen: Pen, scene: ReplayScene) -> None:
        c, record, size = pen.colours, scene.record, scene.settings.buffer
        held, bar = min(scene.stored, size), QRectF(2, pen.height - 32, pen.width - 4, 14)
        pen.box(bar, c.well)
        filled = QRectF(
            bar.right() - bar.width() * held / size, bar.y(), bar.width() * held / size, 14
        )
        pen.box(filled, mix(c.panel, c.blue, 0.35))
        foot = QRectF(2, bar.bottom() + 2, bar.width(), 14)
        pen.text(foot, f"{held:,} of {size:,} moves are kept", 11, c.muted, LEFT)
        pen.text(foot, "the newest", 11, c.muted, RIGHT)
        numbers = range(max(scene.updates - SHOWN, 0), scene.updates)
        if not numbers:
            pen.text(
                QRectF(0, 0, pen.width, bar.y()),
                "The moves that this game's updates draw appear here.",
                12,
                c.muted,
            )
        ages = {number: int(record.updates[number]["source"]) for number in numbers}
        for place, number in enumerate(
            sorted(numbers, key=lambda n: -ages[n]), SHOWN - len(numbers)
        ):
            board, action, is_now = (
                record.board_of(number),
                int(record.updates[number]["action"]),
                number == numbers[-1],
            )
            room = QRectF(place * pen.width / SHOWN + 3, 2, pen.width / SHOWN - 6, bar.y() - 28)
            rect = draw_small(
                pen, room, board.then(action), board.cell_of(action), c.violet if is_now else None
            )
            x = bar.right() - bar.width() * ages[number] / size
            points = [
                QPointF(rect.center().x(), rect.bottom()),
                QPointF(x, bar.top()),
                QPointF(x, bar.bottom()),
            ]
            pen.line(points, c.violet if is_now else c.faint, 1 + is_now)
            pen.spot(rect, f"Update {number + 1} drew the move from {ages[number]:,} moves ago")
