"""Any widget as a picture."""

from pathlib import Path

from PySide6.QtCore import QBuffer, QPoint
from PySide6.QtGui import QImage, QPainter
from PySide6.QtSvg import QSvgGenerator
from PySide6.QtWidgets import QWidget

from ai.lab.output import replacing
from desktop.base.theme import SYMBOLS, theme


def image_of(widget: QWidget, ratio: int = 2) -> QImage:
    image = QImage(widget.size() * ratio, QImage.Format.Format_RGB32)
    image.setDevicePixelRatio(ratio)
    image.fill(theme.colours.panel)
    widget.render(image, renderFlags=QWidget.RenderFlag.DrawChildren)
    return image


def save_picture(widget: QWidget, path: Path) -> None:
    """Write SVG or PNG, as the suffix says."""
    content = QBuffer()
    content.open(QBuffer.OpenModeFlag.WriteOnly)
    if path.suffix.lower() == ".svg":
        drawing = QSvgGenerator()
        drawing.setOutputDevice(content)
        drawing.setSize(widget.size())
        drawing.setViewBox(widget.rect())
        drawing.setResolution(widget.logicalDpiX())
        with QPainter(drawing) as painter:
            painter.fillRect(widget.rect(), theme.colours.panel)
            widget.render(painter, QPoint(), renderFlags=QWidget.RenderFlag.DrawChildren)
    else:
        image_of(widget).save(content, "PNG")  # type: ignore[call-overload]
    written = bytes(content.data().data())
    if path.suffix.lower() == ".svg":
        # A viewer without our fonts should fall back on one that is no wider.
        written = written.replace(SYMBOLS.encode(), b"Helvetica,Arial,sans-serif")
    with replacing(path) as file:
        file.write(written)
