"""The look that the user has chosen, which is remembered between starts."""

from collections.abc import Iterable
from functools import partial

from PySide6.QtCore import QSettings, Qt
from PySide6.QtGui import QActionGroup, QGuiApplication
from PySide6.QtWidgets import QMenu

from desktop.base.theme import DARK, LIGHT, theme

TEXT_SIZES = {"Normal": 1.0, "Large": 1.15, "Largest": 1.35}


def restore_look() -> None:
    """Apply the remembered theme, or the system's."""
    saved = QSettings()
    system_is_dark = QGuiApplication.styleHints().colorScheme() == Qt.ColorScheme.Dark
    theme.animate = bool(saved.value("animate", True, bool))
    theme.reading = TEXT_SIZES.get(str(saved.value("text")), 1.0)
    looks = {"Light": LIGHT, "Dark": DARK}
    theme.apply(looks.get(str(saved.value("theme")), DARK if system_is_dark else LIGHT))


def remember(key: str, value: object) -> None:
    QSettings().setValue(key, value)
    restore_look()


def add_preference(menu: QMenu, title: str, key: str, options: Iterable[str]) -> None:
    """The first option is the default."""
    submenu, group = menu.addMenu(title), QActionGroup(menu)
    for index, name in enumerate(options):
        action = group.addAction(submenu.addAction(name, partial(remember, key, name)))
        action.setCheckable(True)
        action.setChecked(not index or name == QSettings().value(key))
