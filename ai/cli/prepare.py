"""`glassbox prepare`."""

from ai import catalog
from ai.compile.progress import begun
from ai.lab.options import Json, progress, report


def prepare(as_json: Json = False) -> None:
    """Compile all the games now, so that nothing waits for it later."""
    with progress("games", len(catalog.GAMES)) as show:
        for done, game in enumerate(catalog.GAMES.values(), 1):
            catalog.warm_up(game)
            show(done)
    report(as_json, {"compiled": len(begun)}, f"Ready. {len(begun)} functions had to be compiled.")
