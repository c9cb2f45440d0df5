"""Fitting text into too little room, without ever cutting a number."""

import re
from collections.abc import Callable

Fits = Callable[[str], bool]

_NUMBER = r"[-−+]?\d(?:[\d.,:]*\d)?(?:e[-−+]?\d+)?%?"
_WHOLE = re.compile(rf"\(?{_NUMBER}(?: (?:to|of) {_NUMBER})?\)?|.", re.DOTALL)
"""What is never split: a number, "3 of 48", or the two ends of an interval."""
_WORD = re.compile(rf"(?:{_NUMBER} (?:(?:to|of) {_NUMBER}|interval)|\S)+")


def words(text: str) -> list[str]:
    """The pieces between which a line may break."""
    return _WORD.findall(text)


def numbers(text: str) -> list[str]:
    return [piece for piece in _WHOLE.findall(text) if any(map(str.isdigit, piece))]


def shortened(text: str, fits: Fits) -> str:
    """As much of the start as fits, and then "…". A number is there in full or not at all."""
    if fits(text):
        return text
    start = ""
    for piece in _WHOLE.finditer(text):
        if not fits(f"{start}{piece[0]}…"):
            break
        start += piece[0]
    return f"{start.rstrip()}…"


def abridged(text: str, letters: int) -> str:
    return shortened(text, lambda start: len(start) <= letters)


def wrapped(text: str, fits: Fits, most_lines: int) -> list[str]:
    """Lines that each fit. Whatever is left for the last one is `shortened`."""
    if fits(text) and "\n" not in text:
        return [text]
    lines: list[str] = []
    for word in words(text):
        if lines and (len(lines) == most_lines or fits(f"{lines[-1]} {word}")):
            lines[-1] += f" {word}"
        else:
            lines.append(word)
    return [shortened(line, fits) for line in lines]
