"""The person deals, and tries to fool the network."""

from dataclasses import dataclass, replace
from typing import Self

from ai.lab.errors import UserError
from ai.lab.files import index, whole
from ai.memory.network import Network
from ai.memory.play import RACE_LENGTH, Race, swapped, toggled, unfamiliar, weakness
from ai.memory.puzzle import MAX_DELAY, Case
from ai.memory.surgery import evaluate
from desktop.memory.play.match import READY, Match, padded
from desktop.memory.play.table import Board, Results
from desktop.views.view import ViewState


@dataclass(frozen=True, kw_only=True)
class Dealing(Match):
    earlier: tuple[Case, ...] = ()
    """The arrangements before this one, to undo."""
    played: tuple[bool, ...] = ()
    """Whether the network won each deal so far."""

    @classmethod
    def begin(cls, opponent: str, network: Network, seed: int) -> Self:
        case = Race.deal(network.puzzle, seed).case._replace(wait=0)
        return cls(opponent=opponent, games=evaluate(network, cases=[case]))

    @property
    def can_arrange(self) -> bool:
        return not self.is_flashing

    @property
    def has_picked(self) -> bool:
        return self.frame == len(self.frames) - 1

    def save_state(self) -> ViewState:
        return {**super().save_state(), "case": self.case, "played": self.played}

    def restored(self, saved: ViewState) -> Self:
        deal, shown, wait = saved.get("case", self.case)
        if sorted(deal) != sorted(self.case.deal) or len(set(shown)) < len(shown):
            raise ValueError(deal, shown)
        case = Case(
            tuple(map(whole, deal)),
            tuple(index(position, len(deal)) for position in shown),
            whole(wait, 0, MAX_DELAY),
        )
        played = tuple(map(bool, saved.get("played", ())))
        return Match.restored(replace(self._arranged(case), earlier=(), played=played), saved)

    def go_on(self) -> Self:
        if self.is_flashing:
            return self
        return replace(self, frame=0, advice="")

    def tick(self) -> Self:
        later = super().tick()
        if later is self or not later.has_picked:
            return later
        return replace(later, played=(*self.played, bool(self.games.wins)))

    def click(self, position: int) -> Self:
        if position >= len(self.case.deal):
            raise UserError(f"Choose a card from 1 to {len(self.case.deal)}.")
        return self._arranged(toggled(self.case, position))

    def swap(self, position: int) -> Self:
        return self._arranged(swapped(self.case, position, position + 1))

    def wait_longer(self) -> Self:
        return self._arranged(self.case._replace(wait=(self.case.wait + 1) % (MAX_DELAY + 1)))

    def undo(self) -> Self:
        if not self.earlier:
            raise UserError("You have not changed the cards yet.")
        return replace(self._arranged(self.earlier[-1]), earlier=self.earlier[:-1])

    def hint(self) -> Self:
        if not (case := weakness(self.games.network)):
            raise UserError("No fair deal fools it, however long it waits. Try showing it less.")
        return replace(self._arranged(case), advice="Try this one. Mind the extra wait, too.")

    def boards(self) -> tuple[Board, Board]:
        order = {
            card: f"shown {turn + 1}" + ("st", "nd", "rd", "th")[min(turn, 3)]
            for turn, card in enumerate(self.case.shown)
        }
        words = "Dealing…" if self.is_flashing else "Deal it"
        yours = Board("You deal", self.case, range(len(self.case.deal)), order, words)
        return yours, self._its_board(self.has_picked)

    def results(self) -> Results:
        latest = list(self.played[-RACE_LENGTH:])
        return {"You": padded([not won for won in latest]), "The network": padded(latest)}

    def tally(self, earlier_outcomes: list[str]) -> str:
        return f"Fooled it in {self.played.count(False)} of {len(self.played)} deals"

    def sentence(self) -> str:
        if not self.has_picked:
            return self.advice or (
                "Swap cards to change the layout, click the ones to show, or make it wait. "
                "Can you make it miss a pair?"
            )
        excuse = unfamiliar(self.games.network.puzzle, self.case)
        if self.games.wins:
            return f"It found a pair, although {excuse}." if excuse else "It found a pair."
        return f"You fooled it! But {excuse}." if excuse else "You fooled it, with a fair deal!"

    def _arranged(self, case: Case) -> Self:
        if self.is_flashing:
            raise UserError("Wait until it has picked.")
        games, earlier = evaluate(self.games.network, cases=[case]), (*self.earlier, self.case)
        return replace(self, games=games, earlier=earlier, frame=READY, advice="")
