"""What the mouse and the keys do on the timeline. Where Blockbench has a habit, it is kept."""

import math
from collections.abc import Callable

from PySide6.QtCore import QEvent, QPoint, QPointF, Qt, Signal
from PySide6.QtGui import QHelpEvent, QKeyEvent, QMouseEvent, QWheelEvent
from PySide6.QtWidgets import QToolTip

from ....engine.runtime.inputs import KeyPlace
from ....engine.scene import STEP, STEPS_PER_SECOND
from ...text import tooltip
from ...workspace import Workspace
from .canvas import Canvas
from .key_editing import ValueBox
from .lane_list import REMOVER
from .lanes import Lane
from .lanes.inputs import InputLane
from .lanes.lane import KeyLane

_GRIP_PIXELS, _SHORTEST_DRAG = 6, 3
_LEFT, _PANNING = Qt.MouseButton.LeftButton, Qt.MouseButton.RightButton | Qt.MouseButton.MiddleButton
_CONTROL, _SHIFT = Qt.KeyboardModifier.ControlModifier, Qt.KeyboardModifier.ShiftModifier


class Ruler(Canvas):
    """The ruler is the timeline's canvas with the mouse and keys that scrub, select and edit."""

    lanes_selected = Signal()
    lane_chosen = Signal(object)
    """Carries the one `Lane` that the user has selected."""
    fold_toggled = Signal()
    let_go = Signal()
    """The pointer has left, or its button has come up."""

    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace)
        self.snaps_per_second = STEPS_PER_SECOND
        self.value_box = ValueBox(self.editing, self)
        self._pressed = self._last = QPointF()
        self._held_end: int | None = None
        self._scrubbed_from: float | None = None
        self._has_moved = False
        self.setContextMenuPolicy(Qt.ContextMenuPolicy.PreventContextMenu)
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)

    def tip_at(self, point: QPointF) -> list[str]:
        if (lane := self.sheet.lane_at(point)) is None:
            return []
        if point.x() < self.sheet.header:
            return list(dict.fromkeys((lane.title, lane.about)))
        return list(lane.describe(self.time_at(point.x()), self._slack))

    def add_keys(self) -> None:
        """At the playhead, on the selected inputs."""
        lanes = (it for it in self.sheet.lanes if isinstance(it, KeyLane) and it.key in self.sheet.selected)
        self.editing.add([lane.name for lane in lanes], self.playhead.step_time)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self._pressed = self._last = point = event.position()
        self._has_moved = False
        if event.button() != _LEFT:
            return
        lane, adds = self.sheet.lane_at(point), bool(event.modifiers() & (_CONTROL | _SHIFT))
        if point.x() < self.sheet.header:
            if lane and lane.toggle:
                self._toggle(lane.toggle)
            elif lane and lane.remove and point.x() > self.sheet.header - REMOVER:
                lane.remove()
            else:
                self.editing.select(())
                self._select(lane, adds)
        elif place := self._key_at(point):
            self.editing.grab(place, adds)
            self._select(lane, adds=False)
        else:
            self._held_end = self._loop_end_at(point)
            if self._held_end is None:
                self.editing.select(())
                self._scrubbed_from = self._snapped_time(event)
                self.playhead.pause_at(self._scrubbed_from)
        self.redraw()

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        point = event.position()
        lane = self.sheet.lane_at(point)
        if isinstance(lane, InputLane) and event.button() == _LEFT and point.x() >= self.sheet.header:
            key = self._key_at(point)
            self._edit_key(lane, key.time if key else self._snapped_time(event))
        elif isinstance(lane, KeyLane) and event.button() == _LEFT and point.x() >= self.sheet.header:
            if self._key_at(point) is None:
                self.editing.add([lane.name], self._snapped_time(event))
        elif point.x() >= self.sheet.header or (lane and lane.toggle):
            self.mousePressEvent(event)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        point = event.position()
        moved, self._last = point - self._last, point
        self._has_moved |= (point - self._pressed).manhattanLength() >= _SHORTEST_DRAG
        if event.buttons() & _PANNING:
            self.slide(self.time_at(0) - self.time_at(moved.x()))
            self.scroll_bar.setValue(self.scroll_bar.value() - round(moved.y()))
        elif not event.buttons() & _LEFT:
            can_drag = self._key_at(point) is not None or self._loop_end_at(point) is not None
            self.viewport().setCursor(
                Qt.CursorShape.SizeHorCursor if can_drag else Qt.CursorShape.ArrowCursor
            )
        elif self.editing.is_dragging and self._has_moved:
            self.editing.drag_to(self._snapped_time(event))
        elif self._held_end is not None:
            ends = list(self.playhead.loop_range)
            ends[self._held_end] = self._snapped_time(event)
            self.playhead.set_loop_range(min(ends[0], ends[1] - STEP), ends[1])
        elif self._scrubbed_from is not None:
            self.playhead.seek(self._snapped_time(event))
            if event.modifiers() & _SHIFT:
                self.editing.select_between(self._scrubbed_from, self.playhead.time)
                self.redraw()
        self.show_cursor(max(self.time_at(point.x()), 0.0) if point.x() >= self.sheet.header else None)

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        self._held_end = self._scrubbed_from = None
        self.editing.release()
        self.let_go.emit()

    def leaveEvent(self, event: QEvent) -> None:
        self.show_cursor(None)
        self.let_go.emit()

    def wheelEvent(self, event: QWheelEvent) -> None:
        turned, (start, end) = event.angleDelta(), self.span
        notches = (turned.y() or turned.x()) / 120
        if event.modifiers() & _CONTROL:
            self.zoom(0.8**notches, max(self.time_at(event.position().x()), start))
        elif event.modifiers() & _SHIFT or abs(turned.x()) > abs(turned.y()):
            self.slide(-max(turned.x(), turned.y(), key=abs) / 120 * (end - start) / 10)
        else:
            self.scroll_bar.setValue(self.scroll_bar.value() - round(notches * 2 * Lane.height))

    def keyPressEvent(self, event: QKeyEvent) -> None:
        key = event.key()
        if key in (Qt.Key.Key_Delete, Qt.Key.Key_Backspace):
            self._delete()
        elif key in (Qt.Key.Key_Left, Qt.Key.Key_Right):
            self.editing.nudge((1 if key == Qt.Key.Key_Right else -1) / self.snaps_per_second)
        elif key == Qt.Key.Key_A and event.modifiers() & _CONTROL:
            self.editing.select_between(0.0, math.inf)
            self.redraw()
        elif key in (Qt.Key.Key_Up, Qt.Key.Key_Down):
            self._select_neighbour(1 if key == Qt.Key.Key_Down else -1)
        elif key in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            self._edit_at_playhead()
        elif key in (Qt.Key.Key_Plus, Qt.Key.Key_Equal, Qt.Key.Key_Minus):
            self.zoom(1.25 if key == Qt.Key.Key_Minus else 0.8, self.playhead.time)
        else:
            event.ignore()

    def viewportEvent(self, event: QEvent) -> bool:
        if isinstance(event, QHelpEvent):
            QToolTip.showText(event.globalPos(), tooltip(*self.tip_at(QPointF(event.pos()))), self)
            return True
        return super().viewportEvent(event)

    @property
    def _slack(self) -> float:
        return self.time_at(_GRIP_PIXELS) - self.time_at(0)

    def _delete(self) -> None:
        """The selected keys, or with none the selected lanes."""
        if self.editing.selected:
            self.editing.delete()
            self._select(None, adds=False)
        for lane in self.sheet.lanes:
            if lane.remove and lane.key in self.sheet.selected:
                lane.remove()

    def _select_neighbour(self, step: int) -> None:
        if not (lanes := self.sheet.lanes):
            return
        chosen = (at + step for at, it in enumerate(lanes) if it.key in self.sheet.selected)
        place = min(max(next(chosen, 0), 0), len(lanes) - 1)
        self.editing.select(())
        self._select(lanes[place], adds=False)
        self.reveal(lanes[place].key)

    def _edit_at_playhead(self) -> None:
        """As a double click there on the selected input or heading would."""
        lane = next((it for it in self.sheet.lanes if it.key in self.sheet.selected), None)
        if lane and lane.toggle:
            self._toggle(lane.toggle)
        elif isinstance(lane, InputLane):
            near = lane.key_near(now := self.playhead.step_time, STEP)
            self._edit_key(lane, now if near is None else near)

    def _edit_key(self, lane: InputLane, time: float) -> None:
        self.reveal(lane.key)
        box, row = self.value_box, next(row for it, row in self.sheet.rows() if it is lane)
        x = min(float(self.sheet.area.x(time)) + 8, self.width() - box.width())
        box.edit_key(KeyPlace(lane.name, time), QPoint(round(x), round(row.center().y()) - box.height() // 2))

    def _select(self, lane: Lane | None, adds: bool) -> None:
        clicked = {lane.key} if lane else set()
        self.sheet.selected = self.sheet.selected ^ clicked if adds else clicked
        self.lanes_selected.emit()
        if lane and not adds:
            self.lane_chosen.emit(lane)

    def _toggle(self, toggle: Callable[[], None]) -> None:
        toggle()
        self.fold_toggled.emit()

    def _snapped_time(self, event: QMouseEvent) -> float:
        (start, end), time = self.span, self.time_at(event.position().x())
        time = min(max(time, start, 0.0), end)
        if event.modifiers() & _CONTROL:
            return time
        rate = self.snaps_per_second
        return min(max(round(time * rate), math.ceil(start * rate)), math.floor(end * rate)) / rate

    def _key_at(self, point: QPointF) -> KeyPlace | None:
        lane = self.sheet.lane_at(point)
        if not isinstance(lane, KeyLane) or point.x() < self.sheet.header:
            return None
        time = lane.key_near(self.time_at(point.x()), self._slack)
        return None if time is None else KeyPlace(lane.name, time)

    def _loop_end_at(self, point: QPointF) -> int | None:
        """Its ends are gripped below the axis, so that the axis itself always scrubs."""
        below_axis = point.y() > self.sheet.area.rect.top()
        for end in (1, 0) if self.playhead.looping and below_axis else ():
            if abs(self.position_of(self.playhead.loop_range[end]).x() - point.x()) <= _GRIP_PIXELS:
                return end
        return None
