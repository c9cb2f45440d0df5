"""The panels of the Surgery view, and the instruments under them."""

from ai.memory.network import MAX_WEIGHT
from ai.memory.operations import FROM_FILE
from ai.memory.players import PLAYERS
from desktop.memory.cases import AllCases
from desktop.memory.frames import TwoDeals
from desktop.memory.surgery.findings import Needs, Operations
from desktop.memory.surgery.session import SurgeryScene, SurgerySession
from desktop.memory.weights import Weights
from desktop.memory.wiring import Wiring
from desktop.views.play import TRAINED
from desktop.widgets.controls import Choice, button, label
from desktop.widgets.form import Number
from desktop.widgets.panel import Panel
from desktop.widgets.panels import Panels


class SurgeryPanels(Panels):
    def __init__(self, session: SurgerySession) -> None:
        deals, weights, wiring, operations = TwoDeals(), Weights(), Wiring(), Operations()
        wipe = button("Wipe", session.wipe, "Set this frame's neurons to zero in every case")
        transplant = button("Transplant", session.transplant, "Give every case deal B's neurons")
        add_frame = button("Add a face-down frame", session.add_frame, "Make it wait longer")
        silence = button("Silence", session.silence, "Hold the clicked neuron at zero")
        prune = button("Prune", session.prune, "Cut every weight and neuron that no win needs")
        undo = button("Undo", session.undo, "Ctrl+Z")
        weight = Number("The clicked weight", -MAX_WEIGHT, MAX_WEIGHT, decimals=4)
        weight.valueChanged.connect(session.set_weight)
        options = {TRAINED: "This run's network", **{name: name for name in PLAYERS}}
        subject, weight_name = Choice("The network to operate on", {}), label(style="muted")
        subject.offer(options, PLAYERS)
        deals.controls = [wipe, transplant, add_frame, silence, prune]
        weights.controls = [weight_name, weight]
        operations.controls = [subject, undo]
        super().__init__(
            [(Panel(deals), 64), (Panel(weights, wiring), 36)],
            [(Panel(AllCases()), 35), (Panel(Needs()), 34), (Panel(operations), 31)],
        )
        self.session, self.subject = session, subject
        self.wipe, self.transplant, self.add_frame = wipe, transplant, add_frame
        self.silence, self.prune, self.undo = silence, prune, undo
        self.weight, self._weight_name = weight, weight_name

    def show_session(self) -> str:
        """Show the subject as it is now, and return a sentence about it."""
        scene = self.session.scene()
        frame, neuron, column = scene.focus.frame, scene.focus.neuron, scene.focus.column
        source = self.session.source
        self.subject.select(source, "A saved network" if source == FROM_FILE else "")
        self.wipe.setText(f"Wipe frame {frame + 1}")
        self.transplant.setText(f"Transplant B's frame {frame + 1}")
        verb = "Wake" if neuron in scene.surgery.silenced else "Silence"
        self.silence.setText(f"{verb} {'a neuron' if neuron is None else f'neuron {neuron + 1}'}")
        self.prune.setText("Stop pruning" if self.session.is_pruning else "Prune")
        self.undo.setEnabled(self.session.undo_stack.canUndo() or self.session.is_pruning)
        self.weight.setVisible(column is not None)
        if neuron is None or column is None:
            self._weight_name.setText("Click a weight to edit it")
        else:
            self._weight_name.setText(scene.network.describe(neuron, column).capitalize())
            self.weight.show_value(float(scene.network.weights[neuron, column]))
        self.present(scene)
        return _sentence(scene)


def _sentence(scene: SurgeryScene) -> str:
    evaluation, focus = scene.evaluation, scene.focus
    score = f"wins {evaluation.wins:,} of {len(evaluation.cases):,}"
    if len(scene.record) > 1:
        before = scene.record[-2].evaluation.wins
        change = "as before" if before == evaluation.wins else f"where it won {before:,} before"
        return f"{scene.record[-1].name}. It {score}, {change}."
    first, second = evaluation.games.picks[[focus.case, focus.other], 0] + 1
    if first == second:
        return (
            f"This network {score}. With the cards face down, it picks card {first} in both deals."
        )
    return (
        f"Face down, both deals look the same, yet it picks card {first} in A and card {second} in "
        "B. Only the neurons differ."
    )
