"""Small turns of phrase."""

import itertools
from collections.abc import Iterable


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def joined(sentence: str, remark: str) -> str:
    """A sentence and then a remark, which may be empty or begin in lower case."""
    return f"{sentence} {remark[:1].upper()}{remark[1:]}".strip()


def distinct(names: Iterable[str], taken: Iterable[str] = ()) -> list[str]:
    """The names, with a number after any that is in use already, in upper or lower case."""
    used, found = {name.casefold() for name in taken}, []
    for name in names:
        numbered = itertools.chain([name], (f"{name} ({n})" for n in itertools.count(2)))
        found.append(next(each for each in numbered if each.casefold() not in used))
        used.add(found[-1].casefold())
    return found
