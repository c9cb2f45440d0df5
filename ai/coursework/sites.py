"""How course sites name what they export, and so whose each file is."""

import re
from collections.abc import Callable
from typing import NamedTuple

from ai.coursework import programs
from ai.coursework.archives import Files

MOODLE = re.compile(
    r"(?P<name>[^/]+?)(_(?P<id>\d+))?_assignsubmission_[a-z]+_?/?(?P<file>.*)", re.DOTALL
)
CANVAS = re.compile(
    r"((?=(LATE_)?anon_)|(?P<name>[^/]+?)_)(?P<late>LATE_|late_)?"
    r"(?P<id>\d+|anon_[^\W_]+)_(\d+_|(?=(text|link)\.html$))(?P<file>.+)"
)
BLACKBOARD = re.compile(
    r"(?P<key>[^/]+_(?P<id>[^_/]+))_[^\W\d_]+_(?P<date>\d{4}(-\d\d){5})(\.txt|_(?P<file>.+))"
)
BRIGHTSPACE = re.compile(
    r"(?P<id>\d+)-\d+ - (?P<name>[^/]+?) ?- (?P<date>[^/]*?\d{4}[^/]*?)( - |/)(?P<file>.*)"
)
MONTHS = ("Jan", "Feb", "Mar", "Apr", "May", "Jun", "Jul", "Aug", "Sep", "Oct", "Nov", "Dec")


class Upload(NamedTuple):
    """What a site's name for a file says."""

    key: str
    """The same for all of one student's files."""
    name: str
    id: str
    file: str
    """What the student called it. Empty for a folder or a receipt."""
    attempt: tuple[int, ...] = ()
    """Later ones sort later."""
    is_late: bool = False
    sent_as: str = ""
    """Its name without the number that Canvas adds when a file is sent again."""


def _moodle(path: str, _: bytes) -> Upload | None:
    if not (found := MOODLE.fullmatch(path)):
        return None
    name, number = found["name"], found["id"] or ""
    return Upload(f"{name} {number}", name, number, found["file"])


def _canvas(path: str, _: bytes) -> Upload | None:
    if not (found := CANVAS.fullmatch(path)):
        return None
    number, file = found["id"], found["file"]
    plain = re.sub(r"-\d{1,2}(?=(\.\w+)+$)", "", file)
    return Upload(number, found["name"] or number, number, file, (), bool(found["late"]), plain)


def _blackboard(path: str, content: bytes) -> Upload | None:
    """Only the receipt beside the files has the student's name."""
    if not (found := BLACKBOARD.fullmatch(path)):
        return None
    receipt = "" if found["file"] else content.decode(errors="replace")
    named = re.match(r".*?: *(.+) \((.+)\)", receipt)
    name, user = named.groups() if named else ("", found["id"])
    attempt = tuple(map(int, found["date"].split("-")))
    return Upload(found["key"], name, user, found["file"] or "", attempt)


def _brightspace(path: str, _: bytes) -> Upload | None:
    if not (found := BRIGHTSPACE.fullmatch(path)):
        return None
    date = found["date"]
    attempt: tuple[int, ...] = ()
    month = next((number for number, name in enumerate(MONTHS) if name in date), 0)
    if parts := re.search(r"(\d{1,2})\D+(\d{4}) (\d{1,2})\D?(\d\d)(?: ([AP])M)?", date):
        day, year, hour, minute = map(int, parts.groups()[:4])
        hour = hour % 12 + 12 * (parts[5] == "P") if parts[5] else hour
        attempt = (year, month, day, hour, minute)
    return Upload(found["id"], found["name"], found["id"], found["file"], attempt)


def uploads(files: Files, function: str) -> dict[str, Upload]:
    """By path, the files that a course site has named."""

    def named_by(site: Callable[[str, bytes], Upload | None]) -> dict[str, Upload]:
        return {path: found for path, content in files.items() if (found := site(path, content))}

    if found := named_by(_moodle) or named_by(_blackboard) or named_by(_brightspace):
        return found
    # Plain files can look like Canvas's: one agent_2_1_final.py, or a class of lab_3_1001_a.py.
    found = named_by(_canvas)
    names = {upload.name for upload in found.values()}
    is_class = len(names) > 1 or programs.count(files, function) < 2
    return found if is_class and 2 * len(found) > len(files) else {}
