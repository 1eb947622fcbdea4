"""The boxes that choose an item or an entity of the open packs, by its name or its identifier."""

from collections import Counter
from collections.abc import Callable, Mapping

import numpy as np
from PySide6.QtCore import QAbstractListModel, QModelIndex, QObject, QPersistentModelIndex, Qt, Signal
from PySide6.QtGui import QIcon, QImage, QPixmap, QWheelEvent
from PySide6.QtWidgets import QComboBox, QCompleter, QLineEdit, QListView

from ...engine.project import Project
from ..text import named, searchable, tooltip

_Index = QModelIndex | QPersistentModelIndex
_Role = Qt.ItemDataRole
_ICON_PIXELS = 64
_LIST_LETTERS = 56


def item_icon(project: Project, item: str) -> QIcon:
    """Blank for an item that has none."""
    pixels = project.items.icon(item)
    rows = np.ascontiguousarray(np.zeros((1, 1, 4), np.uint8) if pixels is None else pixels)
    image = QImage(rows.data, rows.shape[1], rows.shape[0], QImage.Format.Format_RGBA8888)
    return QIcon(
        QPixmap.fromImage(image.copy().scaled(_ICON_PIXELS, _ICON_PIXELS, Qt.AspectRatioMode.KeepAspectRatio))
    )


class NameList(QAbstractListModel):
    """This lists things after an empty row. It makes an icon only when its row is drawn."""

    def __init__(
        self, names: Mapping[str, str], icon_of: Callable[[str], QIcon] | None, parent: QObject
    ) -> None:
        """`names` are by identifier, and empty where there is none."""
        super().__init__(parent)
        self.identifiers, self._names, self._icon_of = ["", *names], names, icon_of
        uses = Counter(names.values())
        self.labels = [
            "",
            *(name if name and uses[name] == 1 else named(name, it) for it, name in names.items()),
        ]
        """What a box shows of each. No two are the same."""

    def rowCount(self, parent: _Index | None = None) -> int:
        return len(self.identifiers)

    def data(self, index: _Index, role: int = _Role.DisplayRole) -> object:
        identifier = self.identifiers[index.row()]
        if role == _Role.EditRole:
            return self.labels[index.row()]
        if role == _Role.DisplayRole:
            return named(self._names.get(identifier, ""), identifier)
        return (
            self._icon_of(identifier)
            if role == _Role.DecorationRole and identifier and self._icon_of
            else None
        )


class _NameCompleter(QCompleter):
    def pathFromIndex(self, index: _Index) -> str:
        return index.data(_Role.EditRole)


class NameBox(QComboBox):
    """This box shows a name, takes a name or any identifier, and suggests those that hold what is typed."""

    chosen = Signal()

    def __init__(self, title: str, placeholder: str) -> None:
        super().__init__(editable=True, insertPolicy=QComboBox.InsertPolicy.NoInsert, maxVisibleItems=20)
        self._list, self._shown = NameList({}, None, self), ("", "")
        self.setLineEdit(line := QLineEdit(placeholderText=placeholder))
        self.line = line
        self.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.setAccessibleName(title)
        self.activated.connect(self.chosen)
        line.editingFinished.connect(self.chosen)

    def offer(self, names: Mapping[str, str], icon_of: Callable[[str], QIcon] | None = None) -> None:
        self._list = NameList(names, icon_of, self)
        self.setModel(self._list)
        self.setCompleter(completer := _NameCompleter(self._list, self.line))
        completer.setCompletionRole(_Role.DisplayRole)
        completer.setFilterMode(Qt.MatchFlag.MatchContains)
        completer.setCaseSensitivity(Qt.CaseSensitivity.CaseInsensitive)
        for view in (self.view(), completer.popup()):
            if isinstance(view, QListView):
                view.setUniformItemSizes(True)  # or it would measure, and so decode, every icon
                view.setMinimumWidth(_LIST_LETTERS * self.fontMetrics().averageCharWidth())

    @property
    def identifier(self) -> str:
        """Of what the box says. It is empty for nothing."""
        typed, listed = self.currentText().strip(), self._list
        if typed == self._shown[0]:
            return self._shown[1]
        labels = zip(listed.labels, listed.identifiers, strict=True)
        return next((it for label, it in labels if searchable(label) == searchable(typed)), typed)

    def show_identifier(self, identifier: str) -> None:
        row = self._row_of(identifier)
        self._shown = self.label_of(identifier), identifier
        self.setCurrentIndex(row)
        self.setEditText(self._shown[0])
        self.line.setCursorPosition(0)
        self.setToolTip(tooltip(identifier))

    def label_of(self, identifier: str) -> str:
        return self._list.labels[self._row_of(identifier)] or identifier

    def wheelEvent(self, event: QWheelEvent) -> None:
        """The wheel scrolls the panel, and must not change an item on its way."""
        event.ignore()

    def _row_of(self, identifier: str) -> int:
        listed = self._list.identifiers
        return next((listed.index(it) for it in (identifier, f"minecraft:{identifier}") if it in listed), 0)
