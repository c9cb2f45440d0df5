"""Draw the symbols that Inter lacks: `uv run --with fonttools python packaging/make_symbols.py`.

As a font, the suits can stand in any sentence or tooltip, on a system with no fonts of its own.
"""

from fontTools.fontBuilder import FontBuilder
from fontTools.pens.cu2quPen import Cu2QuPen
from fontTools.pens.transformPen import TransformPen
from fontTools.pens.ttGlyphPen import TTGlyphPen
from fontTools.svgLib.path import parse_path

from assets import FOLDER

STEM = "M50 55C52 80 58 92 68 100H32C42 92 48 80 50 55Z"
OUTLINES = {  # SVG paths, clockwise, in a 100 × 100 box
    "♥": "M50 100C36 76 2 56 2 29C2 -2 42 -6 50 24C58 -6 98 -2 98 29C98 56 64 76 50 100Z",
    "♦": "M50 -2Q68 27 91 50Q68 73 50 102Q32 73 9 50Q32 27 50 -2Z",
    "♣": "M50 0a22 22 0 0 1 0 44a22 22 0 0 1 0 -44Z M24 36a22 22 0 0 1 0 44a22 22 0 0 1 0 -44Z"
    "M76 36a22 22 0 0 1 0 44a22 22 0 0 1 0 -44Z M50 28L66 62H34Z" + STEM,
    "♠": "M50 -2C64 22 96 38 96 61C96 86 58 90 50 64C42 90 4 86 4 61C4 38 36 22 50 -2Z" + STEM,
    "▾": "M18 40H82L50 78Z",
    "▸": "M34 22L72 54L34 86Z",
    "✕": "M22 12L92 82L82 92L12 22Z M82 12L92 22L22 92L12 82Z",
}
NAME = "Glassbox Symbols"


def glyph(outline: str) -> object:
    pen = TTGlyphPen(None)
    parse_path(outline, TransformPen(Cu2QuPen(pen, 1), (7.4, 0, 0, -7.4, 50, 735)))
    return pen.glyph()


if __name__ == "__main__":
    names = {ord(symbol): f"uni{ord(symbol):04X}" for symbol in OUTLINES}
    glyphs = {".notdef": glyph("")} | {names[ord(s)]: glyph(path) for s, path in OUTLINES.items()}
    font = FontBuilder(1000)
    font.setupGlyphOrder(list(glyphs))
    font.setupCharacterMap(names)
    font.setupGlyf(glyphs)
    font.setupHorizontalMetrics({name: (840, font.font["glyf"][name].xMin) for name in glyphs})
    font.setupHorizontalHeader(ascent=969, descent=-241)  # Inter's
    font.setupNameTable({"familyName": NAME, "styleName": "Regular"})
    font.setupOS2(sTypoAscender=969, sTypoDescender=-241, usWinAscent=969, usWinDescent=241)
    font.setupPost()
    font.save(FOLDER / "fonts" / "Symbols.ttf")
