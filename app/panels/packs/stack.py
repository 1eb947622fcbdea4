"""The packs from the top down, and the user's say in that."""

from dataclasses import replace
from pathlib import Path

from PySide6.QtCore import QSignalBlocker, QSize, Qt
from PySide6.QtGui import QColor
from PySide6.QtWidgets import (
    QFileDialog,
    QListWidget,
    QListWidgetItem,
    QMenu,
    QToolButton,
    QWidget,
)

from ....engine.formats import Kind
from ....engine.project import ARCHIVE_SUFFIXES, Arrangement, LooseFiles, Pack, Project
from ....engine.project.packs import GameLayer
from ....engine.scene import SceneSpec
from ...text import marked, tooltip, tr
from ...theme import icon, theme
from ...workspace import OpenRequest, Workspace
from ..opening import name_filter
from ..widgets import EmptyHint, action, choice_box, column, icon_button, label, row

_PATH = Qt.ItemDataRole.UserRole


class StackEditor(QWidget):
    """The stack editor orders the open packs, switches them off and chooses their subpacks."""

    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self._workspace, self._loaded = workspace, workspace.loaded
        self._packs: list[Pack] = []
        """Those that can be moved, as they are listed."""
        self._accepted: tuple[Project | None, Arrangement] = None, self._loaded.arrangement
        self.list = QListWidget()
        self.list.setAccessibleName(tr("Packs"))
        EmptyHint(self.list, tr("Open a pack, or add one with +."))
        self.list.setIconSize(QSize(14, 14))
        self.list.setTextElideMode(Qt.TextElideMode.ElideMiddle)
        self.list.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.up = icon_button("arrow-up", tr("Move up"), lambda: self._move(-1))
        self.down = icon_button("arrow-down", tr("Move down"), lambda: self._move(1))
        add = icon_button("plus", tr("Add a pack"), lambda: None)
        menu = QMenu(add)
        menu.addAction(action(menu, tr("Add a folder…"), self._add_folder))
        menu.addAction(action(menu, tr("Add an archive…"), self._add_archive))
        add.setMenu(menu)
        add.setPopupMode(QToolButton.ToolButtonPopupMode.InstantPopup)
        self.subpack = choice_box(tr("Subpack"))
        self._subpack_row = QWidget()
        self._subpack_row.setLayout(row(label(tr("Subpack")), self.subpack, stretch=1))
        heading = row(label(tr("The top one wins"), muted=True), None, self.up, self.down, add)
        self.setLayout(column(heading, self.list, self._subpack_row))

        self.list.currentRowChanged.connect(self._show_current)
        self.list.itemChanged.connect(self._switch)
        self.subpack.activated.connect(self._choose_subpack)

    def add_pack(self, path: Path) -> None:
        """On top. The subject stays if it can."""
        self._workspace.confirm_leaving(lambda: self._add_pack(path))

    def _add_pack(self, path: Path) -> None:
        workspace, loaded = self._workspace, self._loaded
        (platform, stack), showing = workspace.scenarios.own_setup(), workspace.stage.subject

        def the_same(project: Project, first: SceneSpec) -> SceneSpec:
            is_there = showing and any((it.kind, it.id) == showing.who for it in project.subjects)
            return workspace.scene_of(showing) if showing and is_there else first

        stack = replace(stack, order=(str(path.resolve()), *stack.order)) if stack.order else stack
        workspace.request(OpenRequest((path.absolute(), *loaded.paths), platform, stack, amend=the_same))

    def list_packs(self) -> None:
        project = self._loaded.project
        if project is self._accepted[0] and project is not None:  # the change was refused
            self._loaded.arrangement = self._accepted[1]
        self._accepted = project, (arrangement := self._loaded.arrangement)
        current = pack.path if (pack := self._current()) else None
        places = {path: place for place, path in enumerate(arrangement.order)}
        layers = filter(_is_a_layer, project.found if project else ())
        self._packs = sorted(layers, key=lambda it: places.get(it.path, len(places)))
        with QSignalBlocker(self.list):
            self.list.clear()
            for pack in self._packs:
                is_loose = isinstance(pack, LooseFiles)
                item = self._add_item(
                    pack, tr("Loose files in {name}", name=pack.name) if is_loose else pack.name
                )
                is_off = pack.path in arrangement.switched_off
                item.setCheckState(Qt.CheckState.Unchecked if is_off else Qt.CheckState.Checked)
            if project is not None:
                self._list_fixed_layers(project)
            paths = [pack.path for pack in self._packs]
            self.list.setCurrentRow(paths.index(current) if current in paths else 0 if paths else -1)
        self._show_current()

    def _list_fixed_layers(self, project: Project) -> None:
        stack, servers = project.library.stack, project.servers.stack
        for packs, icon_name, title in (
            (stack.named, "file-outline", marked("Opened files in {name} (over all)")),
            (stack.around, "folder-outline", marked("Files nearby in {name}")),
            (stack.base, "cube-outline", marked("Vanilla: {name}")),
            (servers.opened, "cog-outline", marked("Behaviour: {name}")),
            (servers.base, "cog-outline", marked("Vanilla behaviour: {name}")),
        ):
            named = [(pack, pack.name) for pack in packs]
            if len(packs) > 1 and isinstance(packs[0], GameLayer):  # a game has dozens of layers
                named = [(packs[0], tr("{count} layers, up to {name}", count=len(packs), name=packs[0].name))]
            for pack, name in named:
                item = self._add_item(pack, tr(title, name=name))
                item.setFlags(Qt.ItemFlag.ItemIsEnabled)
                item.setIcon(icon(icon_name, theme.muted))
                item.setForeground(QColor(theme.muted))

    def _add_item(self, pack: Pack, text: str) -> QListWidgetItem:
        item = QListWidgetItem(text, self.list)
        item.setData(_PATH, pack.path)
        item.setToolTip(tooltip(text, pack.path))
        return item

    def _current(self) -> Pack | None:
        place = self.list.currentRow()
        return self._packs[place] if 0 <= place < len(self._packs) else None

    def _show_current(self) -> None:
        pack, place = self._current(), self.list.currentRow()
        self.up.setEnabled(pack is not None and place > 0)
        self.down.setEnabled(pack is not None and place < len(self._packs) - 1)
        self.subpack.clear()
        for subpack in pack.manifest.subpacks if pack else ():
            self.subpack.addItem(subpack.name, subpack.folder)
        self.subpack.setCurrentIndex(self.subpack.findData(pack and pack.subpack))
        self._subpack_row.setVisible(self.subpack.count() > 0)

    def _move(self, by: int) -> None:
        place = self.list.currentRow()
        self._packs.insert(place + by, self._packs.pop(place))
        with QSignalBlocker(self.list):
            self.list.insertItem(place + by, self.list.takeItem(place))
            self.list.setCurrentRow(place + by)
        self._show_current()
        self._arrange(replace(self._loaded.arrangement, order=tuple(pack.path for pack in self._packs)))

    def _switch(self, item: QListWidgetItem) -> None:
        arrangement, path = self._loaded.arrangement, {item.data(_PATH)}
        is_on = item.checkState() is Qt.CheckState.Checked
        off = arrangement.switched_off - path if is_on else arrangement.switched_off | path
        self._arrange(replace(arrangement, switched_off=off))

    def _choose_subpack(self) -> None:
        if pack := self._current():
            subpacks = {**self._loaded.arrangement.subpacks, pack.path: self.subpack.currentData()}
            self._arrange(replace(self._loaded.arrangement, subpacks=subpacks))

    def _arrange(self, arrangement: Arrangement) -> None:
        self._loaded.arrangement = arrangement
        self._loaded.reload()

    def _add_folder(self) -> None:
        if folder := QFileDialog.getExistingDirectory(self, tr("Add a pack")):
            self.add_pack(Path(folder))

    def _add_archive(self) -> None:
        archives = name_filter(tr("Packs"), ARCHIVE_SUFFIXES)
        if file := QFileDialog.getOpenFileName(self, tr("Add a pack"), "", archives)[0]:
            self.add_pack(Path(file))


def _is_a_layer(pack: Pack) -> bool:
    """Beside a pack there may lie only notes and scenarios, which change nothing."""
    has_textures = any(it.startswith("textures/") for it in pack.images)
    return pack.is_for_the_game or has_textures or bool(pack.sources(Kind.GEOMETRY))
