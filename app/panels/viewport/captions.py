"""The widgets that lie over the picture: drop-downs, notices, and the names of locators."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from functools import partial

import numpy as np
from PySide6.QtCore import QObject, QPoint, QRect, QSize, Qt, Signal
from PySide6.QtGui import QAction, QColor, QPainter, QPaintEvent
from PySide6.QtWidgets import QLabel, QMenu, QToolButton, QWidget

from ....engine.analysis.bones import BoneRef, collision_box, locators, spelt_name, walking_speed
from ....engine.runtime import Frame, why_blank
from ....engine.runtime.client import node_key
from ...text import tr
from ...theme import icon, theme
from ...workspace import Workspace
from ...workspace.aids import Aid, walker_of
from ..naming import brief_name
from ..scene import ActorBar, SceneMenu
from ..widgets import action, label, row
from .actor_aids import reach_remark, seats
from .content import aid_projection, marked_frame
from .driving import Driver
from .game_frame import GameFrame
from .gizmo import GizmoTool
from .gizmo_overlay import GizmoReadout, HandleLayer

_MARGIN, _GAP = 8, 4
_MOST_NAMED = 3
_MOST_LABELS = 60
_BUTTON_STYLE = """
QToolButton {{ background: {theme.base}; border: none; border-radius: 3px; padding: 3px 8px; }}
QToolButton:hover {{ background: {theme.raised}; }}
QToolButton:checked {{ background: {theme.selected}; color: white; }}
QToolButton::menu-indicator {{ image: none; }}
"""


class Captions(QObject):
    """The captions are the buttons and notices that lie over the viewport."""

    def __init__(self, workspace: Workspace, driver: Driver, gizmo: GizmoTool, viewport: QWidget) -> None:
        super().__init__(viewport)
        self._workspace, self._driver, self._viewport = workspace, driver, viewport
        self.actions = ViewportActions(workspace, driver, self)
        self.game_frame = GameFrame(workspace, driver, viewport)
        self.names = LocatorNames(workspace, viewport)
        self.handles = HandleLayer(workspace, gizmo, viewport)
        self.gizmo_readout = GizmoReadout(workspace, gizmo, viewport)
        self.move_button, self.turn_button = map(_action_button, gizmo.actions.values())
        self.trials_button = _button("")
        self.trials_button.setIcon(icon("flask", theme.base))
        self.trials_button.setToolButtonStyle(Qt.ToolButtonStyle.ToolButtonTextBesideIcon)
        self.trials_button.setToolTip(
            tr("The picture shows values that are not in the files. Click to list them.")
        )
        self.trials_button.setStyleSheet(
            f"QToolButton {{ background: {theme.violet}; color: {theme.base}; }}"
        )
        self.trials_button.clicked.connect(lambda: workspace.trials.list_wanted.emit())
        self.aids_button = _drop_down(tr("Aids"), self.actions.aids.values())
        self.views_button = _drop_down(tr("Views"), self.actions.views)
        self.scene_menu = SceneMenu(workspace, self.actions.drive, viewport)
        self.scene_button = _drop_down(tr("Scene"), self.scene_menu.actions())
        self.actors = ActorBar(workspace, viewport)
        self.actors.setStyleSheet(_BUTTON_STYLE.format(theme=theme))
        self.restore_button = _button(tr("Restore"))
        self.restore_button.setToolTip(tr("Show every bone, and unmute every clip"))
        self.restore_button.clicked.connect(workspace.inspection.restore)
        self.ghost_button = _button("")
        self.ghost_button.setToolTip(self.actions.ghost.text())
        self.ghost_button.clicked.connect(self.actions.ghost.trigger)
        self.warning = label()
        self.warning.setStyleSheet(_plate(theme.warning))
        drop_downs = self.aids_button, self.views_button, self.scene_button
        self._bar = _strip(viewport, *drop_downs, self.move_button, self.turn_button)
        self._signs = _strip(viewport, self.trials_button, self.ghost_button)
        self._departures = _strip(viewport, self.restore_button, self.warning)
        self.recalled = RecalledInputs(workspace, viewport)
        self.readout = label()
        self.readout.setParent(viewport)
        self.readout.setStyleSheet(_plate(theme.text))
        self.readout.setAttribute(Qt.WidgetAttribute.WA_TransparentForMouseEvents)

        workspace.inspection.changed.connect(self._show_warning)
        workspace.trials.changed.connect(self._count_trials)
        self.actors.listed.connect(self.fit)
        self.recalled.changed.connect(self.fit)
        driver.changed.connect(self._show_readout)
        for signal in (workspace.aids.changed, workspace.stage.frame_changed, workspace.inspection.changed):
            signal.connect(self._show_readout)
        workspace.view.changed.connect(self.names.update)
        workspace.live.ghost_changed.connect(self._offer_ghost)
        self._count_trials()
        self._offer_ghost()
        self._show_warning()
        self._show_readout()

    def fit(self) -> None:
        for layer in (self.names, self.game_frame, self.handles):
            layer.resize(self._viewport.size())
        room, left, top, bottom = self._viewport.width() - 2 * _MARGIN, 0, _MARGIN, 0
        self._bar.adjustSize()
        self._signs.setVisible(not (self.trials_button.isHidden() and self.ghost_button.isHidden()))
        self._signs.adjustSize()
        _fit_within(self._departures, self.warning, room)
        _fit_within(self.recalled, self.recalled.notice, room)
        _fit_within(self.readout, self.readout, room)
        for strip in (self._bar, self._signs, self._departures, self.actors, self.recalled):
            if not strip.isHidden():
                if left and (left + strip.width() > room or strip in (self.actors, self.recalled)):
                    left, top = 0, bottom
                strip.move(_MARGIN + left, top)
                left, bottom = left + strip.width() + _GAP, max(bottom, top + strip.height() + _MARGIN)
        lowest = self._viewport.height() - self.readout.height() - _MARGIN
        # The hotbar lies at the foot of the picture.
        self.readout.move(_MARGIN, bottom if self._driver.is_on else lowest)
        self.gizmo_readout.keep_below(bottom)

    def _count_trials(self) -> None:
        count = len(self._workspace.trials.all)
        if (text := tr("Trials: {count}", count=count)) != self.trials_button.text():
            self.trials_button.setText(text)
            self.trials_button.setVisible(count > 0)
            self.fit()

    def _offer_ghost(self) -> None:
        """Also the sign that a save has been read."""
        live = self._workspace.live
        self.ghost_button.setText(tr("Hide the old pose") if live.shows_ghost else tr("Show the old pose"))
        self.ghost_button.setVisible(live.has_ghost)
        self.fit()

    def _show_warning(self) -> None:
        """A picture that is not the game's always says so."""
        mixer, masking = self._workspace.inspection.mixer, self._workspace.inspection.masking
        preview, frame = self._workspace.stage.preview, self._workspace.stage.frame
        programs = preview.programs if preview and mixer.is_active else ()
        titles = {node_key(it): it.title for own in programs for it in (*own.clips, *own.controllers)}

        def bones(*refs: BoneRef | None) -> list[str]:
            return [spelt_name(frame, it) if frame else it.name for it in refs if it]

        parts = (
            (tr("Solo"), [titles.get(it, it[0]) for it in mixer.soloed]),
            (tr("Muted"), [titles.get(it, it[0]) for it in mixer.muted]),
            (tr("Isolated"), bones(masking.isolated)),
            (tr("Hidden"), bones(*masking.hidden)),
        )
        text = "   ".join(f"{title}: {_listed(names)}" for title, names in parts if names)
        self.warning.setText(text)
        self.warning.setVisible(bool(text))
        self.restore_button.setVisible(bool(text))
        self._departures.setVisible(bool(text))
        self.fit()

    def _show_readout(self) -> None:
        frame = self._workspace.stage.frame
        text = "\n".join(self._remarks(frame)) if frame else ""
        if text != self.readout.text():
            self.readout.setText(text)
            self.fit()
        self.readout.setVisible(bool(text))
        self.names.setVisible(bool({Aid.LOCATORS, Aid.SEATS} & self._workspace.aids.on))
        self.names.update()

    def _remarks(self, frame: Frame) -> Iterator[str]:
        aids, inspection, preview = (
            self._workspace.aids,
            self._workspace.inspection,
            self._workspace.stage.preview,
        )
        if self._driver.is_on:
            yield tr("Recording. WASD walks, Space jumps, Shift sneaks, Ctrl sprints.")
            yield tr("Click attacks, right-click uses, 1 to 9 choose an item. F5 changes the view, Esc ends.")
            return
        if Aid.SEATS in aids.on and not seats(frame):
            yield tr("No actor has a seat now.")
        if Aid.REACH in aids.on and preview:
            yield reach_remark(frame, preview.spec)
        if Aid.COLLISION_BOX in aids.on and preview and collision_box(frame, preview.program) is None:
            yield tr("Nothing that is open gives this subject a collision box.")
        if preview and (reason := why_blank(preview.program, frame)):
            yield reason
        if frame.effect_reach:
            yield tr("Particles: {count:,}", count=frame.particle_count)
        if Aid.LOCATORS in aids.on and not locators(frame, inspection.masking):
            yield tr("There are no locators to show.")
        if Aid.MOVING_FLOOR not in aids.on:
            return
        if not (speed := walking_speed(replace(frame, addressed=walker_of(frame)))):
            yield tr("The floor stands still. Set a walk speed in Inputs.")
        elif aids.slides is None:
            yield tr("Floor {speed:.2f} blocks/s. Measuring the feet…", speed=speed)
        elif not aids.slides:
            yield tr("Floor {speed:.2f} blocks/s. No foot is planted.", speed=speed)
        else:
            chosen = [it for it in aids.slides if it.foot == inspection.bone] or aids.slides
            ground, pace, slide = np.mean([it[1:] for it in chosen], axis=0)
            feet = _listed(spelt_name(frame, it.foot) for it in chosen)
            yield tr(
                "Floor {speed:.2f} blocks/s, feet {pace:.2f} ({feet})", speed=speed, pace=pace, feet=feet
            )
            share = f" ({slide / abs(ground):.0%})" if ground else ""
            yield tr("Foot slide {slide:.2f} blocks/s", slide=slide) + share


