"""The toy games in the window."""

from functools import partial

import numpy as np
from PySide6.QtCore import QRectF

from ai.lab.arena import Snapshot
from desktop.declaration import Views
from desktop.views.curve import CurvePlot
from desktop.views.play import TRAINED, PlayView
from desktop.views.stepping import Size
from desktop.views.train import TrainView
from desktop.widgets.canvas import Canvas
from desktop.widgets.controls import Choice
from desktop.widgets.panel import Panel
from desktop.widgets.panels import Panels
from tests.toy import declaration
from tests.toy.rules import CHANCES


class Doors(Canvas):
    id, title, about = "doors", "The doors", "Each door may hide a prize."

    def __init__(self, open_door=None):
        super().__init__()
        self._open = open_door

    def draw(self, pen, scene):
        width = pen.width / len(scene)
        for door, text in enumerate(scene):
            rect = QRectF(door * width + 4, 4, width - 8, pen.height - 8)
            pen.box(rect, pen.colours.well)
            pen.text(rect, text, 14, pen.colours.ink)
            pen.spot(rect, f"Door {door + 1}", self._open and partial(self._open, door))


class ToyTrain(TrainView):
    def __init__(self, game, name):
        super().__init__(game.learner(name), [Size("attempt", "Attempt"), Size("10", "10", 10)])
        self._panels = Panels([(Panel(Doors()), 1)], [(Panel(CurvePlot(self.trainer)), 1)])

    def present(self, place):
        self.show_panels(self._panels)
        self._panels.present([f"{value:.2f}" for value in place.moment.state.values])
        self.say(f"It opens door {place.moment.record + 1}.")

    def model(self):
        state = self.trainer.place.moment.state
        return lambda: {"values": state.values.tolist()}


class ToyPlay(PlayView):
    rules = "Open a door. Your opponent then opens one too."

    def __init__(self, game, trained):
        super().__init__(trained)
        self._game, self._learner, self._opponent = game, next(iter(game.methods)), None
        self.opponent = Choice("Opponent", {name: name for name in [*game.players(), TRAINED]})
        self.opponent.chosen.connect(lambda _: self.new_game())
        self.doors = Doors(self._open)
        self.show_panels(Panels([(Panel(self.doors), 1)]))
        self.build_bar(self.opponent)

    def face_trained(self, learner):
        self._learner = learner
        super().face_trained(learner)

    def new_game(self):
        name = self.opponent.value

        def load():
            return self._game.load(
                Snapshot(*self.trained(self._learner)) if name == TRAINED else name
            )

        self.worker.ask(load, self._begin)

    def hint(self):
        self.say(f"Try door {np.argmax(CHANCES[self._game.id]) + 1}.")

    def refresh(self):
        self.doors.present(["?"] * len(CHANCES[self._game.id]))

    def _begin(self, opponent):
        self._opponent = opponent
        self.say("Open a door.")
        self.refresh()

    def _open(self, door):
        self.say(f"You open door {door + 1}, and it opens door {np.argmax(self._opponent) + 1}.")


def views(game):
    return Views(
        partial(ToyPlay, game), {name: partial(ToyTrain, game, name) for name in game.methods}
    )


DOORS, GATES = views(declaration.DOORS), views(declaration.GATES)
