"""How an agent's process is started and ended."""

import sys
import threading
from pathlib import Path

import pytest

from ai.contest.agent import Agent, AgentError, AgentFile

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
    agent = Agent(write("return view.card, 'desktop' in sys.modules"))
    assert agent.ask({"card": "7H"}, "at move 1") == "('7H', False)"
    agent.close()


def test_ending_all_agents_cuts_a_move_short(write):
    agent = Agent(write("while True: pass"))
    threading.Timer(0.1, Agent.end_all).start()
    with pytest.raises(AgentError, match="stopped running at move 1"):
        agent.ask({}, "at move 1")
