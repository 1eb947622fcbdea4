"""The gizmo: moving and turning the selected bone with the mouse, as a trial of one value in a file."""

from contextlib import suppress
from functools import partial

from PySide6.QtCore import QEvent, QObject, QPointF, Qt, QTimer, Signal
from PySide6.QtGui import QKeyEvent, QMouseEvent
from PySide6.QtWidgets import QApplication, QWidget

from ....engine.analysis.bones import (
    BoneRef,
    GizmoOffer,
    Handle,
    HandleDrag,
    Projection,
    WrittenAxis,
    find_bone,
    grip_of,
    handle_at,
    handles_of,
    holding_bone,
    offer_for,
    probe_of,
)
from ....engine.model import Channel, Floats
from ....engine.project import OpenError, SubjectError
from ....engine.runtime import Frame
from ....engine.runtime.client import NodeKey
from ...text import tr
from ...workspace import Workspace
from ..widgets import action
from .content import aid_projection, marked_frame
from .driving import Driver

STEPS = {Channel.POSITION: (0.01, 0.1, 1.0), Channel.ROTATION: (0.1, 1.0, 15.0)}
"""With Shift, with no modifier, and with Ctrl."""

_STILL_MILLISECONDS = 150
"""Measuring poses the frame several times, so it waits until the user has stopped scrubbing."""
_Event, _Modifier, _LEFT = QEvent.Type, Qt.KeyboardModifier, Qt.MouseButton.LeftButton


