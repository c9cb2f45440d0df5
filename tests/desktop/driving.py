"""Using the window as a person would: by clicks and keys, waiting for it to answer."""

import time

from PySide6.QtCore import Qt
from PySide6.QtGui import QKeySequence
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from desktop.base.worker import Worker
from desktop.widgets.canvas import tip_of


def wait_until(condition, seconds=180):
    """Generous, because the first call of a kernel compiles it."""
    deadline = time.monotonic() + seconds
    QApplication.processEvents()
    while not condition():
        assert time.monotonic() < deadline, "the window did not get there"
        time.sleep(0.002)
        QApplication.processEvents()


def settle():
    """Wait until no worker has anything left to show."""
    wait_until(lambda: not Worker.any_busy())
    wait_until(lambda: not Worker.any_busy())


def click(button):
    assert button.isVisible()
    QTest.mouseClick(button, Qt.MouseButton.LeftButton)
    settle()


def show(window, game, mode="train"):
    """Go to a view by its buttons, and return it."""
    click(window.header.games[game])
    click(window.header.modes.buttons[mode])
    return window.tab.view


def spots(canvas, tip=""):
    """The clickable spots whose tooltips start with this."""
    canvas.repaint()
    return [spot for spot in canvas.spots if spot.click and tip_of(spot).startswith(tip)]


def click_spot(canvas, spot):
    """Click a spot, given as itself or as the start of its tooltip."""
    assert canvas.isVisible()
    if isinstance(spot, str):
        spot = spots(canvas, spot)[0]
    position = (spot.rect.center() * canvas.scale).toPoint()
    QTest.mouseClick(canvas, Qt.MouseButton.LeftButton, pos=position)
    settle()


def press(window, *keys):
    """Type keys such as "Right" or "Ctrl+Z" at whatever has the focus."""
    for key in keys:
        QTest.keySequence(QApplication.focusWidget() or window, QKeySequence(key))
        settle()


def type_number(box, text):
    """Replace what a spin box holds, and press Enter."""
    box.setFocus()
    box.selectAll()
    QTest.keyClicks(box, text)
    QTest.keyClick(box, Qt.Key.Key_Return)
    settle()
