"""Putting thumbnails on the rows of the subject list."""

import html
from collections.abc import Iterator
from itertools import islice
from pathlib import Path

from PySide6.QtCore import QObject, QPoint, Qt, QTimer
from PySide6.QtGui import QIcon, QPixmap
from PySide6.QtWidgets import QTreeWidget, QTreeWidgetItem

from ....engine.project import Subject
from ...text import tooltip
from ...thumbnails.supply import Thumbnails, Who
from ...workspace import Workspace
from .grid import SubjectGrid

SUBJECT = Qt.ItemDataRole.UserRole

_ROWS_WANTED = 80
"""From the top of the view: those that show, then those that scrolling would bring."""
_CALM_MILLISECONDS = 150


class Pictures(QObject):
    def __init__(self, view: QTreeWidget, grid: SubjectGrid, workspace: Workspace) -> None:
        super().__init__(view)
        self._view, self._grid = view, grid
        self._items: dict[Who, QTreeWidgetItem] = {}
        self._files: dict[Who, Path] = {}
        self._paths, self._shelf = workspace.shelf.paths, workspace.shelf
        self._thumbnails = Thumbnails(workspace)
        self._calm = QTimer(self, singleShot=True, interval=_CALM_MILLISECONDS)
        self._calm.timeout.connect(self._want_those_in_view)
        self._thumbnails.made.connect(self._on_made)
        workspace.closing.connect(self._calm.stop)
        view.verticalScrollBar().valueChanged.connect(self.look_again)
        grid.verticalScrollBar().valueChanged.connect(self.look_again)
        view.itemCollapsed.connect(self.look_again)
        view.itemExpanded.connect(self.look_again)

    def adopt(self, items: dict[Who, QTreeWidgetItem]) -> None:
        """After a reload, the old pictures stay until the new ones come."""
        if self._paths != self._shelf.paths:
            self._paths, self._files = self._shelf.paths, {}
        self._items = items
        for who in self._files.keys() & items.keys():
            self._show(who)

    def look_again(self) -> None:
        self._calm.start()

    def _want_those_in_view(self) -> None:
        rows = self._rows_from_top() if self._grid.isHidden() else self._grid.rows_from_top()
        subjects = filter(None, (row.data(0, SUBJECT) for row in rows))
        self._thumbnails.want([(it.kind, it.id) for it in islice(subjects, _ROWS_WANTED)])

    def _rows_from_top(self) -> Iterator[QTreeWidgetItem]:
        item = self._view.itemAt(QPoint(self._view.viewport().width() // 2, 1))
        while item is not None:
            yield item
            item = self._view.itemBelow(item)

    def _on_made(self, kind: str, identifier: str, file: Path | None) -> None:
        if file is not None and (kind, identifier) in self._items:
            self._files[kind, identifier] = file
            self._show((kind, identifier))

    def _show(self, who: Who) -> None:
        item, file = self._items[who], str(self._files[who])
        if not (picture := QPixmap(file)).isNull():
            subject: Subject = item.data(0, SUBJECT)
            thumbnail = QIcon(picture)
            thumbnail.addPixmap(picture, QIcon.Mode.Selected)  # or Qt tints it
            item.setIcon(0, thumbnail)
            item.setToolTip(0, f'<img src="{html.escape(file)}">{tooltip(subject.id, subject.file)}')