class GizmoTool(QObject):
    """While it is on, the selected bone has handles, which get the mouse before the viewport does."""

    changed = Signal()
    """The handles, or the values that they change."""
    hovered = Signal()
    switched = Signal()
    """It is on or off, or a drag has begun or ended."""

    def __init__(self, workspace: Workspace, driver: Driver, viewport: QWidget) -> None:
        super().__init__(viewport)
        self._workspace, self._driver, self._viewport = workspace, driver, viewport
        self._stage, self._inspection = workspace.stage, workspace.inspection
        self.channel: Channel | None = None
        """None while it is off."""
        self.offer: GizmoOffer | None = None
        self.is_measured = False
        self.grip: Floats | None = None
        self.handles: list[Handle] = []
        self.hot: tuple[int, ...] = ()
        """The axes of the handle under the pointer."""
        self.drag: HandleDrag | None = None
        self.dragged: tuple[WrittenAxis, ...] = ()
        """The values that the drag has come to."""
        self._chosen: NodeKey | None = None
        self._last_click: tuple[BoneRef, bool] | None = None
        """The held item that was clicked last, and whether that was in first person."""
        self._selection = self._inspection.bone, self._inspection.animation
        self._edits_before = workspace.inputs.edits
        self._pressed: QPointF | None = None
        """Where a handle was taken, until the pointer has been dragged from there."""
        self._pointer: QPointF | None = None
        """Where it hovers over the viewport."""
        self._swallows = False
        """A drag was cancelled, and its button is still down."""
        self._still = QTimer(self, singleShot=True, interval=_STILL_MILLISECONDS)
        self._still.timeout.connect(self._measure)
        self.actions = {
            channel: action(self, text, partial(self.switch, channel), icon, keys, checked=False)
            for channel, text, icon, keys in (
                (Channel.POSITION, tr("Move the bone"), "axis-arrow", "W"),
                (Channel.ROTATION, tr("Turn the bone"), "rotate-orbit", "E"),
            )
        }
        for it, brief in zip(self.actions.values(), (tr("Move"), tr("Turn")), strict=True):
            it.setIconText(brief)
        for signal in (self._stage.frame_changed, driver.changed, workspace.playhead.mode_changed):
            signal.connect(self._follow_frame)
        self._inspection.changed.connect(self._follow_selection)
        workspace.view.changed.connect(self.lay_out)
        for signal in (workspace.playhead.moved, workspace.loaded.opened):
            signal.connect(self._end_drag)
        workspace.closing.connect(self._still.stop)
        viewport.installEventFilter(self)

    @property
    def outline_strength(self) -> float:
        """How much the selection is marked: less beside handles, and in a drag nothing hides the model."""
        return 0.0 if self.drag else 0.55 if self.handles else 1.0

    @property
    def projection(self) -> Projection:
        return Projection(aid_projection(self._workspace), self._viewport.width(), self._viewport.height())

    def switch(self, channel: Channel, on: bool) -> None:
        self.channel = channel if on else None
        for own, it in self.actions.items():
            it.setChecked(own is self.channel)
        self._end_drag()
        self._follow_frame()
        self._measure()
        self.changed.emit()
        self.switched.emit()

    def choose(self, clip: NodeKey) -> None:
        """Until something else is selected, drags change this clip, even one that does not move the bone."""
        self._chosen = clip
        self._follow_frame()
        self._measure()

    def bone_for_click(self, clicked: BoneRef | None) -> BoneRef | None:
        """A click on a held item takes the whole of it to be fitted, and a second in that view the part."""
        frame, selected = self._frame, self._inspection.bone
        if frame is None or clicked is None or (whole := holding_bone(frame, clicked)) is None:
            return clicked
        before, self._last_click = self._last_click, (whole, self._workspace.view.is_first_person)
        if selected == whole and before == self._last_click and self.channel is not None:
            return clicked
        if self.channel is None:
            self.switch(Channel.POSITION, True)
        return whole

    def lay_out(self) -> None:
        """During a drag, only the handle that is held is shown."""
        frame, gizmo, drag = self._frame, self.offer and self.offer.gizmo, self.drag
        if frame is None or gizmo is None:
            self.grip, self.handles = None, []
        elif drag is None:
            self.grip = grip_of(gizmo, frame, projection := self.projection)
            self.handles = [] if self.grip is None else handles_of(gizmo, self.grip, projection)
        elif found := find_bone(frame, gizmo.bone):
            posed, bone = found
            pivot = (posed.placement.matrix @ posed.matrices[bone])[:3, 3]
            self.grip = grip = drag.grip + pivot - gizmo.pivot
            self.handles = [it for it in handles_of(gizmo, grip, self.projection) if it.axes == drag.axes]
        self._hover()
        if self.channel is not None:
            self.changed.emit()

    @property
    def _frame(self) -> Frame | None:
        return self._stage.frame and marked_frame(self._stage.frame)

    def _follow_selection(self) -> None:
        if (selection := (self._inspection.bone, self._inspection.animation)) != self._selection:
            self._selection, self._chosen = selection, None
            self._end_drag()
            self._follow_frame()
            self._measure()

    def _follow_frame(self) -> None:
        if self.drag is not None:
            self.lay_out()
        elif self.channel is not None or self.offer is not None:
            self._make_offer(measures=False)
            if self.offer and self.offer.gizmo and not self._workspace.playhead.playing:
                self._still.start()

    def _measure(self) -> None:
        if self.drag is None and not self.is_measured and not self._workspace.playhead.playing:
            with suppress(OpenError, SubjectError):  # The drag's own trial will say what is missing.
                self._make_offer(measures=True)

    def _make_offer(self, measures: bool) -> None:
        frame, preview, trials = self._frame, self._stage.preview, self._workspace.trials
        bone, animation = self._inspection.bone, self._inspection.animation
        self._still.stop()
        if self.channel is None or frame is None or preview is None or self._driver.is_on:
            self.offer = None
        elif bone is None:
            self.offer = GizmoOffer(None, tr("Click a bone or a held item."))
        else:
            probe = probe_of(preview, frame.time, trials.files, trials.all) if measures else None
            selected = animation and animation.key
            self.offer = offer_for(frame, bone, self.channel, trials.files, selected, self._chosen, probe)
        self.is_measured = measures
        self.lay_out()

    # The mouse

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        kind = event.type()
        if isinstance(event, QMouseEvent):
            return self._on_mouse(event)
        if kind == _Event.Leave:
            self._pointer = None
            self._hover()
        if self.drag is None:
            return False
        if kind in (_Event.FocusOut, _Event.WindowDeactivate, _Event.Hide):
            self._end_drag()
        elif kind == _Event.ShortcutOverride:
            event.accept()  # Undo or Space would change what is being dragged.
        elif isinstance(event, QKeyEvent) and event.key() == Qt.Key.Key_Escape:
            self._cancel_drag()
        return isinstance(event, QKeyEvent) or kind == _Event.Wheel

    def _on_mouse(self, event: QMouseEvent) -> bool:
        kind, at = event.type(), event.position()
        if self._swallows:
            self._swallows = bool(event.buttons()) and event.button() != _LEFT
            if kind != _Event.MouseButtonPress or event.button() != _LEFT:
                return True
        if self.drag is not None:
            self._pointer = at
            if kind == _Event.MouseMove:
                self._drag_to(self.drag, at, event.modifiers())
            elif event.button() != _LEFT:
                self._cancel_drag()
            else:
                self._end_drag()
                self._swallows = False
            return True
        is_press = kind in (_Event.MouseButtonPress, _Event.MouseButtonDblClick) and event.buttons() == _LEFT
        self._pointer = at if is_press or not event.buttons() else None
        self._hover()
        return is_press and bool(self.hot) and self._begin_drag(at)

    def _hover(self) -> None:
        handle = self._pointer is not None and handle_at(self.handles, (self._pointer.x(), self._pointer.y()))
        if (axes := self.drag.axes if self.drag else handle.axes if handle else ()) != self.hot:
            self.hot = axes
            self._viewport.setCursor(Qt.CursorShape.OpenHandCursor if axes else Qt.CursorShape.ArrowCursor)
            self.hovered.emit()

    def _begin_drag(self, at: QPointF) -> bool:
        playhead, frame, axes = self._workspace.playhead, self._stage.frame, self.hot
        if playhead.playing and frame is not None:
            playhead.pause_at(frame.time)  # The playhead may be ahead of what the user saw.
        self._measure()
        gizmo = self.offer and self.offer.gizmo
        if gizmo is None or self.grip is None or not any(it.axes == axes for it in self.handles):
            return False
        self.drag = HandleDrag(gizmo, axes, self.grip, self.projection, (at.x(), at.y()))
        self.dragged, self._pressed = gizmo.target.vector.axes, at
        self._edits_before = self._workspace.inputs.edits
        self._stage.set_dragging(True)
        self.lay_out()
        self.switched.emit()
        return True

    def _drag_to(self, drag: HandleDrag, at: QPointF, modifiers: Qt.KeyboardModifier) -> None:
        slack = QApplication.startDragDistance() / 3
        if self._pressed is not None and (at - self._pressed).manhattanLength() < slack:
            return
        self._pressed, target = None, drag.gizmo.target
        fine, usual, coarse = STEPS[target.channel]
        step = fine if modifiers & _Modifier.ShiftModifier else usual
        values = drag.values_at((at.x(), at.y()), coarse if modifiers & _Modifier.ControlModifier else step)
        if values != self.dragged:
            self.dragged, inputs = values, self._workspace.inputs
            if values == target.vector.axes:
                inputs.go_to(self._edits_before)
            else:
                has_begun = inputs.edits.current != self._edits_before.current
                self._workspace.trials.change(target.changes(values), continues=has_begun)

    def _cancel_drag(self) -> None:
        if self.drag is not None and self.dragged != self.drag.gizmo.target.vector.axes:
            self._workspace.inputs.go_to(self._edits_before)
        self._end_drag()

    def _end_drag(self) -> None:
        if self.drag is not None:
            self.drag, self._swallows = None, True
            self._stage.set_dragging(False)
            self._follow_frame()
            self.switched.emit()
