"""Settings that describe themselves. The form, the commands and the reference are made from it."""

import dataclasses
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import Any, Self, TypeVar

from ai.lab.errors import UserError
from ai.lab.numerals import Range, show_number

Value = bool | int | float | str
T = TypeVar("T", bool, int, float, str)

MAX_SEED = 2**31 - 1
MAX_GAMES = 10_000_000
SEEDS = Range("The seed", 0, MAX_SEED)
_TRUTHS = {"true": True, "yes": True, "on": True, "1": True}
_TRUTHS |= {"false": False, "no": False, "off": False, "0": False}


@dataclass(frozen=True)
class Field:
    """One setting: its name, meaning and range."""

    key: str
    """The name in commands and files: the attribute, without a keyword's trailing underscore."""
    attribute: str
    kind: type
    label: str
    help: str
    within: tuple[float, float] | None
    choices: tuple[str, ...]
    live: bool
    """Whether a run can go on from where it is with a new value. If not, it starts again."""

    @property
    def numbers(self) -> Range | None:
        return self.within and Range(self.key, *self.within, is_whole=self.kind is int)

    @property
    def allowed(self) -> str:
        """The range, in words."""
        others = ", ".join(self.choices) or ("yes or no" if self.kind is bool else "any text")
        return str(self.numbers or others)

    def read(self, value: object) -> Value:
        """Turn typed text or a JSON value into this setting's value, or refuse it."""
        if numbers := self.numbers:
            return numbers.read(value)
        text = str(value).strip()
        options: Mapping[str, Value] = (
            _TRUTHS if self.kind is bool else {c: c for c in self.choices}
        )
        if options and text.lower() not in options:
            raise UserError(f"{self.key} cannot be '{text}': use {self.allowed}.")
        return options.get(text.lower(), text)

    def read_list(self, values: object) -> list[Value]:
        """Several values: as typed, with commas or semicolons between them, or in a collection."""
        if isinstance(values, str):
            if numbers := self.numbers:
                return [*numbers.read_list(values)]
            values = filter(str.strip, values.split(";" if ";" in values else ","))
        return [
            self.read(value) for value in (values if isinstance(values, Iterable) else [values])
        ]


def setting(
    default: T,
    label: str,
    help: str,
    *,
    within: tuple[float, float] | None = None,
    choices: tuple[str, ...] = (),
    live: bool = False,
) -> T:
    """Declare a field of a `Settings` class. A number needs `within`."""
    about = {"label": label, "help": help, "within": within, "choices": choices, "live": live}
    return dataclasses.field(default=default, metadata=about)


def show(value: Value) -> str:
    """A setting's value as a person would write it."""
    if isinstance(value, bool):
        return "yes" if value else "no"
    return value if isinstance(value, str) else show_number(value)


def as_list(values: Iterable[Value]) -> str:
    """As `Field.read_list` reads them. A lone 5,000 could be two numbers, so it has no comma."""
    return "; ".join(show(value) if isinstance(value, bool) else str(value) for value in values)


def describe(values: Mapping[str, Value]) -> str:
    """Some settings in words: "alpha = 0.1, lambda = 0.7"."""
    return ", ".join(f"{key} = {show(value)}" for key, value in values.items())


@dataclass(frozen=True)
class Settings:
    """The base of every learner's settings. An instance is always within its ranges."""

    def __post_init__(self) -> None:
        # Reading also makes alpha=1 a float, so that kernels see one signature.
        for field in self.fields():
            object.__setattr__(self, field.attribute, field.read(getattr(self, field.attribute)))

    @classmethod
    def fields(cls) -> list[Field]:
        return [
            Field(field.name.rstrip("_"), field.name, type(field.default), **field.metadata)
            for field in dataclasses.fields(cls)
        ]

    @classmethod
    def field(cls, key: str) -> Field:
        """The setting that a user calls `key`."""
        fields = {field.key: field for field in cls.fields()}
        found = fields.get(key.strip().lower().replace("-", "_").rstrip("_"))
        if found is None:
            raise UserError(f"There is no setting '{key}'. Choose from: {', '.join(fields)}.")
        return found

    def values(self) -> dict[str, Value]:
        return {field.key: getattr(self, field.attribute) for field in self.fields()}

    def changed(self, changes: Mapping[str, Any]) -> Self:
        """A copy with new values, given by key as text or numbers."""
        attributes = {self.field(key).attribute: value for key, value in changes.items()}
        return dataclasses.replace(self, **attributes)

    def differences(self, other: Self) -> dict[str, Value]:
        """This one's values, where they are not the other's."""
        theirs = other.values()
        return {key: value for key, value in self.values().items() if value != theirs[key]}

    def can_follow(self, other: Self) -> bool:
        """Whether a run under `other` can go on under these settings."""
        return all(self.field(key).live for key in self.differences(other))
