"""A network's weights as tables of colour."""

from collections.abc import Sequence
from functools import partial

import numpy as np
from PySide6.QtCore import QRectF

from ai.lab.arrays import Array
from ai.lab.numerals import signed
from desktop.memory.drawing import Dense
from desktop.memory.scene import Scene
from desktop.widgets.heat import MOST_CELLS, draw_heat, draw_key, reach_of
from desktop.widgets.pen import RIGHT, Pen, cell, inset

_GUTTER = 7


def _typical(weights: Array) -> Array:
    """Without the largest few, which would leave all the others pale."""
    sizes = np.sort(np.abs(weights[weights != 0]))
    return sizes[: len(sizes) - len(sizes) // 25]


class Weights(Dense[Scene]):
    id = "network-weights"
    title = "Network weights"
    about = (
        "Each **row** is one neuron: how strongly it listens to each card (U) and to each neuron "
        "of the frame before (the recurrent weights W), its bias (b), and how it votes for each "
        "pick (V). Blue excites and orange inhibits, and a gap is a weight of zero.\n\n"
        "**The weights never change during a game**, so they cannot hold the deal. Only evolution "
        "changes them: violet rings mark the latest changes.\n\n"
        "The title opens the same weights as a wiring diagram."
    )
    design = (340, 265)

    def refresh(self, scene: Scene) -> None:
        self.caption("fixed during a game")

    def table(self) -> Sequence[Sequence[object]]:
        if not self.scene:
            return []
        network = self.scene.network
        names = [network.describe(0, k).partition(", ")[2] for k in range(network.columns.width)]
        return [("neuron", *names), *((i + 1, *row) for i, row in enumerate(network.weights))]

    def draw(self, pen: Pen, scene: Scene) -> None:
        network, focus, c = scene.network, scene.focus, pen.colours
        loop, bias, picks, width = network.columns
        area = QRectF(18, 19, pen.width - 20, pen.height - 40)
        pitch, reach = (area.width() - 3 * _GUTTER) / width, reach_of(_typical(network.weights))
        gap = 1.5 if min(pitch, area.height() / network.neurons) > 8 else 0.5
        height = min(area.height(), network.neurons * pitch * 2.2)
        area.adjust(0, 0, 0, height - area.height())

        def place(neuron: int, column: int) -> QRectF:
            gutters = sum(column >= start for start in (loop, bias, picks))
            row = cell(area, network.neurons, 1, neuron, 0, gap)
            return QRectF(
                area.x() + column * pitch + gutters * _GUTTER, row.y(), pitch - gap, row.height()
            )

        blocks = {
            "cards in": (0, loop),
            "recurrent": (loop, bias),
            "b": (bias, picks),
            "picks": (picks, width),
        }
        for name, (first, end) in blocks.items():
            block = place(0, first).united(place(network.neurons - 1, end - 1))
            pen.text(QRectF(block.x() - 3, 0, block.width() + 6, 16), name, 11, c.muted, bold=True)
            self._draw_block(pen, block, scene, range(first, end), reach, gap)
        for neuron in range(0, network.neurons, 1 + int(11 / (height / network.neurons))):
            side = QRectF(0, place(neuron, 0).y(), 14, place(neuron, 0).height())
            pen.text(side, str(neuron + 1), 10, c.muted, RIGHT)
            pen.spot(side, f"Neuron {neuron + 1}", partial(scene.choose_neuron, neuron))
        for weight in scene.changed:
            pen.box(inset(place(*weight), -1), line=c.violet, width=2, radius=3)
        if focus.neuron is not None:
            first, last = (0, width - 1) if focus.column is None else (focus.column,) * 2
            ring = place(focus.neuron, first).united(place(focus.neuron, last))
            pen.box(inset(ring, -1), line=c.ink, width=1.6, radius=3)
        draw_key(pen, QRectF(0, area.bottom() + 4, pen.width, 16), reach)

    def _draw_block(
        self, pen: Pen, area: QRectF, scene: Scene, columns: range, reach: float, gap: float
    ) -> None:
        values = scene.network.weights[:, columns]

        def tip(neuron: int, index: int) -> str:
            name = scene.network.describe(neuron, columns[index])
            return f"{name.capitalize()}: {signed(values[neuron, index], 3)}"

        def click(neuron: int, index: int) -> None:
            scene.choose(neuron=neuron, column=columns[index])

        def pointed() -> tuple[int, int]:
            return self.under_mouse(area, len(values), len(columns)) or (0, 0)

        draw_heat(pen, area, values, reach, tip, click, gap, hides_zeros=True)
        if not values.any() and area.width() > 40:
            pen.text(area, "none", 13, pen.colours.muted)
        if values.size > MOST_CELLS:
            pen.spot(area, lambda: tip(*pointed()), lambda: click(*pointed()))
