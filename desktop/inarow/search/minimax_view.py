"""Minimax from any position, with switches for alpha-beta, move ordering and a table."""

from functools import partial

import numpy as np
from PySide6.QtCore import QRectF

from ai.inarow.board import Variant
from ai.inarow.search.minimax import Minimax
from ai.inarow.search.own_minimax import first_difference, search_with
from ai.inarow.search.stepping import MinimaxSearch
from ai.lab.code import LOADED
from ai.lab.words import counted
from desktop.inarow.board import BoardScene
from desktop.inarow.search.minimax_story import step_of, tell
from desktop.inarow.search.minimax_tree import MinimaxScene, MinimaxTree
from desktop.inarow.search.view import SearchView
from desktop.views.code_bar import CodeBar
from desktop.views.view import ViewState
from desktop.widgets.canvas import Canvas
from desktop.widgets.controls import button, label, toggle
from desktop.widgets.form import Number
from desktop.widgets.panel import Panel
from desktop.widgets.panels import Panels
from desktop.widgets.pen import LEFT, RIGHT, Pen

SIZES = {"node": "Node", "branch": "Branch", "all": "All"}
SWITCHES = {
    "alpha_beta": ("Alpha-beta", "Skip the moves that cannot change the result"),
    "ordering": ("Move ordering", "Try the likeliest moves first, so that more is cut off"),
    "table": ("Table", "A transposition table: remember positions that come up twice"),
}
ABOUT = (
    "**Minimax** assumes that both players choose their best move. At the depth limit an "
    "**evaluation function** estimates the value: the lines still open to a player, less the "
    "other's.\n\n"
    "**α** is the most that MAX is already sure of, and **β** is the least that MIN is sure of. "
    "Once α ≥ β, one of them will avoid this position, so its other moves are cut off."
)


class Savings(Canvas[MinimaxSearch]):
    id = "nodes-searched"
    title = "Nodes searched"
    about = (
        "The same search four times, with one more idea each time. All four find the same value."
    )
    design = (590, 80)
    most_stretch = 100

    def refresh(self, scene: MinimaxSearch) -> None:
        self.caption(f"to depth {scene.how.depth}")

    def table(self) -> list[tuple[object, ...]]:
        names = ["minimax", "+ alpha-beta", "+ move ordering", "+ table"]
        if not self.scene:
            return []
        rows = [*zip(names, self.scene.savings, strict=True)]
        own = [*rows[:2], ("your code", len(self.scene.nodes))]
        return [("search", "nodes"), *(own if self.scene.is_own else rows)]

    def draw(self, pen: Pen, scene: MinimaxSearch) -> None:
        c, pitch = pen.colours, pen.height / 4
        for place, (name, count) in enumerate(self.table()[1:]):
            assert isinstance(count, int)
            is_now = tuple(scene.how[1:]) == (place > 0, place > 1, place > 2)
            is_now = place == 2 if scene.is_own else is_now
            width = max((pen.width - 190) * count / scene.savings[0], 2)
            pen.text(QRectF(0, place * pitch, 112, pitch), str(name), 12, c.muted, RIGHT)
            pen.box(
                QRectF(120, (place + 0.2) * pitch, width, pitch * 0.6),
                c.violet if is_now else c.faint,
                radius=3,
            )
            pen.text(
                QRectF(126 + width, place * pitch, 64, pitch), f"{count:,}", 12, c.ink, LEFT, is_now
            )


