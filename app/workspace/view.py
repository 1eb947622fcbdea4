"""The camera, and how the viewport shows a frame."""

from PySide6.QtCore import QObject, Signal

from ...engine.runtime.frame import Frame
from ..render.camera import Camera, outline
from ..render.style import Style

_MARGIN = 1.45
"""Leaves room for the subject to move."""


class View(QObject):
    changed = Signal()

    def __init__(self, parent: QObject | None = None) -> None:
        super().__init__(parent)
        self.camera = Camera()
        self.style = Style(grid=True)
        self.aspect = 4 / 3
        """The viewport's width over its height."""

    def set_camera(self, camera: Camera) -> None:
        self.camera = camera
        self.changed.emit()

    def set_style(self, style: Style) -> None:
        self.style = style
        self.changed.emit()

    def look_at(self, frame: Frame | None) -> None:
        if frame is not None:
            self.set_camera(self.camera.framing(outline(frame), self.aspect, _MARGIN))
