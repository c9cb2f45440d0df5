"""What the board games' Train views share, and trying the learner on a position."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from functools import partial
from typing import Any

from ai.inarow.board import Board
from ai.inarow.learners.base import BoardLearner
from ai.inarow.players import Player
from ai.lab.errors import UserError
from ai.lab.learner import R, S, St
from desktop.inarow.board import BoardPage
from desktop.inarow.mistakes import WorstMistakes
from desktop.inarow.step import StepPage
from desktop.inarow.values import ValuePlot
from desktop.views.curve import CurvePlot
from desktop.views.stepping import Place, Size
from desktop.views.train import TrainView
from desktop.views.view import ViewState
from desktop.widgets.controls import button, toggle
from desktop.widgets.panel import Panel
from desktop.widgets.panels import Panels


class BoardTrain(TrainView[S, St, R]):
    """A click on the board, or on a mistake, tries the learner on that position instead."""

    def __init__(
        self,
        learner: BoardLearner[S, St, R],
        sizes: Sequence[Size[R]],
        about: str,
        switches: Sequence[str] = (),
    ) -> None:
        """`switches` names the settings that get a button beside the sentence."""
        super().__init__(learner, sizes)
        self.learner, self.variant = learner, learner.variant
        self.tried: Board | None = None
        self._where: tuple[Any, ...] = ()
        self.board, self.step = BoardPage(self._play), StepPage(about, self.trainer.visit)
        self.curve, self.values = CurvePlot(self.trainer), ValuePlot(self.go_to_move)
        self.mistakes = WorstMistakes(self.try_on)
        self.trainer.changed.connect(self._settle)
        self.back = button("Back to training", partial(self.try_on, None), style="primary")
        self.top.addWidget(self.back)
        settings = next(iter(learner.presets.values())).settings
        fields = [settings.field(key) for key in switches]
        self.switches = {f.key: toggle(f.label, lambda _: None, f.help) for f in fields}
        for key, switch in self.switches.items():
            switch.clicked.connect(partial(self._switch, key))
            self.top.addWidget(switch)

    def go_to_move(self, move: int) -> None:
        raise NotImplementedError

    def player(self, place: Place[S, St, R]) -> Player:
        """As it is at this very place. Called on a worker."""
        raise NotImplementedError

    def model(self) -> Callable[[], Mapping[str, object]]:
        place = self.trainer.place
        assert place
        return lambda: self.player(place).export()

    def prepare(self, place: Place[S, St, R]) -> None:
        board = Board.of(self.variant, [0]).then(1).traced()
        _ = board.winner, board.last_cell

    def present(self, place: Place[S, St, R]) -> None:
        run, *where = place.run, place.round, place.cursor
        if self._where[:1] == (run,) and self._where[1:] != tuple(where):
            self.tried = self.tried if self.trainer.moves_by_rounds else None
        if self._where != (run, *where):
            self.mistakes.present(partial(self.player, place))
        self._where = (run, *where)
        self.back.setVisible(self.tried is not None)
        for key, switch in self.switches.items():
            settings = run.settings_after(place.done)
            switch.setChecked(is_on := bool(settings.values()[key]))
            switch.setText(f"{settings.field(key).label}: {'on' if is_on else 'off'}")

    def close_up(self, panels: Panels) -> Panel:
        return panels.panels[1]

    def try_on(self, board: Board | None) -> None:
        self.trainer.pause()
        self.tried = board
        self.refresh()

    def save_state(self) -> ViewState:
        return {**super().save_state(), "tried": self.tried and str(self.tried.traced())}

    def restore_state(self, saved: ViewState) -> None:
        super().restore_state(saved)
        board = None if saved.get("tried") is None else Board.read(self.variant, saved["tried"])
        self.try_on(replace(board, moves=()) if board and not board.is_over else None)

    def _settle(self) -> None:
        """When a run pauses, the solver gets its time for the game that is shown."""
        if (scene := self.values.scene) and scene.is_passing and not self.trainer.running:
            self.values.present(replace(scene, is_passing=False))

    def _play(self, action: int) -> None:
        assert self.board.scene
        try:
            board = self.board.scene.board.then(action)
        except UserError as error:
            self.refuse(str(error))
            return
        if board.is_over:
            self.refuse("That move ends the game, so the learner has nothing to say after it.")
        else:
            self.try_on(replace(board, moves=()))

    def _switch(self, key: str) -> None:
        if place := self.trainer.place:
            settings = place.run.settings_after(place.done)
            self.trainer.change_settings(settings.changed({key: self.switches[key].isChecked()}))
