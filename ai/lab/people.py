"""Whom a row of a class's table is from, going by the table's headings."""

import re
import unicodedata
from collections.abc import Collection, Sequence
from typing import NamedTuple

_MARK = re.compile(r"\[(score|feedback)\]$|^(points|feedback) - ", re.IGNORECASE)
_FIRST = {"first", "given", "middle", "forename", "firstname"}
_LAST = {"last", "family", "surname", "lastname"}
_NAME = {"name", "names", "nickname", "forename", "firstname", "surname", "lastname"}
_OWN = {"name", "full", "your", "what", "is", "student", "s"}
_PERSON = {"student", "pupil", "player", "participant", "team", "group", "who"}
_NUMBER = {"id", "number", "no"}
_ADDRESS = {"email", "mail", "username"}


def heading_words(heading: str) -> list[str]:
    """None for the columns of marks and comments that a quiz adds to each question."""
    spaced = re.sub("(?<=[a-z])(?=Name)", " ", heading)
    return [] if _MARK.search(heading) else re.findall("[a-z]+", spaced.lower())


class Person(NamedTuple):
    name: str
    key: tuple[str, ...]
    """The same in two rows from one person. Empty if the row does not say whom it is from."""


class NameColumns:
    def __init__(self, header: Sequence[str], taken: Collection[int] = ()) -> None:
        words = {at: {*heading_words(cell)} for at, cell in enumerate(header) if at not in taken}

        def having(*kinds: set[str]) -> list[int]:
            """The columns with a word of each kind. No column is given out twice."""
            found = [at for at in words if all(words[at] & kind for kind in kinds)]
            found.sort(key=lambda at: not words[at] <= _OWN)  # "Name" before "Team name".
            for at in found:
                del words[at]
            return found

        self._addresses = having(_ADDRESS)
        self._first, self._last = having(_NAME, _FIRST), having(_NAME, _LAST)
        self._whole = having(_NAME)
        self._numbers = having({"student", "pupil"}, _NUMBER)
        # A long heading is a question that only happens to mention a player or a team.
        words = {at: found for at, found in words.items() if len(found) <= 3}
        self._others = having(_PERSON)

    def person(self, row: Sequence[str]) -> Person:
        def cells(columns: list[int]) -> list[str]:
            return [unicodedata.normalize("NFC", row[at]) for at in columns if row[at]]

        first, last, whole = cells(self._first), cells(self._last), cells(self._whole)
        if whole and not (first and last):
            # Beside "Surname", "Name" may be the first name or all of it.
            known = {*whole[0].casefold().replace(",", " ").split()}
            is_all = known > {*" ".join(first + last).casefold().split()}
            first, last = (whole[:1], []) if is_all else (first + whole[:1], last)
        name, others = " ".join(first + last), cells(self._others)
        # A form that does not ask who is answering writes "anonymous" for the address.
        ids = [cell for cell in cells(self._addresses) if cell.lower() != "anonymous"]
        ids += cells(self._numbers)
        name = next(filter(None, [name, *others, *ids]), "")
        # Two students may share a name, and a whole class may share an account.
        key = [name, *(ids or whole + others)] if name else []
        return Person(name, tuple(part.casefold() for part in key))
