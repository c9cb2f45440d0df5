"""The main window."""

from functools import cached_property, partial
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import QByteArray, QEvent, QSettings, QSize, Qt, QTimer
from PySide6.QtGui import QCloseEvent, QResizeEvent
from PySide6.QtWidgets import (
    QAbstractSpinBox,
    QApplication,
    QBoxLayout,
    QLineEdit,
    QMainWindow,
    QStackedWidget,
)

from ai import catalog
from ai.coursework.agent import Agent
from ai.lab.files import AnyRun
from ai.lab.priority import going_first
from ai.lessons.lesson import PLAY, TRAIN, Lesson
from desktop.base import dialogs
from desktop.base.theme import theme
from desktop.base.worker import Worker
from desktop.lessons.card import LessonCard
from desktop.lessons.editor import LessonEditor
from desktop.lessons.presenter import Presenter
from desktop.tab import MODES, Tab
from desktop.views.autosave import Autosave, Items, items_of
from desktop.views.stepped import SteppedView
from desktop.views.timeline import Speed
from desktop.views.train import TrainView
from desktop.widgets.canvas import Canvas
from desktop.widgets.controls import column, frame, space_out
from desktop.widgets.screen_reader import expose_widgets
from desktop.window.documents import Documents
from desktop.window.exporting import Exporter
from desktop.window.header import Header
from desktop.window.menu import build_menus, share_keys
from desktop.window.preferences import restore_look
from desktop.window.presenting import Presenting
from desktop.window.welcome import Welcome

if TYPE_CHECKING:
    from desktop.window.manual import Manual

DESIGN_WIDTH, DESIGN_HEIGHT = 1280, 720
FIRST_SIZE = QSize(1440, 900)
LEAST_SIZE = QSize(880, 420)
"""A 1366 × 768 screen at 150% has 910 × 440 left, under a title bar and above a taskbar."""
TITLE_BAR = 50


