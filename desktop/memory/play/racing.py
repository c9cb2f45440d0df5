"""A race: the person and the network get the same deals."""

from dataclasses import dataclass, replace
from typing import Self

from ai.lab.errors import UserError
from ai.lab.files import index, whole
from ai.lab.words import counted
from ai.memory.network import Network
from ai.memory.play import RACE_LENGTH, Race
from ai.memory.surgery import evaluate
from desktop.memory.play.match import READY, Match, padded
from desktop.memory.play.table import Board, Results
from desktop.views.view import ViewState


@dataclass(frozen=True, kw_only=True)
class Racing(Match):
    race: Race
    hinted: int | None = None

    @classmethod
    def begin(cls, opponent: str, network: Network, seed: int) -> Self:
        race = Race.deal(network.puzzle, seed)
        return cls(opponent=opponent, games=evaluate(network, cases=race.cases), race=race)

    @property
    def turn(self) -> int:
        return self.race.turn

    @property
    def can_go_on(self) -> bool:
        return self.frame == READY or len(self.race.picked) == 2

    @property
    def outcome(self) -> str:
        return self.race.outcome(self.games.wins)

    def save_state(self) -> ViewState:
        return {**super().save_state(), "turn": self.turn, "picks": self.race.picks}

    def restored(self, saved: ViewState) -> Self:
        race, turn = self.race, index(saved.get("turn", 0), RACE_LENGTH)
        for position in saved.get("picks", ()):
            race = race.pick(whole(position))
            if len(race.picked) == 2 and race.turn < turn:
                race = race.next_turn()
        return Match.restored(self._with(race), {"shown": race.picked or saved.get("shown")})

    def go_on(self) -> Self:
        if self.frame == READY:
            return replace(self, frame=0)
        return replace(self._with(self.race.next_turn()), frame=0)

    def click(self, position: int) -> Self:
        self._check_shown()
        return self._with(self.race.pick(position))

    def undo(self) -> Self:
        if not self.race.picked:
            raise UserError("There is no pick to take back in this deal.")
        return self._with(self.race.undo())

    def hint(self) -> Self:
        self._check_shown()
        if len(self.race.picked) == 2:
            raise UserError("This deal is over. Ask again in the next one.")
        card, advice = self.race.hint()
        return replace(self, hinted=card, advice=advice)

    def boards(self) -> tuple[Board, Board]:
        yours, is_done = self._board("You", self.race.picked), len(self.race.picked) == 2
        its = self._its_board(is_done)
        if self.hinted is not None:
            yours = replace(yours, marks={**yours.marks, self.hinted: "hint"})
        if self.can_go_on:
            words = "Rematch" if self.race.over else "Next deal" if is_done else "Show the cards"
            return replace(yours, words=words), its
        if self.is_flashing:
            return replace(yours, words="Watch…"), its
        words = "Find its twin" if self.race.picked else "Pick a card"
        return replace(yours, words=words), replace(its, words="It picks after you")

    def results(self) -> Results:
        yours = self.race.results
        its = self.games.games.won[: len(yours)].tolist()
        return {"You": padded(yours), "The network": padded(its)}

    def sentence(self) -> str:
        deal, results = f"Deal {self.turn + 1} of {RACE_LENGTH}.", self.race.results
        if self.outcome:
            end = {"won": "You win", "drawn": "A draw", "lost": "The network wins"}[self.outcome]
            return (
                f"{end}, with {counted(sum(results), 'pair')} for you and {self.games.wins} for it."
            )
        if len(self.race.picked) == 2:
            yours, its = results[-1], self.games.games.won[self.turn]
            if yours == its:
                return f"{deal} {'You both found' if yours else 'Neither of you found'} a pair."
            return f"{deal} Only {'you' if yours else 'the network'} found a pair."
        task = "One card of each rank will show for a moment. Then pick two that make a pair."
        return (
            self.advice
            or f"{deal} {task if self.frame == READY else 'Pick two cards that make a pair.'}"
        )

    def _with(self, race: Race) -> Self:
        return replace(self, race=race, hinted=None, advice="")

    def _check_shown(self) -> None:
        if self.frame == READY:
            raise UserError("Nothing has been shown yet. Press Show the cards first.")
        if self.is_flashing:
            raise UserError("Wait until the cards are face down again.")