class RecalledInputs(QWidget):
    """Names the inputs kept from last time, which may be why a mob opens dead or running."""

    changed = Signal()

    def __init__(self, workspace: Workspace, viewport: QWidget) -> None:
        super().__init__(viewport)
        self._inputs = inputs = workspace.inputs
        self.keep_button, self.reset_button = _button(tr("Keep")), _button(tr("Reset"))
        self.notice = label()
        self.notice.setStyleSheet(_plate(theme.warning))
        self.setStyleSheet(_BUTTON_STYLE.format(theme=theme))
        self.setLayout(row(self.keep_button, self.reset_button, self.notice))
        self.keep_button.clicked.connect(lambda: inputs.accept_recalled())
        self.reset_button.clicked.connect(lambda: inputs.reset_all())
        inputs.changed.connect(self._show_names)
        inputs.recalled_accepted.connect(self._show_names)
        self._show_names()

    def _show_names(self) -> None:
        if names := [brief_name(name) for name in self._inputs.recalled]:
            self.notice.setText(tr("Inputs from last time: {names}", names=_listed(names)))
        if names or not self.isHidden():
            self.setVisible(bool(names))
            self.changed.emit()


class LocatorNames(QWidget):
    """Writes the name of each locator and seat beside it, over the viewport."""

    def __init__(self, workspace: Workspace, viewport: QWidget) -> None:
        super().__init__(viewport)
        self._workspace = workspace
        self.setAttribute(Qt.WidgetAttribute.WA_TransparentForMouseEvents)

    def plates(self) -> list[tuple[str, QRect]]:
        """Beside each locator, or further down where another name is in the way."""
        frame, on, found = self._workspace.stage.frame, self._workspace.aids.on, []
        if frame and Aid.SEATS in on:
            found += ((name, outline[0, 0]) for name, outline in seats(marked_frame(frame)))
        if frame and Aid.LOCATORS in on:
            found += locators(marked_frame(frame), self._workspace.inspection.masking)
        view_projection, plates = aid_projection(self._workspace), []
        for name, place in found[:_MOST_LABELS]:
            x, y, _, w = view_projection @ (*place, 1)
            if abs(x) < w and abs(y) < w:
                at = QPoint(round((1 + x / w) * self.width() / 2), round((1 - y / w) * self.height() / 2))
                plate = QRect(at, self.fontMetrics().size(0, name)).adjusted(8, -8, 14, -8)
                while any(plate.intersects(other) for _, other in plates):
                    plate.translate(0, 4)
                plates.append((name, plate))
        return plates

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.setPen(QColor(theme.text))
            ground = QColor(theme.base)
            ground.setAlpha(200)
            for name, plate in self.plates():
                painter.fillRect(plate, ground)
                painter.drawText(plate, Qt.AlignmentFlag.AlignCenter, name)


