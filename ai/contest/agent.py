"""A student's agent: a plain function in a file, run in a process of its own.

An `Agent` is only ever made for a file that the user has just named or picked. Nothing that reads
saved runs can make one.
"""

import json
import os
import queue
import re
import subprocess
import sys
import threading
import weakref
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path
from typing import Any, ClassVar, NamedTuple, Self

from ai.contest import host
from ai.lab.errors import UserError

MOVE_SECONDS = 2.0
GRACE_SECONDS = 3.0


class AgentFile(NamedTuple):
    path: Path
    function: str
    seconds: float = MOVE_SECONDS

    @classmethod
    def named(cls, player: str, function: str, seconds: float = MOVE_SECONDS) -> Self | None:
        """What `agent.py:function` or `agent.py` stands for. None for any other player."""
        found = re.fullmatch(r"(.+\.py)(?::(\w*))?", player, re.IGNORECASE)
        return cls(Path(found[1]), found[2] or function, seconds) if found else None


class AgentError(UserError):
    def __init__(self, name: str, problem: str) -> None:
        super().__init__(f"{name} {problem}.")
        self.problem = problem


class Agent:
    """The file is read when the agent is made, so a new agent has the latest edits."""

    _all: ClassVar["weakref.WeakSet[Agent]"] = weakref.WeakSet()
    _all_lock: ClassVar = threading.Lock()

    def __init__(self, file: AgentFile) -> None:
        self.file, self.name, self.note = file, file.path.stem, ""
        if not file.path.is_file():
            raise UserError(f"There is no file {file.path}.")
        self._path = str(file.path.resolve())
        start = [host.FLAG] if getattr(sys, "frozen", False) else ["-P", "-B", host.__file__]
        self._process = subprocess.Popen(
            [sys.executable, *start, self._path, file.function, str(file.seconds)],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
            env=os.environ | {"PYTHONHASHSEED": "0", "OPENBLAS_NUM_THREADS": "1"},
            encoding="utf-8",
            errors="replace",
            start_new_session=True,  # Ctrl+C is for Glassbox, which then ends the agent.
        )
        self._lines: queue.SimpleQueue[str] = queue.SimpleQueue()
        self._lock = threading.Lock()
        self.close = weakref.finalize(self, _end, self._process)
        with self._all_lock:
            self._all.add(self)
        threading.Thread(target=_relay, args=(self._process, self._lines), daemon=True).start()
        if self._receive(max(host.LOADING_SECONDS, file.seconds), "while loading") != "ready":
            raise self.fault(f"has no function called {file.function}")

    @classmethod
    def end_all(cls) -> None:
        """End every agent's process, even one that is loading or in the middle of a move."""
        with cls._all_lock:
            agents = list(cls._all)
        for agent in agents:
            agent.close()

    def ask(self, view: Mapping[str, object], position: str) -> str:
        """Its answer to a view, tidied. `position` says where, if anything goes wrong."""
        with self._lock:
            assert self._process.stdin
            with suppress(OSError, ValueError):  # It has ended, and `_receive` will say so.
                print(json.dumps(view), file=self._process.stdin, flush=True)
            return self._receive(self.file.seconds, position).strip()

    def fault(self, problem: str) -> AgentError:
        """End the agent, and give the error that says why."""
        self.close()
        return AgentError(self.file.path.name, problem)

    def _receive(self, seconds: float, position: str) -> str:
        line = self._next_line(seconds + GRACE_SECONDS)
        if line == "":
            self._lines.put("")
            raise self.fault(f"stopped running {position}")
        if not line or not line.startswith("{"):
            raise self.fault(f"took more than {seconds:g} s{self._stuck_at()}, {position}")
        reply: dict[str, Any] = json.loads(line)
        self.note = reply["note"]
        if "problem" in reply:
            raise self.fault(f"{reply['problem']}, {position}")
        return str(reply["answer"])

    def _next_line(self, seconds: float) -> str | None:
        try:
            return self._lines.get(timeout=seconds)
        except queue.Empty:
            return None

    def _stuck_at(self) -> str:
        """The agent's innermost line in the watchdog's report, which escapes non-ASCII paths."""
        path = self._path.encode("ascii", "backslashreplace").decode()
        while line := self._next_line(0.5):
            if found := re.search(re.escape(path) + r'", line (\d+)', line):
                return f" at line {found[1]}"
        return ""


def _relay(process: "subprocess.Popen[str]", lines: "queue.SimpleQueue[str]") -> None:
    assert process.stdout
    with process.stdout:
        for line in process.stdout:
            lines.put(line)
    lines.put("")


def _end(process: "subprocess.Popen[str]") -> None:
    assert process.stdin
    process.kill()
    process.wait()
    with suppress(OSError):
        process.stdin.close()
