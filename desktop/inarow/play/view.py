"""The Play view of a board game."""

import math
import secrets
from collections.abc import Callable
from dataclasses import replace
from functools import partial

from PySide6.QtCore import QTimer

from ai.inarow import coach
from ai.inarow.board import Board, Variant
from ai.inarow.coach import RESULTS
from ai.inarow.declaration import GAMES
from ai.inarow.levels import OPPONENTS
from ai.inarow.loading import load
from ai.inarow.players import Meaning, Player, Thinking
from ai.lab.arena import Snapshot
from ai.lab.errors import UserError
from ai.lab.files import index
from ai.lab.numerals import signed
from desktop.base.theme import theme
from desktop.base.worker import Worker
from desktop.inarow.board import BoardPage, BoardScene
from desktop.inarow.play.moves import Moves, MovesScene
from desktop.inarow.play.review import Review
from desktop.inarow.play.texts import RULES, announce
from desktop.views.play import TRAINED, PlayView, Trained
from desktop.views.view import ViewState
from desktop.widgets.controls import Choice, button, toggle
from desktop.widgets.panel import Panel
from desktop.widgets.panels import Panels

PAUSE_MS = 420
"""How long the opponent waits, so that a piece can land."""

_SCORES = {
    Meaning.VALUE: "its values",
    Meaning.PROBABILITY: "its policy",
    Meaning.VISITS: "its visits",
}


class ThinkingPage(BoardPage):
    id = "its-thinking"
    title = "Its thinking"
    about = "What the opponent made of each move, in the position where it last moved."


