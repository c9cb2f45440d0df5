"""The Play view of any game: the same buttons in the same places."""

from collections.abc import Callable, Sequence

from PySide6.QtWidgets import QWidget

from ai.lab.arena import AgentFile
from ai.lab.errors import UserError
from ai.lab.files import AnyRun
from desktop.base import dialogs
from desktop.base.worker import Worker
from desktop.views.view import View, ViewState
from desktop.widgets.controls import Caption, Choice, button, frame, row, toggle

TRAINED = "trained"
"""The option, beside the shipped players, that stands for the one in the Train view."""

Trained = Callable[[str], tuple[AnyRun, int] | None]
"""Given a learner's name, its run and the round where its timeline stands, if it has one.

Get the state with `run.state_at(round)`, on a worker.
"""


class PlayView(View):
    """A subclass builds its `Panels`, calls `build_bar`, and fills in the four actions."""

    rules = ""
    """In Markdown."""
    projected_aspect = 5.0

    def __init__(self, trained: Trained) -> None:
        super().__init__()
        self._trained = trained
        self._choices: list[Choice] = []
        self._accepted: list[str] = []
        self.agents: dict[str, AgentFile] = {}
        """By option. Only the user's own picking of a file adds one."""
        self.worker = Worker(self)
        self.worker.refused.connect(self.refuse_choices)
        self.new_button = button("New game", self.new_game, "N", "primary")
        self.undo_button = button("Undo", self.undo, "U or Ctrl+Z")
        self.hint_button = button("Hint", self.hint, "H")
        self.thinking = toggle("Show its thinking", lambda _: self.refresh(), "T")
        self.rules_button = button(
            "Rules", lambda: dialogs.explain(self.rules_button, self.rules, 480)
        )
        self.score = Caption("status")
        self.bind(self.new_button.click, "N")
        self.bind(self.undo_button.click, "U")
        self.bind(self.hint_button.click, "H")
        self.bind(self.thinking.click, "T")

    def build_bar(self, *choices: QWidget, aids: Sequence[QWidget] = ()) -> None:
        """`choices` pick the opponents, and stand at the left. `aids` stand beside Hint."""
        self._choices = [choice for choice in choices if isinstance(choice, Choice)]
        self.accept_choices()
        buttons = (self.new_button, self.undo_button, self.hint_button, *aids, self.thinking)
        parts = (*choices, *buttons, self.rules_button)
        self.set_bar(frame("bar", row(*parts, (self.score, 1), gap=7, margins=(14, 9, 14, 9))))

    def accept_choices(self) -> None:
        """Call it once the chosen players are playing."""
        self._accepted = [choice.value for choice in self._choices]

    def refuse_choices(self, reason: str) -> None:
        """Say why, and let the bar name the players who are still playing."""
        for choice, value in zip(self._choices, self._accepted, strict=True):
            choice.select(value)
        self.refuse(reason)

    def trained(self, learner: str) -> tuple[AnyRun, int]:
        """The run in a learner's Train view, and the round where its timeline stands."""
        found = self._trained(learner)
        if not found:
            raise UserError("Nothing has been trained yet. Open Train, and press Run.")
        return found

    def save_state(self) -> ViewState:
        """An agent is left out: a lesson never names code."""
        choices = ["" if choice.value in self.agents else choice.value for choice in self._choices]
        return {"choices": choices, "thinking": self.thinking.isChecked()}

    def restore_state(self, saved: ViewState) -> None:
        self.thinking.setChecked(bool(saved.get("thinking")))
        for choice, value in zip(self._choices, saved.get("choices", ()), strict=False):
            if value != choice.value and value in choice.options and value not in self.agents:
                choice.pick(value)

    def keep(self) -> Callable[[], object]:
        restore, has_game = super().keep(), bool(self.panels)
        agents = {each: each.value for each in self._choices if each.value in self.agents}

        def give_back() -> None:
            for choice, agent in agents.items():
                choice.select(agent)
            restore()
            if not has_game:
                self.new_game()

        return give_back

    def own_state(self) -> ViewState:
        return self.save_state() if self.panels else PlayView.save_state(self)

    def face_trained(self, learner: str) -> None:
        """Begin a game against the player in a learner's Train view."""
        for choice in self._choices:
            if TRAINED in choice.options:
                choice.select(TRAINED)
        self.new_game()

    def offer_agents(self, choice: Choice, function: str) -> None:
        """Let a choice of opponent load a student's agent. Its option is then a key of `agents`."""

        def load() -> None:
            if path := dialogs.file_to_open(self, "Run an agent", "Agents (*.py)"):
                self.agents[str(path)] = AgentFile(path, function)
                choice.offer(choice.options | {str(path): path.name})
                choice.pick(str(path))

        choice.add_command("An agent of yours…", load)

    def new_game(self) -> None:
        raise NotImplementedError

    def hint(self) -> None:
        raise NotImplementedError

    def refresh(self) -> None:
        """Show the game as it stands."""
        raise NotImplementedError
