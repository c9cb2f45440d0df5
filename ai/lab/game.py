"""How a game declares itself, and the one loader of its players.

A declaration is light: it names its heavy parts as "module:attribute", and each is imported when
it is first needed. Menus, commands and scripts all take their lists from the declarations.
"""

import zipfile
from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path
from pkgutil import resolve_name
from typing import Any, NamedTuple

from ai.lab import files
from ai.lab.arena import AgentFile, Arena, Snapshot, Source
from ai.lab.errors import UserError
from ai.lab.files import AnyRun
from ai.lab.learner import PLAYER, AnyLearner
from assets import PLAYERS


class Question(NamedTuple):
    """A ready-made sweep, short enough to run in front of a class."""

    text: str
    preset: str
    varied: Mapping[str, str]
    """Values as they would be typed."""
    seeds: int
    changes: Mapping[str, object] = {}


class Homework(NamedTuple):
    """The exercise whose function a method can run, and a run that is short enough for it."""

    exercise: str
    preset: str = ""
    changes: Mapping[str, object] = {}


class Method(NamedTuple):
    """One of a game's learners."""

    title: str
    learner: str
    """Where its `Learner` is."""
    questions: Mapping[str, Question] = {}
    """By id."""
    is_guest: bool = False
    """Whether the learner's name alone means another game, so that this one has to be asked for."""
    homework: Homework | None = None


class BuiltIn(NamedTuple):
    about: str
    file: str = ""
    """In the game's folder of shipped players. It may hold an option's name, as `{rules}`."""


class Role(NamedTuple):
    """A kind of player. Most games have only one."""

    built_in: Mapping[str, BuiltIn]
    fixed: str = ""
    """Where the built-in players that have no file are, by name."""
    agent: str = ""
    """Where the function is that makes a player of an `AgentFile`."""
    reader: str = ""
    """Where the function is that makes a player of a file other than a run..."""
    suffixes: tuple[str, ...] = ()
    """...and how the names of such files usually end."""
    option: str = ""
    """The option of the game's arena that takes such a player."""


@dataclass(frozen=True, eq=False)
class Game:
    id: str
    title: str
    subtitle: str
    """How it learns, in a word or two."""
    methods: Mapping[str, Method]
    """By the learner's name. A tab opens on the first."""
    roles: Mapping[str, Role]
    arena: str
    """Where its `Arena` class is."""
    views: str
    """Where its `Views` are. Only the window imports them."""
    searches: Mapping[str, str] = field(default_factory=dict)
    """The title of each method that learns nothing, but can be stepped through, by id."""
    search_exercises: Mapping[str, str] = field(default_factory=dict)
    """The search that can run an exercise's function, by the exercise's name."""
    usual_games: int = 1000
    """How many games a ranking in the window begins with."""
    warm_up: str = ""
    """Where the function is that calls each of its kernels once."""
    commands: Mapping[str, str] = field(default_factory=dict)
    """Where each command's function is, by the words that call it: "evaluate sevens"."""
    worksheets: Mapping[str, str] = field(default_factory=dict)
    """Where the `Maker` of each kind of hand calculation is, by the name that `worksheet` takes."""

    @property
    def folder(self) -> Path:
        """Of its shipped players."""
        return PLAYERS / self.id

    @property
    def arena_type(self) -> type[Arena]:
        found: type[Arena] = resolve_name(self.arena)
        return found

    @property
    def exercises(self) -> dict[str, str]:
        """The learner or search in which each exercise can be watched."""
        methods = self.methods.items()
        learners = {each.homework.exercise: name for name, each in methods if each.homework}
        return learners | dict(self.search_exercises)

    def learner(self, name: str) -> AnyLearner:
        found: AnyLearner = resolve_name(self.methods[name].learner)
        return found

    def import_code(self) -> None:
        """Import its learners and players, and with them numba, which takes a moment."""
        for name in filter(None, (self.arena, self.warm_up)):
            resolve_name(name)
        for name in self.methods:
            self.learner(name)

    def players(self, role: str = PLAYER) -> dict[str, str]:
        """The built-in ones, each with a line about it."""
        return {name: each.about for name, each in self.roles[role].built_in.items()}

    def load(self, source: Source | Path, role: str = PLAYER, **options: str) -> Any:
        """The player that a name, a file, an agent or a moment of a run stands for."""
        kind = self.roles[role]
        if isinstance(source, Snapshot):
            return source.player(role)
        if isinstance(source, AgentFile):
            if not kind.agent:
                raise UserError(f"An agent cannot be a {role} of {self.title}. Choose another.")
            return resolve_name(kind.agent)(source)
        name, path = str(source).strip().lower(), Path(source)
        if built_in := kind.built_in.get(name):
            if not built_in.file:
                return resolve_name(kind.fixed)[name]
            return _shipped(self, built_in.file.format(**options), role, name)
        if not path.suffix and len(path.parts) < 2 and not path.is_file():
            raise UserError(
                f"There is no {role} '{source}'. Choose from: {', '.join(kind.built_in)}, "
                f"or a saved file ({', '.join([files.SUFFIX, *kind.suffixes])})."
            )
        return self.read(path, role, str(source))

    def read(self, path: Path, role: str, name: str) -> Any:
        """The player in a file: a run's last, or whatever the role's reader makes of it."""
        kind, suffix = self.roles[role], path.suffix.lower()
        is_run = suffix == files.SUFFIX or zipfile.is_zipfile(path)
        if kind.reader and (suffix in kind.suffixes or not is_run):
            return resolve_name(kind.reader)(path)
        run = self.open_run(path, role)
        return Snapshot(run, run.rounds).player(role, name)

    def open_run(self, path: Path, role: str = "") -> AnyRun:
        """A run of one of this game's learners, and with a `role`, one that plays it."""

        def fits(name: str) -> bool:
            return name in self.methods and (not role or role in self.learner(name).roles)

        def find(name: str, game: str) -> AnyLearner:
            if not fits(name):
                wanted = " or ".join(filter(fits, self.methods))
                raise UserError(f"it holds a {name} run, and a {wanted} run is needed here")
            if game not in ("", self.id):
                raise UserError(f"it holds a run of {game}, and one of {self.id} is needed here")
            return self.learner(name)

        return files.load(path, find)


@cache
def _shipped(game: Game, file: str, role: str, name: str) -> Any:
    return game.read(game.folder / file, role, name)
