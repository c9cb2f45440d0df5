"""Settings that describe themselves. The form, the commands and the reference are made from it."""

import dataclasses
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, Self, TypeVar

from ai.lab.errors import UserError

Value = bool | int | float | str
T = TypeVar("T", bool, int, float, str)

MAX_SEED = 2**31 - 1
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
    def allowed(self) -> str:
        """The range, in words."""
        if self.within:
            return f"{show(self.kind(self.within[0]))} to {show(self.kind(self.within[1]))}"
        return ", ".join(self.choices) or ("yes or no" if self.kind is bool else "any text")

    def read(self, value: object) -> Value:
        """Turn typed text or a JSON value into this setting's value, or refuse it."""
        text = str(value).strip()
        try:
            if self.kind is bool:
                return _TRUTHS[text.lower()]
            if self.choices:
                return self.choices[self.choices.index(text.lower())]
            if not self.within:
                return text
            number = float(text)
            if self.within[0] <= number <= self.within[1] and number == self.kind(number):
                return int(number) if self.kind is int else number
        except (KeyError, ValueError):
            pass
        whole = "a whole number from " if self.kind is int else ""
        point = " Write decimals with a point." if self.kind is float and "," in text else ""
        raise UserError(f"{self.key} cannot be '{text}': use {whole}{self.allowed}.{point}")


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
    if isinstance(value, int):
        return f"{value:,}"
    return f"{value:g}" if isinstance(value, float) else value


def describe(values: Mapping[str, Value]) -> str:
    """Some settings in words: "alpha = 0.1, lambda = 0.7"."""
    return ", ".join(f"{key} = {show(value)}" for key, value in values.items())


def split_values(text: str) -> list[str]:
    """A typed list: "0.1, 0.5", or with decimal commas and semicolons, "0,1; 0,5"."""
    parts = text.replace(",", ".").split(";") if ";" in text else text.split(",")
    return [part.strip() for part in parts if part.strip()]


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