class Window(QMainWindow):
    def __init__(
        self,
        document: Lesson | AnyRun | None = None,
        remember: bool = True,
        state_folder: Path | None = None,
    ) -> None:
        """Open work is autosaved under `state_folder`. Without one, none is."""
        super().__init__()
        self.setWindowTitle("Glassbox")
        self._remember = remember
        theme.projecting = False
        restore_look()
        expose_widgets()
        self.setMinimumSize(LEAST_SIZE)
        self.header = Header(catalog.GAMES.values(), MODES)
        self.autosave = Autosave(self, state_folder, self._autosave_items) if state_folder else None
        self.tabs = {name: Tab(game, self.autosave) for name, game in catalog.GAMES.items()}
        self._stack = QStackedWidget()
        for tab in self.tabs.values():
            self._stack.addWidget(tab)
            tab.turned.connect(self._show_header)
        self.card = LessonCard(self._raise_tab, partial(self._show_slide, True))
        self.card.slide.hide()
        self.card.began.connect(self._lend)
        self.exporter = Exporter()
        self.editor = LessonEditor(self, self.card.begin)
        self.documents = Documents(self, lambda: self.tab, self.show_document)
        self.welcome = Welcome(
            {
                "Play a game": lambda: self.tab.turn_to(PLAY),
                "Watch it learn": self._watch,
                "Start the lesson": self._teach,
            }
        )
        strips = (self.header, self.documents.notice, self.exporter, self.welcome, self.card)
        parts = column(*strips, (self._stack, 1), (self.card.slide, 1), gap=0)
        self.setCentralWidget(frame("", parts))

        self.header.game_chosen.connect(self.turn_to)
        self.header.modes.chosen.connect(lambda mode: self.turn_to(self.tab.game.id, mode))
        self.header.learners.chosen.connect(
            lambda name: self._raise_tab(self.tab.game.id).choose(name)
        )
        self.header.settings.toggled.connect(self._show_header)
        self.header.projector.clicked.connect(partial(self.project, True, True))
        self.exporter.failed.connect(self.documents.complain)
        build_menus(self)
        if self.autosave:
            self.autosave.complained.connect(self.documents.complain)
            self.editor.restore(self.autosave)
        geometry = QSettings().value("geometry") if remember else None
        if not (isinstance(geometry, QByteArray) and self.restoreGeometry(geometry)):
            room = self.screen().availableSize() - QSize(0, TITLE_BAR)
            self.resize(room.boundedTo(FIRST_SIZE))
            if remember and room.height() < FIRST_SIZE.height():
                self.setWindowState(Qt.WindowState.WindowMaximized)
        if document:
            self.show_document(document)
        else:
            self.turn_to(next(iter(self.tabs)))

    @property
    def tab(self) -> Tab:
        shown = self._stack.currentWidget()
        assert isinstance(shown, Tab)
        return shown

    @cached_property
    def presenting(self) -> Presenting:
        made = Presenting(self.card, self.project)
        share_keys(self, made.presenter)
        return made

    @cached_property
    def manual(self) -> "Manual":
        from desktop.window.manual import Manual  # The window opens without a Markdown parser.

        return Manual(self)

    def turn_to(self, game: str, mode: str = "") -> None:
        self._raise_tab(game).turn_to(mode)

    def show_document(self, document: Lesson | AnyRun) -> None:
        self.welcome.hide()
        if isinstance(document, Lesson):
            self.card.begin(document)
        else:
            self._raise_tab(document.learner.game).open(document)

    def page(self, by: int) -> None:
        """A clicker's two keys turn a lesson's steps, or else step the transport."""
        if self.card.lesson:
            self.card.turn(by)
        elif isinstance(self.tab.view, SteppedView):
            self.tab.view.transport.step(by)

    def escape(self) -> None:
        """Go back one level: from a board or a box, from chosen panels, or from the projector."""
        view = None if self.card.slide.isVisible() else self.tab.view
        focused = self.focusWidget()
        is_typing = isinstance(focused, QAbstractSpinBox | QLineEdit)
        is_inside = is_typing or (isinstance(focused, Canvas) and focused.release_keys())
        if view:
            view.setFocus()
        if not (is_inside or (view and view.back_out())) and theme.projecting:
            self.project(False)

    def watch_code(self, exercise: str, path: Path) -> None:
        """In this tab if it has the method, and otherwise in the first that does."""
        game = next(g for g in (self.tab.game, *catalog.GAMES.values()) if exercise in g.exercises)
        tab = self._raise_tab(game.id)
        tab.turn_to(TRAIN, game.exercises[exercise])

        def choose() -> None:
            if isinstance(tab.view, SteppedView) and tab.view.code_bar:
                tab.view.code_bar.choose(path)

        self.welcome.hide()
        tab.when_loaded(choose)

    def add_moment(self) -> None:
        self.editor.add(self.tab)
        self.editor.show()

    def project(self, is_on: bool, full_screen: bool = True) -> None:
        theme.projecting = is_on
        self.header.setVisible(not is_on)
        self.welcome.hide()
        theme.apply()
        if full_screen:
            others = self.windowState() & ~Qt.WindowState.WindowFullScreen
            self.setWindowState(others | Qt.WindowState.WindowFullScreen if is_on else others)
        if is_on and self.tab.view and not self.card.lesson:
            self.tab.view.say("Projector mode. Escape leaves it, and Shift+F1 lists the keys.")

    def event(self, event: QEvent) -> bool:
        with going_first():  # All painting happens within the window's update request.
            return super().event(event)

    def resizeEvent(self, event: QResizeEvent) -> None:
        # In steps of an eighth, because restyling every widget takes a moment.
        fit = min(self.width() / DESIGN_WIDTH, (self.height() + TITLE_BAR) / DESIGN_HEIGHT)
        zoom = max(int(fit * 8) / 8, 0.75)
        if zoom != theme.zoom:
            theme.apply(zoom=zoom)
            space_out(*self.findChildren(QBoxLayout))
            self._show_header()  # For the drawer's width.

    def closeEvent(self, event: QCloseEvent) -> None:
        self.editor.writer.finish()
        trouble = self.autosave and self.autosave.close()
        loss = f"Your latest work could not be autosaved. {trouble}\n\nQuit, and lose it?"
        if trouble and not dialogs.confirm(self, loss, "Quit and lose it"):
            event.ignore()
            return
        self.exporter.cancel()
        for other in QApplication.topLevelWidgets():
            if isinstance(other, Presenter):
                other.close()
        if self._remember and not theme.projecting:
            QSettings().setValue("geometry", self.saveGeometry())
        for timer in self.findChildren(QTimer):
            timer.stop()
        for child in self.findChildren(QMainWindow):
            child.close()
        self.editor.close()
        self.documents.writer.finish()
        Worker.stop_all(seconds=0.3)
        Agent.end_all()
        if self.autosave:
            self.autosave.release()

    def _autosave_items(self) -> Items:
        return items_of(self.editor, *self.tabs.values())

    def _raise_tab(self, game: str) -> Tab:
        self._stack.setCurrentWidget(self.tabs[game])
        self._show_slide(False)
        self._show_header()
        return self.tab

    def _lend(self) -> None:
        """A lesson begins. When it ends, the window comes back to this tab."""
        game, has_settings = self.tab.game.id, self.header.settings.isChecked()
        self.header.settings.setChecked(False)
        self._show_header()

        def come_back() -> None:
            self.header.settings.setChecked(has_settings)
            self.turn_to(game)

        self.card.ended.connect(come_back, Qt.ConnectionType.SingleShotConnection)

    def _show_slide(self, is_shown: bool) -> None:
        """A lesson's slide takes the place of the tabs."""
        old, new = (self._stack, self.card.slide) if is_shown else (self.card.slide, self._stack)
        old.hide()
        new.show()
        if is_shown:
            self.card.slide.setFocus()

    def _watch(self) -> None:
        tab = self.tab
        tab.turn_to(TRAIN, tab.learner)
        tab.when_loaded(lambda: tab.train_view(tab.learner).trainer.play_when_ready(Speed.LAPSE))

    def _teach(self) -> None:
        self.documents.open(self.tab.lesson().path)

    def _show_header(self) -> None:
        tab, header = self.tab, self.header
        header.games[tab.game.id].setChecked(True)
        header.modes.select(tab.mode)
        labels = {name: method.title for name, method in tab.game.methods.items()}
        labels |= tab.game.searches if tab.mode == TRAIN else {}
        header.strip.setVisible(len(labels) > 1 and tab.mode != PLAY)
        if list(header.learners.buttons) != list(labels):
            header.learners.offer(labels)
        header.learners.select(tab.search if tab.search in labels else tab.learner)
        header.settings.setVisible(tab.mode == TRAIN and not tab.search)
        if isinstance(tab.view, TrainView):
            tab.view.show_settings(header.settings.isChecked())
