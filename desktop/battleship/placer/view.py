"""The placer's Train view."""

from collections.abc import Callable, Mapping
from functools import partial

from ai.battleship import export
from ai.battleship.placer.learner import (
    FLEETS_A_ROUND,
    PLACER,
    TREES_A_ROUND,
    Labelling,
    PlacerState,
    batch_after,
)
from ai.battleship.placer.settings import PlacerSettings
from ai.battleship.players.placers import MAX_CANDIDATES
from ai.battleship.players.shooters import caveat
from ai.lab.files import index
from desktop.base.worker import Worker
from desktop.battleship.placer.candidates import Candidates
from desktop.battleship.placer.hideouts import Hideouts
from desktop.battleship.placer.labelling import LabelledFleet, Predictions
from desktop.battleship.placer.opponent import Opponent
from desktop.battleship.placer.scene import GROWN, PlacerPlace, Scene
from desktop.views.curve import CurvePlot
from desktop.views.stepping import Size
from desktop.views.train import TrainView
from desktop.views.view import ViewState
from desktop.widgets.panel import Panel
from desktop.widgets.panels import Panels

MAX_DRAWS = 10**6
SIZES = (
    Size[Labelling]("fleet", "Fleet", stops=lambda _: range(1, GROWN + 1)),
    Size[Labelling]("100-fleets", "100 fleets"),
    Size[Labelling]("1000", "1,000", rounds=10),
)


class PlacerView(TrainView[PlacerSettings, PlacerState, Labelling]):
    def __init__(self) -> None:
        super().__init__(PLACER, SIZES)
        self.scene: Scene | None = None
        self.ahead = Worker(self)
        self.opponent = Opponent(self.trainer, "Shooter")
        self.top.addWidget(self.opponent)
        self.fleet, self.candidates, self.hideouts = LabelledFleet(), Candidates(), Hideouts()
        self.predictions, self.curve = Predictions(), CurvePlot(self.trainer)
        self._panels = Panels(
            [(Panel(self.fleet), 27), (Panel(self.candidates), 46), (Panel(self.hideouts), 27)],
            [(Panel(self.predictions), 50), (Panel(self.curve), 50)],
        )

    def last_cursor(self, record: Labelling) -> int:
        return GROWN

    def locate(self, place: PlacerPlace) -> str:
        fleets = (place.round - 1) * FLEETS_A_ROUND + min(place.cursor, FLEETS_A_ROUND)
        return f"Batch {place.round:,} · fleet {fleets:,}"

    def present(self, place: PlacerPlace) -> None:
        old = self.scene
        if old and (old.place.run, old.place.done) == (place.run, place.done):
            learned = old.learned  # The same object tells the panels that their answers stand.
        else:
            learned = place.moment.state.until(place.done)
        self.scene = Scene(place, learned, self.trainer.visit)
        self.show_panels(self._panels)
        self._panels.present(self.scene)
        self.say(f"{_tell(self.scene)} {caveat(learned.opponent, place.moment.settings.rules)}")
        if place.round == place.run.rounds and not self.trainer.running:
            how = (learned.opponent, place.moment.settings.rules, place.run.seed)
            self.ahead.ask(partial(batch_after, place.round, *how), lambda _: None)

    def model(self) -> Callable[[], Mapping[str, object]]:
        assert self.scene
        return partial(export.as_json, self.scene.placer)

    def save_state(self) -> ViewState:
        return {
            **super().save_state(),
            "draw": self.candidates.draw_number,
            "candidate": self.candidates.chosen,
        }

    def restore_state(self, saved: ViewState) -> None:
        super().restore_state(saved)
        chosen = index(saved.get("candidate", -1) + 1, MAX_CANDIDATES + 1) - 1
        self.candidates.show_draw(index(saved.get("draw", 0), MAX_DRAWS), chosen)


def _tell(scene: Scene) -> str:
    batch, state = scene.batch, scene.learned
    if scene.place.cursor == 0:
        return (
            "The placer will learn which fleets last longest. Press Step to fire at a random one."
        )
    if scene.place.cursor == GROWN:
        return (
            f"{TREES_A_ROUND} new trees learned from all {len(state.shots):,} labelled fleets. "
            f"The newest {state.placer.forest.trees:,} trees now rank the candidates."
        )
    told = f"Fleet {scene.number + 1:,} lasted {batch.shots[scene.index]} shots: that is its label."
    if batch.predicted is None:
        return told
    return f"{told} The placer had predicted {batch.predicted[scene.index]:.0f}."
