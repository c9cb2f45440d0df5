"""The selected weight over the whole run, and a box to edit it in."""

from collections.abc import Callable

from ai.lab.arrays import Array
from ai.lab.numerals import signed
from ai.sevens.model.names import weight_name
from ai.sevens.td.tracking import weight_history
from desktop.base.theme import theme
from desktop.sevens.td.scene import Scene
from desktop.widgets.chart import Chart, Line
from desktop.widgets.controls import label
from desktop.widgets.form import Number
from desktop.widgets.plot import Plot

EDIT_LIMIT = 100


class WeightHistory(Plot[Scene]):
    id = "one-weight-over-training"
    title = "One weight over training"
    about = (
        "Click a weight or a card to follow it here.\n\nType a new value to **edit** it. The "
        "valuations change at once, and training goes on with your value from the next game, as a "
        "fork, so you can watch whether learning undoes it. Ctrl+Z takes the edit back."
    )
    design = (590, 132)
    waiting = "Click a weight, a card or a hidden unit to follow it through training."

    def __init__(self, edit: Callable[[float], None]) -> None:
        super().__init__()
        self.value = Number("Value of the selected weight", -EDIT_LIMIT, EDIT_LIMIT, decimals=4)
        self.value.valueChanged.connect(edit)
        self._name = label(style="strong")
        self.controls = [
            self._name,
            self.value,
            label("type a value and press Enter to edit it", "muted"),
        ]
        self._asked: tuple[object, ...] = ()
        self._points: tuple[Array, Array] | None = None

    def refresh(self, scene: Scene) -> None:
        weight, run = scene.weight, scene.place.run
        for control in self.controls:
            control.setVisible(weight is not None)
        if weight:
            self._name.setText(weight_name(scene.network, weight))
            self.value.show_value(weight.of(scene.network))
        asked = (run, weight, run.rounds)
        if asked != self._asked:
            is_same_line, self._asked = asked[:2] == self._asked[:2], asked
            if not is_same_line:
                self._points = None
                self.worker.cancel()
            if weight:
                self.worker.stream(lambda: weight_history(run, weight), self._show, patient=True)
        self.redraw()

    def _show(self, points: tuple[Array, Array]) -> None:
        self._points = points
        self.redraw()

    def chart(self, scene: Scene) -> Chart | None:
        if not self._points:
            return None
        games, values = self._points
        line = Line("weight", games, values, theme.colours.blue, signed(values[-1], 3))
        y_range = (min(values.min(), 0) * 1.1 - 0.01, max(values.max(), 0) * 1.1 + 0.01)
        return Chart([line], "game", (0, max(games[-1], 10)), y_range, now=scene.place.done)
