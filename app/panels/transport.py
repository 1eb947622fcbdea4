"""The playback actions, which the menu and the timeline share."""

from functools import partial

from PySide6.QtCore import QObject

from ..text import tr
from ..theme import icon
from ..workspace import Workspace
from .widgets import action


class Transport(QObject):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace)
        self._playhead = playhead = workspace.playhead
        self._icons = {False: icon("play"), True: icon("pause")}
        self.play = action(
            self, tr("Play or pause"), lambda: playhead.set_playing(not playhead.playing), keys="Space"
        )
        self.loop = action(self, tr("Loop"), playhead.set_looping, "repeat", "L", checked=False)
        self.actions = [
            action(self, tr("Go to the start"), playhead.to_start, "skip-backward", "Home"),
            action(self, tr("Previous frame"), partial(playhead.step, -1), "step-backward", ","),
            self.play,
            action(self, tr("Next frame"), partial(playhead.step, 1), "step-forward", "."),
            action(self, tr("Go to the end"), playhead.to_end, "skip-forward", "End"),
            self.loop,
        ]
        playhead.mode_changed.connect(self._show_mode)
        self._show_mode()

    @classmethod
    def of(cls, workspace: Workspace) -> "Transport":
        """There is one for a workspace, since two actions with one shortcut would cancel out."""
        return workspace.findChild(cls) or cls(workspace)

    def _show_mode(self) -> None:
        self.play.setIcon(self._icons[self._playhead.playing])
        self.loop.setChecked(self._playhead.looping)
