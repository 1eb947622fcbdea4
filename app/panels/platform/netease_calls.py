"""The SDK calls of the scripts, to switch off, and a line to add one by hand."""

from collections import defaultdict
from dataclasses import replace
from functools import partial

from PySide6.QtCore import QModelIndex, QSignalBlocker, Qt
from PySide6.QtWidgets import QComboBox, QCompleter, QFormLayout, QLineEdit, QTreeWidget, QTreeWidgetItem

from ....engine.platforms.netease import NetEase
from ....engine.platforms.netease.for_window import (
    ANY_MOB,
    DOUBTS,
    QUERY_METHODS,
    SIGNATURES,
    AddOn,
    ApiCall,
    Options,
    is_refused,
    read_by_hand,
)
from ...text import tooltip, tr
from ...theme import icon, theme
from ...workspace import Workspace
from ..widgets import (
    PanelWidget,
    action,
    column,
    hint,
    icon_button,
    label,
    matches,
    paragraph,
    row,
    search_box,
)

MOST_ROWS = 300
"""In one group. The search finds the others."""

MOST_QUESTIONS = 6
"""At a time. An answer often settles others."""

_INDEX = Qt.ItemDataRole.UserRole
_CHECKED, _UNCHECKED = Qt.CheckState.Checked, Qt.CheckState.Unchecked
_ONLY_LISTED = ("Set", "Rebuild")
"""They have no box to switch them by."""


