"""Every colour, font and size. Blue is positive, orange negative, and violet is happening now."""

from dataclasses import dataclass, fields
from functools import cache, cached_property
from string import Template

from PySide6.QtGui import QColor, QFont, QFontDatabase, QPalette
from PySide6.QtWidgets import QApplication, QMainWindow

from assets import FOLDER

PROJECTED_TYPE = 24
SHADES = 128
TEXT, SYMBOLS = "Inter", "Glassbox Symbols"


@dataclass(frozen=True)
class Colours:
    page: QColor
    panel: QColor
    well: QColor
    """A recess in a panel, and a weight of zero."""
    border: QColor
    faint: QColor
    """Lines and marks that stay in the background. Too pale for text."""
    muted: QColor
    ink: QColor
    blue: QColor
    orange: QColor
    violet: QColor
    green: QColor
    felt: QColor
    card: QColor
    card_back: QColor
    card_ink: QColor
    card_red: QColor
    disc_red: QColor
    disc_yellow: QColor

    @cached_property
    def shades(self) -> list[QColor]:
        """From full orange to full blue. A map draws hundreds, so they are mixed once."""
        orange, steps = mix(self.orange, QColor("#f08a1c"), 0.5), range(-SHADES, SHADES + 1)
        return [mix(self.well, self.blue if n > 0 else orange, abs(n) / SHADES) for n in steps]


def _colours(codes: str) -> Colours:
    return Colours(*(QColor(f"#{code}") for code in codes.split()))


LIGHT = _colours(
    "f3f5f9 ffffff eff2f6 dde2ea a9b2c0 566173 1a2230 1b6ac4 ad5200 7439cc 1c7a58 "
    "e4efe8 ffffff 34507c 1a2230 c02a37 d23b45 f0c02f"
)
DARK = _colours(
    "12161d 1c222c 272f3c 353f4f 5d6a7e a3aec0 eaeef5 62a8f5 f5a04a b994ff 5fcfa2 "
    "1d332c f1f3f7 44669e 1a2230 b82532 dd4b55 e9bb30"
)


def mix(first: QColor, second: QColor, share: float) -> QColor:
    """`first`, moved this share of the way to `second`."""
    share = min(max(float(share), 0.0), 1.0)
    keep = 1 - share
    return QColor.fromRgbF(
        first.redF() * keep + second.redF() * share,
        first.greenF() * keep + second.greenF() * share,
        first.blueF() * keep + second.blueF() * share,
    )


def faded(colour: QColor, opacity: float) -> QColor:
    clear = QColor(colour)
    clear.setAlphaF(opacity)
    return clear


@cache
def _ink_on(rgb: int) -> QColor:
    fill = QColor(rgb)
    parts = zip((0.2126, 0.7152, 0.0722), (fill.redF(), fill.greenF(), fill.blueF()), strict=True)
    luminance = sum(share * ((part + 0.055) / 1.055) ** 2.4 for share, part in parts)
    # Here black and white have the same contrast, and both meet WCAG's 4.5.
    return QColor("black") if luminance > 0.179 else QColor("white")


@cache
def font(pixels: float, bold: bool = False, family: str = TEXT) -> QFont:
    made = QFont([family, SYMBOLS])
    made.setPixelSize(max(1, round(pixels)))
    made.setWeight(QFont.Weight.DemiBold if bold else QFont.Weight.Normal)
    # Hinted widths do not scale, and drawings are scaled to fit.
    made.setHintingPreference(QFont.HintingPreference.PreferNoHinting)
    return made


class Theme:
    """The look in force. Widgets read it as they paint."""

    def __init__(self) -> None:
        self.colours = LIGHT
        self.zoom = 1.0
        """How much larger than in a 1280 × 720 window the controls are."""
        self.animate = True
        self.reading = 1.0
        """How much larger the user wants text."""
        self.projecting = False

    def px(self, pixels: float) -> int:
        return round(pixels * self.zoom)

    def type_size(self, pixels: float) -> int:
        """The size of text that is read, as opposed to that of controls."""
        return self.px(max(pixels * self.reading, PROJECTED_TYPE * self.projecting))

    def signed(self, value: float) -> QColor:
        """The colour of a weight, from −1 (orange) through 0 to +1 (blue)."""
        return self.colours.shades[round(SHADES * (1 + min(max(float(value), -1), 1)))]

    def ink_on(self, fill: QColor) -> QColor:
        """Black or white, whichever reads better on this fill."""
        return _ink_on(fill.rgb())

    def apply(self, colours: Colours | None = None, zoom: float | None = None) -> None:
        self.colours, self.zoom = colours or self.colours, zoom or self.zoom
        app, c = QApplication.instance(), self.colours
        assert isinstance(app, QApplication)
        if SYMBOLS not in QFontDatabase.families():
            app.setStyle("Fusion")
            for path in sorted((FOLDER / "fonts").glob("*.?tf")):
                QFontDatabase.addApplicationFont(str(path))
            app.setFont(font(13))
        palette = QPalette(c.panel, c.page)
        palette.setColor(QPalette.ColorRole.Base, c.panel)
        for role in (QPalette.ColorRole.Text, QPalette.ColorRole.WindowText):
            palette.setColor(role, c.ink)
        palette.setColor(QPalette.ColorRole.Highlight, c.blue)
        palette.setColor(QPalette.ColorRole.HighlightedText, c.panel)
        palette.setColor(QPalette.ColorRole.PlaceholderText, c.muted)
        palette.setColor(QPalette.ColorRole.Link, c.blue)
        names = {field.name: getattr(c, field.name).name() for field in fields(c)}
        names |= {f"px{size}": f"{self.px(size)}px" for size in range(1, 40)}
        names |= {f"type{size}": f"{self.type_size(size)}px" for size in range(10, 30)}
        names |= {"control": f"{self.px(13 * min(self.reading, 1.1))}px"}
        names |= {"drawer": f"{self.px(max(12 * self.reading, 18 * self.projecting))}px"}
        names |= {"tint": mix(c.panel, c.blue, 0.14).name()}
        sheet = (FOLDER / "style.qss").read_text(encoding="utf-8")
        sheet = Template(sheet).substitute(names)
        if palette.window().color() != app.palette().window().color():
            app.setPalette(palette)
        # On the application, it would also restyle the hundreds of menus that plots never show.
        for window in app.topLevelWidgets():
            if isinstance(window, QMainWindow) and sheet != window.styleSheet():
                window.setStyleSheet(sheet)


theme = Theme()
