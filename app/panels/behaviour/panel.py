"""The Behaviour panel: the spawn, a command line, all that can be fired, and the server's state."""

import random
from dataclasses import replace
from functools import partial

from PySide6.QtCore import QSignalBlocker, QStringListModel, Qt
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QCheckBox, QComboBox, QCompleter, QLineEdit, QSplitter, QTabBar, QWidget

from ....engine.runtime import SpawnChoice, command_mistake, completions, spawn_choices, spawn_events
from ...text import tooltip, tr
from ...theme import icon, theme
from ...workspace import Workspace
from ..widgets import PanelWidget, choice_box, column, icon_button, paragraph, row, search_box
from .offers import TABS, OfferList
from .status import ServerStatus

_MOST_CHOICES, _MOST_COMPLETIONS, _SEEDS = 3, 200, 1_000_000
_ROOM_FOR_BOTH = 340
"""Pixels of height. With less, the server's state is one more tab instead of a pane beneath the list."""


class Panel(PanelWidget):
    """The Behaviour panel fires events and commands at the addressed actor, and shows what they did."""

    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self._workspace, stage = workspace, workspace.stage
        self.spawn = SpawnBar(workspace)
        self.command = CommandLine(workspace)
        self.search = search_box(tr("Search events and calls"), workspace.loaded.opened)
        self.offers, self.status = OfferList(workspace), ServerStatus(workspace)
        self.tabs = QTabBar(drawBase=False, usesScrollButtons=False)
        self.tabs.setAccessibleName(tr("What to fire"))
        for title in TABS:
            self.tabs.addTab(tr(title))
        self._status_tab = self.tabs.addTab(tr("State"))
        splitter = QSplitter(Qt.Orientation.Vertical, childrenCollapsible=False)
        splitter.addWidget(self.offers)
        splitter.addWidget(self.status)
        splitter.setSizes([6000, 4000])
        self.setLayout(
            column(self.spawn, self.search, self.tabs, splitter, self.command, stretch=3, margin=4)
        )
        for pane in (self.offers, self.status):
            pane.setMinimumHeight(40)
        self.status.hide()

        self.search.textChanged.connect(self.offers.filter)
        self.search.textChanged.connect(lambda search: self.tabs.setEnabled(not search))
        self.search.textChanged.connect(self._show_panes)
        self.tabs.currentChanged.connect(self._show_panes)
        self.offers.listed.connect(self._count_offers)
        self.search.returnPressed.connect(self.offers.fire_best_match)
        self.follow(self.spawn.show_spawn, stage.shown, stage.refused)
        self.follow(self.offers.list_offers, stage.shown)
        self.follow(self.offers.list_actions, stage.frame_changed)
        self.follow(self.status.refresh, stage.frame_changed)

    def resizeEvent(self, event: QResizeEvent) -> None:
        if (is_low := self.height() < _ROOM_FOR_BOTH) != self.tabs.isTabVisible(self._status_tab):
            self.tabs.setTabVisible(self._status_tab, is_low)
            self._show_panes()

    def _show_panes(self) -> None:
        tab = self.tabs.currentIndex()
        is_asked = tab == self._status_tab and not self.search.text()
        self.offers.setVisible(not is_asked)
        self.status.setVisible(is_asked or not self.tabs.isTabVisible(self._status_tab))
        if tab != self._status_tab:
            self.offers.show_tab(tab)

    def _count_offers(self) -> None:
        for place, (title, count) in enumerate(zip(TABS, self.offers.counts(), strict=True)):
            self.tabs.setTabText(place, f"{tr(title)} ({count})")


