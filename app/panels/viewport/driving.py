"""Taking the controls: the game's keys and mouse drive an actor, and all of it is recorded as keys."""

import math
from dataclasses import replace

from PySide6.QtCore import QEvent, QObject, QPoint, Qt, Signal
from PySide6.QtGui import QCursor, QKeyEvent, QMouseEvent, QWheelEvent
from PySide6.QtWidgets import QWidget

from ....engine.model import UNITS_PER_BLOCK
from ....engine.runtime import Frame
from ....engine.runtime.inputs import FIRST_PERSON_SWITCH, HEADING, PITCH, PlayerState, Take
from ....engine.scene import STEP, ActorSpec, ItemKey, SceneSpec
from ...render.camera import GAME_FIELD, Camera
from ...workspace import Workspace
from ...workspace.aids import Aid, finite_input, walker_of

HOTBAR_SLOTS = 9

_Key, _Event = Qt.Key, QEvent.Type
_BUTTONS = {
    _Key.Key_W: "forward",
    _Key.Key_S: "back",
    _Key.Key_A: "left",
    _Key.Key_D: "right",
    _Key.Key_Control: "sprint",
    _Key.Key_Meta: "sprint",  # what Qt calls the Control key of a Mac
    _Key.Key_Shift: "sneak",
    _Key.Key_Space: "jump",
    Qt.MouseButton.LeftButton: "attack",
    Qt.MouseButton.RightButton: "use",
}
_SHIFTED_DIGITS = "!@#$%^&*("
_USUAL_ITEMS = ("diamond_sword", "bow", "iron_pickaxe", "apple", "trident", "shield", "cobblestone")
_OWN_FIRST = 4
_DEGREES_PER_PIXEL = 0.2
_STEPS_BETWEEN_LOOKS = 2
"""While only the mouse moves, keys are made this far apart, so that a long take stays quick to edit."""
_CAMERA_BLOCKS = 4.0


