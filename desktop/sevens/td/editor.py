"""The position editor: change the hand, and watch whether the ranking of moves changes."""

from functools import partial

from PySide6.QtCore import QRectF, Signal
from PySide6.QtGui import QHideEvent

from ai.sevens.editor import toggle_card
from ai.sevens.history import spell
from ai.sevens.model.explain import card_values
from ai.sevens.observation import PLAYING, Observation, afterstate
from desktop.base.theme import mix
from desktop.sevens.table_drawing import draw_hand, fan, slot
from desktop.sevens.td.scene import Scene
from desktop.widgets.canvas import Canvas
from desktop.widgets.cards import draw_card
from desktop.widgets.controls import button
from desktop.widgets.pen import LEFT, Pen

MOST_RANKED = 11


class PositionEditor(Canvas[Scene]):
    id = "position-editor"
    title = "Position editor"
    about = (
        "Click cards to move them into and out of the hand, and watch the ranking.\n\nWith one "
        "layer on card inputs, every other card in the hand adds the same amount to each move, so "
        "**the order never changes**. That network cannot learn to block others or to free its own "
        "cards. With a hidden layer or pattern inputs the order does change.\n\nThe position stays "
        "while you train or change preset, so that networks can be compared on it."
    )
    design = (440, 265)
    supposed = Signal(object)
    """The position after its best move, or None when it is put away."""

    def __init__(self) -> None:
        super().__init__()
        self.view: Observation | None = None
        self.values: dict[int, float] = {}
        self._verdict = ""
        self.controls = [button("Take the position from the game", self._take)]

    def refresh(self, scene: Scene) -> None:
        self.view = self.view or scene.record.history.choice_near(scene.number)
        self.values, self._verdict = card_values(scene.network, self.view), ""
        self.caption(f"the others hold {self.view.next.size} and {self.view.previous.size}")
        best = next(iter(self.values), None)
        self.supposed.emit(None if best is None else afterstate(self.view, best))

    def hideEvent(self, event: QHideEvent) -> None:
        self._is_stale = True
        self.supposed.emit(None)

    def _take(self) -> None:
        self.view = None
        if self.scene:
            self.present(self.scene)

    def _toggle(self, card: int) -> None:
        assert self.view
        self.worker.ask(partial(toggle_card, self.view, card), self._show)

    def _show(self, view: Observation) -> None:
        assert self.scene
        old, self.view = self.values, view
        self.present(self.scene)
        kept = [card for card in old if card in self.values]
        is_same = kept == [card for card in self.values if card in old]
        self._verdict = "" if len(kept) < 2 else "same order" if is_same else "the order changed"

    def draw(self, pen: Pen, scene: Scene) -> None:
        c, view = pen.colours, self.view
        assert view
        felt = QRectF(0, 0, pen.width, pen.height - 104)
        pen.box(felt, c.felt, radius=8)
        for card in range(52):
            rect, name = slot(felt.adjusted(6, 6, -6, -6), card), spell(card)
            if view.hand >> card & 1:
                draw_card(pen, rect, name, c.blue)
                tip = "in the hand. Click to take it out"
            elif view.table >> card & 1:
                pen.box(rect, mix(c.felt, c.ink, 0.16))
                pen.text(rect, name, 11, c.muted)
                tip = "on the table"
            else:
                pen.box(rect, line=c.faint, width=0.8, dash=True)
                pen.text(rect, name, 11, c.muted)
                tip = "in another hand. Click to take it in"
            pen.spot(rect, f"{name} is {tip}", partial(self._toggle, card))
        key = "cards: in the hand · grey: on the table · dashed: in other hands"
        pen.text(QRectF(2, felt.bottom() + 2, pen.width, 14), key, 11, c.muted, LEFT)

        what = "plays" if view.giving == PLAYING else "gifts"
        pen.heading(2, felt.bottom() + 21, 260, f"Legal {what}, best first, with the win chance")
        pen.text(
            QRectF(270, felt.bottom() + 21, pen.width - 270, 16),
            self._verdict,
            12,
            c.violet,
            bold=True,
        )
        ranked = list(self.values)[:MOST_RANKED]
        places = fan(QRectF(2, pen.height - 62, pen.width - 4, 46), len(ranked), 33, gap=6)
        draw_hand(
            pen,
            places,
            ranked,
            (),
            lambda card: c.violet if card == ranked[0] else None,
            self.values,
        )
