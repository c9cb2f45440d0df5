"""A lesson and its file: a zip of `lesson.json` and the saved runs that its steps show."""

import io
import json
import zipfile
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from ai import catalog
from ai.lab import files
from ai.lab.errors import UserError
from ai.lab.files import AnyRun
from ai.lab.output import replacing
from ai.lessons.migration import migrate_step
from assets import LESSONS

FORMAT = 2
SUFFIX = ".lesson"
MAX_STEPS = 500
MAX_TEXT = 2000
END = 2**31
"""A cursor that stands for the end of any round."""
PLAY, TRAIN, EXPERIMENT = VIEWS = ("play", "train", "experiment")


@dataclass(frozen=True)
class Step:
    title: str
    text: str
    """Plain text, in which **this** is bold."""
    learner: str
    view: str = TRAIN
    runs: Sequence[str] = ()
    """Keys of the lesson's runs. The first is shown, and the others are listed beside it."""
    round: int = 1
    cursor: int = END
    """The fine step within that round."""
    state: Mapping[str, Any] = field(default_factory=dict)
    """How the view is set: its mode, and what is selected. Each view has its own keys."""
    panels: Sequence[str] = ()
    """The ids of the pages to show, the most important first. None shows them all."""
    question: str = ""
    """Covers the first panel. The next step is the place for the answer."""
    options: Sequence[str] = ()
    unticked: Sequence[str] = ()
    """The other pages that were in view, which the editor still offers."""
    game: str = ""
    """Needed only for a learner that serves several."""
    search: str = ""
    """The id of a search, which Train then shows in place of the learner."""

    @property
    def game_id(self) -> str:
        return self.game or catalog.learners()[self.learner].id


@dataclass(frozen=True)
class Lesson:
    title: str
    steps: Sequence[Step]
    runs: Mapping[str, AnyRun]


def titles() -> dict[str, str]:
    """Of the shipped lessons, by name."""
    return {name: title for game in catalog.GAMES.values() for name, title in game.lessons.items()}


def shipped() -> dict[str, Path]:
    return {name: LESSONS / f"{name}{SUFFIX}" for name in titles()}


def find(name: str) -> Path:
    """A shipped lesson by name, or a file."""
    if name.lower() not in shipped() and not Path(name).suffix and not Path(name).exists():
        raise UserError(f"There is no lesson '{name}'. Use {', '.join(shipped())} or a file.")
    return shipped().get(name.lower(), Path(name))


def fit(steps: Sequence[Step]) -> bool:
    """Whether a file may hold these steps, with room left for writing their texts."""
    size = len(json.dumps([step.state for step in steps]))
    return len(steps) <= MAX_STEPS and size < files.MAX_JSON_BYTES // 2


def save(lesson: Lesson, path: Path) -> None:
    """Each shown round is stored with the state that it starts from, so nothing is retrained."""
    keys = list(dict.fromkeys(key for step in lesson.steps for key in step.runs))
    steps = [vars(step) for step in lesson.steps]
    manifest = {"format": FORMAT, "title": lesson.title, "runs": keys, "steps": steps}
    with replacing(path) as file, zipfile.ZipFile(file, "w") as archive:
        archive.writestr(zipfile.ZipInfo("lesson.json"), json.dumps(manifest), zipfile.ZIP_DEFLATED)
        for number, key in enumerate(keys):
            shown = [step.round for step in lesson.steps if list(step.runs[:1]) == [key]]
            content = io.BytesIO()
            files.write(lesson.runs[key], content, history=0, showing=shown)
            archive.writestr(zipfile.ZipInfo(f"{number}{files.SUFFIX}"), content.getvalue())


def load(path: Path) -> Lesson:
    with files.reading(path) as archive:
        if "run.json" in archive.namelist():
            raise UserError("it is a saved run, and a lesson is needed here")
        manifest = files.read_manifest(archive, "lesson.json", FORMAT)
        if not 1 <= len(manifest["steps"]) <= MAX_STEPS:
            raise UserError(f"a lesson has 1 to {MAX_STEPS} steps")
        inner = [archive.read(f"{n}{files.SUFFIX}") for n in range(len(manifest["runs"]))]
        saved = [zipfile.ZipFile(io.BytesIO(content)) for content in inner]
        files.check_size(*saved)
        runs = {
            _text(key): files.read_run(run, catalog.learner)
            for key, run in zip(manifest["runs"], saved, strict=True)
        }
        steps = (
            map(migrate_step, manifest["steps"]) if manifest["format"] == 1 else manifest["steps"]
        )
        return Lesson(_text(manifest["title"]), [_step(step, runs) for step in steps], runs)


def _step(written: Mapping[str, Any], runs: Mapping[str, AnyRun]) -> Step:
    keys = ("runs", "panels", "options", "unticked")
    lists = {key: tuple(map(_text, written.get(key, ()))) for key in keys}
    step = Step(**{**written, **lists})
    for text in (step.title, step.text, step.question):
        _text(text)
    is_known = step.learner in catalog.learners() and step.game_id in catalog.games_of(step.learner)
    if step.view not in VIEWS or not is_known:
        raise UserError(f"the step '{step.title}' shows a view that does not exist")
    if step.search and step.search not in catalog.GAMES[step.game_id].searches:
        raise UserError(f"the step '{step.title}' shows a search that does not exist")
    if step.view == TRAIN and not (step.runs or step.search):
        raise UserError(f"the step '{step.title}' has no run to show")
    if any(runs[key].learner is not catalog.learner(step.learner, step.game) for key in step.runs):
        raise UserError(f"the step '{step.title}' shows another learner's run")
    files.whole(step.round, 1, max(runs[step.runs[0]].rounds, 1) if step.runs else END)
    files.whole(step.cursor, 0, END)
    if not isinstance(step.state, dict):
        raise TypeError(step.state)
    return step


def _text(value: object) -> str:
    if not isinstance(value, str):
        raise TypeError(value)
    if len(value) > MAX_TEXT:
        raise UserError(f"a text in it is longer than the limit of {MAX_TEXT:,} characters")
    return value


def open_any(path: Path) -> Lesson | AnyRun:
    """Whichever of the two a file holds, whatever it is called."""
    with files.reading(path) as archive:
        is_lesson = "lesson.json" in archive.namelist()
    return load(path) if is_lesson else catalog.open_run(path)
