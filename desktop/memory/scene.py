"""What Memory's pages are given to draw."""

from collections.abc import Callable
from dataclasses import asdict, dataclass, replace
from functools import cached_property
from typing import Self

from ai.lab.files import whole
from ai.memory.network import Network
from ai.memory.pruning import living
from ai.memory.surgery import INTACT, Evaluation, Surgery
from desktop.views.view import ViewState


@dataclass(frozen=True)
class Focus:
    """What the user has clicked. It lights up in every panel."""

    case: int = 10
    other: int = 0
    """The case beside it, where two are compared."""
    frame: int = -2
    """If negative, counted from the end: it starts on the first pick."""
    neuron: int | None = None
    column: int | None = None
    """With `neuron`, one weight."""
    network: int | None = None
    """A place in the population."""
    sieve: tuple[int, int] | None = None
    """A parent, 0 or 1, and how many cases into its selection."""

    def save_state(self) -> ViewState:
        return asdict(self)

    @classmethod
    def restored(cls, saved: ViewState) -> Self:
        """It holds whole numbers. `within` drops those that the network does not have."""
        case, other = whole(saved.get("case", cls.case)), whole(saved.get("other", cls.other))
        neuron, column, network = (
            None if saved.get(key) is None else whole(saved[key])
            for key in ("neuron", "column", "network")
        )
        sieve = saved.get("sieve")
        return cls(
            case,
            other,
            whole(saved.get("frame", cls.frame), -2),
            neuron,
            None if neuron is None else column,
            network,
            (whole(sieve[0], 0, 1), whole(sieve[1])) if sieve else None,
        )

    def within(self, evaluation: Evaluation) -> Self:
        """Without whatever this network does not have."""
        case, other = (index % len(evaluation.cases) for index in (self.case, self.other))
        frames = len(evaluation.face_up(case))
        frame = min(self.frame, frames - 1) % frames
        neurons, columns = evaluation.network.weights.shape
        if (self.neuron or 0) >= neurons or (self.column or 0) >= columns:
            return replace(self, case=case, other=other, frame=frame, neuron=None, column=None)
        return replace(self, case=case, other=other, frame=frame)


@dataclass(frozen=True, eq=False, kw_only=True)
class Scene:
    """One network's games."""

    evaluation: Evaluation
    who: str
    focus: Focus
    choose: Callable[..., object]
    """Called with new values for fields of the focus."""
    surgery: Surgery = INTACT
    changed: tuple[tuple[int, int], ...] = ()
    """The weights that were just mutated or edited."""
    compares: bool = False

    @property
    def network(self) -> Network:
        return self.evaluation.network

    @cached_property
    def living(self) -> frozenset[int]:
        """The neurons that have not been pruned away."""
        return frozenset(living(self.network)) | self.surgery.silenced

    @property
    def story(self) -> str:
        """The chosen game, in a sentence."""
        games, case = self.evaluation.games, self.focus.case
        first, second = games.picks[case] + 1
        then = "the same card again" if first == second else f"card {second}"
        end = "a pair" if games.won[case] else "no pair"
        return f"In case {case + 1:,}, {self.who} picks card {first} and then {then}: {end}."

    def choose_case(self, case: int) -> None:
        if case != self.focus.case:
            self.choose(case=case, other=self.focus.case)

    def choose_neuron(self, neuron: int) -> None:
        again = (self.focus.neuron, self.focus.column) == (neuron, None)
        self.choose(neuron=None if again else neuron, column=None)
