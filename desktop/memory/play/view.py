"""Memory's Play view: race a network on the same deals, or be the dealer and try to fool it."""

import secrets
from collections import deque
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from typing import Any

from PySide6.QtCore import QTimer

from ai.lab.errors import UserError
from ai.lab.files import AnyRun, index
from ai.memory import players
from ai.memory.network import Network
from desktop.memory.play.dealing import Dealing
from desktop.memory.play.match import Match
from desktop.memory.play.racing import Racing
from desktop.memory.play.table import ItsTable, Score, Thinking, YourTable
from desktop.memory.scene import Focus, Scene
from desktop.views.play import TRAINED, PlayView, Trained
from desktop.views.saved_state import checking_state
from desktop.views.view import ViewState
from desktop.widgets.controls import Choice, Segments, button
from desktop.widgets.panel import Panel
from desktop.widgets.panels import Panels

RACE, DEAL = "race", "deal"
OPPONENTS = {
    "easy": "4 cards: easy",
    "medium": "4 cards: medium",
    "hard": "4 cards: hard",
    "champion": "4 cards: champion",
    "tiny": "4 cards: tiny",
    "six-cards": "6 cards: six-cards",
    TRAINED: "The one in Train",
}
FLASHES = {"1200": "1.2 s", "600": "0.6 s", "300": "0.3 s", "150": "0.15 s", "60": "0.06 s"}
FIRST_OPPONENT = "medium"
"""A perfect player can be held to a draw, but never beaten."""
DEFAULT_CHOICES = ("champion", "600")
"""For a lesson's step that makes none."""


