"""The subjects as tiles. The list stays the one owner of what is listed, found and chosen."""

from collections.abc import Sequence

from PySide6.QtCore import QSignalBlocker, QSize, Qt
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QListView, QListWidget, QListWidgetItem, QTreeWidget, QTreeWidgetItem

from ...text import tr
from ..widgets import EmptyHint

_PICTURE, _SIDE_ROOM = 80, 14


class SubjectGrid(QListWidget):
    def __init__(self, tree: QTreeWidget) -> None:
        super().__init__()
        self._rows: Sequence[QTreeWidgetItem] = ()
        self._tiles: dict[int, QListWidgetItem] = {}
        """By the `id` of a row."""
        self._headings: list[QListWidgetItem] = []
        self._tree = tree
        self.setAccessibleName(tr("Subjects"))
        self.setViewMode(QListView.ViewMode.IconMode)
        self.setMovement(QListView.Movement.Static)
        self.setResizeMode(QListView.ResizeMode.Adjust)
        self.setIconSize(QSize(_PICTURE, _PICTURE))
        self.setTextElideMode(Qt.TextElideMode.ElideMiddle)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self._tile_size = QSize(_PICTURE + _SIDE_ROOM, _PICTURE + self.fontMetrics().height() + 8)
        EmptyHint(self, tr("No subject to list. Clear the search, or open a pack."))
        self.currentRowChanged.connect(self._on_picked)
        tree.itemChanged.connect(self._copy)

    def show_rows(self, rows: Sequence[QTreeWidgetItem]) -> None:
        """The row of a kind becomes a heading. The same rows again leave it as it is scrolled."""
        if list(map(id, rows)) == list(self._tiles):
            return
        with QSignalBlocker(self):
            self.clear()
            self._rows, self._tiles, self._headings = rows, {}, []
            for row in rows:
                self._tiles[id(row)] = self._add_tile(row.text(0)) if row.parent() else self._add_heading(row)
                self._copy(row)
        self._fit_headings()
        self.show_current()

    def show_current(self) -> None:
        with QSignalBlocker(self):
            tile = self._tiles.get(id(self._tree.currentItem()))
            self.setCurrentRow(self.row(tile) if tile else -1)

    def rows_from_top(self) -> Sequence[QTreeWidgetItem]:
        """Those in view, and all after them."""
        seen = (at for at in range(self.count()) if self.visualItemRect(self.item(at)).bottom() > 0)
        return self._rows[next(seen, 0) :]

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self._fit_headings()

    def _add_tile(self, name: str) -> QListWidgetItem:
        tile = QListWidgetItem(name.removeprefix("geometry.").rpartition("/")[2].split(":", 1)[-1], self)
        tile.setData(Qt.ItemDataRole.AccessibleTextRole, name)
        tile.setSizeHint(self._tile_size)
        return tile

    def _add_heading(self, row: QTreeWidgetItem) -> QListWidgetItem:
        self._headings.append(heading := QListWidgetItem(row.text(0), self))
        heading.setFlags(Qt.ItemFlag.NoItemFlags)
        heading.setForeground(row.foreground(0))
        heading.setTextAlignment(Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignVCenter)
        return heading

    def _fit_headings(self) -> None:
        """One that is as wide as the view has a line to itself."""
        for heading in self._headings:
            heading.setSizeHint(QSize(self.viewport().width(), self.fontMetrics().height() + 8))

    def _copy(self, row: QTreeWidgetItem) -> None:
        if tile := self._tiles.get(id(row)):
            tile.setIcon(row.icon(0))
            tile.setToolTip(row.toolTip(0))

    def _on_picked(self, place: int) -> None:
        if place >= 0:
            self._tree.setCurrentItem(self._rows[place])