class Driver(QObject):
    """While it is on, the viewport's keys and mouse play the addressed actor as they would in the game."""

    changed = Signal()
    """It is on or off, or another slot of the hotbar is chosen."""

    def __init__(self, workspace: Workspace, viewport: QWidget) -> None:
        super().__init__(viewport)
        self._workspace, self._viewport = workspace, viewport
        self._stage, self._playhead = workspace.stage, workspace.playhead
        self.is_on = False
        self.hotbar: list[str | None] = []
        self.slot = 0
        self._state = self._recorded = PlayerState()
        self._tapped: set[str] = set()
        """Pressed since the last step, so that the briefest click counts."""
        self._takes: dict[str, Take] = {}
        """By actor: the addressed one's, and last that of whoever walks for it."""
        self._time, self._has_edited, self._faces_front = 0.0, False, False
        self._start = 0.0
        self._radius = 0.0
        """Blocks that the walker's model reaches from its origin. The camera stays outside them."""
        self._pointer: QPoint | None = None
        self._camera_before = workspace.view.camera
        self._plan: object = None
        """Of the take so far, which tells whether another scene has come."""
        self._playhead.moved.connect(self._record)
        self._playhead.mode_changed.connect(self._end_if_paused)
        self._stage.frame_changed.connect(self._aim_camera)
        for ending in (self._stage.shown, workspace.closing):
            ending.connect(self._let_go)

    def switch(self, on: bool) -> None:
        frame = self._stage.frame
        if on and not self.is_on and frame and not self._stage.builder.busy:
            self._begin(frame)
        elif self.is_on and not on:
            self._end()
        self.changed.emit()

    def _let_go(self) -> None:
        self.switch(False)

    def _end_if_paused(self) -> None:
        if self.is_on and not self._playhead.playing:
            self.switch(False)

    def _begin(self, frame: Frame) -> None:
        workspace, preview, view = self._workspace, self._stage.preview, self._workspace.view
        assert preview is not None
        spec = workspace.inputs.edits.current
        self._start = self._time = self._playhead.step_time
        walker = walker_of(frame) if walker_of(frame) in preview.plan.outfits else preview.name
        heading = finite_input(replace(frame, addressed=walker), HEADING)
        self._takes = {it: Take(self._inputs_of(it), self._time, heading) for it in (preview.name, walker)}
        for name, take in self._takes.items():
            spec = spec.changed(name, pins=take.begin(spec.actor(name).pins))
        keys = (
            it for it in spec.actor(preview.name).item_keys if it.slot != "main_hand" or it.time <= self._time
        )
        spec = spec.changed(preview.name, item_keys=tuple(keys))
        self._state = PlayerState(
            yaw=heading, pitch=finite_input(frame, PITCH), is_first_person=view.is_first_person
        )
        self.hotbar, self.slot = self._hotbar_for(spec.actor(preview.name)), 0
        self._camera_before = view.orbit
        body = replace(frame, addressed=walker)
        self._radius = float(abs(body.vertices * body.scale).max(initial=0.0)) / UNITS_PER_BLOCK
        self._has_edited, self._faces_front, self._pointer = False, False, None
        self._show(spec)
        workspace.aids.is_driven = True
        self._playhead.set_looping(False)
        self._playhead.set_playing(True)
        self._viewport.setFocus()
        self._viewport.grabMouse(Qt.CursorShape.BlankCursor)
        self._viewport.installEventFilter(self)
        self.is_on = True

    def _end(self) -> None:
        self._state, self._tapped = self._state._replace(buttons=frozenset()), set()
        self.is_on = False
        if (preview := self._stage.preview) and preview.plan is self._plan:
            self._key(self._time + STEP)
            self._workspace.inputs.remember()
            self._playhead.set_playing(False)
            if self._has_edited:  # so that playing and exporting show just the take
                self._playhead.show_range((self._start, self._time))
            self._workspace.view.set_orbit(self._camera_before)
            self._workspace.aids.switch(Aid.MOVING_FLOOR, True)  # so that the take can be watched again
        self._viewport.removeEventFilter(self)
        self._viewport.releaseMouse()
        self._workspace.aids.is_driven = False
        self._workspace.inputs.changed.emit()  # for the panels that saved work during the take

    def _inputs_of(self, actor: str) -> set[str]:
        outfits = self._stage.preview.plan.outfits[actor] if self._stage.preview else ()
        return {name for it in outfits for name in it.own.inputs.by_name}

    def _hotbar_for(self, actor: ActorSpec) -> list[str | None]:
        """What it holds, then the add-on's own items and a few of the game's. The last slot is empty."""
        project = self._stage.project
        listed = (
            [it for it in project.items.listed() if it.slot in ("main_hand", "off_hand")] if project else []
        )
        known = {it.id for it in listed}
        usual = (name for it in _USUAL_ITEMS if (name := f"minecraft:{it}") in known)
        held = actor.outfit_at(self._time).items.get("main_hand")
        own = [it.id for it in listed if it.is_own]
        items = list(dict.fromkeys([held, *own[:_OWN_FIRST], *usual, *own]))[: HOTBAR_SLOTS - 1]
        return [*items, *[None] * (HOTBAR_SLOTS - len(items))]

    # Recording

    def _record(self) -> None:
        """Keys go to the step after the playhead, so that nothing that has been played is played again."""
        if not self.is_on:
            return
        if self._playhead.stride is None:  # a seek
            self.switch(False)
            return
        time, state = self._playhead.step_time + STEP, self._state
        is_pressed = bool(self._tapped) or state.buttons != self._recorded.buttons
        if time > self._time + STEP * (0.5 if is_pressed else _STEPS_BETWEEN_LOOKS - 0.5):
            self._key(time)

    def _key(self, time: float) -> None:
        state = self._state._replace(buttons=self._state.buttons | self._tapped)
        self._time, self._recorded, self._tapped = time, state, set()
        spec, (own, *_), (*_, walker) = self._workspace.inputs.edits.current, self._takes, self._takes
        legs = self._takes[walker]
        spec = spec.changed(walker, pins=legs.walk(spec.actor(walker).pins, time, state))
        self._show(
            spec.changed(own, pins=self._takes[own].look(spec.actor(own).pins, time, state, legs.heading))
        )

    def _choose_slot(self, slot: int) -> None:
        before, self.slot = self.hotbar[self.slot], slot % HOTBAR_SLOTS
        if self.hotbar[self.slot] != before:
            actor, key = (
                self._workspace.inputs.actor,
                ItemKey(self._time + STEP, "main_hand", self.hotbar[self.slot]),
            )
            keys = (*(it for it in actor.item_keys if it[:2] != key[:2]), key)
            self._show(self._workspace.inputs.edits.current.changed(actor.name, item_keys=keys))
            self._takes[actor.name].add_inputs(self._inputs_of(actor.name))
        self.changed.emit()

    def _show(self, spec: SceneSpec) -> None:
        """A whole take is undone as one."""
        if spec != self._workspace.inputs.edits.current:
            self._workspace.show(spec, continues=self._has_edited)
            self._has_edited = True
        self._plan = self._stage.preview and self._stage.preview.plan

    # The camera

    def _next_view(self) -> None:
        """First person, from behind, from the front. An actor that has no first person has two views."""
        preview, state = self._stage.preview, self._state
        goes_inside = (
            self._faces_front and preview is not None and FIRST_PERSON_SWITCH in preview.inputs.by_name
        )
        self._faces_front = not state.is_first_person and not self._faces_front
        self._state = state._replace(is_first_person=goes_inside)

    def _aim_camera(self) -> None:
        frame, view, state = self._stage.frame, self._workspace.view, self._state
        if not self.is_on or frame is None or view.is_first_person:
            return
        actor, walker = frame.actors[frame.own.holder or frame.addressed], list(self._takes)[-1]
        (x, y, z), height = actor.body.placement.position, (actor.box or (0.6, 1.8))[1]
        eyes = x * UNITS_PER_BLOCK, (y + 0.9 * height) * UNITS_PER_BLOCK, z * UNITS_PER_BLOCK
        yaw = actor.body.placement.yaw + state.yaw - finite_input(replace(frame, addressed=walker), HEADING)
        yaw, pitch = (yaw, -state.pitch) if self._faces_front else (yaw + 180, state.pitch)
        blocks = max(_CAMERA_BLOCKS, 2 * height, 1.5 * self._radius)
        extent = 2 * blocks * UNITS_PER_BLOCK * math.tan(math.radians(GAME_FIELD / 2))
        view.set_camera(replace(Camera(yaw, pitch, eyes, extent), field_of_view=GAME_FIELD).orbited(0, 0))

    # Keys and mouse

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        kind = event.type()
        if kind == _Event.ShortcutOverride:
            event.accept()  # Space, A and F5 are the game's now
        elif kind in (_Event.FocusOut, _Event.WindowDeactivate, _Event.Hide):
            self.switch(False)
            return False
        elif isinstance(event, QKeyEvent):
            if not event.isAutoRepeat():
                self._on_key(event.key(), kind == _Event.KeyPress)
        elif isinstance(event, QWheelEvent):
            if turned := event.angleDelta().y():
                self._choose_slot(self.slot + (1 if turned < 0 else -1))
        elif isinstance(event, QMouseEvent):
            if kind == _Event.MouseMove:
                self._look(event.globalPosition().toPoint())
            else:
                self._hold(_BUTTONS.get(event.button()), kind != _Event.MouseButtonRelease)
        else:
            return False
        return True

    def _on_key(self, key: int, is_down: bool) -> None:
        self._hold(_BUTTONS.get(_Key(key)), is_down)
        if not is_down:
            return
        if key in (_Key.Key_Escape, _Key.Key_C):
            self.switch(False)
        elif key == _Key.Key_F5:
            self._next_view()
        elif _Key.Key_1 <= key <= _Key.Key_9:
            self._choose_slot(key - _Key.Key_1)
        elif 0 < key < 128 and chr(key) in _SHIFTED_DIGITS:  # while sneaking
            self._choose_slot(_SHIFTED_DIGITS.index(chr(key)))

    def _hold(self, button: str | None, is_down: bool) -> None:
        if button is not None:
            held = self._state.buttons
            self._state = self._state._replace(buttons=held | {button} if is_down else held - {button})
            self._tapped |= {button} if is_down else set()

    def _look(self, pointer: QPoint) -> None:
        """The pointer is brought back before it leaves, where the system allows that."""
        moved, self._pointer, state = pointer - (self._pointer or pointer), pointer, self._state
        self._state = state._replace(
            yaw=state.yaw + moved.x() * _DEGREES_PER_PIXEL,
            pitch=min(max(state.pitch + moved.y() * _DEGREES_PER_PIXEL, -90.0), 90.0),
        )
        centre = self._viewport.mapToGlobal(self._viewport.rect().center())
        if (pointer - centre).manhattanLength() > self._viewport.height() / 2:
            QCursor.setPos(centre)
            self._pointer = None
