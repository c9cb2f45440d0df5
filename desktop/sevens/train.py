"""The Train view of Sevens."""

from collections.abc import Callable, Mapping
from dataclasses import replace
from functools import partial

from ai.sevens import players
from ai.sevens.learner import SEVENS, SevensState
from ai.sevens.names import weight_name
from ai.sevens.record import GameRecord, Kind
from ai.sevens.settings import SevensSettings
from ai.sevens.view import View
from desktop.sevens.chance import WinChance
from desktop.sevens.editor import PositionEditor
from desktop.sevens.history import WeightHistory
from desktop.sevens.progress import Calibration, TdError
from desktop.sevens.scene import Scene, Selection, SevensPlace
from desktop.sevens.step import ThisStep
from desktop.sevens.story import tell
from desktop.sevens.table import Table
from desktop.sevens.weights import Weights
from desktop.shell.poses import index
from desktop.shell.stepping import Size
from desktop.shell.train import TrainView
from desktop.shell.view import Pose
from desktop.widgets.curve import CurvePlot
from desktop.widgets.panel import Panel
from desktop.widgets.panels import Panels

SIZES = (
    Size[GameRecord]("Update", stops=lambda record: range(len(record.events))),
    Size[GameRecord]("Move", stops=lambda record: record.move_cursors),
    Size[GameRecord]("Game"),
    Size[GameRecord]("1,000", rounds=1000),
)


class SevensTrain(TrainView[SevensSettings, SevensState, GameRecord]):
    def __init__(self) -> None:
        super().__init__(SEVENS, SIZES)
        self.scene: Scene | None = None
        self._selection = Selection()
        self._supposed: View | None = None
        self.table, self.editor, self.weights = Table(), PositionEditor(), Weights()
        self.step, self.chance = ThisStep(self.trainer.visit), WinChance(self.trainer.visit)
        self.history = WeightHistory(self._edit)
        self.curve, self.error, self.calibration = CurvePlot(self.trainer), TdError(), Calibration()
        self._panels = Panels(
            [
                (Panel(self.table, self.editor), 38),
                (Panel(self.weights), 33),
                (Panel(self.step), 28),
            ],
            [
                (Panel(self.chance, self.history), 50),
                (Panel(self.curve, self.error, self.calibration), 50),
            ],
        )
        self.editor.supposed.connect(self._suppose)

    def last_cursor(self, record: GameRecord) -> int:
        return len(record.events) - 1

    def prepare(self, place: SevensPlace) -> None:
        scene = Scene(place, Selection(), self._select)
        _ = (
            scene.values,
            scene.record.chances,
            scene.record.rewards,
            scene.record.history.choice_near(0),
        )

    def locate(self, place: SevensPlace) -> str:
        event = place.moment.record.events[place.cursor]
        where = {Kind.DEAL: " · dealt", Kind.SUMMARY: ""}.get(event.kind, f" · move {event.moves}")
        return f"Game {place.round:,}{where}"

    def present(self, place: SevensPlace) -> None:
        if (
            self.scene
            and self.scene.network.weights.shape != place.moment.record.after.weights.shape
        ):
            self._selection = Selection()
            self._panels.turn_to(self.chance)
        self.scene = Scene(place, self._selection, self._select)
        self.show_panels(self._panels)
        self._panels.present(self.scene)
        self._suppose(self._supposed)
        self.say(tell(self.scene))

    def model(self) -> Callable[[], Mapping[str, object]]:
        assert self.scene
        return partial(players.as_json, players.from_network(self.scene.network))

    def close_up(self, panels: Panels) -> Panel:
        is_table = not self.scene or self.scene.event.kind in (Kind.DEAL, Kind.MOVE)
        return panels.panels[0 if is_table else 2]

    def pose(self) -> Pose:
        return {**super().pose(), **self._selection._asdict()}

    def strike(self, pose: Pose) -> None:
        assert self.scene
        super().strike(pose)
        network, (input_, unit) = self.scene.network, (pose.get(key) for key in Selection._fields)
        self._selection = Selection(
            None if input_ is None else index(input_, len(network.weights) - 1),
            None if unit is None else index(unit, network.hidden),
        )
        self.editor.view = None
        self.refresh()

    def _suppose(self, position: View | None) -> None:
        """While the position editor is shown, the weights are for its position."""
        self._supposed = position
        if self.scene:
            self.weights.present(replace(self.scene, supposed=position) if position else self.scene)

    def _select(self, selection: Selection) -> None:
        self._selection = selection
        self._panels.turn_to(self.chance if selection == Selection() else self.history)
        self.refresh()

    def _edit(self, value: float) -> None:
        if (scene := self.scene) and (weight := scene.weight):
            network = weight.set_to(value, scene.edited or scene.record.after)
            state = SevensState(scene.place.round, network)
            self.trainer.edit(state, weight_name(network, weight), f"{value:g}")