class BoardPlay(PlayView):
    def __init__(self, variant: Variant, trained: Trained) -> None:
        self.rules = RULES[variant.id]
        super().__init__(trained)
        self.variant, self.game, self._seed = variant, Board(variant), 0
        self.player: Player | None = None
        self._name, self._side = "", 0
        self._thoughts: dict[Board, Thinking] = {}
        self._results: dict[int, int] = {}
        """By the game's seed, so that a game counts once however often it is taken back."""
        self._timer, self._adviser = QTimer(self, singleShot=True), Worker(self)
        self._timer.timeout.connect(self._reply)
        self._adviser.refused.connect(self.refuse)
        levels, methods = OPPONENTS[variant.id], GAMES[variant.id].methods
        yours = {f"{TRAINED} {name}": f"your {method.title}" for name, method in methods.items()}
        self.opponent = Choice("Your opponent", {}, "Against: ")
        self.opponent.offer(
            {key: level.title for key, level in levels.items()} | yours,
            {k: v.about for k, v in levels.items()},
        )
        self.offer_agents(self.opponent, "move")
        self.opponent.select("easy")
        self.first = Choice("Who begins", {"you": "You begin", "it": "It begins"})
        self.beat = button(
            "Find me a way to beat it", self._find_win, "Try every line against this opponent"
        )
        self.build_bar(self.opponent, self.first, aids=[self.beat] * variant.is_small)
        self.review = toggle("Review", self._open_review, "Go through the game with the solver")
        self.play_on = button("Play on from here", self._play_on, style="primary")
        for extra in (self.play_on, self.review):
            self.top.addWidget(extra)
        self.board, self.moves, self.thought = (
            BoardPage(self._choose),
            Moves(self._look_at),
            ThinkingPage(),
        )
        self.board.is_animated, self.board.design = True, (420, 380)
        self._side_panel = Panel(self.moves, self.thought)
        self._panels = Panels([(Panel(self.board), 60), (self._side_panel, 40)])
        self.reviewing = Review(self, self.say)
        for choice in (self.opponent, self.first):
            choice.chosen.connect(lambda _: self.new_game())

    def new_game(self) -> None:
        self._begin(secrets.randbits(31), "")

    def face_trained(self, learner: str) -> None:
        self.opponent.pick(f"{TRAINED} {learner}")

    def press_number(self, number: int) -> None:
        """The digits make moves here."""
        self._choose(number)

    def save_state(self) -> ViewState:
        return {**super().save_state(), "deal": self._seed, "moves": str(self.game)}

    def restore_state(self, saved: ViewState) -> None:
        super().restore_state(saved)
        self._begin(index(saved.get("deal", self._seed), 2**31), str(saved.get("moves", "")))

    def undo(self) -> None:
        yours = [number for number in range(self.game.pieces) if number % 2 == self._side]
        if yours:
            self._show(self.game.until(yours[-1]))
        else:
            self.refuse("You have made no move to take back.")

    def hint(self) -> None:
        def show(game: Board, found: tuple[int, int | None]) -> None:
            (action, result), place = found, self.variant.place
            self.board.present(BoardScene(game, action=action, marks={action: "hint"}))
            known = (
                "The solver needs longer here. The champion would play"
                if result is None
                else "The solver would play"
            )
            leads = "" if result is None else f", which leads to {RESULTS[result]}"
            self.say(f"{known} {place} {action + 1}{leads}.")

        if game := self._your_turn("A hint needs it to be your move."):
            self._adviser.ask(
                lambda: coach.hint(game, load(self.variant, "champion")), partial(show, game)
            )

    def refresh(self) -> None:
        if self.player:
            self._show(self.game)

    def _your_turn(self, otherwise: str) -> Board | None:
        if self.player and not self.game.is_over and self.game.mover == self._side:
            return self.game
        self.refuse(
            "The game is over. Press New game." if self.player and self.game.is_over else otherwise
        )
        return None

    def _finder(self) -> tuple[str, Callable[[], Player]]:
        """An agent is read anew for each game, with its latest edits."""
        key, variant = self.opponent.value, self.variant
        if agent := self.agents.get(key):
            return agent.path.name, partial(load, variant, agent)
        if level := OPPONENTS[variant.id].get(key):
            return level.title, partial(level.load, variant)
        run, done = self.trained(key.removeprefix(f"{TRAINED} "))
        name = f"{self.opponent.options[key]} at {run.learner.noun} {done:,}"
        return name, partial(load, variant, Snapshot(run, done))

    def _begin(self, seed: int, moves: str) -> None:
        def make() -> tuple[Player, Board]:
            board = Board.read(self.variant, moves)
            _ = board.winner, Board(self.variant).then(0).last_cell
            return find(), board

        def seat(found: tuple[Player, Board]) -> None:
            self._results = self._results if name == self._name else {}
            self.player, self._name, self._seed, self._thoughts = found[0], name, seed, {}
            self._side = int(self.first.value == "it")
            self.accept_choices()
            self._show(found[1])

        try:
            name, find = self._finder()
        except UserError as error:
            self.refuse_choices(str(error))
            return
        self._timer.stop()
        self.worker.ask(make, seat)

    def _choose(self, action: int) -> None:
        if not self.review.isChecked() and (
            game := self._your_turn("Wait a moment: it is thinking.")
        ):
            try:
                self._show(game.then(action))
            except UserError as error:
                self.refuse(str(error))

    def _reply(self) -> None:
        def show(thinking: Thinking | None) -> None:
            if thinking:
                self._thoughts[game] = thinking
                self._show(game.then(thinking.action))

        game, player = self.game, self.player
        assert player
        self.worker.stream(partial(coach.deliberate, player, game, self._seed), show)

    def _show(self, game: Board) -> None:
        self.game = game
        for part in (self.worker, self._adviser):
            part.cancel()
        self._timer.stop()
        self.review.setChecked(False)
        self.review.setVisible(game.is_over)
        self.play_on.hide()
        self.show_panels(self._panels)
        self.board.present(BoardScene(game))
        level = OPPONENTS[self.variant.id].get(self.opponent.value)
        about = f"{level.title}: {level.about}" if level else ""
        self.moves.present(MovesScene(game, self._names, opponent=about))
        self._show_thinking(game)
        self.say(announce(game, self._side, self._name))
        if game.is_over:
            self._results[self._seed] = (
                0 if game.winner is None else 1 if game.winner == self._side else -1
            )
        elif game.mover != self._side:
            self._timer.start(PAUSE_MS * theme.animate)
        results = list(self._results.values())
        self.score.setText(
            f"You {results.count(1)} · draws {results.count(0)} · {self._name} {results.count(-1)}"
        )
        if self.isVisible():
            self.board.setFocus()

    @property
    def _names(self) -> list[str]:
        return ["you", self._name][:: -1 if self._side else 1]

    def _show_thinking(self, game: Board) -> None:
        """Its numbers for your moves on the board, and those behind its last move beside it."""
        is_on, player = self.thinking.isChecked(), self.player
        last = next(
            (board for board in reversed(game.history()[:-1]) if board in self._thoughts), None
        )
        self._side_panel.turn_to(self.thought if is_on and last else self.moves)
        self.thought.present(
            _scene(last, self._thoughts[last], "at its last move")
            if last and is_on
            else BoardScene(Board(self.variant))
        )
        if (
            is_on
            and player
            and not game.is_over
            and game.mover == self._side
            and self.opponent.value not in self.agents
        ):

            def show(found: Thinking | None) -> None:
                if found:
                    self.board.present(replace(_scene(game, found, "if it were you"), action=None))

            self._adviser.stream(partial(coach.deliberate, player, game, self._seed), show)

    def _find_win(self) -> None:
        def search() -> Board | None:
            assert self.player
            return coach.way_to_beat(self.player, game, self._side, self._seed)

        def show(won: Board | None) -> None:
            if won:
                line = won.moves[game.pieces :]
                self.board.present(BoardScene(game, ghosts=line, action=line[0]))
                self.say(
                    f"Play square {', then '.join(str(a + 1) for a in line[::2])}. "
                    "The numbered pieces show how it will answer, and lose."
                )
            else:
                self.say(
                    f"There is none: every line{' from here' * (game.pieces > 1)} "
                    f"was tried against {self._name}, and none wins."
                )

        game = self.game
        if self._your_turn("Wait a moment: it is thinking."):
            self._adviser.ask(search, show)

    def _look_at(self, move: int) -> None:
        if move < self.game.pieces:
            self.review.setChecked(True)
            self.reviewing.look_at(move)

    def _open_review(self, is_open: bool) -> None:
        self.play_on.setVisible(is_open)
        if is_open and not self.game.moves:
            self.review.setChecked(False)
        elif is_open:
            self._timer.stop()
            self.worker.cancel()
            self.review.show()
            self.show_panels(self.reviewing.panels)
            self.reviewing.begin(self.game, self._names, self._side, self._thoughts)
        elif self.panels is self.reviewing.panels:
            self.reviewing.stop()
            self._show(self.game)

    def _play_on(self) -> None:
        self.game = self.game.until(self.reviewing.move)
        self.review.setChecked(False)


def _scene(board: Board, thinking: Thinking, when: str) -> BoardScene:
    value = (
        "" if math.isnan(thinking.value) else f" · {signed(thinking.value + 0.0)} for {board.side}"
    )
    note = f"{_SCORES[thinking.meaning]} {when}{value}"
    return BoardScene(
        board,
        note,
        thinking.scores,
        thinking.meaning,
        thinking.prior or {},
        "prior",
        thinking.action,
    )
