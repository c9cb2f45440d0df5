"""`glassbox prepare`."""

from ai import catalog
from ai.cli.common import Json, progress, report
from ai.lab.progress import begun


def prepare(as_json: Json = False) -> None:
    """Compile all three games now, so that nothing waits for it later."""
    with progress("games", len(catalog.GAMES)) as show:
        for done, game in enumerate(catalog.GAMES, 1):
            catalog.rehearse(game)
            show(done)
    report(as_json, {"compiled": len(begun)}, f"Ready. {len(begun)} functions had to be compiled.")
