"""The duel's Train view."""

from collections.abc import Callable, Mapping, Sequence
from functools import partial

from ai.battleship import export
from ai.battleship.duel.learner import DUEL
from ai.battleship.duel.settings import DuelSettings
from ai.battleship.duel.turns import DuelState, Turn
from ai.battleship.players.shooters import caveat
from ai.lab.files import index
from desktop.battleship.duel.bout import Bout
from desktop.battleship.duel.curves import AgainstFixed, HeadToHead
from desktop.battleship.duel.meetings import Meetings
from desktop.battleship.duel.scene import DuelPlace, Pair, Scene
from desktop.battleship.placer.hideouts import Hideouts
from desktop.battleship.placer.opponent import Opponent
from desktop.views.stepping import Size
from desktop.views.train import TrainView
from desktop.views.view import ViewState
from desktop.widgets.controls import Choice
from desktop.widgets.panel import Panel
from desktop.widgets.panels import Panels

SIZES = (Size[Turn]("one-side", "One side"), Size[Turn]("both-sides", "Both sides", rounds=2))
WHO = {"in-turns": "in turns", "placer": "the placer", "shooter": "the shooter"}


class DuelView(TrainView[DuelSettings, DuelState, Turn]):
    def __init__(self) -> None:
        super().__init__(DUEL, SIZES)
        self.scene: Scene | None = None
        self._chosen: Pair | None = None
        self.opponent = Opponent(self.trainer, "First shooter")
        self.who = Choice("Which side Step retrains", WHO, "Retrain: ")
        self.who.chosen.connect(self._retrain)
        for switch in (self.who, self.opponent):
            self.top.addWidget(switch)
        self.bout, self.meetings, self.hideouts = Bout(), Meetings(), Hideouts()
        self.head_to_head, self.fixed = HeadToHead(self.trainer), AgainstFixed(self.trainer)
        self._panels = Panels(
            [(Panel(self.bout), 27), (Panel(self.meetings), 46), (Panel(self.hideouts), 27)],
            [(Panel(self.head_to_head), 50), (Panel(self.fixed), 50)],
        )
        self.trainer.measured.connect(self.meetings.update)

    def locate(self, place: DuelPlace) -> str:
        return f"Turn {place.done} of {max(place.run.length, place.run.rounds)}"

    def present(self, place: DuelPlace) -> None:
        if not self.scene or self.scene.place is not place:
            self._chosen = None
        self.scene = Scene(place, self._chosen, self._choose)
        settings = place.run.settings_after(place.done)
        self.who.select(settings.retrain)
        self.show_panels(self._panels)
        self._panels.present(self.scene)
        self.say(f"{_tell(self.scene)} {caveat(self.scene.state.shooter, settings.rules)}")

    def foremost(self, panels: Panels) -> Sequence[Panel]:
        return panels.holding([self.meetings.id], turn=False)

    def model(self) -> Callable[[], Mapping[str, object]]:
        assert self.scene
        return partial(export.as_json, self.scene.shooter)

    def save_state(self) -> ViewState:
        return {**super().save_state(), "meeting": self._chosen and list(self._chosen)}

    def restore_state(self, saved: ViewState) -> None:
        assert self.scene
        super().restore_state(saved)
        self._chosen = None
        if meeting := saved.get("meeting"):
            (shooter, placer), (shooters, placers) = meeting, self.scene.latest
            self._chosen = index(shooter, shooters + 1), index(placer, placers + 1)
        self.refresh()

    def _choose(self, pair: Pair) -> None:
        self._chosen = pair
        self.refresh()

    def _retrain(self, side: str) -> None:
        if place := self.trainer.place:
            settings = place.run.settings_after(place.done)
            if side != settings.retrain:
                self.trainer.change_settings(settings.changed({"retrain": side}))


def _tell(scene: Scene) -> str:
    turn, state = scene.place.moment.record, scene.state
    if scene.place.cursor == 0:
        other = state.shooter if turn.side == "placer" else state.placer
        return f"Press Step to retrain the {turn.side} against {other.name}."
    new, other = (state.placer, state.shooter)[:: 1 if turn.side == "placer" else -1]
    lesson = "where to hide from" if turn.side == "placer" else "to find the fleets of"
    added = len(turn.games.fleets)
    games = f"{added:,} new games" + (
        f" and {turn.trained_on - added:,} earlier ones" if turn.trained_on > added else ""
    )
    return f"{new.name.capitalize()} learned {lesson} {other.name}, from {games}."
