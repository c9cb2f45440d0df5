"""How wide a table's columns are, and how large its type, so that every number is shown whole."""

from collections.abc import Sequence
from heapq import nlargest
from typing import NamedTuple

from PySide6.QtGui import QFontMetrics

from desktop.base.theme import font, theme
from desktop.widgets.fitting import numbers, words, wrapped
from desktop.widgets.pen import LEAST_SIZE, text_width

MOST_LINES = 4
LONGEST_WORD = 12
"""In ems. A longer one is shortened, unless it is a number."""
MEASURED = 100
"""A column's width comes from this many of its longest texts."""


class Table(NamedTuple):
    names: Sequence[str]
    columns: Sequence[Sequence[str]]
    icons: Sequence[int]
    """For each column, the width of what stands before its text."""


class Layout(NamedTuple):
    size: int
    widths: list[int]
    icons: Sequence[int]
    head: int = 0
    heights: Sequence[int] = ()

    def lines(self, text: str, column: int, is_heading: bool = False) -> list[str]:
        room = self.widths[column] - _padding() - (0 if is_heading else self.icons[column])
        return wrapped(
            text, lambda line: text_width(line, self.size, is_heading) <= room, MOST_LINES
        )

    def headings(self, names: Sequence[str]) -> list[list[str]]:
        return [self.lines(name, column, True) for column, name in enumerate(names)]


def lay_out(table: Table, width: int, height: int, show_all: bool) -> Layout:
    """The largest type that fits across. With `show_all`, downward too if that stays readable."""
    width -= theme.px(8)  # For a scroll bar.
    wanted, readable = theme.type_size(13), theme.px(11)
    longest = [nlargest(MEASURED, set(texts), key=len) for texts in table.columns]
    across = (
        layout
        for size in range(wanted, LEAST_SIZE - 1, -1)
        if (layout := _across(table._replace(columns=longest), size, width))
    )
    even = [width // len(table.names)] * len(table.names)
    largest = layout = _down(table, next(across, Layout(LEAST_SIZE, even, table.icons)))
    if show_all and len(largest.heights) * readable < height:
        while layout.head + sum(layout.heights) > height:
            if layout.size <= readable or not (smaller := next(across, None)):
                return largest
            layout = _down(table, smaller)
    return layout


def _padding() -> int:
    """What the style sheet and Qt put on the two sides of a cell's text."""
    return 2 * theme.px(6) + 6


def _across(table: Table, size: int, width: int) -> Layout | None:
    """Each column gets what it cannot do without, and they share the rest as they want it."""
    least, most = [], []
    for name, texts, icon in zip(*table, strict=True):
        needs = [_needs(name, size, True, 0), *(_needs(t, size, False, icon) for t in texts)]
        least.append(max(need for need, _ in needs))
        most.append(max(want for _, want in needs))
    if (spare := width - sum(least)) < 0:
        return None
    # Those that lack least are served first, so that long remarks wrap before scores do.
    widths = list(least)
    for served, at in enumerate(sorted(range(len(least)), key=lambda at: most[at] - least[at])):
        extra = min(most[at] - least[at], spare // (len(least) - served))
        widths[at], spare = widths[at] + extra, spare - extra
    gap = min(spare // len(widths), theme.px(10))
    widths = [own + gap for own in widths]
    widths[-1] += width - sum(widths)
    return Layout(size, widths, table.icons)


def _needs(text: str, size: int, bold: bool, icon: int) -> tuple[int, int]:
    """The least width for a text, and the width at which it is one line."""
    if not text:
        return 0, 0
    whole = text_width(text, size, bold)
    word = max((text_width(word, size, bold) for word in words(text)), default=0)
    number = max((text_width(f"{n}…", size, bold) for n in numbers(text)), default=0)
    # Lines break early, so the text has to fit in one line fewer than it may have.
    least = max(min(max(word, whole / (MOST_LINES - 1)), LONGEST_WORD * size), min(number, whole))
    around = _padding() + icon + 1
    return int(least) + around, int(whole) + around


def _down(table: Table, layout: Layout) -> Layout:
    line = QFontMetrics(font(layout.size)).height() + 1
    gap = theme.px(11) * layout.size // theme.type_size(13)
    lines = [
        [len(layout.lines(text, column)) for text in texts]
        for column, texts in enumerate(table.columns)
    ]
    head = line * max(map(len, layout.headings(table.names))) + 2 * theme.px(3) + 2
    return layout._replace(
        head=head, heights=[line * max(n) + gap for n in zip(*lines, strict=True)]
    )
