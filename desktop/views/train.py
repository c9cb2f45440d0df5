"""The Train view of any learner: its panels, the transport bar and the settings drawer."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any, Generic

from PySide6.QtGui import QShowEvent

from ai import catalog
from ai.lab.learner import Learner, R, S, St
from desktop.base.theme import theme
from desktop.views.autosave import Autosave, Items
from desktop.views.curve import CurvePlot
from desktop.views.own_code import OwnCode
from desktop.views.stepped import SteppedView
from desktop.views.stepping import Navigator, Place, Size
from desktop.views.trainer import Trainer
from desktop.views.view import ViewState
from desktop.widgets.controls import Choice, column, frame
from desktop.widgets.form import SettingsForm
from desktop.widgets.panel import Panel
from desktop.widgets.panels import Panels

DRIFTED = (
    "Another computer or an older Glassbox saved this run, with other rounding. Its stored "
    "states are intact, but the rounds between them are replays that come out differently."
)
CHANGEABLE = (
    "Your function does not always give the same answer to the same arguments. So when the "
    "timeline goes back, the rounds that it replays may come out differently."
)


class TrainView(SteppedView, Generic[S, St, R]):
    """A subclass builds its `Panels`, and fills in the four methods below the constructor."""

    def __init__(self, learner: Learner[S, St, R], sizes: Sequence[Size[R]]) -> None:
        super().__init__()
        navigator: Navigator[S, St, R] = Navigator(self.last_cursor, self.prepare)
        self.trainer = Trainer(self, learner, sizes, navigator, self.locate)
        self.presets = Choice("Preset", {})
        self.presets.offer(
            {name: preset.title for name, preset in learner.presets.items()},
            {name: preset.about for name, preset in learner.presets.items()},
        )
        self.add_transport(self.trainer, self.presets)
        self.form = SettingsForm(next(iter(learner.presets.values())).settings)
        if homework := catalog.homework_of(learner):
            own_code = OwnCode(self.trainer, homework, self.cursor_of_call)
            self.code_bar = own_code.bar
            self.add_strip(own_code.bar)
            self.form.add_code(own_code.bar.function, own_code.bar.ask)
        self.drawer = frame("panel", column(self.form, margins=(14, 12, 6, 12)))
        self.drawer.hide()
        self.middle.addWidget(self.drawer)
        self._has_warned = False

        self.presets.chosen.connect(self.trainer.begin)
        self.form.changed.connect(self.trainer.change_settings)
        self.form.reseeded.connect(self._reseed)
        self.form.refused.connect(self.refuse)
        self.trainer.refused.connect(self.refuse)
        self.trainer.moved.connect(self.refresh)
        self.bind(self.trainer.stop, "Ctrl+.")

    def learned(self, place: Place[S, St, R]) -> int:
        """The round whose state is the player at a place."""
        return place.done

    def last_cursor(self, record: R) -> int:
        """How many fine steps a round has, at least 1. Called on the worker."""
        return 1

    def prepare(self, place: Place[S, St, R]) -> None:
        """Called on the worker before a place is shown: compute, and call every kernel, here."""

    def cursor_of_call(self, record: R, call: int) -> int:
        """The fine step that shows this call, from 0, of a student's function. On the worker."""
        raise NotImplementedError

    def locate(self, place: Place[S, St, R]) -> str:
        """A few words for the transport bar."""
        return f"{self.trainer.learner.noun.capitalize()} {place.round:,}"

    def present(self, place: Place[S, St, R]) -> None:
        """Build a scene, `show_panels`, `present` the scene on them, and `say` what happened."""
        raise NotImplementedError

    def model(self) -> Callable[[], Mapping[str, object]]:
        """The model that is on screen, for Export. The result is called on a worker."""
        raise NotImplementedError

    def autosave_items(self) -> Items:
        """Any work that this view holds beside its runs."""
        return {}

    def restore(self, autosave: Autosave) -> None:
        """The reverse of `autosave_items`."""

    def refresh(self) -> None:
        """Show the current place again, as after a selection has changed."""
        if not (place := self.trainer.place):
            return
        run, settings = place.run, place.run.settings_after(place.done)
        preset = run.learner.presets[run.preset]
        is_preset = settings == preset.settings and len(run.chapters) == 1
        self.presets.select(
            run.preset, "" if is_preset else run.name or f"{preset.title.split(':')[0]}, changed"
        )
        self.form.show_values(settings, run.seed)
        self.present(place)
        if run.drifted and not self._has_warned:
            self._has_warned = True
            self.refuse(CHANGEABLE if run.code else DRIFTED)

    def showEvent(self, event: QShowEvent) -> None:
        # An experiment may have taken the run further meanwhile.
        self.trainer.moved.emit()

    def foremost(self, panels: Panels) -> Sequence[Panel]:
        """The curve while whole rounds go by, and otherwise the panel of the finer steps."""
        is_coarse = self.transport.timeline is self.trainer and self.trainer.moves_by_rounds
        return [panels.panels[-1] if is_coarse else self.close_up(panels)]

    def close_up(self, panels: Panels) -> Panel:
        """The one panel that best shows the fine step that is happening."""
        return panels.panels[0]

    def save_state(self) -> ViewState:
        return {**super().save_state(), "size": self.transport.timeline.size}

    def restore_state(self, saved: ViewState) -> None:
        """A subclass sets its mode first, since that may change what the transport drives."""
        super().restore_state(saved)
        for curve in self.findChildren(CurvePlot):
            curve.withheld = list(saved.get("withheld", ()))
            curve.redraw()
        if (size := saved.get("size")) in self.transport.timeline.sizes:
            self.transport.timeline.choose(size=size)

    def keep(self) -> Callable[[], object]:
        restore, timeline = super().keep(), self.trainer
        size, speed = timeline.size, timeline.speed

        def give_back() -> None:
            self.transport.timeline.pause()
            if self.trainer.place:
                restore()
            timeline.choose(size, speed)

        return give_back

    def show_settings(self, is_open: bool) -> None:
        self.drawer.setFixedWidth(theme.px(400 if theme.projecting else 290))
        self.drawer.setVisible(is_open)

    def undo(self) -> None:
        self.trainer.undo_stack.undo()

    def redo(self) -> None:
        self.trainer.undo_stack.redo()

    def _reseed(self, seed: int) -> None:
        if place := self.trainer.place:
            self.trainer.begin(place.run.preset, place.run.settings, seed)


AnyTrainView = TrainView[Any, Any, Any]
