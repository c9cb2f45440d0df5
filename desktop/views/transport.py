"""The transport bar: Back, Step, Run, the step size, the speed and the timeline."""

from PySide6.QtCore import QEvent
from PySide6.QtWidgets import QFrame, QWidget

from desktop.base.theme import theme
from desktop.views.timeline import Playback, Speed, Timeline
from desktop.widgets.controls import Caption, Choice, Segments, Slider, button, row

_SPEEDS = {
    Speed.SLOW: "A step of the chosen size every second and a half",
    Speed.WALK: "Three steps a second",
    Speed.BRISK: "Fifteen steps a second",
    Speed.LAPSE: "The whole run in about half a minute: slowly at first, then ever faster",
    Speed.FLAT_OUT: "As fast as this computer can",
}


class Transport(QFrame):
    def __init__(self, timeline: Timeline, *leading: QWidget) -> None:
        super().__init__()
        self.setObjectName("bar")
        self.timeline = timeline
        self.reset = button("Reset", lambda: self.timeline.reset(), "Start again")
        self.back = button("Back", lambda: self.step(-1), "Left or Page Up")
        self.forward = button("Step", lambda: self.step(1), "Right or Page Down")
        self.run = button("Run", self.run_or_pause, "Space", "primary")
        self.sizes = Segments("Step size")
        self.speed = Choice("Speed of Run", {})
        self.speed.offer(
            {s.name: s.value for s in Speed}, {s.name: tip for s, tip in _SPEEDS.items()}
        )
        self.slider = Slider("Timeline")
        self.where = Caption("status")
        self.sizes.chosen.connect(lambda size: self.timeline.choose(size=size))
        self.speed.chosen.connect(lambda name: self.timeline.choose(speed=Speed[name]))
        self.slider.dragged.connect(self._seek)
        buttons = (self.reset, self.back, self.forward, self.run)
        parts = (*leading, *buttons, self.sizes, self.speed)
        self.setLayout(
            row(*parts, (self.slider, 1), (self.where, 1), gap=7, margins=(14, 9, 14, 9))
        )
        self._connect()

    def drive(self, timeline: Timeline) -> None:
        """Take over another timeline, leaving this one paused."""
        if timeline is not self.timeline:
            self.timeline.pause()
            self.timeline.moved.disconnect(self._show)
            self.timeline.changed.disconnect(self._show)
            self.timeline = timeline
            self._connect()

    def step(self, count: int) -> None:
        self.timeline.pause()
        self.timeline.step(count)

    def run_or_pause(self) -> None:
        if self.timeline.running:
            self.timeline.pause()
        else:
            self.timeline.play()

    def changeEvent(self, event: QEvent) -> None:
        if event.type() == QEvent.Type.StyleChange:
            self.run.setMinimumWidth(theme.px(68))

    def _connect(self) -> None:
        self.timeline.moved.connect(self._show)
        self.timeline.changed.connect(self._show)
        self.sizes.offer(self.timeline.sizes)
        self.reset.setText("Rewind" if isinstance(self.timeline, Playback) else "Reset")
        self.run.setMinimumWidth(theme.px(68))
        self._show()

    def _seek(self, position: int) -> None:
        self.timeline.pause()
        self.timeline.seek(position)

    def _show(self) -> None:
        timeline = self.timeline
        self.run.setText("Pause" if timeline.running else "Run")
        self.sizes.select(timeline.size)
        self.speed.select(timeline.speed.name)
        self.slider.stand(timeline.position, timeline.extent)
        self.where.setText(timeline.label)
