"""The marks of an unfinished tournament, kept on disk as they come, so that it can be resumed.

The file is lines of JSON: the tournament's conditions, and then one line for each student.
"""

import json
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path

import numpy as np

from ai.coursework.submissions import Submission
from ai.lab.arena import Entry
from ai.lab.errors import MISREAD, UserError
from ai.lab.files import whole
from ai.lab.output import write_text
from ai.lab.settings import MAX_SEED


class Journal:
    def __init__(self, marks: Path, conditions: Mapping[str, object]) -> None:
        self.path, self._conditions = marks.with_name(f"{marks.name}.unfinished"), conditions

    def seed_to_resume(self, seed: int | None, force: bool) -> int | None:
        """That of an unfinished tournament with the same conditions, if there is one.

        One with other conditions is refused, unless `force` lets a new one take its place.
        """
        if not self.path.is_file():
            return None
        given = {**self._conditions, **({} if seed is None else {"seed": seed})}
        try:
            with self.path.open("rb") as file:
                begun = json.loads(file.readline())
            changed = [f"{key} {begun[key]}" for key in given if given[key] != begun[key]]
            if not changed:
                return whole(begun["seed"], 0, MAX_SEED)
            reason = f"holds a tournament with {', '.join(changed)}. Give the same to resume it, or"
        except (*MISREAD, UserError):
            reason = "is damaged. Delete it, or"
        if not force:
            raise UserError(f"{self.path} {reason} add --force to begin again.")
        return None

    def begin(self, seed: int) -> None:
        write_text(self.path, json.dumps({**self._conditions, "seed": seed}))

    def add(self, entry: Entry, submission: Submission) -> None:
        results = None if entry.results is None else entry.results.tolist()
        line = entry._asdict() | {"results": results, "moves": [m.hex() for m in entry.moves]}
        # The line break comes first, so that a line cut short by a crash spoils no other.
        with self.path.open("a", encoding="ascii") as file:
            file.write("\n" + json.dumps([submission.fingerprint, line]))

    def entries(self, submissions: Mapping[str, Submission]) -> list[Entry]:
        """Those of the students whose files have not changed since."""
        found = {}
        for text in self.path.read_bytes().splitlines()[1:]:
            with suppress(*MISREAD):
                fingerprint, line = json.loads(text)
                if submissions[line["name"]].fingerprint == fingerprint:
                    results = None if line["results"] is None else np.array(line["results"], float)
                    moves = [bytes.fromhex(each) for each in line["moves"]]
                    found[line["name"]] = Entry(**line | {"results": results, "moves": moves})
        return list(found.values())
