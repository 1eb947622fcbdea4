"""The switches of the aids and the standard views, which the menu bar and the viewport share."""

from dataclasses import replace
from functools import partial

from PySide6.QtCore import QObject
from PySide6.QtGui import QAction

from ...text import tr
from ...workspace import Workspace
from ...workspace.aids import Aid
from ..widgets import action


class ViewportActions(QObject):
    def __init__(self, workspace: Workspace, parent: QObject) -> None:
        super().__init__(parent)
        self._view, self._aids = workspace.view, workspace.aids
        switches = (
            (Aid.SKELETON, tr("Skeleton"), ""),
            (Aid.PIVOTS, tr("Pivots"), ""),
            (Aid.LOCATORS, tr("Locators"), ""),
            (Aid.COLLISION_BOX, tr("Collision box"), ""),
            (Aid.WIREFRAME, tr("Wireframe"), "Z"),
            (Aid.ONION_SKIN, tr("Onion skin"), ""),
            (Aid.TRAILS, tr("Motion trails"), ""),
            (Aid.MOVING_FLOOR, tr("Moving floor and foot slide"), ""),
        )
        self.aids = {
            aid: action(self, text, partial(self._aids.switch, aid), keys=keys, checked=False)
            for aid, text, keys in switches
        }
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
