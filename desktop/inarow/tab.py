"""What the two board games' tabs hold."""

from functools import partial
from typing import Any

from ai.inarow import board
from ai.inarow.board import Variant
from ai.inarow.declaration import GAMES
from desktop.declaration import Views
from desktop.experiment.section import SectionKind
from desktop.inarow.alphazero.view import AlphaZeroTrain
from desktop.inarow.experiments.compare import CompareSection
from desktop.inarow.experiments.round_robin import RoundRobinSection
from desktop.inarow.network.view import NetworkTrain
from desktop.inarow.play.view import BoardPlay
from desktop.inarow.search.mcts_view import MctsView
from desktop.inarow.search.minimax_view import MinimaxView
from desktop.inarow.table.view import TableTrain


def _views(variant: Variant) -> Views:
    game = GAMES[variant.id]
    kinds: dict[str, Any] = {"q-table": TableTrain, "alphazero": AlphaZeroTrain}
    return Views(
        play=partial(BoardPlay, variant),
        train={
            name: partial(kinds.get(name, NetworkTrain), game.learner(name))
            for name in game.methods
        },
        searches={"minimax": partial(MinimaxView, variant), "mcts": partial(MctsView, variant)},
        experiments={
            "compare": SectionKind("Compare", partial(CompareSection, variant), is_shared=True),
            "round-robin": SectionKind(
                "Round robin", partial(RoundRobinSection, variant), is_shared=True
            ),
        },
    )


TIC_TAC_TOE, CONNECT_FOUR = _views(board.TIC_TAC_TOE), _views(board.CONNECT_FOUR)
