"""The Play view's two games, as values. Each action returns the next, or raises `UserError`."""

from dataclasses import dataclass, replace
from typing import Self

from ai.lab.errors import UserError
from ai.memory.game import RACE_LENGTH, Race, swapped, toggled, unfamiliar, weakness
from ai.memory.network import Network
from ai.memory.puzzle import MAX_DELAY, Case
from ai.memory.surgery import Examination, examine
from desktop.memory.table import Board, Results

READY = -1
_PICKS = ("first pick", "second pick")


@dataclass(frozen=True, kw_only=True)
class Match:
    opponent: str
    games: Examination
    """How the network plays this match's cases."""
    frame: int = READY
    advice: str = ""

    @property
    def turn(self) -> int:
        return 0

    @property
    def case(self) -> Case:
        return self.games.cases[self.turn]

    @property
    def frames(self) -> list[tuple[int, ...]]:
        """What shows, up to the first pick."""
        return self.games.network.puzzle.face_up(self.case)

    @property
    def is_flashing(self) -> bool:
        return READY < self.frame < len(self.frames) - 1

    @property
    def can_go_on(self) -> bool:
        return not self.is_flashing

    @property
    def can_arrange(self) -> bool:
        return False

    @property
    def outcome(self) -> str:
        """Of a finished race: won, drawn or lost."""
        return ""

    def tick(self) -> Self:
        return replace(self, frame=self.frame + 1) if self.is_flashing else self

    def tally(self, earlier_outcomes: list[str]) -> str:
        """The running score."""
        outcomes = [*earlier_outcomes, self.outcome]
        return "Races: " + ", ".join(f"{outcomes.count(o)} {o}" for o in ("won", "drawn", "lost"))

    def go_on(self) -> Self:
        raise NotImplementedError

    def click(self, position: int) -> Self:
        raise NotImplementedError

    def undo(self) -> Self:
        raise NotImplementedError

    def hint(self) -> Self:
        raise NotImplementedError

    def boards(self) -> tuple[Board, Board]:
        raise NotImplementedError

    def results(self) -> Results:
        raise NotImplementedError

    def sentence(self) -> str:
        raise NotImplementedError

    def _board(self, name: str, picks: tuple[int, ...]) -> Board:
        """A table during the flashes, or after some picks."""
        if not picks:
            return Board(name, self.case, self.frames[max(self.frame, 0)])
        words = "A pair ✓" if self.case.is_pair(picks[0], picks[-1]) else "No pair ✕"
        marks = dict(zip(picks, _PICKS, strict=False))
        if len(picks) == 1:
            words = ""
        elif len(marks) == 1:
            marks = {picks[0]: "picked twice"}
        return Board(name, self.case, picks, marks, words)

    def _its_board(self, has_picked: bool) -> Board:
        picks = tuple(self.games.games.picks[self.turn].tolist()) if has_picked else ()
        return self._board(f"The network: {self.opponent}", picks)


def _padded(results: list[bool]) -> list[bool | None]:
    return [*results, *[None] * (RACE_LENGTH - len(results))]


@dataclass(frozen=True, kw_only=True)
class Racing(Match):
    race: Race
    hinted: int | None = None

    @classmethod
    def begin(cls, opponent: str, network: Network, seed: int) -> Self:
        race = Race.deal(network.puzzle, seed)
        return cls(opponent=opponent, games=examine(network, cases=race.cases), race=race)

    @property
    def turn(self) -> int:
        return self.race.turn

    @property
    def can_go_on(self) -> bool:
        return self.frame == READY or len(self.race.picked) == 2

    @property
    def outcome(self) -> str:
        lead = sum(self.race.results) - self.games.wins
        return "" if not self.race.over else "won" if lead > 0 else "lost" if lead else "drawn"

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
        return {"You": _padded(yours), "The network": _padded(its)}

    def sentence(self) -> str:
        deal, results = f"Deal {self.turn + 1} of {RACE_LENGTH}.", self.race.results
        if self.outcome:
            end = {"won": "You win", "drawn": "A draw", "lost": "The network wins"}[self.outcome]
            return f"{end}, with {sum(results)} pairs for you and {self.games.wins} for it."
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


@dataclass(frozen=True, kw_only=True)
class Dealing(Match):
    earlier: tuple[Case, ...] = ()
    """The arrangements before this one, to undo."""
    played: tuple[bool, ...] = ()
    """Whether the network won each deal so far."""

    @classmethod
    def begin(cls, opponent: str, network: Network, seed: int) -> Self:
        case = Race.deal(network.puzzle, seed).case._replace(wait=0)
        return cls(opponent=opponent, games=examine(network, cases=[case]))

    @property
    def can_arrange(self) -> bool:
        return not self.is_flashing

    @property
    def has_picked(self) -> bool:
        return self.frame == len(self.frames) - 1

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
        return {"You": _padded([not won for won in latest]), "The network": _padded(latest)}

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
        games, earlier = examine(self.games.network, cases=[case]), (*self.earlier, self.case)
        return replace(self, games=games, earlier=earlier, frame=READY, advice="")
