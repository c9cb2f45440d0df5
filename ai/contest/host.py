"""The process that a student's agent runs in: `python -P host.py FILE FUNCTION SECONDS`.

It reads a view as a line of JSON, and answers with one. It imports nothing of Glassbox, and is
told nothing but views.
"""

import faulthandler
import io
import json
import os
import random
import runpy
import sys
import traceback
from collections import namedtuple
from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import Any

FLAG = "--host-agent"
"""A bundle has no Python to run this file. Given this first, its own program calls `main`."""
MAX_BYTES = 2**31
LOADING_SECONDS = 20
"""Importing a large library takes longer than a move may."""


@cache
def _record(fields: tuple[str, ...]) -> Any:
    return namedtuple("View", fields)


def frozen(value: Any) -> Any:
    """JSON as an agent gets it: lists are tuples, and objects have attributes."""
    if isinstance(value, dict):
        return _record(tuple(value))(*map(frozen, value.values()))
    return tuple(map(frozen, value)) if isinstance(value, list) else value


def last_line(stack: traceback.StackSummary, path: str) -> str:
    lines = [frame.lineno for frame in stack if frame.filename == path]
    return f" at line {lines[-1]}" if lines else ""


class Listener(io.TextIOBase):
    """Takes whatever the agent prints, and keeps the first of it."""

    def __init__(self, path: str) -> None:
        self.path, self.note = path, ""

    def write(self, text: str) -> int:
        if text.strip() and not self.note:
            where = last_line(traceback.extract_stack(), self.path)
            self.note = f"printed {text.strip()[:80]!r}{where}"
        return len(text)


def explain(error: BaseException, path: str) -> str:
    where = last_line(traceback.extract_tb(error.__traceback__), path)
    if isinstance(error, SyntaxError) and error.filename == path:
        return f"has a syntax error at line {error.lineno}: {error.msg}"
    if isinstance(error, SystemExit):
        return f"exited{where}"
    if isinstance(error, MemoryError):
        return f"used more than {MAX_BYTES >> 30} GB of memory{where}"
    return f"raised {type(error).__name__}{where}: {str(error)[:300]}".rstrip(": ")


def serve(path: str, function: str, seconds: float) -> None:
    # The agent gets no hold on the pipes: it may print or read without disturbing them.
    requests, replies = os.fdopen(os.dup(0)), os.fdopen(os.dup(1), "w", encoding="utf-8")
    nowhere = os.open(os.devnull, os.O_RDWR)
    for standard in (0, 1, 2):
        os.dup2(nowhere, standard)
    listener = Listener(path)
    sys.stdout = sys.stderr = listener
    if sys.platform == "linux":
        import resource

        resource.setrlimit(resource.RLIMIT_DATA, (MAX_BYTES, MAX_BYTES))
    sys.path.append(str(Path(path).parent))
    random.seed(0)

    def answer(limit: float, work: Callable[..., str], *arguments: object) -> None:
        # This watchdog needs no interpreter lock. It writes where the agent is, and exits.
        faulthandler.dump_traceback_later(limit, exit=True, file=replies)
        try:
            reply = {"answer": work(*arguments)}
        except BaseException as error:
            traceback.clear_frames(error.__traceback__)  # That frees what it had hoarded.
            reply = {"problem": explain(error, path)}
        faulthandler.cancel_dump_traceback_later()
        print(json.dumps(reply | {"note": listener.note}), file=replies, flush=True)

    names: dict[str, Any] = {}

    def load() -> str:
        names.update(runpy.run_path(path))
        return "ready" if callable(names.get(function)) else "absent"

    def move(line: str) -> str:
        choice = names[function](frozen(json.loads(line)))
        return (choice if isinstance(choice, str) else repr(choice))[:80]

    answer(max(LOADING_SECONDS, seconds), load)
    for line in requests:
        answer(seconds, move, line)


def main(arguments: list[str]) -> None:
    path, function, seconds = arguments
    serve(path, function, float(seconds))


if __name__ == "__main__":
    main(sys.argv[1:])
