"""The Play view of Battleship."""

import secrets
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial

import numpy as np
from PySide6.QtGui import QHideEvent

from ai.battleship import arena
from ai.battleship.agents.referee import AgentShooter
from ai.battleship.fleets import ORIENTATIONS, Purpose, checked_fleets, shuffled
from ai.battleship.game import AI, YOU, Game
from ai.battleship.players import opponents
from ai.battleship.players.shooters import Aim, Shooter, aim
from ai.battleship.players.turned import Turned
from ai.battleship.rules import RULES, SQUARES
from ai.battleship.study import Rating, rate
from ai.lab.arena import Snapshot, Source
from ai.lab.arrays import Array
from ai.lab.errors import UserError
from ai.lab.files import index
from ai.lab.words import joined
from desktop.base.worker import Worker
from desktop.battleship.play.battle import RULES_TEXT, Battle, answer, attack
from desktop.battleship.play.debrief import debrief_panels, debrief_sentence
from desktop.battleship.play.enemy_board import EnemyBoard
from desktop.battleship.play.own_board import OwnBoard
from desktop.battleship.play.report import Report
from desktop.views.play import TRAINED, PlayView, Trained
from desktop.views.timeline import Playback
from desktop.views.view import ViewState
from desktop.widgets.controls import Choice, button, toggle
from desktop.widgets.panel import Panel
from desktop.widgets.panels import Panels

DUEL = "duel"