class MinimaxView(SearchView):
    def __init__(self, variant: Variant, trained: object) -> None:
        super().__init__(variant, SIZES, ABOUT)
        self.search: MinimaxSearch | None = None
        self._node: int | None = None
        """The one that the user has opened, until the search moves on."""
        self.reach = Number("Depth", 1, 9 if variant.is_small else 7)
        self.reach.show_value(6 if variant.is_small else 3)
        self.switches = {
            key: toggle(text, lambda _: None, tip) for key, (text, tip) in SWITCHES.items()
        }
        self._code = ""
        self.code_bar = self._bar = CodeBar("alpha-beta")
        self.add_strip(self._bar)
        self.own = button("Your code…", self._bar.ask, "Search with your own alphabeta")
        self.add_controls(label("Depth"), self.reach, *self.switches.values(), self.own)
        for signal in (self._bar.chosen, self._bar.again):
            signal.connect(self._read_code)
        self._bar.closed.connect(partial(self._use_code, ""))
        self._bar.compared.connect(self._compare)
        self.worker.refused.connect(self._keep_shown)
        self.tree, self.savings = MinimaxTree(self._open), Savings()
        self._panels = Panels(
            [(Panel(self.board), 25), (Panel(self.tree), 50), (Panel(self.step), 25)],
            [(Panel(self.truth), 45), (Panel(self.savings), 55)],
            heights=(77, 23),
        )
        self.reach.valueChanged.connect(lambda _: self._again())
        for switch in self.switches.values():
            switch.clicked.connect(self._again)

    def begin(self, cursor: int = 0) -> None:
        root, how = (
            self.root,
            Minimax(int(self.reach.value()), *(s.isChecked() for s in self.switches.values())),
        )

        code = LOADED.get(self._code)

        def make() -> MinimaxSearch:
            search = search_with(code, root, how.depth) if code else MinimaxSearch(root, how)
            _ = search.stops, search.savings
            return search

        self.worker.ask(make, partial(self._load, cursor))

    def _keep_shown(self) -> None:
        """The new search was refused, so the position goes back to that of the one on show."""
        if self.search:
            self.root = self.search.board
            self.truth.present(self.root)
        self._tell_code(False)

    def _read_code(self) -> None:
        self._tell_code(False)
        assert self._bar.path
        self.worker.ask(partial(self._bar.load, self._bar.path), self._use_code)

    def _use_code(self, code: str) -> None:
        self._code = code
        self.playback.pause()
        self.begin(2**30 * bool(code))

    def _tell_code(self, is_used: bool) -> None:
        path = self._bar.path
        for control in (*self.switches.values(), self.own):
            control.setVisible(not path)
        state = "Your alphabeta makes this search." if is_used else "It has not searched yet."
        self._bar.tell(path.name if path else "", state, is_used)

    def _compare(self) -> None:
        if not (search := self.search):
            return

        def show(found: tuple[int, str] | None) -> None:
            if found:
                self._go(int(np.searchsorted(search.stops, found[0])))
                self.say(f"The first difference: {found[1]}")
            else:
                self.say(
                    "No difference: your search is the same as the reference's, node for node."
                )

        self.worker.ask(partial(first_difference, search), show)

    def _again(self) -> None:
        """A search that had begun is shown finished, so that its count can be compared."""
        self.playback.pause()
        self.begin(2**30 * bool(self.playback.cursor))

    def _load(self, cursor: int, search: MinimaxSearch) -> None:
        last = len(search.stops) - 1
        ends = np.searchsorted(
            search.stops, search.returned[search.children(0, int(search.stops[-1]))]
        )

        def next_stop(size: str, cursor: int, direction: int) -> int | None:
            stops = {"node": [cursor + direction], "branch": ends.tolist()[::direction], "all": []}[
                size
            ]
            return next((s for s in stops if (s - cursor) * direction > 0 and 0 <= s <= last), None)

        self.search = search
        self._tell_code(search.is_own)
        self.savings.present(search)

        def describe(cursor: int) -> str:
            return counted(search.count_at(search.stops[cursor]), "node")

        self.playback.load(last, next_stop, describe, cursor)

    def _open(self, node: int) -> None:
        self._node = node
        self.refresh()

    def refresh(self) -> None:
        if not (search := self.search):
            return
        time, chosen, self._node = int(search.stops[self.playback.cursor]), self._node, None
        scene = MinimaxScene(search, time, search.node_at(time) if chosen is None else chosen)
        done = (child for child in search.children(0, time) if search.visit(child, time).is_done)
        exact = {int(search.nodes[c]["action"]): c for c in done}
        scores = {
            action: 0.0 - float(search.nodes[child]["value"]) for action, child in exact.items()
        }
        marks = {
            action: "at most" for action, child in exact.items() if search.visit(child, time).bound
        }
        ghosts, is_done = (
            search.board_of(scene.node).moves[search.board.pieces :],
            search.visit(0, time).is_done,
        )
        self.show_panels(self._panels)
        self.board.present(
            BoardScene(
                search.board,
                "",
                scores,
                action=search.action if is_done else None,
                marks=marks,
                ghosts=ghosts,
            )
        )
        self.tree.present(scene)
        self.step.present(step_of(scene))
        self.say(tell(scene))

    def save_state(self) -> ViewState:
        switches = {key: switch.isChecked() for key, switch in self.switches.items()}
        return {**super().save_state(), "depth": self.reach.value(), **switches}

    def restore_state(self, saved: ViewState) -> None:
        self.reach.show_value(self.reach.numbers.read(saved.get("depth", self.reach.value())))
        for key, switch in self.switches.items():
            switch.setChecked(bool(saved.get(key)))
        super().restore_state(saved)
