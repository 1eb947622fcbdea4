"""The picture in the middle of the window: a thin host around the renderer."""

from PySide6.QtCore import QPointF, Qt, Signal
from PySide6.QtGui import QMouseEvent, QResizeEvent, QWheelEvent
from PySide6.QtOpenGLWidgets import QOpenGLWidget

from ...engine.model.texture import Pixels
from ..render.camera import Camera
from ..render.capture import capture
from ..render.errors import GraphicsError
from ..render.qt_context import surface_format
from ..render.renderer import Renderer
from ..render.style import Style
from ..text import tr
from ..workspace import Workspace

SAMPLES = 4

_DEGREES_PER_PIXEL = 0.4
_ZOOM_PER_NOTCH = 1.15
_PIXELS_PER_NOTCH = 25


class Viewport(QOpenGLWidget):
    """Left-drag orbits, right-drag pans, and the wheel or Shift with left-drag zooms, as in Blockbench."""

    failed = Signal(str)

    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self._stage, self._view = workspace.stage, workspace.view
        self._renderer: Renderer | None = None
        self._grabbed = QPointF()
        self.setFormat(surface_format(SAMPLES))
        self.setMinimumSize(240, 160)
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.setContextMenuPolicy(Qt.ContextMenuPolicy.PreventContextMenu)
        self.setAccessibleName(tr("Viewport"))
        self._stage.frame_changed.connect(self.update)
        self._view.changed.connect(self.update)

    def picture(self, camera: Camera, style: Style, size: tuple[int, int]) -> Pixels:
        """The current frame at any size. Raises `GraphicsError`."""
        if self._renderer is None:
            raise GraphicsError("OpenGL did not start")
        self.makeCurrent()
        try:
            return capture(self._renderer, self._stage.frame, camera, style, size, SAMPLES)
        finally:
            self.doneCurrent()

    def initializeGL(self) -> None:
        """Called again whenever Qt has had to make a new context."""
        try:
            self._renderer = Renderer()
        except GraphicsError as error:
            self._renderer = None
            self.failed.emit(str(error))

    def paintGL(self) -> None:
        if self._renderer is not None:
            view = self._view
            self._renderer.draw(self._stage.frame, view.camera.view_projection(view.aspect), view.style)

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._view.aspect = self.width() / self.height()
        super().resizeEvent(event)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self._grabbed = event.position()

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        moved, self._grabbed = event.position() - self._grabbed, event.position()
        camera, buttons = self._view.camera, event.buttons()
        if buttons & (Qt.MouseButton.RightButton | Qt.MouseButton.MiddleButton):
            self._view.set_camera(camera.panned(-moved.x() / self.height(), moved.y() / self.height()))
        elif buttons & Qt.MouseButton.LeftButton and event.modifiers() & Qt.KeyboardModifier.ShiftModifier:
            self._view.set_camera(camera.zoomed(_ZOOM_PER_NOTCH ** (-moved.y() / _PIXELS_PER_NOTCH)))
        elif buttons & Qt.MouseButton.LeftButton:
            self._view.set_camera(
                camera.orbited(moved.x() * _DEGREES_PER_PIXEL, moved.y() * _DEGREES_PER_PIXEL)
            )

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        self._grabbed = event.position()
        if event.button() == Qt.MouseButton.LeftButton:
            self._view.look_at(self._stage.frame)

    def wheelEvent(self, event: QWheelEvent) -> None:
        self._view.set_camera(self._view.camera.zoomed(_ZOOM_PER_NOTCH ** (event.angleDelta().y() / 120)))