def _button(text: str) -> QToolButton:
    """It leaves the focus alone, so that Space still plays."""
    button = QToolButton()
    button.setText(text)
    button.setFocusPolicy(Qt.FocusPolicy.NoFocus)
    return button


def _strip(viewport: QWidget, *parts: QWidget) -> QWidget:
    strip = QWidget(viewport)
    strip.setStyleSheet(_BUTTON_STYLE.format(theme=theme))
    strip.setLayout(row(*parts))
    return strip


def _action_button(switch: QAction) -> QToolButton:
    button = _button("")
    button.setDefaultAction(switch)
    button.setToolButtonStyle(Qt.ToolButtonStyle.ToolButtonTextOnly)
    return button


def _fit_within(banner: QWidget, text: QLabel, room: int) -> None:
    """Its text wraps only where one line would not fit."""
    text.setWordWrap(False)
    if layout := banner.layout():
        layout.invalidate()
    size = banner.sizeHint()
    text.setWordWrap(is_wide := size.width() > room)
    banner.resize(QSize(room, banner.heightForWidth(room)) if is_wide else size)


def _drop_down(text: str, actions: Iterable[QAction]) -> QToolButton:
    button = _button(f"{text} ▾")
    button.setPopupMode(QToolButton.ToolButtonPopupMode.InstantPopup)
    button.setAccessibleName(text)
    button.setMenu(menu := QMenu(button))
    menu.addActions(list(actions))
    return button