class Calls(PanelWidget):
    """The tab lists the scripts' SDK calls, to switch off or add to."""

    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self._workspace = workspace
        self._listed: list[ApiCall | str] = []
        """A text is one that was added by hand and cannot be read."""
        self._folded: set[str] = set()
        self.search = search_box(tr("Search calls"), workspace.loaded.opened)
        self.rows = QTreeWidget()
        self.rows.setHeaderHidden(True)
        self.rows.setIndentation(10)
        self.rows.setAccessibleName(tr("Calls of the Mod SDK"))
        self.rows.setTextElideMode(Qt.TextElideMode.ElideMiddle)
        self.empty = hint()
        self.typed = QLineEdit(placeholderText=tr("Add a call by hand"))
        self.typed.setAccessibleName(tr("Add a call by hand"))
        example = 'AddPlayerAnimation("wave", "animation.player.wave")'
        self.typed.setToolTip(tooltip(tr("One call with literal arguments, such as:"), example))
        names = QCompleter([f"{name}(" for name in SIGNATURES if name != "Set"], self.typed)
        names.setCaseSensitivity(Qt.CaseSensitivity.CaseInsensitive)
        self.typed.setCompleter(names)
        self.add = icon_button("plus", tr("Add the call"), self._add)
        self.remove = icon_button("delete-outline", tr("Remove the call that was added"), self._remove)
        self.advice = paragraph(muted=True)
        self.advice.hide()
        entry = row(self.typed, self.add, self.remove, stretch=0)
        self.questions = Questions(workspace)
        parts = self.questions, self.search, self.rows, self.empty, self.advice, entry
        layout = column(*parts, stretch=2, margin=2)
        layout.setStretchFactor(self.empty, 1)
        self.setLayout(layout)

        toggle = action(self.rows, tr("Switch on or off"), self._toggle, keys="X")  # Space is for playing
        toggle.setShortcutContext(Qt.ShortcutContext.WidgetShortcut)
        self.rows.addAction(toggle)
        self.rows.setContextMenuPolicy(Qt.ContextMenuPolicy.ActionsContextMenu)
        self.typed.returnPressed.connect(self._add)
        self.rows.itemChanged.connect(self._switch)
        self.rows.itemActivated.connect(self._open)
        self.rows.currentItemChanged.connect(self._on_selected)
        self.rows.currentItemChanged.connect(self._offer_template)
        self.rows.itemCollapsed.connect(lambda item: self._folded.add(item.whatsThis(0)))
        self.rows.itemExpanded.connect(lambda item: self._folded.discard(item.whatsThis(0)))
        self.follow(self._list, workspace.loaded.opened, self.search.textChanged)

    def _list(self) -> None:
        addon, scrolled = open_addon(self._workspace), self.rows.verticalScrollBar().value()
        groups = _grouped(addon, self.search.text()) if addon else {}
        current = self.rows.currentItem()
        selected = current.text(0) if current else None
        with QSignalBlocker(self.rows):
            self.rows.clear()
            self._listed = []
            for title, members in groups.items():
                group = QTreeWidgetItem(self.rows, [f"{title} ({len(members)})"])
                group.setWhatsThis(0, title)
                group.setFlags(Qt.ItemFlag.ItemIsEnabled)
                group.setExpanded(title not in self._folded)
                for member in members[:MOST_ROWS]:
                    self._fill(item := QTreeWidgetItem(group), member, addon)
                    if item.text(0) == selected:
                        self.rows.setCurrentItem(item)
                if len(members) > MOST_ROWS:
                    QTreeWidgetItem(group, [tr("Search to see the others.")]).setDisabled(True)
        self.rows.doItemsLayout()
        self.rows.verticalScrollBar().setValue(scrolled)
        self.rows.setVisible(bool(groups))
        self.empty.setVisible(not groups)
        self.empty.setText(
            tr("No call matches.")
            if self.search.text()
            else tr("No script changes an entity's looks. Open the behaviour pack too, or add a call below.")
        )
        self._on_selected(self.rows.currentItem())

    def _fill(self, item: QTreeWidgetItem, call: ApiCall | str, addon: AddOn | None) -> None:
        item.setData(0, _INDEX, len(self._listed))
        self._listed.append(call)
        if isinstance(call, str) or addon is None:
            item.setText(0, str(call))
            item.setIcon(0, icon("alert", theme.warning))
            item.setToolTip(0, tooltip(str(call), tr("This is not one SDK call with literal arguments.")))
            return
        place = "" if call.by_hand else f"{call.source.file.name}:{call.source.locate()[0]}"
        arguments = call.text.removeprefix(call.method)[1:].removesuffix(")")
        item.setText(0, f"{call.method}  {place}\n{arguments}".strip())
        item.setToolTip(0, tooltip(call.text, place, _remark(call, addon)))
        if call.doubt or is_refused(call):
            item.setIcon(0, icon("help-circle-outline" if call.doubt else "alert", theme.warning))
        if not call.doubt and call.action not in _ONLY_LISTED:
            item.setCheckState(0, _CHECKED if addon.injections.is_on(call) else _UNCHECKED)

    def _of(self, item: QTreeWidgetItem | None) -> ApiCall | str | None:
        index = item.data(0, _INDEX) if item else None
        return None if index is None else self._listed[index]

    def _advise(self, text: str) -> None:
        self.advice.setText(text)
        self.advice.setVisible(bool(text))

    def _on_selected(self, item: QTreeWidgetItem | None) -> None:
        call, addon = self._of(item), open_addon(self._workspace)
        self.remove.setEnabled(isinstance(call, str) or (call is not None and call.by_hand))
        self._advise(_remark(call, addon) if isinstance(call, ApiCall) and addon else "")

    def _offer_template(self, item: QTreeWidgetItem | None) -> None:
        if isinstance(call := self._of(item), ApiCall) and call.doubt and call.action:
            self.typed.setText(call.template)

    def _open(self, item: QTreeWidgetItem) -> None:
        if isinstance(call := self._of(item), ApiCall) and not call.by_hand:
            self._workspace.source_wanted.emit(call.source)

    def _toggle(self) -> None:
        item = self.rows.currentItem()
        if item is not None and item.data(0, Qt.ItemDataRole.CheckStateRole) is not None:
            item.setCheckState(0, _UNCHECKED if item.checkState(0) == _CHECKED else _CHECKED)

    def _switch(self, item: QTreeWidgetItem) -> None:
        if isinstance(call := self._of(item), ApiCall) and (addon := open_addon(self._workspace)):
            on, usually_on = item.checkState(0) == _CHECKED, addon.injections.is_usually_on(call)
            set_options(self._workspace, wanted_options(self._workspace).switched(call.text, on, usually_on))

    def _add(self) -> None:
        if (addon := open_addon(self._workspace)) is None:
            return
        if (call := read_by_hand(self.typed.text(), addon.by_hand)) is None:
            self._advise(tr("Write one SDK call, with each argument as a quoted text or a number."))
            return
        options = wanted_options(self._workspace).switched(call.text, on=True, usually_on=True)
        self.rows.setCurrentIndex(QModelIndex())
        self.typed.clear()
        self._advise("")
        set_options(
            self._workspace, options._replace(added=tuple(dict.fromkeys((*options.added, call.text))))
        )

    def _remove(self) -> None:
        call, options = self._of(self.rows.currentItem()), wanted_options(self._workspace)
        text = call.written if isinstance(call, ApiCall) else call
        set_options(self._workspace, options._replace(added=tuple(it for it in options.added if it != text)))


