"""The picture in the middle of the window: a thin host around the renderer."""

import math
from dataclasses import replace

import numpy as np
from PySide6.QtCore import QPointF, Qt, Signal
from PySide6.QtGui import (
    QDragEnterEvent,
    QDropEvent,
    QKeyEvent,
    QMouseEvent,
    QResizeEvent,
    QWheelEvent,
)
from PySide6.QtWidgets import QApplication, QMenu, QWidget

from ....engine.analysis.bones import BoneRef, pick
from ....engine.model import UNITS_PER_BLOCK, Floats, Pixels
from ....engine.runtime import Frame, lead_of
from ...render.camera import Camera
from ...render.capture import capture
from ...render.errors import GraphicsError
from ...render.renderer import Renderer
from ...render.strokes import StrokePainter
from ...render.style import Style
from ...text import tr
from ...workspace import Workspace
from ..scene import SUBJECT_DATA, SceneEditor, add_roles, read_dragged
from .canvas import SAMPLES, make_canvas
from .captions import Captions
from .content import aid_projection, content_of, marked_frame, masked_frame
from .driving import Driver
from .gizmo import GizmoTool

_DEGREES_PER_PIXEL = 0.4
_ZOOM_PER_NOTCH = 1.15
_PIXELS_PER_NOTCH = 25
_FURTHEST_BLOCKS = 100
_ARROWS = {
    Qt.Key.Key_Left: (-1, 0),
    Qt.Key.Key_Right: (1, 0),
    Qt.Key.Key_Up: (0, -1),
    Qt.Key.Key_Down: (0, 1),
}
_ZOOM_KEYS = {Qt.Key.Key_Plus: 1, Qt.Key.Key_Equal: 1, Qt.Key.Key_Minus: -1}
_DEGREES_PER_KEY, _PAN_PER_KEY = 7.5, 0.04


