"""Numbers as people type them. The window, the commands and notebooks all read them here."""

import math
import re
import unicodedata
from contextlib import suppress
from dataclasses import dataclass
from numbers import Real

from ai.lab.errors import UserError

_GROUPED = re.compile(r"[+-]?[1-9]\d{0,2}(?P<mark>[,. _'’])\d{3}(?:(?P=mark)\d{3})*")
_DECIMAL = re.compile(r"[+-]?(\d+[.,]?\d*|[.,]\d+)(e[+-]?\d+)?", re.IGNORECASE)
_THOUSANDS_OR_PAIR = re.compile(r"[1-9]\d?[, ]\d{3}")


def _tidied(text: str) -> str:
    return unicodedata.normalize("NFKC", text).replace("−", "-").replace("–", "-").strip()


def show_number(value: float) -> str:
    """A number in a form that reads back as itself."""
    return f"{value:,}" if isinstance(value, int) else f"{value:.12g}"


@dataclass(frozen=True)
class Range:
    """The numbers that something may be. Its name is for messages."""

    name: str
    low: float
    high: float
    is_whole: bool = True

    def __str__(self) -> str:
        kind = int if self.is_whole else float
        return f"{show_number(kind(self.low))} to {show_number(kind(self.high))}"

    def read(self, value: object) -> float:
        """A number, or text such as 0.5, 0,5, 1e-3 or 5,000. A whole one comes back as an int."""
        number = math.nan
        if isinstance(value, str):
            number = self._parse(_tidied(value))
        elif isinstance(value, Real) and not isinstance(value, bool):
            with suppress(OverflowError):
                number = float(value)
        if not self.low <= number <= self.high or (self.is_whole and number % 1):
            kind = "a whole number from " * self.is_whole
            raise UserError(f"{self.name} cannot be '{str(value).strip():.40}': use {kind}{self}.")
        return int(number) if self.is_whole else number

    def read_whole(self, value: object) -> int:
        return int(self.read(value))

    def read_list(self, text: str) -> list[float]:
        """Several numbers: 1,2,3 or 0.1, 0.5 or 0,1; 0,5 or 1,000, 2,000."""
        text = _tidied(text).strip(", ")
        if ";" in text:
            return [self.read(part) for part in text.split(";") if part.strip()]
        parts = re.split(r"\s*,\s+", text) if text else []
        if len(parts) == 1:
            self._check_thousands(text)
        # Between ", " and ", " a bare comma is part of a number, unless the decimals have points.
        prefers_one = len(parts) > 1 and "." not in text
        return [number for part in parts for number in self._one_or_many(part, prefers_one)]

    def _parse(self, text: str) -> float:
        if grouped := _GROUPED.fullmatch(text):
            mark = grouped["mark"]
            thousands = text.replace(mark, "")
            if mark not in ".," or text.count(mark) > 1:
                return float(thousands)
            decimal = float(text.replace(",", "."))
            if self.is_whole and (mark == "," or decimal % 1):
                return float(thousands)
            if self.is_whole or mark == ",":
                raise self._ambiguous(text, f"{decimal:g}", thousands)
        if not _DECIMAL.fullmatch(text) or (self.is_whole and "," in text):  # 5,00 is a slip.
            return math.nan
        return float(text.replace(",", "."))

    def _one_or_many(self, text: str, prefers_one: bool) -> list[float]:
        pieces = re.split(r"[,\s]+", text)
        if any(re.match(r"0\d", piece) for piece in pieces[1:]):  # Nobody lists 000.
            return [self.read(text)]
        if prefers_one and self._allows(text):
            return [self.read(text)]
        if not all(map(self._allows, pieces)) and self._allows(text):
            return [self.read(text)]
        return [self.read(piece) for piece in pieces]

    def _check_thousands(self, text: str) -> None:
        """2,500 may be one number or two. So may each half of 1,200,2,400."""
        pairs = _THOUSANDS_OR_PAIR.findall(text)
        is_all_pairs = len(",".join(pairs)) == len(text)
        if self.is_whole and is_all_pairs and all(map(self._allows, pairs)):
            pieces = re.split("[, ]", text)
            if all(self._allows(piece) and piece[0] != "0" for piece in pieces):
                joined = "; ".join(re.sub("[, ]", "", pair) for pair in pairs)
                raise self._ambiguous(text, joined, "; ".join(pieces))

    def _allows(self, text: str) -> bool:
        try:
            self.read(text)
        except UserError:
            return False
        return True

    def _ambiguous(self, text: str, one: str, other: str) -> UserError:
        return UserError(f"For {self.name}, '{text}' can be read two ways. Write {one} or {other}.")


def signed(value: float, digits: int = 2) -> str:
    """A number with its sign, and a real minus."""
    return f"{value:+.{digits}f}".replace("-", "−")
