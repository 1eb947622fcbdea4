"""What failed to load or to play."""

from pathlib import PurePath

from PySide6.QtCore import Qt
from PySide6.QtGui import QGuiApplication
from PySide6.QtWidgets import QListWidget, QListWidgetItem

from ..text import tooltip, tr
from ..theme import SEVERITIES, icon
from ..workspace import Workspace
from .widgets import PanelWidget, action, column, hint

_ICONS = {"error": "close-circle", "warning": "alert", "note": "information-outline"}
_MOST_SHOWN = 2000


class Panel(PanelWidget):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self._shelf = workspace.shelf
        self.list = QListWidget()
        self.list.setWordWrap(True)
        self.list.setAccessibleName(tr("Problems"))
        self.list.setAlternatingRowColors(True)
        self.list.setVerticalScrollMode(QListWidget.ScrollMode.ScrollPerPixel)
        self.list.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.list.setContextMenuPolicy(Qt.ContextMenuPolicy.ActionsContextMenu)
        self.list.addAction(action(self, tr("Copy"), self._copy, "content-copy"))
        self._note = hint()
        self.setLayout(column(self.list, self._note))
        self.follow(self._show_problems, self._shelf.problems_changed)
        self.follow(self._show_note, self._shelf.problems_changed, self._shelf.checker.busy_changed)

    def _show_problems(self) -> None:
        self.list.clear()
        icons = {severity: icon(name, SEVERITIES[severity]) for severity, name in _ICONS.items()}
        for problem in self._shelf.problems[:_MOST_SHOWN]:
            text = f"{problem.message}\n{PurePath(problem.file).name}:{problem.line}"
            item = QListWidgetItem(icons[problem.severity], text, self.list)
            item.setData(Qt.ItemDataRole.UserRole, f"{problem.file}:{problem.line}: {problem.message}")
            item.setToolTip(tooltip(f"{problem.file}:{problem.line}:{problem.column}", problem.code))

    def _show_note(self) -> None:
        count = len(self._shelf.problems)
        if count:
            self._note.setText(
                tr("{count} more are not shown; `bonescope check` lists all.", count=count - _MOST_SHOWN)
            )
        else:
            self._note.setText(tr("Checking…") if self._shelf.checker.busy else tr("No problems were found."))
        self.list.setVisible(count > 0)
        self._note.setVisible(not 0 < count <= _MOST_SHOWN)

    def _copy(self) -> None:
        if item := self.list.currentItem():
            QGuiApplication.clipboard().setText(item.data(Qt.ItemDataRole.UserRole))