class Viewport(QWidget):
    """The viewport shows the scene. A click selects, left-drag orbits, right-drag pans, the wheel zooms."""

    failed = Signal(str)

    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self._stage, self._view = workspace.stage, workspace.view
        self._workspace, self._view.capture = workspace, self._capture
        self._renderer: Renderer | None = None
        self._strokes: StrokePainter | None = None
        self.canvas = make_canvas(self, self._start, self._draw)
        self.canvas.setAttribute(Qt.WidgetAttribute.WA_TransparentForMouseEvents)
        self._grabbed = QPointF()
        self._clicked: QPointF | None = None
        """Where the left button went down, until the pointer has been dragged from there."""
        self._held: str | None = None
        """The actor that is being dragged."""
        self._has_moved_it = False
        self.setMinimumSize(240, 160)
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.setContextMenuPolicy(Qt.ContextMenuPolicy.PreventContextMenu)
        self.setAccessibleName(tr("Viewport"))
        self.setAcceptDrops(True)
        self.setMouseTracking(True)
        self._editor, self.driver = SceneEditor.of(workspace), Driver(workspace, self)
        self.gizmo = GizmoTool(workspace, self.driver, self)
        self.captions = Captions(workspace, self.driver, self.gizmo, self)
        for signal in (
            self._stage.frame_changed,
            self._view.changed,
            workspace.inspection.changed,
            workspace.aids.changed,
            workspace.trials.changed,
            self.gizmo.switched,
        ):
            signal.connect(self.canvas.redraw)

    def picture(self, camera: Camera, style: Style, size: tuple[int, int]) -> Pixels:
        """The current frame at any size, without any aid. Raises `GraphicsError`."""
        return self._capture(masked_frame(self._workspace), camera, style, size, SAMPLES)

    def _capture(
        self, frame: Frame | None, camera: Camera, style: Style, size: tuple[int, int], samples: int
    ) -> Pixels:
        self.canvas.makeCurrent()
        try:
            if self._renderer is None:
                raise GraphicsError(tr("OpenGL did not start"))
            return capture(self._renderer, frame, camera, style, size, samples)
        finally:
            self.canvas.doneCurrent()

    def bone_at(self, point: QPointF) -> BoneRef | None:
        if (frame := masked_frame(self._workspace)) is None:
            return None
        return pick(marked_frame(frame), *self._ray(point))

    def floor_at(self, point: QPointF, height: float = 0.0) -> Floats | None:
        """In blocks: where the pointer is on a level plane. None above its horizon."""
        origin, direction = (it / UNITS_PER_BLOCK for it in self._ray(point))
        with np.errstate(all="ignore"):
            share = (height - origin[1]) / direction[1]
            place = origin + direction * share
        return place if share > 0 and np.abs(place).max() < _FURTHEST_BLOCKS else None

    def _ray(self, point: QPointF) -> tuple[Floats, Floats]:
        x, y = 2 * point.x() / self.width() - 1, 1 - 2 * point.y() / self.height()
        to_model = np.linalg.inv(aid_projection(self._workspace))
        near, far = (end[:3] / end[3] for end in (to_model @ (x, y, depth, 1) for depth in (-1, 1)))
        return near, far - near

    def _start(self) -> None:
        self._renderer = self._strokes = None
        try:
            self._renderer = Renderer()
        except GraphicsError as error:
            self.failed.emit(str(error))

    def _draw(self) -> None:
        if self._renderer is None:
            return
        view, aids = self._view, self._workspace.aids
        frame, strokes = content_of(self._workspace, self.gizmo.outline_strength)
        self._renderer.draw(frame, view.view_projection(), replace(view.style, floor=aids.floor))
        if strokes:
            self._strokes = self._strokes or StrokePainter()
            self._strokes.draw(strokes, aid_projection(self._workspace), (self.width(), self.height()))

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._view.aspect = self.width() / self.height()
        self.captions.fit()
        self.gizmo.lay_out()
        self.canvas.resize(self.size())

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self._grabbed = event.position()
        self._clicked = event.position() if event.buttons() == Qt.MouseButton.LeftButton else None

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        clicked, self._clicked, self._held = self._clicked, None, None
        if clicked is None:
            return
        bone, spec = self.bone_at(clicked), self._stage.spec
        if bone and spec and any(it.name == lead_of(bone.actor) for it in spec.actors):
            self._stage.address(lead_of(bone.actor))
        self._workspace.inspection.pick(self.gizmo.bone_for_click(bone))

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if not event.buttons():
            return
        if self._clicked is not None:
            if (event.position() - self._clicked).manhattanLength() < QApplication.startDragDistance() / 2:
                return
            bone, self._clicked = self.bone_at(self._clicked) if self._editor.spec.actors[1:] else None, None
            name = lead_of(bone.actor) if bone else ""
            self._held, self._has_moved_it = name if self._editor.is_movable(name) else None, False
        moved, self._grabbed = event.position() - self._grabbed, event.position()
        if self._held is not None and self._editor.is_movable(self._held):
            self._drag_actor(self._held, moved, event.modifiers())
            return
        camera, buttons = self._view.camera, event.buttons()
        if buttons & (Qt.MouseButton.RightButton | Qt.MouseButton.MiddleButton):
            self._view.set_camera(camera.panned(-moved.x() / self.height(), moved.y() / self.height()))
        elif buttons & Qt.MouseButton.LeftButton and event.modifiers() & Qt.KeyboardModifier.ShiftModifier:
            self._view.set_camera(camera.zoomed(_ZOOM_PER_NOTCH ** (-moved.y() / _PIXELS_PER_NOTCH)))
        elif buttons & Qt.MouseButton.LeftButton:
            self._view.set_camera(
                camera.orbited(moved.x() * _DEGREES_PER_PIXEL, moved.y() * _DEGREES_PER_PIXEL)
            )

    def _drag_actor(self, name: str, moved: QPointF, modifiers: Qt.KeyboardModifier) -> None:
        """Over the floor, or with Ctrl up and down. With Shift it turns."""
        actor, camera = self._editor.spec.actor(name), self._view.camera
        place, yaw = np.array(actor.position), None
        depth = (camera.position - place * UNITS_PER_BLOCK) @ camera.axes[2] / camera.distance
        blocks = camera.extent * (1.0 if camera.ortho else max(depth, 0.1)) / self.height() / UNITS_PER_BLOCK
        if modifiers & Qt.KeyboardModifier.ShiftModifier:
            yaw = round((actor.yaw - moved.x() + 180) % 360 - 180, 1)
        elif modifiers & Qt.KeyboardModifier.ControlModifier:
            place[1] -= moved.y() * blocks
        else:
            # From a level camera the floor is a line, so a pixel is never worth more than two.
            right, _, towards = replace(camera, pitch=0.0).axes
            slant = math.copysign(max(abs(math.sin(math.radians(camera.pitch))), 0.5), camera.pitch)
            place += (right * moved.x() + towards * moved.y() / slant) * blocks
        x, y, z = place.tolist()
        self._editor.move(name, (x, y, z), yaw, continues=self._has_moved_it)
        self._has_moved_it = True

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        """Files are left to the window."""
        event.setAccepted(event.mimeData().hasFormat(SUBJECT_DATA))

    def dropEvent(self, event: QDropEvent) -> None:
        if actor := read_dragged(event.mimeData()):
            place, menu = self.floor_at(event.position()), QMenu(self)
            is_free = place is not None and self.bone_at(event.position()) is None
            add_roles(
                menu, self._workspace, actor, tuple(place.tolist()) if place is not None and is_free else None
            )
            menu.aboutToHide.connect(menu.deleteLater)
            menu.popup(self.mapToGlobal(event.position().toPoint()))
            event.acceptProposedAction()

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        self._grabbed, self._clicked = event.position(), None
        if event.button() == Qt.MouseButton.LeftButton:
            self._view.look_at(self._stage.frame)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        """An arrow does what a short drag that way would."""
        camera, key = self._view.camera, Qt.Key(event.key())
        x, y = _ARROWS.get(key, (0, 0))
        if key == Qt.Key.Key_Delete:
            self._editor.remove(self._workspace.inputs.actor.name)
        elif key in _ZOOM_KEYS:
            self._view.set_camera(camera.zoomed(_ZOOM_PER_NOTCH ** _ZOOM_KEYS[key]))
        elif key not in _ARROWS:
            super().keyPressEvent(event)
        elif event.modifiers() & Qt.KeyboardModifier.ShiftModifier:
            self._view.set_camera(camera.panned(-x * _PAN_PER_KEY, y * _PAN_PER_KEY))
        else:
            self._view.set_camera(camera.orbited(x * _DEGREES_PER_KEY, y * _DEGREES_PER_KEY))

    def wheelEvent(self, event: QWheelEvent) -> None:
        self._view.set_camera(self._view.camera.zoomed(_ZOOM_PER_NOTCH ** (event.angleDelta().y() / 120)))
