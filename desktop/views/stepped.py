"""A view with a transport bar, and the keys that drive it."""

from PySide6.QtWidgets import QApplication, QPushButton, QWidget

from desktop.views.timeline import Timeline
from desktop.views.transport import Transport
from desktop.views.view import View


class SteppedView(View):
    def add_transport(self, timeline: Timeline, *leading: QWidget) -> None:
        self.transport = Transport(timeline, *leading)
        self.set_bar(self.transport)
        self.bind(self._space, "Space")
        self.bind(lambda: self.transport.step(1), "Right")
        self.bind(lambda: self.transport.step(-1), "Left")
        self.bind(lambda: self.transport.timeline.seek(0), "Home")

    def _space(self) -> None:
        """Space runs and pauses, unless the user has tabbed to a button."""
        focused = QApplication.focusWidget()
        if isinstance(focused, QPushButton):
            focused.click()
        else:
            self.transport.run_or_pause()
