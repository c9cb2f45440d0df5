"""A Train view that draws a network, in which a weight can be followed, changed or silenced."""

from collections.abc import Callable, Sequence
from functools import partial

from ai.inarow.explain import BIAS, Update, Weight, silence
from ai.inarow.learners.base import BoardLearner
from ai.inarow.network import Network
from ai.lab.files import index
from ai.lab.learner import R, S, St
from desktop.inarow.network import chain
from desktop.inarow.network.diagram import NetworkPage
from desktop.inarow.training import BoardTrain
from desktop.views.stepping import Size
from desktop.views.view import ViewState


class NetworkEditing(BoardTrain[S, St, R]):
    def __init__(
        self,
        learner: BoardLearner[S, St, R],
        sizes: Sequence[Size[R]],
        about: str,
        switches: Sequence[str] = (),
    ) -> None:
        super().__init__(learner, sizes, about, switches)
        self.weight: Weight | None = None
        """The user's choice. Without one, each update shows the weight that it changes most."""
        self.network = NetworkPage(self._choose, self._set, self._silence)

    def edited(self, state: St, update: Update, change: Callable[[Network], object]) -> St:
        raise NotImplementedError

    def save_state(self) -> ViewState:
        return {**super().save_state(), "weight": self.weight and list(self.weight)}

    def restore_state(self, saved: ViewState) -> None:
        self.weight = None
        if saved.get("weight") is not None:
            layer, unit, source = saved["weight"]
            self.weight = Weight(
                index(layer, 3), index(unit, 10**4), index(source - BIAS, 10**5) + BIAS
            )
        super().restore_state(saved)

    def _choose(self, weight: Weight) -> None:
        self.weight = None if weight == self.weight else weight
        self.trainer.pause()
        self.refresh()

    def _set(self, value: float) -> None:
        scene = self.network.scene
        assert scene
        name = chain.weight_name(scene.update, scene.weight)
        self._revise(partial(scene.weight.set_in, value=value), name, f"set to {value:g}")

    def _silence(self) -> None:
        scene = self.network.scene
        if scene and (found := scene.weight.hidden_unit(scene.update.before)):
            self._revise(
                lambda network: silence(network, *found),
                chain.unit_name(scene.update, *found),
                "silenced",
            )

    def _revise(self, change: Callable[[Network], object], subject: str, how: str) -> None:
        """The round may go another way now, so the position that is shown is kept."""
        scene = self.network.scene
        assert scene
        self.weight, self.tried = scene.weight, self.tried or scene.update.board
        self.trainer.revise(lambda state: self.edited(state, scene.update, change), subject, how)
