import pytest

from ai import catalog
from tests.desktop.conftest import launch, window  # noqa: F401
from tests.toy.declaration import DOORS, GATES


@pytest.fixture(autouse=True)
def toy_games(monkeypatch):
    """All that the rest of Glassbox is told."""
    for game in (DOORS, GATES):
        monkeypatch.setitem(catalog.GAMES, game.id, game)
