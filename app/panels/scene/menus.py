"""The Scene menu, and the row of buttons that names the actors."""

from functools import partial
from pathlib import Path

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QAction
from PySide6.QtWidgets import (
    QComboBox,
    QCompleter,
    QFileDialog,
    QInputDialog,
    QLineEdit,
    QMenu,
    QToolButton,
    QWidget,
)

from ....engine.model import Vec3
from ....engine.runtime import Variants
from ....engine.scene import MOUNT, RIDER, SUBJECT, TARGET, ActorSpec
from ...text import literal, marked, named, searchable, tooltip, tr
from ...workspace import Workspace
from ..widgets import action, row
from .editor import PLAYER, SceneEditor

_ROLES = {
    None: (marked("Add as a bystander"), marked("Add a bystander…"), ""),
    RIDER: (marked("Add as a rider"), marked("Add a rider…"), marked("Rider")),
    MOUNT: (marked("Add as the mount"), marked("Add a mount…"), marked("Mount")),
    TARGET: (marked("Add as the target"), marked("Add a target…"), marked("Target")),
}
"""What a menu says of a chosen entity, what it says before one is chosen, and the role's name."""
_MOST_BUTTONS = 6


def add_roles(menu: QMenu, workspace: Workspace, actor: ActorSpec, at: Vec3 | None = None) -> None:
    """The ways in which a subject of the browser can join the scene."""
    for role, (title, _, _) in _ROLES.items():
        menu.addAction(
            made := action(menu, tr(title), partial(SceneEditor.of(workspace).add, actor, role, at))
        )
        made.setEnabled(workspace.stage.preview is not None and (role is None or actor.kind == "entity"))


class SceneMenu(QMenu):
    """The Scene menu adds and removes actors. The menu bar and the viewport both show it."""

    def __init__(self, workspace: Workspace, drive: QAction, parent: QWidget) -> None:
        super().__init__(tr("Sce&ne"), parent)
        self._workspace, self._stage = workspace, workspace.stage
        self._editor = editor = SceneEditor.of(workspace)
        self.player = action(self, tr("Add a player for scale"), editor.add_player, "human-male-height", "P")
        self.player.setIconText(tr("For scale"))
        self.addAction(self.player)
        self.addActions(
            [action(self, tr(titles[1]), partial(self._ask, role)) for role, titles in _ROLES.items()]
        )
        self.beside = self.addMenu(tr("Side by side"))
        self.beside.aboutToShow.connect(self._list_beside)
        self.remove = action(self, tr("Remove the selected actor"), self._remove)
        self.addAction(self.remove)
        self.addSeparator()
        self.addAction(drive)
        self._stage.shown.connect(self._enable)
        self._enable()

    def _enable(self) -> None:
        actor = self._stage.actor
        for it in self.actions():
            it.setEnabled(actor is not None)
        self.remove.setEnabled(actor is not None and actor.name != SUBJECT)

    def _remove(self) -> None:
        self._editor.remove(self._workspace.inputs.actor.name)

    def _ask(self, role: str | None) -> None:
        project = self._stage.project
        listed = (*project.subjects, *project.vanilla_subjects) if project else ()
        kinds = {it.id: it.kind for it in listed if it.kind == "entity"}
        kinds |= {it.id: it.kind for it in listed if role is None and it.id not in kinds}
        labels = {named(project.items.names.of(kinds[it], it), it): it for it in kinds} if project else {}
        dialog = QInputDialog(self.parentWidget())
        dialog.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        dialog.setWindowTitle(tr(_ROLES[role][1]).rstrip("…"))
        dialog.setLabelText(tr("Choose one, or type a part of its name:"))
        dialog.setComboBoxEditable(True)
        dialog.setComboBoxItems(sorted(labels, key=lambda it: labels[it] != PLAYER or role == MOUNT))

        def add(typed: str) -> None:
            """Of those that hold what was typed, the shortest: `pig`, not `piglin`."""
            found = (it for label, it in labels.items() if searchable(typed.strip()) in searchable(label))
            name = min(found, key=len, default=typed)
            self._editor.add(ActorSpec(name, kinds.get(name, "")), role)

        dialog.textValueSelected.connect(add)
        dialog.open()
        for field in dialog.findChildren(QLineEdit):
            field.setAccessibleName(dialog.windowTitle())
        if (box := dialog.findChild(QComboBox)) and (completer := box.completer()):
            box.setAccessibleName(dialog.windowTitle())
            completer.setFilterMode(Qt.MatchFlag.MatchContains)
            completer.setCompletionMode(QCompleter.CompletionMode.PopupCompletion)

    def _list_beside(self) -> None:
        menu, editor, before = self.beside, self._editor, self._workspace.live.before
        menu.clear()
        if self._stage.preview is None:
            return
        subject = self._stage.preview.of_actor(SUBJECT)
        menu.addAction(action(menu, tr("A copy, with inputs of its own"), editor.add_copy))
        menu.addAction(variant := action(menu, tr("The next variant"), editor.add_next_variant))
        variant.setEnabled(bool(Variants(subject, subject.controls()).axes))
        clips = menu.addMenu(tr("Another clip"))
        clips.setEnabled(bool(subject.animations))
        for name in subject.animations:
            clips.addAction(action(clips, literal(name), partial(editor.add_copy, animation=name)))
        title = tr("Before the last save")
        menu.addAction(
            saved := action(menu, title, lambda: before and editor.show_version(before.fork(), title))
        )
        saved.setEnabled(before is not None)
        menu.addAction(action(menu, tr("Another version of the pack…"), self._ask_for_version))

    def _ask_for_version(self) -> None:
        start = str(self._workspace.loaded.paths[0].parent)
        if folder := QFileDialog.getExistingDirectory(self.parentWidget(), tr("Open a pack"), start):
            self._editor.open_version(Path(folder))


