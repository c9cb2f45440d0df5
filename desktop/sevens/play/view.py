"""The Play view of Sevens."""

import secrets
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial

from PySide6.QtCore import QTimer

from ai.lab.arena import Snapshot
from ai.lab.errors import UserError
from ai.lab.files import index
from ai.sevens import arena, coach, players
from ai.sevens.coach import MoveReview
from ai.sevens.history import SEATS, History, spell
from ai.sevens.rules import STUCK_LIMIT
from desktop.base.theme import theme
from desktop.sevens.play.moves import Moves
from desktop.sevens.play.review import Review, ReviewPanels
from desktop.sevens.play.scene import PERSON, YOU, PlayScene, Seated, announce, play_scene
from desktop.sevens.play.table import PlayTable
from desktop.views.play import TRAINED, PlayView, Trained
from desktop.views.view import ViewState
from desktop.widgets.controls import Choice, button, toggle
from desktop.widgets.panel import Panel
from desktop.widgets.panels import Panels

PAUSE_MS = 650
"""How long a machine waits before it moves, so that the table can be followed."""


class SevensPlay(PlayView):
    rules = f"""### Sevens

Be the first of three to get rid of your cards. Aces are low.

- Whoever holds 7♥ starts with it.
- A card **fits** if it is a seven, or next in suit to an end of a stack. If you can play, you must
  play one card.
- If you cannot, you are **stuck**: each of the others gives you a card of their choice, and the
  turn passes on.
- You win when your hand is empty, also by giving your last card away. You **go out**, and win, when
  at the start of your turn your whole hand could be laid down in one run.
- {STUCK_LIMIT} stuck turns in a row make a draw.

Holding a card back blocks everyone who waits behind it.
"""

    def __init__(self, trained: Trained) -> None:
        super().__init__(trained)
        self.scene: PlayScene | None = None
        self._seed = 0
        self._seated: list[Seated] = []
        self._winners: dict[int, int] = {}
        """By the deal's seed, so that a game counts once however often it is taken back."""
        self._review: Review | None = None
        self._timer = QTimer(self, singleShot=True)
        self._timer.timeout.connect(self._reply)
        options = {name: name for name in players.PLAYERS} | {TRAINED: "just trained"}
        self.choices = [Choice(f"The player in {seat}", {}, f"{seat}: ") for seat in SEATS]
        for choice, default in zip(self.choices, (PERSON, "champion", "classic"), strict=True):
            choice.offer({default: default} | options, players.PLAYERS)
            self.offer_agents(choice, "choose")
            choice.select(default)
            choice.chosen.connect(self._reseat)
        self.values = toggle(
            "Card values",
            lambda _: self.refresh(),
            "A network's value of each of your legal cards (V)",
        )
        self.bind(self.values.click, "V")
        self.build_bar(*self.choices, aids=[self.values])
        self.review = toggle("Review", self._open_review, "Go through your moves with the champion")
        self.rematch = button("Same deal again", lambda: self._go(lambda: self._history.until(0)))
        for extra in (self.review, self.rematch):
            self.top.addWidget(extra)
            extra.hide()
        self.table = PlayTable(self._choose)
        self._panels = Panels([(Panel(self.table), 72), (Panel(Moves()), 28)])
        self.review_panels = ReviewPanels(self._play_on)

    @property
    def _history(self) -> History:
        assert self.scene
        return self.scene.history

    def new_game(self) -> None:
        self._deal(secrets.randbits(31))

    def save_state(self) -> ViewState:
        cards = [move.card for move in self._history.moves] if self.scene else []
        return {
            **super().save_state(),
            "deal": self._seed,
            "cards": cards,
            "values": self.values.isChecked(),
        }

    def restore_state(self, saved: ViewState) -> None:
        super().restore_state(saved)
        self.values.setChecked(bool(saved.get("values")))
        cards = [index(card, 52) for card in saved.get("cards", ())]
        self._deal(index(saved.get("deal", self._seed), 2**31), cards)

    def _deal(self, seed: int, cards: Sequence[int] = ()) -> None:
        self._seed = seed
        self._go(lambda: History.of(coach.new_deal(seed).deck, cards), reseat=True)

    def undo(self) -> None:
        moves = self._history.moves if self.scene else ()
        if yours := [number for number, move in enumerate(moves) if move.seat == YOU]:
            self._go(partial(self._history.until, yours[-1]))
        else:
            self.refuse("You have made no move to take back.")

    def hint(self) -> None:
        if not (self.scene and self.scene.legal):
            self.refuse("A hint needs it to be your move.")
        else:
            self._go(hint=True)

    def refresh(self) -> None:
        if self.scene:
            self._go()

    def _reseat(self) -> None:
        if self.scene:
            self._go(reseat=True)

    def _choose(self, card: int) -> None:
        history = self._history
        if history.is_over or not self._seated[history.game.mover][1]:
            self._go(lambda: history.then(card))
        else:
            self.refuse(f"Wait a moment: it is {SEATS[history.game.mover]}'s move.")

    def _reply(self) -> None:
        history, seed = self._history, self._seed
        if player := self._seated[history.game.mover][1]:
            self._go(lambda: history.then(arena.reply(player, history, seed)))

    def face_trained(self, learner: str) -> None:
        for choice, name in zip(self.choices, (PERSON, TRAINED, TRAINED), strict=True):
            choice.select(name)
        self.new_game()

    def _finder(self, choice: Choice) -> Callable[[], Seated]:
        """What will load the chosen player. An agent is read anew, with its latest edits."""
        name = choice.value
        if name == PERSON:
            return lambda: (name, None)
        if agent := self.agents.get(name):
            return lambda: (agent.path.name, players.load(agent))
        if name != TRAINED:
            return lambda: (name, players.load(name))
        snapshot = Snapshot(*self.trained("sevens"))
        return lambda: (f"yours after {snapshot.round:,} games", players.load(snapshot))

    def _go(
        self, make: Callable[[], History] | None = None, reseat: bool = False, hint: bool = False
    ) -> None:
        """Work out, on the worker, how to show the game that `make` gives: by default this one."""
        try:
            finders = [
                self._finder(choice) for choice in self.choices if reseat or not self._seated
            ]
        except UserError as error:
            self.refuse_choices(str(error))
            return
        self._timer.stop()
        seated, valued, thinking = self._seated, self.values.isChecked(), self.thinking.isChecked()

        def work() -> tuple[list[Seated], PlayScene]:
            now = [find() for find in finders] or seated
            return now, play_scene(make() if make else self._history, now, valued, thinking, hint)

        self.worker.ask(work, lambda found: self._show(*found))

    def _show(self, seated: list[Seated], scene: PlayScene) -> None:
        if seated is not self._seated:
            self.accept_choices()
        self._seated, self.scene, history = seated, scene, scene.history
        self.review.setChecked(False)
        self.review.setVisible(history.is_over and any(move.seat == YOU for move in history.moves))
        self.rematch.setVisible(history.is_over)
        self.show_panels(self._panels)
        self._panels.present(scene)
        self.say(announce(scene))
        if history.is_over:
            self._winners[self._seed] = history.game.winner
        elif seated[history.game.mover][1]:
            self._timer.start(PAUSE_MS * theme.animate)
        won = list(self._winners.values())
        self.score.setText(
            " · ".join(
                f"{name} {won.count(s)}" for s, name in enumerate(map(scene.called, range(3)))
            )
        )
        if self.isVisible():
            self.table.setFocus()

    def _open_review(self, is_open: bool) -> None:
        if not is_open:
            self.show_panels(self._panels)
            self.say(announce(self.scene) if self.scene else "")
            return
        history = self._history

        def opened(verdicts: list[MoveReview]) -> None:
            self._look_at(verdicts, max(verdicts, key=lambda verdict: verdict.cost))

        self.worker.ask(
            lambda: coach.review(history, YOU, players.load("champion").network), opened
        )

    def _look_at(self, verdicts: list[MoveReview], verdict: MoveReview) -> None:
        assert self.scene
        self._review = Review(verdicts, verdict, partial(self._look_at, verdicts))
        then = PlayScene(self._history.until(verdict.number), self.scene.names, adviser="champion")
        then = replace(then, legal=tuple(verdict.values), values=verdict.values, hint=verdict.card)
        self.show_panels(self.review_panels)
        self.review_panels.show_move(then, self._review)
        agrees = (
            f"would choose {spell(verdict.best)}, for {verdict.best_chance:.1%}"
            if verdict.cost
            else "agrees"
        )
        self.say(
            f"At move {verdict.number + 1} you chose {spell(verdict.card)}, which left a "
            f"{verdict.chance:.1%} chance. The champion {agrees}."
        )

    def _play_on(self) -> None:
        if self._review:
            self._go(partial(self._history.until, self._review.chosen.number))