class MemoryPlay(PlayView):
    rules = """### The memory puzzle

Two aces and two deuces lie face down. One card is turned up, then one of the other rank. Then both
go down again. With six cards there are also two threes, and one card of each rank is shown.

Now pick a card, look at it, and pick another. **You win if they are a pair.** There is a way to win
every time.

**Race it**: you and the network get the same five deals. Keys 1 to 6 pick, and Space goes on.
Easy, medium and hard make mistakes. The others are perfect, so the best you can do is draw.

**Be the dealer**: swap cards to change the layout, click the ones to show, and make it wait. You
may break the rules that it evolved under."""

    def __init__(self, trained: Trained) -> None:
        super().__init__(trained)
        self.match: Match | None = None
        self.yours, self.its = YourTable(), ItsTable()
        self._score, self._thinking = Score(), Thinking()
        self._panels = Panels(
            [(Panel(self.yours), 1), (Panel(self.its), 1)],
            [(Panel(self._score, self._thinking), 1)],
        )
        self.mode = Segments("Game", {RACE: "Race it", DEAL: "Be the dealer"})
        self.opponent, self.flash = (
            Choice("Opponent", {}),
            Choice("Time for each frame", FLASHES, "Flash "),
        )
        self.opponent.offer(OPPONENTS, players.PLAYERS)
        self.opponent.select(FIRST_OPPONENT)
        self.flash.select(DEFAULT_CHOICES[1])
        self.wait = button("", partial(self._act, Dealing.wait_longer), "Extra face-down frames")
        self.wait.hide()
        self.top.addWidget(self.wait)
        self.top.addWidget(self.mode)
        self.build_bar(self.opponent, self.flash)

        self._focus = Focus()
        self._moves: deque[Callable[[Any], Match]] = deque()
        self.worker.refused.connect(lambda _: self._make_move())
        self.thinking.toggled.connect(self._show_thinking)
        self._seed = 0
        self._outcomes: list[str] = []
        self._timer = QTimer(self, singleShot=True)
        self._timer.timeout.connect(partial(self._act, lambda match: match.tick()))
        self.mode.chosen.connect(lambda _: self.new_game())
        self.opponent.chosen.connect(lambda _: self.new_game())
        self.flash.chosen.connect(lambda _: self.accept_choices())
        self.bind(self._go_on, "Space")

    def new_game(self) -> None:
        self._deal(secrets.randbits(32), {})

    def press_number(self, number: int) -> None:
        self._click(number)

    def foremost(self, panels: Panels) -> Sequence[Panel]:
        return [] if self.thinking.isChecked() else panels.rows[0]

    def save_state(self) -> ViewState:
        return {
            **super().save_state(),
            **(self.match.save_state() if self.match else {}),
            "mode": self.mode.value,
            "deal": self._seed,
        }

    def restore_state(self, saved: ViewState) -> None:
        seed = index(saved.get("deal", self._seed), 2**32)
        self.mode.select(saved.get("mode", RACE))
        super().restore_state({"choices": DEFAULT_CHOICES, **saved})
        self._deal(seed, saved)

    def undo(self) -> None:
        self._act(lambda match: match.undo())

    def hint(self) -> None:
        self._act(lambda match: match.hint())

    def refresh(self) -> None:
        if not (match := self.match):
            return
        self.show_panels(self._panels)
        yours, its = match.boards()
        self.yours.present(
            replace(
                yours,
                go=self._go_on if match.can_go_on else None,
                click=self._click,
                swap=self._swap if match.can_arrange else None,
            )
        )
        self.its.present(its)
        self._score.present(match.results())
        self._focus = replace(self._focus, case=match.turn, frame=max(match.frame, 0)).within(
            match.games
        )
        self._thinking.present(
            Scene(evaluation=match.games, who="", focus=self._focus, choose=self._choose)
        )
        self.wait.setVisible(isinstance(match, Dealing))
        self.wait.setText(f"Extra wait: {match.case.wait}")
        self.score.setText(match.tally(self._outcomes))
        self.say(match.sentence())

    def _deal(self, seed: int, saved: ViewState) -> None:
        try:
            name = self.opponent.value
            load = (
                partial(_best_of, *self.trained("memory"))
                if name == TRAINED
                else partial(players.load, name)
            )
        except UserError as error:
            self.refuse_choices(str(error))
            return
        kind = Racing if self.mode.value == RACE else Dealing

        def begin() -> Match:
            match = kind.begin(name, load(), seed)
            with checking_state():
                return match.restored(saved)

        self._seed = seed
        self._timer.stop()
        self.worker.ask(begin, self._begin)

    def _begin(self, match: Match) -> None:
        self.accept_choices()
        self._moves.clear()
        if self.match and self.match.outcome:
            self._outcomes.append(self.match.outcome)
        self._show(match)

    def _show(self, match: Match) -> None:
        if self.match and match.can_go_on != self.match.can_go_on:
            self.yours.point_at_first()
        self.match = match
        if not match.is_flashing:
            self._timer.stop()
        elif not self._timer.isActive():
            self._timer.start(int(self.flash.value))
        self.refresh()

    def _act(self, move: Callable[[Any], Match]) -> None:
        """Moves wait their turn on the worker, as some of them make the network play."""
        self._moves.append(move)
        if not self.worker.busy:
            self._make_move()

    def _make_move(self) -> None:
        if self._moves and (match := self.match):
            move = self._moves.popleft()
            self.worker.stream(lambda: [move(match)], self._show, self._make_move)

    def _go_on(self) -> None:
        if self.match and self.match.outcome:
            self.new_game()
        else:
            self._act(lambda match: match.go_on())

    def _show_thinking(self, is_on: bool) -> None:
        self._panels.turn_to(self._thinking if is_on else self._score)
        self.focus_on(())

    def _click(self, position: int) -> None:
        self._act(lambda match: match.click(position))

    def _swap(self, position: int) -> None:
        self._act(lambda match: match.swap(position))

    def _choose(self, **changes: Any) -> None:
        self._focus = replace(self._focus, **changes)
        self.refresh()


def _best_of(run: AnyRun, round_: int) -> Network:
    state = run.state_at(round_)
    network: Network = state.network(state.best, run.settings)
    return network
