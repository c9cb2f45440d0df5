"""A student's function in the place of one of a learner's rules.

The setting `code` is only a label: a file's name and a hash of its text. The function itself is in
`LOADED`, where it is put when the user names the file. So a saved run holds no code.
"""

from collections.abc import Callable
from typing import Any, Protocol

from ai.lab.errors import UserError
from ai.lab.priority import give_way
from ai.lab.settings import Settings, setting

Function = Callable[..., Any]
REFERENCE = "reference"
"""The label of the plain form in `ai/methods/`. With no label, the learner's kernel runs."""


class Code(Protocol):
    def __call__(self, *arguments: Any) -> Any: ...

    def again(self, *arguments: Any) -> Any:
        """The answer that it gave to these arguments a moment ago, for a record's replays."""


LOADED: dict[str, Code] = {}


def code_setting(function: str) -> str:
    help_ = f"A file with your own `{function}`, which runs in place of Glassbox's."
    return setting("", "Your code", help_, live=True)


def label_of(settings: Settings) -> str:
    return getattr(settings, "code", "")


def file_name(label: str) -> str:
    return label.rpartition(" #")[0] or label


def is_missing(label: str) -> bool:
    return label not in ("", REFERENCE, *LOADED)


def lament(label: str) -> str:
    if file_name(label) == label:
        return f"'{label}' is not loaded. Choose the file under Your code, in Train's settings."
    return (
        f"This run was trained with {file_name(label)}, and a saved run holds no code. "
        "To step through it or go on, choose that file again, as it was then."
    )


def function_of(label: str, reference: Function, again: bool = False) -> Function | None:
    """What is to run in place of the kernel's own rule, if anything."""
    if is_missing(label):
        raise UserError(lament(label))
    code = LOADED.get(label)
    function = (code.again if again else code) if code else reference

    def call(*arguments: Any) -> Any:
        give_way()
        return function(*arguments)

    return call if label else None
