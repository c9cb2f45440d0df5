"""The top of the window: the games, the views, and the menu."""

from collections.abc import Iterable, Mapping

from PySide6.QtCore import QRectF, QSize, Signal
from PySide6.QtGui import QPainter, QPaintEvent
from PySide6.QtWidgets import QButtonGroup, QFrame, QPushButton

from ai.lab.game import Game
from desktop.base.theme import theme
from desktop.widgets.controls import STRETCH, Segments, button, column, frame, row, styled
from desktop.widgets.pen import LEFT, Pen, text_width


class GameButton(QPushButton):
    def __init__(self, game: Game) -> None:
        super().__init__()
        styled(self, "tab", game.title).setCheckable(True)
        self.game = game
        self._width = max(text_width(game.title, 15, True), text_width(game.subtitle, 11)) + 18

    def sizeHint(self) -> QSize:
        return QSize(theme.px(self._width), theme.px(50))

    def minimumSizeHint(self) -> QSize:
        return self.sizeHint()

    def paintEvent(self, event: QPaintEvent) -> None:
        super().paintEvent(event)
        with QPainter(self) as painter:
            painter.scale(theme.zoom, theme.zoom)
            pen, c = Pen(painter, self._width, 50), theme.colours
            ink = c.ink if self.isChecked() else c.muted
            pen.text(QRectF(4, 6, self._width - 6, 20), self.game.title, 15, ink, LEFT, bold=True)
            pen.text(QRectF(4, 26, self._width - 6, 16), self.game.subtitle, 11, c.muted, LEFT)


class Header(QFrame):
    game_chosen = Signal(str)

    def __init__(self, games: Iterable[Game], modes: Mapping[str, str]) -> None:
        super().__init__()
        self.setObjectName("header")
        self.games = {game.id: GameButton(game) for game in games}
        self._group = QButtonGroup(self)
        for tab in self.games.values():
            self._group.addButton(tab)
        self._group.buttonClicked.connect(lambda tab: self.game_chosen.emit(tab.game.id))
        self.modes = Segments("View", modes)
        self.learners = Segments("Method")
        self.learners.setObjectName("methods")
        self.strip = frame("", row(self.learners, STRETCH, margins=(10, 0, 14, 1)))
        """Under the tabs, for a game with several methods."""
        self.settings = button("Settings", tip="The learner's settings (S)")
        self.settings.setCheckable(True)
        self.lessons, self.menu = button("Lessons  ▾"), button("Menu  ▾")
        self.projector = button("Projector", tip="Full screen, large type, one panel (P)")
        left = row(*self.games.values(), STRETCH, gap=4)
        right = row(STRETCH, self.settings, self.lessons, self.projector, self.menu, gap=6)
        top = row((left, 1), self.modes, (right, 1), gap=8, margins=(14, 0, 14, 0))
        self.setLayout(column(top, self.strip, gap=0))
