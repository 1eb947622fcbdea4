"""The scripts' handlers that are not run on loading, to fire at the playhead."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QTreeWidget, QTreeWidgetItem

from ....engine.platforms.netease.for_window import ApiCall, fire_command
from ....engine.scene import CommandKey
from ...text import tooltip, tr
from ...workspace import Workspace
from ..widgets import EmptyHint, PanelWidget, column, matches, row, search_box, text_button
from .netease_calls import MOST_ROWS, open_addon

_NAME = Qt.ItemDataRole.UserRole


class Handlers(PanelWidget):
    """The tab lists each handler with its calls, and each `Set` by itself. Firing one makes a key."""

    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self._workspace = workspace
        self.search, self.rows = search_box(tr("Search handlers"), workspace.loaded.opened), QTreeWidget()
        self.rows.setHeaderHidden(True)
        self.rows.setIndentation(12)
        self.rows.setExpandsOnDoubleClick(False)
        self.rows.setAccessibleName(tr("Handlers"))
        self.rows.setTextElideMode(Qt.TextElideMode.ElideMiddle)
        EmptyHint(self.rows, tr("Nothing is left to fire: the scripts make all their calls on loading."))
        tip = tr("It becomes a key on the timeline. Double-click a row to do the same.")
        self.fire = text_button(tr("Fire at the playhead"), self._fire, tip)
        self.setLayout(column(self.search, self.rows, row(self.fire, None), stretch=1, margin=2))
        self.rows.itemActivated.connect(self._fire)
        self.rows.currentItemChanged.connect(lambda item: self.fire.setEnabled(item is not None))
        self.follow(self._list, workspace.loaded.opened, self.search.textChanged)

    def _list(self) -> None:
        self.rows.clear()
        self.fire.setEnabled(False)
        addon = open_addon(self._workspace)
        offered = addon.injections.to_fire.items() if addon else ()
        found = [
            it
            for it in offered
            if matches(self.search.text(), " ".join([it[0], *(call.text for call in it[1])]))
        ]
        for name, calls in found[:MOST_ROWS]:
            item = QTreeWidgetItem(self.rows, [name])
            item.setData(0, _NAME, name)
            item.setToolTip(0, tooltip(name, ", ".join(calls[0].handler.events), calls[0].source.file.name))
            for call in calls[:MOST_ROWS]:
                child = QTreeWidgetItem(item, [_with_delay(call)])
                child.setData(0, _NAME, call.text if call.action == "Set" else name)
                child.setToolTip(0, tooltip(child.text(0)))

    def _fire(self) -> None:
        inputs, item = self._workspace.inputs, self.rows.currentItem()
        if item is not None and self._workspace.stage.actor is not None:
            key = CommandKey(self._workspace.playhead.step_time, fire_command(item.data(0, _NAME)))
            inputs.edit(commands=tuple(dict.fromkeys((*inputs.actor.commands, key))))


def _with_delay(call: ApiCall) -> str:
    return tr("After {seconds:g} s: {call}", seconds=call.delay, call=call.text) if call.delay else call.text
