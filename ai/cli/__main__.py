"""`python -m ai.cli`: the commands that need no window."""

from ai.cli.app import run

run()
