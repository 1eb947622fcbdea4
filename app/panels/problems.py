"""What is wrong with the files: filtered, grouped by cause, and a double click from its line."""

from collections.abc import Sequence
from functools import partial
from pathlib import PurePath

from PySide6.QtCore import QPoint, Qt
from PySide6.QtGui import QGuiApplication
from PySide6.QtWidgets import QComboBox, QMenu, QPushButton, QToolButton, QTreeWidget, QTreeWidgetItem

from ...engine.checks import concerning
from ...engine.diagnostics import Diagnostic, Severity, count_causes, grouped
from .. import editor
from ..text import problem_line, tooltip, tr
from ..theme import icon, theme
from ..workspace import Workspace
from .problem_rows import PLACE, ProblemRows
from .widgets import PanelWidget, action, column, hint, icon_button, matches, row, search_box

_ICONS = {"error": "close-circle", "warning": "alert", "note": "information-outline"}
_MOST_GROUPS = 500
_MOST_REPEATS = 200


class Panel(PanelWidget):
    """The Problems panel lists what is wrong with the files, and opens each at its line."""

    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self._workspace, self._loaded = workspace, workspace.loaded
        self._groups: dict[QTreeWidgetItem, Sequence[Diagnostic]] = {}
        self._icons = {severity: icon(name, theme.of(severity)) for severity, name in _ICONS.items()}
        self.scope = QComboBox()
        self.scope.setAccessibleName(tr("Whose problems to show"))
        self.scope.addItems([tr("This subject"), tr("All files")])
        names: dict[Severity, str] = {
            "error": tr("Show errors"),
            "warning": tr("Show warnings"),
            "note": tr("Show notes"),
        }
        self.severities: dict[Severity, QToolButton] = {
            severity: self._switch(severity, name) for severity, name in names.items()
        }
        self.search = search_box(tr("Filter by text, file or code"), workspace.loaded.opened)
        self._more = icon_button("dots-vertical", tr("Silenced codes and editor"), self._show_options)
        self.tree = self._make_tree()
        self._note = hint()
        self.show_all = QPushButton(tr("Show all files"))
        self.show_all.clicked.connect(lambda: self.scope.setCurrentIndex(1))
        filters = row(self.scope, *self.severities.values(), self._more, stretch=0)
        body = column(self.tree, self._note, self.show_all)
        self.setLayout(column(filters, self.search, body, stretch=2, margin=4))

        self.scope.currentIndexChanged.connect(lambda: self._show_problems())
        self.search.textChanged.connect(lambda: self._show_problems())
        self._left_out = self._elsewhere = 0
        self.follow(self._show_problems, self._loaded.problems_changed, workspace.stage.shown)
        self.follow(self._show_note, self._loaded.checker.busy_changed)

    def menu_for(self, item: QTreeWidgetItem | None) -> QMenu:
        menu = QMenu(self)
        menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        silenced = self._loaded.silenced
        if item is not None:
            code = self._groups[item][0].code
            menu.addAction(action(menu, tr("Open in editor"), partial(self._open, item), "open-in-new"))
            menu.addAction(action(menu, tr("Copy"), partial(self._copy, item), "content-copy"))
            silence = partial(self._silence, silenced | {code})
            menu.addAction(action(menu, tr("Silence {code}", code=code), silence, "bell-off-outline"))
            menu.addSeparator()
        for code in sorted(silenced):
            menu.addAction(
                action(menu, tr("Show {code} again", code=code), partial(self._silence, silenced - {code}))
            )
        choose = partial(editor.choose_editor, self, self._workspace.settings)
        menu.addAction(action(menu, tr("Choose the editor…"), choose))
        return menu

    def _make_tree(self) -> QTreeWidget:
        tree = QTreeWidget()
        tree.setAccessibleName(tr("Problems"))
        tree.setHeaderHidden(True)
        tree.setIndentation(14)
        tree.setExpandsOnDoubleClick(False)
        tree.setItemDelegate(ProblemRows(tree, tree.indentation()))
        tree.setVerticalScrollMode(QTreeWidget.ScrollMode.ScrollPerPixel)
        tree.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        tree.setContextMenuPolicy(Qt.ContextMenuPolicy.CustomContextMenu)
        tree.customContextMenuRequested.connect(self._show_menu)
        tree.header().sectionResized.connect(lambda: tree.scheduleDelayedItemsLayout())
        tree.itemActivated.connect(self._open)
        tree.itemExpanded.connect(self._list_repeats)
        return tree

    def _switch(self, severity: str, name: str) -> QToolButton:
        button = QToolButton(autoRaise=True)
        button.setCheckable(True)
        button.setChecked(True)
        button.setIcon(self._icons[severity])
        button.setToolButtonStyle(Qt.ToolButtonStyle.ToolButtonTextBesideIcon)
        button.setToolTip(tooltip(name))
        button.setAccessibleName(name)
        button.toggled.connect(lambda: self._show_problems())
        return button

    def _show_problems(self) -> None:
        problems, preview = self._loaded.problems, self._workspace.stage.preview
        self._elsewhere = 0
        if self.scope.currentIndex() == 0 and preview:
            own = concerning([it.program for it in preview.parts], problems)
            self._elsewhere, problems = len(grouped(problems)) - len(grouped(own)), own
        problems = [it for it in problems if matches(self.search.text(), f"{it.message} {it.file} {it.code}")]
        counts = count_causes(problems)
        for severity, button in self.severities.items():
            button.setText(str(counts[severity]))
        groups = grouped(it for it in problems if self.severities[it.severity].isChecked())
        self._left_out = max(len(groups) - _MOST_GROUPS, 0)
        self._list_groups(groups[:_MOST_GROUPS])
        self._show_note()

    def _list_groups(self, groups: Sequence[Sequence[Diagnostic]]) -> None:
        """What was unfolded stays so, and the list stays where it was scrolled to."""
        listed = [it for item, it in self._groups.items() if item.parent() is None]
        if list(map(list, groups)) == list(map(list, listed)):
            return  # new rows would lose the selection, and the first half of a double click
        unfolded = {(it[0].file, it[0].message) for item, it in self._groups.items() if item.isExpanded()}
        scrolled = self.tree.verticalScrollBar().value()
        self._groups.clear()
        self.tree.clear()
        for group in groups:
            self.tree.addTopLevelItem(item := self._item(group))
            if len(group) > 1:
                item.setChildIndicatorPolicy(QTreeWidgetItem.ChildIndicatorPolicy.ShowIndicator)
                item.setExpanded((group[0].file, group[0].message) in unfolded)
        if scrolled:
            self.tree.doItemsLayout()
            self.tree.verticalScrollBar().setValue(scrolled)

    def _list_repeats(self, item: QTreeWidgetItem) -> None:
        if not item.childCount():
            item.addChildren([self._item([it]) for it in self._groups[item][1 : _MOST_REPEATS + 1]])

    def _item(self, group: Sequence[Diagnostic]) -> QTreeWidgetItem:
        problem, item = group[0], QTreeWidgetItem()
        place = f"{PurePath(problem.file).name}:{problem.line}"
        if len(group) > 1:
            place = tr("{place} and {count} more", place=place, count=len(group) - 1)
        item.setIcon(0, self._icons[problem.severity])
        item.setText(0, problem.message)
        item.setData(0, PLACE, place)
        item.setToolTip(0, tooltip(f"{problem.file}:{problem.line}:{problem.column}", problem.code))
        self._groups[item] = group
        return item

    def _show_note(self) -> None:
        if self._left_out:
            note = tr("{count} more are not shown; `bonescope check` lists all.", count=self._left_out)
        elif self._elsewhere:
            note = tr("Other files have {count} more.", count=self._elsewhere)
        elif self._groups:
            note = ""
        elif self._loaded.checker.busy:
            note = tr("Checking…")
        elif self._loaded.project is None:
            note = tr("Open a pack to have it checked.")
        elif self._loaded.problems:
            note = tr("No problem passes the filters.")
        elif self._loaded.silenced:
            note = tr("No problems, apart from the codes that are silenced.")
        else:
            note = tr("No problems were found.")
        self._note.setText(note)
        self._note.setVisible(bool(note))
        self.show_all.setVisible(self._elsewhere > 0)
        self.tree.setVisible(bool(self._groups))

    def _show_menu(self, at: QPoint) -> None:
        self.menu_for(self.tree.itemAt(at)).popup(self.tree.viewport().mapToGlobal(at))

    def _show_options(self) -> None:
        self.menu_for(None).popup(self._more.mapToGlobal(self._more.rect().bottomLeft()))

    def _open(self, item: QTreeWidgetItem) -> None:
        if group := self._groups.get(item):
            self._workspace.source_wanted.emit(group[0].source)

    def _copy(self, item: QTreeWidgetItem) -> None:
        group = self._groups.get(item, ())
        QGuiApplication.clipboard().setText("\n".join(map(problem_line, group)))

    def _silence(self, codes: frozenset[str]) -> None:
        self._workspace.settings.set("silenced", sorted(codes))
        self._loaded.silence(codes)