class BattleshipPlay(PlayView):
    rules = RULES_TEXT

    def __init__(self, trained: Trained) -> None:
        super().__init__(trained)
        self.battle: Battle | None = None
        self._seed = 0
        self._orientation = 0
        """How the AI sees your board."""
        self._winners: dict[int, int | None] = {}
        """By the game's seed, so that a game counts once however often it is taken back."""
        self._arrangements: list[Array] = []
        """Your earlier fleets, for Undo."""
        self._source: Source = ""
        """Where the AI's shooter came from."""
        self._adviser, self._rater = Worker(self), Worker(self)
        for worker in (self._adviser, self._rater):
            worker.refused.connect(self.refuse)

        yours = {TRAINED: "just trained", DUEL: "from the duel"}
        self.shooter = Choice("The AI's shooter", {}, "Shooter: ")
        self.shooter.offer({name: name for name in opponents.PLAYERS} | yours, opponents.PLAYERS)
        self.shooter.select("champion")
        self.offer_agents(self.shooter, arena.BattleshipArena.function)
        self.placer = Choice("The AI's placer", {}, "Placer: ")
        self.placer.offer({name: name for name in opponents.PLACERS} | yours, opponents.PLACERS)
        self.rule_set = Choice("What a shooter is told", {}, "Rules: ")
        self.rule_set.offer({name: name for name in RULES}, RULES)
        self.rule_set.select("sunk")
        for choice in (self.shooter, self.placer, self.rule_set):
            choice.chosen.connect(self.new_game)
        self.build_bar(self.shooter, self.placer, self.rule_set)

        self.own_board, self.enemy = OwnBoard(self._change_fleet), EnemyBoard(self._fire)
        self._panels = Panels(
            [(Panel(self.own_board), 38), (Panel(self.enemy), 38), (Panel(Report()), 24)]
        )
        self._debrief = debrief_panels()
        self.shuffle = button("Shuffle", self._shuffle, "F")
        self.rate = button("Rate my fleet", self._rate, "How long it lasts against this shooter")
        self.watch = toggle(
            "Watch it attack", self._watch, "See it sink your fleet, without playing"
        )
        self._attack: list[Battle] = []
        self._playback = Playback(self, {"shot": "Shot"})
        self._playback.moved.connect(self.refresh)
        self.compare = toggle("Compare shots", lambda _: self.refresh(), "On the same fleet")
        self.rematch = button("Rematch", self.new_game, "N", "primary")
        for extra in (self.shuffle, self.watch, self.rate, self.compare, self.rematch):
            self.top.addWidget(extra)
            extra.hide()
        self.bind(self._shuffle, "F")
        self.bind(self.own_board.rotate, "R")

    def new_game(self) -> None:
        """You keep your fleet, and the AI hides a new one.

        If it has fired at yours, it turns the board, or it would fire the same shots again.
        """
        yours = self.battle.game.yours if self.battle else None
        orientation = (self._orientation + bool(yours and yours.shots)) % len(ORIENTATIONS)
        self._begin(secrets.randbits(31), yours.fleet if yours else None, orientation)

    def save_state(self) -> ViewState:
        assert self.battle
        game = self.battle.game
        played = {"fleet": game.yours.fleet.tolist(), "shots": list(game.theirs.shots)}
        return {
            **super().save_state(),
            "deal": self._seed,
            "orientation": self._orientation,
            **played,
        }

    def restore_state(self, saved: ViewState) -> None:
        seed = index(saved.get("deal", self._seed), 2**31)
        shots = [index(square, SQUARES) for square in saved.get("shots", ())]
        fleet = np.array([saved["fleet"]], np.int16) if "fleet" in saved else None
        orientation = index(saved.get("orientation", 0), len(ORIENTATIONS))
        super().restore_state(saved)
        self._begin(seed, fleet, orientation, shots)

    def _begin(
        self, seed: int, fleet: Array | None, orientation: int, shots: Sequence[int] = ()
    ) -> None:
        rules = self.rule_set.value
        try:
            trained_shooter = self._snapshot(self.shooter, "battleship")
            trained_placer = self._snapshot(self.placer, "placer")
        except UserError as error:
            self.refuse_choices(str(error))
            return

        name, hider = self.shooter.value, self.placer.value
        source = trained_shooter or self.agents.get(name) or name

        def begin() -> Battle:
            placer = trained_placer.state.placer if trained_placer else opponents.placer(hider)
            # Shuffling in any case compiles the kernel that the Shuffle button calls.
            yours = shuffled(seed + 1)
            if fleet is not None:
                yours = checked_fleets({"fleet": np.atleast_2d(fleet)}, "fleet", 1)[0]
            game = Game.begin(yours, placer.fleets(seed, Purpose.PLAYING, np.arange(1))[0], rules)
            battle = answer(game, _shooter(source, rules, orientation), seed)
            for square in shots:
                battle = answer(battle.game.fire(YOU, square), battle.shooter, seed, battle.aim)
            return battle

        def show(battle: Battle) -> None:
            self._seed, self._source, self._arrangements = seed, source, []
            self._orientation = orientation
            self.accept_choices()
            self._rater.cancel()
            self._show(battle)
            if self.isVisible():
                self.enemy.setFocus()

        self.own_board.let_go()
        self.worker.ask(begin, show)

    def foremost(self, panels: Panels) -> Sequence[Panel]:
        return panels.panels[:2]

    def hideEvent(self, event: QHideEvent) -> None:
        self.watch.setChecked(False)

    def face_trained(self, learner: str) -> None:
        if learner != "placer":
            self.shooter.select(DUEL if learner == DUEL else TRAINED)
        if learner != "battleship":
            self.placer.select(DUEL if learner == DUEL else TRAINED)
        self.new_game()

    def undo(self) -> None:
        self.own_board.let_go()
        if self.battle and self.battle.is_placing and self._arrangements:
            self._set_fleet(self._arrangements.pop())
        else:
            self._play(Game.undo)

    def hint(self) -> None:
        if not (battle := self.battle):
            return
        if battle.result:
            self.refuse("The game is over. Start a rematch to play again.")
            return
        target = battle.game.theirs
        self.watch.setChecked(False)

        def show(hint: Aim) -> None:
            assert self.battle
            self.battle = replace(self.battle, hint=hint)
            self.refresh()

        self._adviser.ask(
            lambda: aim(opponents.shooter("champion", target.rules), target.view), show
        )

    def refresh(self) -> None:
        if not (battle := self.battle):
            return
        battle = (
            replace(self._attack[self._playback.cursor], rating=battle.rating)
            if self._attack
            else battle
        )
        is_comparing = self.compare.isChecked() and bool(battle.result)
        panels = self._debrief if is_comparing else self._panels
        self.show_panels(panels)
        panels.present(replace(battle, thinking=self.thinking.isChecked()))
        warning = arena.remark(battle.shooter, battle.game.yours.rules)
        sentence = debrief_sentence(battle) if is_comparing else battle.sentence()
        self.say(sentence if battle.hint else joined(sentence, warning))
        for extra in (self.shuffle, self.watch):
            extra.setVisible(battle.is_placing)
        for extra in (self.compare, self.rematch):
            extra.setVisible(bool(battle.result))
        is_calm = battle.is_placing or bool(battle.result)
        is_agent = isinstance(battle.shooter, AgentShooter)
        self.rate.setVisible(is_calm and not (is_comparing or is_agent or battle.rating))
        self.rate.setText(
            "Stop rating" if self._rater.busy and not battle.rating else "Rate my fleet"
        )
        won = list(self._winners.values())
        self.score.setText(f"You {won.count(YOU)} · AI {won.count(AI)}")

    def _show(self, battle: Battle) -> None:
        self._adviser.cancel()
        self.battle, self._winners[self._seed] = battle, battle.game.winner
        self.compare.setChecked(False)
        self.watch.setChecked(False)
        self.refresh()

    def _play(self, move: Callable[[Game], Game]) -> None:
        """Make a move and let the AI answer, or say why not."""
        if not (battle := self.battle):
            return
        if self.worker.busy:
            self.refuse("Wait: the AI is aiming.")
            return
        try:
            game = move(battle.game)
        except UserError as error:
            self.refuse(str(error))
            return

        def show(answered: Battle) -> None:
            assert self.battle
            self._show(replace(answered, rating=self.battle.rating))

        self.worker.ask(partial(answer, game, battle.shooter, self._seed, battle.aim), show)

    def _fire(self, square: int) -> None:
        self.own_board.let_go()
        self.enemy.setFocus()
        self._play(lambda game: game.fire(YOU, square))

    def _shuffle(self) -> None:
        self.own_board.let_go()
        self._change_fleet(lambda _: shuffled(secrets.randbits(31)))

    def _change_fleet(self, change: Callable[[Array], Array]) -> None:
        if not (battle := self.battle) or self.worker.busy:
            return
        if not battle.is_placing:
            self.refuse("Ships cannot move once the first shot has been fired.")
            return
        old = battle.game.yours.fleet
        try:
            fleet = change(old)
        except UserError as error:
            self.refuse(str(error))
            return
        if not np.array_equal(fleet, old):
            self._arrangements.append(old)
            self._set_fleet(fleet)

    def _set_fleet(self, fleet: Array) -> None:
        """No shot has been fired, so the AI's aim stays as it is."""
        assert self.battle
        theirs = self.battle.game.theirs
        game = Game.begin(fleet, theirs.fleet, theirs.rules)
        yours = self.battle.yours._replace(target=game.yours)
        self._rater.cancel()
        self._show(replace(self.battle, game=game, yours=yours, rating=None, hint=None))

    def _watch(self, is_on: bool) -> None:
        def show(moments: list[Battle]) -> None:
            self._attack = moments
            self._playback.load(len(moments) - 1, lambda _, shot, way: shot + way, str)
            self._playback.play()

        self._playback.pause()
        self._adviser.cancel()
        self._attack = []
        self.refresh()
        if is_on and (battle := self.battle):
            # A shooter of its own, since an agent may keep notes on the game that it is in.
            load = partial(_shooter, self._source, battle.game.yours.rules, self._orientation)
            self._adviser.ask(lambda: attack(battle, load(), self._seed), show)

    def _rate(self) -> None:
        assert self.battle

        def show(rating: Rating) -> None:
            assert self.battle
            self.battle = replace(self.battle, rating=rating)
            self.refresh()

        yours, shooter = self.battle.game.yours, self.battle.shooter
        if self._rater.busy:
            self._rater.cancel()
            self.refresh()
        else:
            self._rater.ask(partial(rate, yours.fleet, shooter, yours.rules, self._seed), show)
            self.refresh()
            self.say(f"Rating your fleet: {shooter.name} is playing it, and random fleets too…")

    def _snapshot(self, choice: Choice, learner: str) -> Snapshot | None:
        """Where the Train view's timeline stands, if the choice is a player from there."""
        if choice.value not in (TRAINED, DUEL):
            return None
        snapshot = Snapshot(*self.trained(DUEL if choice.value == DUEL else learner))
        if not snapshot.round:
            raise UserError("That run has learned nothing yet. Open Train, and press Run.")
        return snapshot


def _shooter(source: Source, rules: str, orientation: int) -> Shooter:
    """A student's agent always sees the board as its author does."""
    shooter = opponents.shooter(source, rules)
    is_turned = orientation and not isinstance(shooter, AgentShooter)
    return Turned(shooter, orientation) if is_turned else shooter
