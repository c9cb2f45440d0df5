"""`print`, `input` and `breakpoint` for students at work on their own code.

The text goes through Glassbox, which has the terminal or the window.
"""

import io
import sys
from typing import Any

from ai.coursework.host.channel import HEADER, PRINTED, READ, Channel
from ai.coursework.host.limits import Watchdog


class Output(io.RawIOBase):
    """`sys.stdout.buffer`, which scripts for Windows often wrap anew."""

    def __init__(self, channel: Channel) -> None:
        self._channel = channel

    def writable(self) -> bool:
        return True

    def write(self, content: Any) -> int:
        self._channel.send(PRINTED, bytes(content))
        return len(content)

    def close(self) -> None:
        """A wrapper that is thrown away would close it for all the others."""


class Console(io.TextIOBase):
    encoding = "utf-8"

    def __init__(self, channel: Channel, watchdog: Watchdog) -> None:
        self._channel, self._watchdog, self.buffer = channel, watchdog, Output(channel)

    def attach(self, can_read: bool) -> None:
        vars(sys).update(dict.fromkeys(("stdin", "stdout", "stderr"), self))
        if not can_read:
            sys.breakpointhook = lambda *_, **__: None

    def reconfigure(self, **_: object) -> None:
        """Scripts for Windows often ask for UTF-8, which it is already."""

    def write(self, text: str) -> int:
        self.buffer.write(text.encode(errors="replace"))
        return len(text)

    def readline(self, size: int | None = -1) -> str:  # type: ignore[override]
        self._watchdog.is_excused = True
        self._channel.send(READ, b"")
        _, length = HEADER.unpack(self._channel.requests.read(HEADER.size))
        return self._channel.requests.read(length).decode()
