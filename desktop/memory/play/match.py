"""A game of the Play view, as a value. Each action returns the next, or raises `UserError`."""

from dataclasses import dataclass, replace
from typing import Self

from ai.memory.play import RACE_LENGTH
from ai.memory.puzzle import Case
from ai.memory.surgery import Evaluation
from desktop.memory.play.table import Board, Results
from desktop.views.view import ViewState

READY = -1
_PICKS = ("1st pick", "2nd pick")


@dataclass(frozen=True, kw_only=True)
class Match:
    opponent: str
    games: Evaluation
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

    def save_state(self) -> ViewState:
        """What has happened since the deal. Cards that are flashing count as not yet shown."""
        return {"shown": self.frame == len(self.frames) - 1}

    def restored(self, saved: ViewState) -> Self:
        """The reverse of `save_state`, for a match that has just begun."""
        return replace(self, frame=len(self.frames) - 1 if saved.get("shown") else READY)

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


def padded(results: list[bool]) -> list[bool | None]:
    return [*results, *[None] * (RACE_LENGTH - len(results))]