class ActorBar(QWidget):
    """Has a button for each actor of a scene with several. A click turns the panels to that actor."""

    listed = Signal()

    def __init__(self, workspace: Workspace, parent: QWidget) -> None:
        super().__init__(parent)
        self._stage, self._editor = workspace.stage, SceneEditor.of(workspace)
        self._row = row()
        self.buttons: dict[str, QToolButton] = {}
        self.setLayout(self._row)
        self._stage.shown.connect(self._list)
        self._editor.version_changed.connect(self._list)
        self._list()

    def _list(self) -> None:
        for button in self.findChildren(QToolButton):
            button.hide()
            button.deleteLater()
        spec, addressed, version = self._stage.spec, self._stage.actor, self._editor.version
        actors = spec.actors if spec and (spec.actors[1:] or version.twin) else ()
        shown = [it for at, it in enumerate(actors) if at < _MOST_BUTTONS or it.without_keys() == addressed]
        self.buttons = {it.name: self._add_actor(it, it.without_keys() == addressed) for it in shown}
        if len(shown) < len(actors):
            self._add(f"+{len(actors) - len(shown)}", tr("Click an actor in the viewport to turn to it."))
        if version.twin:
            button = self._add(f"{version.title}  ✕", tr("Stop showing this version"))
            button.clicked.connect(lambda: self._editor.show_version(None))
        self.setVisible(bool(actors))
        self.adjustSize()
        self.listed.emit()

    def _add(self, text: str, *tip: str) -> QToolButton:
        button = QToolButton()
        button.setText(literal(text))
        button.setToolTip(tooltip(*tip))
        button.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self._row.addWidget(button)
        button.show()
        return button

    def _add_actor(self, actor: ActorSpec, is_addressed: bool) -> QToolButton:
        name = actor.subject.rpartition(":")[2] if actor.name == SUBJECT else actor.name
        about = tr(_ROLES[actor.role][2]) if actor.role else (actor.animation or "").rpartition(".")[2]
        button = self._add(
            " · ".join(filter(None, (name, about))), actor.subject, tr("Right-click for its menu.")
        )
        button.setCheckable(True)
        button.setAutoExclusive(True)
        button.setChecked(is_addressed)
        button.clicked.connect(lambda: self._stage.address(actor.name))
        button.setContextMenuPolicy(Qt.ContextMenuPolicy.CustomContextMenu)
        button.customContextMenuRequested.connect(
            lambda at: self.menu_of(actor).popup(button.mapToGlobal(at))
        )
        return button

    def menu_of(self, actor: ActorSpec) -> QMenu:
        menu, change = QMenu(self.window()), partial(self._editor.change, actor.name)
        menu.aboutToHide.connect(menu.deleteLater)
        clips, preview = menu.addMenu(tr("Animation")), self._stage.preview
        for name in (None, *(preview.of_actor(actor.name).animations if preview else ())):
            title, is_on = literal(name or tr("Whole entity")), name == actor.animation
            clips.addAction(action(clips, title, lambda _, it=name: change(animation=it), checked=is_on))
        menu.addAction(remove := action(menu, tr("Remove"), partial(self._editor.remove, actor.name)))
        remove.setEnabled(actor.name != SUBJECT)
        return menu