class SpawnBar(QWidget):
    """This bar holds the server's switch, the event that the actor spawns with, and that event's dice."""

    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self._workspace, self._inputs = workspace, workspace.inputs
        self.server = QCheckBox(tr("Server"))
        self.server.setToolTip(
            tooltip(tr("Run the behaviour pack. Without it, only the inputs drive the mob."))
        )
        self.spawn_event = choice_box(tr("Spawn event"))
        self.spawn_event.setToolTip(tooltip(tr("Spawn event")))
        self.reroll = icon_button("dice-multiple-outline", tr("Spawn again with other dice"), self._reroll)
        self.usual = icon_button("restore", tr("Spawn as its usual self"), partial(self._reseed, 0))
        self.branches: list[QComboBox] = []
        self._branch_row = row()
        top = row(self.server, self.spawn_event, self.reroll, self.usual, stretch=1)
        self.setLayout(column(top, self._branch_row))
        self.server.clicked.connect(lambda on: workspace.show(replace(self._inputs.edits.current, server=on)))
        self.spawn_event.activated.connect(self._choose_event)

    def show_spawn(self) -> None:
        preview, spec = self._workspace.stage.preview, self._workspace.stage.spec
        self.setEnabled(spec is not None)
        for box in self.branches:
            box.hide()
            box.deleteLater()
        self.branches = []
        self.spawn_event.clear()
        if preview is None or spec is None:
            return
        actor, behaviour = preview.actor, preview.behaviour if spec.server else None
        with QSignalBlocker(self.server):
            self.server.setChecked(spec.server)
        self.spawn_event.addItem(tr("Spawned as usual"), None)
        for name in dict.fromkeys([*(spawn_events(behaviour) if behaviour else ()), actor.spawn_event]):
            if name not in (None, "minecraft:entity_spawned"):
                self.spawn_event.addItem(name, name)
        self.spawn_event.setCurrentIndex(max(self.spawn_event.findData(actor.spawn_event), 0))
        self.spawn_event.setEnabled(behaviour is not None)
        self.usual.setEnabled(bool(spec.seed or actor.branches))
        for choice in spawn_choices(behaviour, actor.spawn_event)[:_MOST_CHOICES] if behaviour else ():
            self.branches.append(box := self._branch_box(choice, actor.branches.get(choice.key)))
            self._branch_row.addWidget(box, 1)

    def _branch_box(self, choice: SpawnChoice, forced: int | None) -> QComboBox:
        box, whole = choice_box(tr("Force a branch of the spawn")), sum(choice.weights) or 1
        box.setToolTip(
            tooltip(box.accessibleName(), f"{choice.source.file.name}:{choice.source.locate()[0]}")
        )
        box.addItem(tr("Any branch"))
        box.addItems(
            [f"{it} ({weight / whole:.0%})" for it, weight in zip(choice.labels, choice.weights, strict=True)]
        )
        box.view().setMinimumWidth(box.view().sizeHintForColumn(0) + 24)
        box.setCurrentIndex(0 if forced is None else forced + 1)
        box.activated.connect(partial(self._force, choice.key))
        return box

    def _force(self, key: str, place: int) -> None:
        others = {name: it for name, it in self._inputs.actor.branches.items() if name != key}
        self._inputs.edit(branches=others | {key: place - 1} if place else others)

    def _choose_event(self) -> None:
        self._inputs.edit(spawn_event=self.spawn_event.currentData(), branches={})

    def _reroll(self) -> None:
        self._reseed(random.randrange(1, _SEEDS))

    def _reseed(self, seed: int) -> None:
        spec = self._inputs.edits.current
        self._workspace.show(
            replace(spec if seed else spec.changed(self._inputs.actor.name, branches={}), seed=seed)
        )


class CommandLine(QWidget):
    """The command line completes what is typed, and fires it at the playhead or says what is wrong."""

    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self._workspace = workspace
        self.box = QLineEdit(placeholderText=tr("Type a command, such as playanimation"))
        self.box.setAccessibleName(tr("Command"))
        self.box.addAction(icon("console-line", theme.muted), QLineEdit.ActionPosition.LeadingPosition)
        self.lines = QStringListModel(self)
        self.box.setCompleter(completer := QCompleter(self.lines, self.box))
        completer.setCompletionMode(QCompleter.CompletionMode.UnfilteredPopupCompletion)
        self.mistake = paragraph()
        self.mistake.setStyleSheet(f"color: {theme.error}")
        self.mistake.hide()
        self.setLayout(column(self.mistake, self.box))
        self.box.textEdited.connect(self._complete)
        self.box.returnPressed.connect(self._fire)

    def _complete(self, text: str) -> None:
        preview = self._workspace.stage.preview
        self.lines.setStringList(completions(preview, text)[:_MOST_COMPLETIONS] if preview else [])
        self.mistake.hide()

    def _fire(self) -> None:
        text, preview = self.box.text().strip(), self._workspace.stage.preview
        if not text or preview is None:
            return
        mistake = command_mistake(preview, text)
        self.mistake.setText(mistake or "")
        self.mistake.setVisible(bool(mistake))
        if not mistake:
            self._workspace.inputs.fire(text)
            self.box.selectAll()