def _plate(colour: str) -> str:
    return f"color: {colour}; background: {theme.base}; border-radius: 3px; padding: 3px 6px;"


def _listed(names: Iterable[str]) -> str:
    ordered = sorted(names)
    more = f" +{len(ordered) - _MOST_NAMED}" if len(ordered) > _MOST_NAMED else ""
    return ", ".join(ordered[:_MOST_NAMED]) + more


class ViewportActions(QObject):
    """Holds the commands that switch aids and turn the camera, for the menus and the drop-downs."""

    def __init__(self, workspace: Workspace, driver: Driver, parent: QObject) -> None:
        super().__init__(parent)
        self._view, self._aids = workspace.view, workspace.aids
        switches = (
            (Aid.SKELETON, tr("Skeleton"), ""),
            (Aid.PIVOTS, tr("Pivots"), ""),
            (Aid.LOCATORS, tr("Locators"), ""),
            (Aid.COLLISION_BOX, tr("Collision box"), ""),
            (Aid.SEATS, tr("Seats"), ""),
            (Aid.REACH, tr("Reach and hit boxes"), ""),
            (Aid.WIREFRAME, tr("Wireframe"), "Z"),
            (Aid.ONION_SKIN, tr("Onion skin"), ""),
            (Aid.TRAILS, tr("Motion trails"), ""),
            (Aid.MOVING_FLOOR, tr("Moving floor and foot slide"), ""),
        )
        self.aids = {
            aid: action(self, text, partial(self._aids.switch, aid), keys=keys, checked=False)
            for aid, text, keys in switches
        }
        self.drive = action(
            self, tr("Take the controls"), driver.switch, "gamepad-variant-outline", "C", False
        )
        self.drive.setIconText(tr("Controls"))
        driver.changed.connect(lambda: self.drive.setChecked(driver.is_on))
        live = workspace.live
        self.ghost = action(
            self, tr("Ghost of the pose before the save"), live.show_ghost, checked=live.shows_ghost
        )
        # A plain digit answers the number pad too. "Num+6" never fires from a real key on X11.
        sides = (
            (tr("North (front)"), "6", 0.0, 0.0),
            (tr("South (back)"), "4", 180.0, 0.0),
            (tr("East (its right)"), "7", 90.0, 0.0),
            (tr("West (its left)"), "9", -90.0, 0.0),
            (tr("Top"), "8", 180.0, 90.0),
            (tr("Bottom"), "2", 180.0, -90.0),
        )
        self._ortho = action(self, tr("Orthographic"), self._set_ortho, keys="5", checked=False)
        self.views: list[QAction] = [
            *(
                action(self, text, partial(self._look_from, *angles), keys=keys)
                for text, keys, *angles in sides
            ),
            self._ortho,
        ]
        self._aids.changed.connect(self._show_state)
        self._view.changed.connect(self._show_state)
        self._show_state()

    def _look_from(self, yaw: float, pitch: float) -> None:
        self._view.set_camera(replace(self._view.camera, yaw=yaw, pitch=pitch, ortho=True))

    def _set_ortho(self, ortho: bool) -> None:
        self._view.set_camera(replace(self._view.camera, ortho=ortho))

    def _show_state(self) -> None:
        self._ortho.setChecked(self._view.camera.ortho)
        for aid, switch in self.aids.items():
            switch.setChecked(aid in self._aids.on)
