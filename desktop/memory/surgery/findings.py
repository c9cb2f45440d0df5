"""What surgery has shown: the score after each operation, and what each neuron is needed for."""

from collections.abc import Sequence
from functools import partial

from PySide6.QtCore import QRectF

from ai.lab.arrays import Array
from ai.memory.operations import Operation
from ai.memory.surgery import needs
from desktop.base.theme import mix, theme
from desktop.memory.drawing import Dense, case_name, deal_name
from desktop.memory.surgery.session import SurgeryScene
from desktop.widgets.canvas import Canvas
from desktop.widgets.pen import LEFT, RIGHT, Pen, cell, inset, text_width


class Operations(Canvas[SurgeryScene]):
    id = "operations"
    title = "Operations"
    about = (
        "Everything that has been done to this network, with the cases that it wins afterwards. "
        "The run itself is never changed.\n\nTo keep the result, or to let evolution go on from "
        "it, use **Chromosomes** at the top. A chromosome holds weights, so it keeps edits, "
        "silenced neurons and pruning, but no wipes, transplants or added frames."
    )
    design = (330, 122)

    def refresh(self, scene: SurgeryScene) -> None:
        self.caption("cases won")

    def table(self) -> Sequence[Sequence[object]]:
        record = self.scene.record if self.scene else ()
        return [("operation", "wins"), *((one.name, one.evaluation.wins) for one in record)]

    def draw(self, pen: Pen, scene: SurgeryScene) -> None:
        c, line = pen.colours, QRectF(0, 1, pen.width, 21)
        for operation in scene.record[-int(pen.height / 24) :]:
            wins, cases = operation.evaluation.wins, len(operation.evaluation.cases)
            now = operation is scene.record[-1]
            pen.box(line, c.well)
            bar = QRectF(line.x(), line.y(), line.width() * wins / cases, line.height())
            pen.box(bar, mix(c.well, c.violet if now else c.blue, 0.2))
            pen.text(line.adjusted(6, 0, -46, 0), operation.name, 12, c.ink, LEFT, now)
            pen.text(line.adjusted(0, 0, -6, 0), f"{wins:,}", 13, c.ink, RIGHT, bold=True)
            line = line.translated(0, 24)
        if len(scene.record) == 1:
            advice = "Try wiping a frame, silencing a neuron, or adding a face-down frame."
            pen.paragraph(QRectF(4, line.y() + 6, pen.width - 8, 60), advice)


class Needs(Dense[SurgeryScene]):
    id = "what-each-neuron-is-for"
    title = "What each neuron is for"
    about = (
        "Each **column** is a neuron and each **row** a case. Orange marks a case that is won now, "
        "and lost if that one neuron is silenced. The number on top counts them.\n\n"
        "A neuron with an empty column is not needed, at least while all the others work."
    )
    design = (360, 150)

    def __init__(self) -> None:
        super().__init__()
        self._asked: Operation | None = None
        self._found: tuple[Operation, Array] | None = None

    @property
    def lost(self) -> Array | None:
        """The table, unless it is still being worked out for what is shown."""
        is_current = self.scene and self._found and self._found[0] is self.scene.record[-1]
        return self._found[1] if self._found and is_current else None

    def refresh(self, scene: SurgeryScene) -> None:
        self.caption("cases lost without it")
        if (latest := scene.record[-1]) is not self._asked and not scene.is_pruning:
            self._asked = latest
            self.worker.ask(lambda: (latest, needs(latest.subject, latest.surgery)), self._show)

    def table(self) -> Sequence[Sequence[object]]:
        if self.lost is None or not self.scene:
            return []
        names = map(case_name, self.scene.evaluation.cases)
        rows = zip(names, *self.lost.astype(int), strict=True)
        return [("case", *(f"neuron {n + 1}" for n in range(len(self.lost)))), *rows]

    def draw(self, pen: Pen, scene: SurgeryScene) -> None:
        if (lost := self.lost) is None:
            pen.message("Pruning…" if scene.is_pruning else "Silencing each neuron in turn…")
            return
        c, area = pen.colours, QRectF(50, 15, pen.width - 52, pen.height - 30)
        cases = scene.evaluation.cases
        names = [deal_name(case) for case in cases[::8]] if len(cases) == 48 else ["cases"]
        for row, name in enumerate(names):
            side = cell(QRectF(0, area.y(), 46, area.height()), len(names), 1, row, 0, 0)
            pen.text(side, name, 11, c.muted, LEFT, bold=True)
        pen.text(QRectF(0, area.bottom() + 1, 46, 14), "neuron", 11, c.muted, LEFT)
        for neuron, needed in enumerate(lost):
            slot = cell(area, 1, len(lost), 0, neuron, min(3, 48 / len(lost)))
            pen.bitmap(slot, needed[:, None], (c.well, theme.signed(-0.85)))
            top = QRectF(slot.x() - 1, 0, slot.width() + 2, 14)
            if text_width(str(len(cases)), 10, True) <= top.width():
                pen.text(
                    top, str(needed.sum()), 10, c.orange if needed.any() else c.muted, bold=True
                )
            if neuron % (1 + len(lost) // 20) == 0:
                pen.text(
                    top.adjusted(-6, 0, 6, 0).translated(0, area.bottom() + 1),
                    str(neuron + 1),
                    10,
                    c.muted,
                )
            if neuron == scene.focus.neuron:
                pen.box(inset(slot, -1), line=c.ink, width=1.6, radius=2)
            tip = f"Without neuron {neuron + 1} it loses {needed.sum():,} more cases"
            pen.spot(slot, tip, partial(self._choose, scene, area, neuron))

    def _choose(self, scene: SurgeryScene, area: QRectF, neuron: int) -> None:
        pointed = self.under_mouse(area, len(scene.evaluation.cases), 1)
        scene.choose(neuron=neuron, column=None, case=pointed[0] if pointed else scene.focus.case)

    def _show(self, found: tuple[Operation, Array]) -> None:
        self._found = found
        self.update()
