"""The Train view of Sevens."""

from collections.abc import Callable, Mapping
from dataclasses import replace
from functools import partial

from ai.lab.files import index
from ai.sevens import players
from ai.sevens.model.names import weight_name
from ai.sevens.observation import Observation
from ai.sevens.td.learner import SEVENS, SevensState
from ai.sevens.td.record import GameRecord, Kind
from ai.sevens.td.settings import SevensSettings
from desktop.sevens.td.editor import PositionEditor
from desktop.sevens.td.network import NetworkPage
from desktop.sevens.td.progress import Calibration, TdError
from desktop.sevens.td.scene import Scene, Selection, SevensPlace, is_edited
from desktop.sevens.td.step import ThisStep
from desktop.sevens.td.story import tell
from desktop.sevens.td.table import TrainTable
from desktop.sevens.td.weight_history import WeightHistory
from desktop.sevens.td.weights import Weights
from desktop.sevens.td.win_chance import WinChance
from desktop.views.curve import CurvePlot
from desktop.views.stepping import Size
from desktop.views.train import TrainView
from desktop.views.view import ViewState
from desktop.widgets.panel import Panel
from desktop.widgets.panels import Panels

SIZES = (
    Size[GameRecord]("update", "Update", stops=lambda record: range(len(record.events))),
    Size[GameRecord]("move", "Move", stops=lambda record: record.move_cursors),
    Size[GameRecord]("game", "Game"),
    Size[GameRecord]("1000", "1,000", rounds=1000),
)


class SevensTrain(TrainView[SevensSettings, SevensState, GameRecord]):
    def __init__(self) -> None:
        super().__init__(SEVENS, SIZES)
        self.scene: Scene | None = None
        self._selection = Selection()
        self._supposed: Observation | None = None
        self.table, self.editor, self.weights = TrainTable(), PositionEditor(), Weights()
        self.step, self.chance = ThisStep(self.trainer.visit), WinChance(self.trainer.visit)
        self.network, self.history = NetworkPage(), WeightHistory(self._edit)
        self.curve, self.error, self.calibration = CurvePlot(self.trainer), TdError(), Calibration()
        self._panels = Panels(
            [
                (Panel(self.table, self.editor), 38),
                (Panel(self.weights, self.network), 33),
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

    def learned(self, place: SevensPlace) -> int:
        """An edit in the middle of a game is kept with the weights at that game's end."""
        return place.round if is_edited(place) else place.done

    def prepare(self, place: SevensPlace) -> None:
        scene = Scene(place, Selection(), self._select)
        _ = (
            scene.values,
            scene.record.chances,
            scene.record.rewards,
            scene.record.history.choice_near(0),
        )

    def cursor_of_call(self, record: GameRecord, call: int) -> int:
        return record.cursor_of(call + 1)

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

    def save_state(self) -> ViewState:
        return {**super().save_state(), **self._selection._asdict(), "pass": self.network.direction}

    def restore_state(self, saved: ViewState) -> None:
        assert self.scene
        super().restore_state(saved)
        network, (input_, unit) = self.scene.network, (saved.get(key) for key in Selection._fields)
        self._selection = Selection(
            None if input_ is None else index(input_, len(network.weights) - 1),
            None if unit is None else index(unit, network.hidden),
        )
        self.network.direction = "forward" if saved.get("pass") == "forward" else "backward"
        self.editor.view = None
        self.refresh()

    def keep(self) -> Callable[[], object]:
        """Also the edited position."""
        restore, position = super().keep(), self.editor.view

        def give_back() -> None:
            restore()
            self.editor.view = position
            self.refresh()

        return give_back

    def _suppose(self, position: Observation | None) -> None:
        """While the position editor is shown, the network's pages are for its position."""
        self._supposed = position
        if self.scene:
            scene = replace(self.scene, supposed=position) if position else self.scene
            self.weights.present(scene)
            self.network.present(scene)

    def _select(self, selection: Selection) -> None:
        self._selection = selection
        self._panels.turn_to(self.chance if selection == Selection() else self.history)
        self.refresh()

    def _edit(self, value: float) -> None:
        if (scene := self.scene) and (weight := scene.weight):
            network = weight.set_to(value, scene.edited or scene.record.after)
            state = SevensState(scene.place.round, network)
            self.trainer.edit(state, weight_name(network, weight), f"{value:g}")
