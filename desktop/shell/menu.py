"""The menu of rare actions, the keys that work everywhere, and the look that is remembered."""

from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING

from PySide6.QtCore import QSettings, Qt
from PySide6.QtGui import QAction, QActionGroup, QGuiApplication, QKeySequence, QShortcut
from PySide6.QtWidgets import QMenu

from desktop.shell import dialogs
from desktop.shell.tab import MODES
from desktop.shell.theme import DARK, LIGHT, theme

if TYPE_CHECKING:
    from desktop.shell.window import Window

KEYS = """### Keys

| | |
|---|---|
| Space | Run or pause |
| Right, Page Down | Step |
| Left, Page Up | Back |
| Home | Go to the start of the run |
| S | Settings |
| Tab | Move the focus. On a board, arrows move and Enter clicks |
| Escape | Leave a board, or an enlarged panel |
| N, U, H, T | In Play: new game, undo, hint, show its thinking |
| Ctrl+1, 2, 3 | Sevens, Memory, Battleship |
| Alt+1, 2, 3 | The views of a game, from the left |
"""


def restore_look() -> None:
    """Apply the remembered theme, or the system's."""
    saved = QSettings()
    system_is_dark = QGuiApplication.styleHints().colorScheme() == Qt.ColorScheme.Dark
    theme.animate = bool(saved.value("animate", True, bool))
    looks = {"Light": LIGHT, "Dark": DARK}
    theme.apply(looks.get(str(saved.value("theme")), DARK if system_is_dark else LIGHT))


def _remember(key: str, value: object) -> None:
    QSettings().setValue(key, value)
    restore_look()


def build_menu(window: "Window") -> QMenu:
    menu, standard = QMenu(window), QKeySequence.StandardKey

    def add(
        text: str, action: Callable[[], object], keys: QKeySequence.StandardKey | str
    ) -> QAction:
        made = menu.addAction(text, lambda: action())
        made.setShortcut(QKeySequence(keys))
        window.addAction(made)
        return made

    add("Open a run…", window.open, standard.Open)
    add("Save this run…", window.save, standard.Save)
    add("Export its model as JSON…", window.export_model, "Ctrl+E")
    menu.addSeparator()
    add("Undo", lambda: window.tab.view.undo() if window.tab.view else None, standard.Undo)
    add("Redo", lambda: window.tab.view.redo() if window.tab.view else None, "Ctrl+Shift+Z")
    menu.addSeparator()
    looks, group = menu.addMenu("Theme"), QActionGroup(menu)
    for name in ("System", "Light", "Dark"):
        look = group.addAction(looks.addAction(name, partial(_remember, "theme", name)))
        look.setCheckable(True)
        look.setChecked(name == QSettings().value("theme", "System"))
    animations = menu.addAction("Animations")
    animations.setCheckable(True)
    animations.setChecked(theme.animate)
    animations.toggled.connect(partial(_remember, "animate"))
    add("Keys", lambda: dialogs.explain(window.header.menu, KEYS, 460), "F1")
    menu.addSeparator()
    add("Quit", window.close, "Ctrl+Q")

    for number, game in enumerate(window.tabs, 1):
        QShortcut(QKeySequence(f"Ctrl+{number}"), window, partial(window.turn_to, game))
    for number, mode in enumerate(MODES, 1):
        QShortcut(QKeySequence(f"Alt+{number}"), window, window.header.modes.buttons[mode].click)
    return menu
