"""What a game offers to the window. Its `Game` says where this is."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import TYPE_CHECKING

from desktop.views.play import PlayView, Trained
from desktop.views.stepped import SteppedView
from desktop.views.train import AnyTrainView

if TYPE_CHECKING:
    from desktop.experiment.section import SectionKind


@dataclass(frozen=True)
class Views:
    play: Callable[[Trained], PlayView]
    train: Mapping[str, Callable[[], AnyTrainView]]
    """By the learner's name."""
    searches: Mapping[str, Callable[[Trained], SteppedView]] = field(default_factory=dict)
    experiments: Mapping[str, "SectionKind"] = field(default_factory=dict)
    """The game's own sections of the Experiment view, by id."""
