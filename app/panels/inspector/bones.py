"""The bone tree, and under it what moves the selected bone."""

from collections.abc import Callable

from PySide6.QtCore import QSignalBlocker, Qt
from PySide6.QtGui import QColor
from PySide6.QtWidgets import QSplitter, QTreeWidget, QTreeWidgetItem, QWidget

from ....engine.analysis.bones import BoneRef, Masking, find_bone, rigs_of
from ....engine.runtime import Posed
from ...text import tr
from ...theme import icon, theme
from ...workspace import Workspace
from ..widgets import column, hint, icon_button, matches, row, search_box
from .movers import mover_lines
from .table import Table


class BonesPage(QWidget):
    """Shows the tree of bones, and what moves the selected one."""

    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self._workspace, self._inspection = workspace, workspace.inspection
        self._listed: list[object] = []
        """What the tree shows. A trial makes a new geometry, which mostly has the same bones."""
        self._masking: Masking | None = None
        self._refs: dict[QTreeWidgetItem, BoneRef] = {}
        self.items: dict[BoneRef, QTreeWidgetItem] = {}
        self.search = search_box(tr("Search bones"), workspace.loaded.opened)
        self.hide_button = icon_button(
            "eye-off-outline", tr("Hide this bone"), lambda: self._toggle(self._inspection.toggle_hidden)
        )
        self.isolate_button = icon_button(
            "target", tr("Show only this bone"), lambda: self._toggle(self._inspection.toggle_isolated)
        )
        for button in (self.hide_button, self.isolate_button):
            button.setCheckable(True)
        self.tree = QTreeWidget()
        self.tree.setHeaderHidden(True)
        self.tree.setIndentation(11)
        self.tree.setUniformRowHeights(True)
        self.tree.setAccessibleName(tr("Bones"))
        self.tree.setExpandsOnDoubleClick(False)
        self.tree.setStyleSheet("QTreeView::item { padding: 0 1px; }")
        self.tree.setMinimumHeight(40)
        titles = tr("Who moves it"), tr("Weight"), "X", "Y", "Z"
        self.movers = Table(workspace, titles, (50, 30, 30, 30), switches=True)
        self.movers.tree.setAccessibleName(tr("Who moves this bone"))
        self._hint = hint(tr("Click a bone, here or in the viewport, to see what moves it."))
        splitter = QSplitter(Qt.Orientation.Vertical)
        splitter.addWidget(self.tree)
        splitter.addWidget(lower := QWidget())
        lower.setLayout(column(self.movers, self._hint))
        splitter.setSizes([3300, 6700])
        tools = row(self.search, self.hide_button, self.isolate_button, stretch=0, margin=3)
        self.setLayout(layout := column(tools, splitter, stretch=1))
        layout.setSpacing(0)

        self.search.textChanged.connect(self._filter)
        self.search.returnPressed.connect(self._select_first_match)
        self.tree.currentItemChanged.connect(lambda item: self._inspection.select(self._refs.get(item)))
        self.tree.itemDoubleClicked.connect(self._open)

    def refresh(self) -> None:
        stage, bone = self._workspace.stage, self._inspection.bone
        frame, preview = stage.frame, stage.preview
        rigs = rigs_of(frame) if frame else []
        listed: list[object] = [
            (rig.actor, rig.geometry.id, [(it.name, it.parent) for it in rig.geometry.bones]) for rig in rigs
        ]
        if listed != self._listed:
            self._listed, self._masking = listed, None
            self._list(rigs)
        masking = self._inspection.masking
        if masking != self._masking:
            self._masking = masking
            self._show_masking(rigs, masking)
        self.hide_button.setChecked(bone in masking.hidden)
        self.isolate_button.setChecked(bone is not None and bone == masking.isolated)
        for button in (self.hide_button, self.isolate_button):
            button.setEnabled(bone is not None)

        lines = mover_lines(self._workspace, frame, preview, bone) if frame and preview and bone else []
        self.movers.show_lines(lines)
        self.movers.setVisible(bool(lines))
        self._hint.setVisible(not lines)
        item = self.items.get(bone) if bone else None
        if item is not self.tree.currentItem():
            with QSignalBlocker(self.tree):
                self.tree.setCurrentIndex(self.tree.indexFromItem(item) if item else self.tree.rootIndex())
            if item is not None:
                self.tree.scrollToItem(item, QTreeWidget.ScrollHint.PositionAtCenter)

    def _list(self, rigs: list[Posed]) -> None:
        """An actor's geometries share one tree, as they share its clips. Each other actor has a heading."""
        with QSignalBlocker(self.tree):
            self._refs, self.items = {}, {}
            self.tree.clear()
            roots = {rig.actor: self.tree.invisibleRootItem() for rig in rigs[:1]}
            for rig in rigs:
                if rig.actor not in roots:
                    roots[rig.actor] = heading = QTreeWidgetItem(self.tree, [rig.geometry.id])
                    heading.setForeground(0, QColor(theme.muted))
                for index, bone in enumerate(rig.geometry.bones):
                    if (ref := BoneRef.of(rig, index)) not in self.items:
                        parent = (
                            self.items[BoneRef.of(rig, bone.parent)] if bone.parent >= 0 else roots[rig.actor]
                        )
                        self.items[ref] = item = QTreeWidgetItem(parent, [bone.name])
                        self._refs[item] = ref
            self.tree.expandAll()
        self._filter()

    def _show_masking(self, rigs: list[Posed], masking: Masking) -> None:
        marks = dict.fromkeys(masking.hidden, "eye-off-outline")
        marks |= {masking.isolated: "target"} if masking.isolated else {}
        for rig in rigs:
            for index, is_shown in enumerate(masking.shown(rig).tolist()):
                item = self.items[ref := BoneRef.of(rig, index)]
                item.setForeground(0, QColor(theme.text if is_shown else theme.muted))
                mark = icon(marks[ref], theme.warning) if ref in marks else None
                item.setData(0, Qt.ItemDataRole.DecorationRole, mark)

    def _filter(self) -> None:
        """A match keeps the bones above it."""
        search, needed = self.search.text(), set[QTreeWidgetItem | None]()
        for item in reversed(self.items.values()):
            is_kept = item in needed or matches(search, item.text(0))
            item.setHidden(not is_kept)
            if is_kept:
                needed.add(item.parent())

    def _select_first_match(self) -> None:
        search = self.search.text()
        found = [ref for ref in self.items if matches(search, ref.name)]
        if found:
            self._inspection.select(next((it for it in found if it.name == search.strip().lower()), found[0]))

    def _toggle(self, toggle: Callable[[BoneRef], None]) -> None:
        if self._inspection.bone is not None:
            toggle(self._inspection.bone)

    def _open(self, item: QTreeWidgetItem) -> None:
        frame, ref = self._workspace.stage.frame, self._refs.get(item)
        if found := frame and ref and find_bone(frame, ref):
            self._workspace.source_wanted.emit(found[0].geometry.bones[found[1]].source)
