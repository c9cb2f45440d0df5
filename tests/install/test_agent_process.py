"""How an agent's process is started and ended."""

import socket
import sys
import threading
from contextlib import suppress
from pathlib import Path

import pytest

from ai.battleship.agents.referee import ADAPTER
from ai.coursework.agent import Agent, AgentError
from ai.lab.arena import AgentFile

ENTRY = Path(__file__).parents[2] / "packaging" / "bundle" / "entry.py"


@pytest.fixture
def write(tmp_path):
    def agent_file(body):
        path = tmp_path / "τάξη 1" / "美咲.py"
        path.parent.mkdir()
        path.write_text(f"import sys\ndef choose(view):\n    {body}\n")
        return AgentFile(path, "choose", seconds=60)

    return agent_file


@pytest.mark.skipif(sys.platform == "win32", reason="The stand-in for a bundle is a shell script.")
def test_a_bundle_hosts_an_agent_without_loading_the_app(write, tmp_path, monkeypatch):
    program = tmp_path / "glassbox"
    program.write_text(f'#!/bin/sh\nexec "{sys.executable}" "{ENTRY}" "$@"\n')
    program.chmod(0o755)
    monkeypatch.setattr(sys, "executable", str(program))
    monkeypatch.setattr(sys, "frozen", True, raising=False)
    agent = Agent(write("return view.misses, 'desktop' in sys.modules"), ADAPTER)
    assert agent.ask(bytes([1])) == b"(('A2',), False)"
    agent.close()


def test_ending_all_agents_cuts_a_move_short(write):
    agent = Agent(write("while True: pass"), ADAPTER)
    threading.Timer(0.1, Agent.end_all).start()
    with pytest.raises(AgentError, match="stopped running"):
        agent.ask(b"")


def test_an_agents_children_end_with_it(write):
    with socket.create_server(("127.0.0.1", 0)) as server:
        child = f"import socket; socket.create_connection({server.getsockname()}).recv(1)"
        agent = Agent(
            write(f"__import__('subprocess').Popen([sys.executable, '-c', {child!r}])"), ADAPTER
        )
        agent.ask(b"")
        server.settimeout(60)
        with server.accept()[0] as connection:
            connection.settimeout(60)
            agent.close()
            with suppress(ConnectionResetError):
                assert connection.recv(1) == b""
