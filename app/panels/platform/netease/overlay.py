"""The reference player, drawn as a ghost that keeps step with the user's model."""

from PySide6.QtCore import QObject, QTimer

from .....engine.platforms.netease.reference import reference_twin
from .....engine.runtime.frame import Frame
from .....engine.runtime.preview import Preview
from ....workspace import Workspace
from .choices import open_addon

_STEPS_IN_A_SLICE = 60


class Overlay(QObject):
    """It goes on while its page is behind another panel."""

    def __init__(self, workspace: Workspace, parent: QObject) -> None:
        super().__init__(parent)
        self.is_on = False
        self._workspace = workspace
        self._followed: Preview | None = None
        self._twin: Preview | None = None
        self._ghost: Frame | None = None
        self._due = QTimer(self, singleShot=True, interval=0)
        self._due.timeout.connect(self._pose)
        workspace.stage.frame_changed.connect(self._pose)
        workspace.closing.connect(self._due.stop)

    def switch(self, on: bool) -> None:
        self.is_on = on
        self._pose()

    def _pose(self) -> None:
        stage, aids = self._workspace.stage, self._workspace.aids
        preview, frame, addon = stage.preview, stage.frame, open_addon(self._workspace)
        if not (self.is_on and preview and frame and addon and stage.choice):
            if self._ghost is not None and aids.ghost is self._ghost:
                aids.set_ghost(None)
            self._followed = self._twin = self._ghost = None
            return
        if self._twin is None or self._followed is not preview:
            self._followed = preview
            self._twin = reference_twin(preview, addon.library, stage.choice.seed)
        if self._twin.pins is not preview.pins:
            self._twin.pins = preview.pins
        if self._twin.catch_up(frame.time, _STEPS_IN_A_SLICE):
            self._twin.viewpoint = preview.viewpoint
            self._ghost = self._twin.frame(frame.time)
            aids.set_ghost(self._ghost)
        else:
            self._due.start()