class Questions(PanelWidget):
    """The form asks once for each name that the scripts compute and the packs do not settle."""

    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self._workspace = workspace
        self.boxes: dict[str, QComboBox] = {}
        self.note, self._form = paragraph(muted=True), QFormLayout()
        self._form.setRowWrapPolicy(QFormLayout.RowWrapPolicy.WrapLongRows)
        self.setLayout(layout := column(self.note))
        layout.addLayout(self._form)
        self.follow(self._ask, workspace.loaded.opened)

    def _ask(self) -> None:
        while self._form.rowCount():
            self._form.removeRow(0)
        addon, self.boxes = open_addon(self._workspace), {}
        answers = dict(addon.options.answers) if addon else {}
        asked = {**dict.fromkeys(answers, ()), **addon.questions} if addon else {}
        for name, fitting in list(asked.items())[:MOST_QUESTIONS]:
            box = self.boxes[name] = QComboBox(editable=True, insertPolicy=QComboBox.InsertPolicy.NoInsert)
            box.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
            box.setAccessibleName(name)
            box.addItems(fitting[:MOST_ROWS])
            box.setCurrentText(answers.get(name, ""))
            box.textActivated.connect(partial(self._answer, name))
            if typed := box.lineEdit():
                typed.returnPressed.connect(lambda name=name, it=typed: self._answer(name, it.text()))
            self._form.addRow(label(name), box)
        filled = ", ".join(f"{name} = {it}" for name, it in addon.filled.items()) if addon else ""
        lines = [tr("Worked out from the packs: {values}", values=filled)] if filled else []
        lines += [tr("The scripts compute these. Give the value that each has in the game.")] if asked else []
        self.note.setText("\n".join(lines))
        self.note.setVisible(bool(lines))

    def _answer(self, name: str, value: str) -> None:
        options = wanted_options(self._workspace)
        answers = tuple(it for it in (dict(options.answers) | {name: value.strip()}).items() if it[1])
        if answers != options.answers:
            set_options(self._workspace, options._replace(answers=answers))


def _grouped(addon: AddOn, search: str) -> dict[str, list[ApiCall | str]]:
    """What needs the user's attention comes first."""
    by_hand, unresolved, queries = tr("Added by hand"), tr("Not resolved"), tr("Queries")
    groups: defaultdict[str, list[ApiCall | str]] = defaultdict(list, {by_hand: [], unresolved: []})
    groups[by_hand] += (text for text in addon.unreadable if matches(search, text))
    asked, unused = [], tr("Not used")
    # Several handlers may reach one line. The one that holds from the start is listed.
    by_use = sorted(addon.injections.calls, key=addon.injections.is_usually_on)
    listed = {(it.source, it.text): it for it in by_use}
    for call in (it for it in addon.injections.calls if listed[it.source, it.text] is it):
        if not matches(search, f"{call.text} {call.source.file.name}"):
            continue
        if call.by_hand or call.doubt:
            groups[by_hand if call.by_hand else unused if call.doubt == "unreached" else unresolved].append(
                call
            )
        elif call.method in QUERY_METHODS:
            asked.append(call)
        else:
            groups[tr("One mob") if call.target == ANY_MOB else call.target or ""].append(call)
    return {title: members for title, members in (groups | {queries: asked}).items() if members}


def _remark(call: ApiCall, addon: AddOn) -> str:
    if call.doubt:
        return tr("It is not applied, because {reason}.", reason=tr(DOUBTS[call.doubt]))
    if is_refused(call):
        return tr("The game refuses an animation whose name has capitals.")
    if call in addon.injections.clean_ups:
        return tr("It takes back what the scripts add, so it starts switched off.")
    if call.action == "Set" and call.values[1] is None:
        return tr("Set this query in the Inputs panel.")
    return "" if addon.injections.is_usually_on(call) else tr("It happens when its handler is fired.")


def open_addon(workspace: Workspace) -> AddOn | None:
    project = workspace.loaded.project
    return project.platform.addon if project and isinstance(project.platform, NetEase) else None


def wanted_options(workspace: Workspace) -> Options:
    """Ahead of the add-on's own while it is being read again."""
    return Options.read(workspace.loaded.arrangement.platform_options.get(NetEase.name, {}))


def set_options(workspace: Workspace, options: Options) -> None:
    loaded = workspace.loaded
    chosen = {**loaded.arrangement.platform_options, NetEase.name: options.written()}
    loaded.arrangement = replace(
        loaded.arrangement, platform_options={name: it for name, it in chosen.items() if it}
    )
    loaded.reload()
