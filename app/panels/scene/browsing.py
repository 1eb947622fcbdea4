"""Taking a subject from a list into the scene, by its menu or by dragging it into the viewport."""

from collections.abc import Callable

from PySide6.QtCore import QEvent, QMimeData, QObject, QPoint, Qt
from PySide6.QtGui import QContextMenuEvent, QDrag, QIcon, QMouseEvent
from PySide6.QtWidgets import QAbstractItemView, QApplication, QMenu

from ....engine.scene import ActorSpec
from ...workspace import Workspace
from .menus import add_roles

SUBJECT_DATA = "application/x-bonescope-subject"

_ActorAt = Callable[[QPoint], ActorSpec | None]


def offer_roles(view: QAbstractItemView, workspace: Workspace, actor_at: _ActorAt) -> None:
    """`actor_at` says whose row a point is in. That is chosen on release, so that it can be dragged."""
    view.viewport().installEventFilter(_Rows(view, workspace, actor_at))


def dragged_data(actor: ActorSpec) -> QMimeData:
    data = QMimeData()
    fields = actor.subject, actor.kind, actor.animation or "", "1" * actor.base_pose
    data.setData(SUBJECT_DATA, "\0".join(fields).encode(errors="replace"))
    return data


def read_dragged(data: QMimeData) -> ActorSpec | None:
    match bytes(data.data(SUBJECT_DATA).data()).decode(errors="replace").split("\0"):
        case subject, kind, animation, base_pose:
            return ActorSpec(subject, kind, animation or None, base_pose=bool(base_pose))
    return None


class _Rows(QObject):
    def __init__(self, view: QAbstractItemView, workspace: Workspace, actor_at: _ActorAt) -> None:
        super().__init__(view)
        self._view, self._workspace, self._actor_at = view, workspace, actor_at
        self._pressed: QPoint | None = None

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if isinstance(event, QContextMenuEvent):
            return self._show_menu(event)
        if not isinstance(event, QMouseEvent):
            return False
        at, pressed, kind = event.position().toPoint(), self._pressed, event.type()
        if kind in (QEvent.Type.MouseButtonPress, QEvent.Type.MouseButtonDblClick):
            is_on_actor = self._actor_at(at) is not None
            self._pressed = at if is_on_actor and event.button() == Qt.MouseButton.LeftButton else None
            return is_on_actor
        if pressed is None:
            return kind == QEvent.Type.MouseMove and bool(event.buttons())
        if kind == QEvent.Type.MouseButtonRelease:
            self._pressed = None
            self._view.setCurrentIndex(self._view.indexAt(pressed))
        elif (at - pressed).manhattanLength() >= QApplication.startDragDistance():
            self._pressed = None
            self._drag(pressed)
        return True

    def _show_menu(self, event: QContextMenuEvent) -> bool:
        if actor := self._actor_at(event.pos()):
            menu = QMenu(self._view)
            menu.aboutToHide.connect(menu.deleteLater)
            add_roles(menu, self._workspace, actor)
            menu.popup(event.globalPos())
        return actor is not None

    def _drag(self, at: QPoint) -> None:
        if actor := self._actor_at(at):
            drag = QDrag(self._view)
            drag.setMimeData(dragged_data(actor))
            if isinstance(icon := self._view.indexAt(at).data(Qt.ItemDataRole.DecorationRole), QIcon):
                drag.setPixmap(icon.pixmap(32))
            drag.exec(Qt.DropAction.CopyAction)
