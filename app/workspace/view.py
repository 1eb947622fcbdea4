"""The camera, and how the viewport shows a frame."""

from collections.abc import Callable

from PySide6.QtCore import QObject, Signal

from ...engine.model import Floats, Pixels
from ...engine.runtime import Frame
from ..render.camera import Camera, first_person_camera, outline, viewer_of
from ..render.style import Style

GAME_ASPECT = 16 / 9

_MARGIN = 1.45
"""Leaves room for the subject to move."""


Capture = Callable[[Frame, Camera, Style, tuple[int, int], int], Pixels]
"""Draws a frame at a size, with so many samples. Raises `GraphicsError`."""


class ViewState(QObject):
    """Holds the viewport's camera and style."""

    changed = Signal()

    def __init__(self, parent: QObject | None = None) -> None:
        super().__init__(parent)
        self.camera = Camera()
        self.style = Style(grid=True)
        self.aspect = 4 / 3
        """The viewport's width over its height."""
        self.capture: Capture | None = None
        """The viewport lends its OpenGL context, since another would take 25 MB in software."""
        self._orbit: Camera | None = None
        """The camera to go back to, while the subject is seen through its own eyes."""

    @property
    def is_first_person(self) -> bool:
        return self._orbit is not None

    @property
    def orbit(self) -> Camera:
        """The camera outside first person."""
        return self._orbit or self.camera

    def set_orbit(self, camera: Camera) -> None:
        if self._orbit is None:
            self.set_camera(camera)
        else:
            self._orbit = camera

    def view_projection(self) -> Floats:
        """In first person, the whole of the game's screen fits into the viewport, whatever its shape."""
        matrix = self.camera.view_projection(self.aspect)
        if self.is_first_person:
            matrix[:2] *= min(self.aspect / GAME_ASPECT, 1.0)
        return matrix

    def follow(self, frame: Frame | None) -> None:
        """The camera goes to the eyes and back with the input, however that was set."""
        wanted = frame is not None and viewer_of(frame) is not None
        if wanted and self._orbit is None:
            self._orbit = self.camera
            self.set_camera(first_person_camera())
        elif not wanted and self._orbit is not None:
            orbit, self._orbit = self._orbit, None
            self.set_camera(orbit)

    def set_camera(self, camera: Camera) -> None:
        self.camera = camera
        self.changed.emit()

    def set_style(self, style: Style) -> None:
        self.style = style
        self.changed.emit()

    def look_at(self, frame: Frame | None) -> None:
        if self.is_first_person:
            self.set_camera(first_person_camera())
        elif frame is not None:
            self.set_camera(self.camera.framing(outline(frame), self.aspect, _MARGIN))
