"""A tree of live values, in which every line knows where it was written, and many can be changed."""

from collections.abc import Callable, Hashable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace

from PySide6.QtCore import QEvent, QPoint, QRect, QSignalBlocker, Qt, QTimer, Signal
from PySide6.QtGui import (
    QColor,
    QFontMetrics,
    QGuiApplication,
    QHelpEvent,
    QKeyEvent,
    QMouseEvent,
    QResizeEvent,
)
from PySide6.QtWidgets import QHeaderView, QMenu, QToolTip, QTreeWidget, QTreeWidgetItem, QWidget

from ....engine.diagnostics import Source
from ....engine.runtime.client import NodeKey
from ....engine.scene import Trial
from ...text import tooltip, tr
from ...theme import theme
from ...workspace import Workspace
from ..widgets import ElidedLabel, action, column, icon_button, paragraph, row
from .editing import EditableValue, FieldEditor, text_of

_SWITCH_WIDTH, _CELL_MARGINS, _WIDEST_NUMBER = 20, 10, 80
_NARROWEST_NAMES, _NARROWEST_EDITOR = 80, 72
_SURE_TO_FIT = 2
"""Characters."""


@dataclass(frozen=True)
class TableRow:
    """A row describes one line of a table, and where in the files it comes from."""

    key: Hashable
    """The same from one frame to the next."""
    cells: Sequence[str]
    """A single one spans the table."""
    place: Callable[[], Source | None] = lambda: None
    plot: str = ""
    """What to plot for it."""
    notes: Callable[[], Iterable[str]] = tuple
    """For its tooltip."""
    colour: str = ""
    """Empty for that of text."""
    is_bold: bool = False
    node: NodeKey | None = None
    """The clip or controller that its switches mute and solo."""
    children: Sequence["TableRow"] = ()
    more: Callable[[], Sequence["TableRow"]] | None = None
    """In place of `children`: it starts folded, and these are made only once it is unfolded."""
    fields: Mapping[int, EditableValue | None] = field(default_factory=dict)
    """By column: the cells that can be changed."""
    tried: Source | None = None
    """The place whose trials it is marked with."""
    trial: Trial | None = None
    """The one that it stands for, if that has no place."""


class Table(QWidget):
    """With `switches`, two last columns mute and solo. `widths` are those of the columns after the first.

    With no widths, a second column takes half of the room.
    """

    activated = Signal(object)
    """Carries a line that the user has gone to."""

    def __init__(
        self, workspace: Workspace, titles: Sequence[str], widths: Sequence[int], switches: bool = False
    ) -> None:
        super().__init__()
        self._workspace = workspace
        self._mute_column = len(titles) if switches else None
        self._shape: list[Hashable] = []
        self._places: Sequence[object] = ()
        self._items: list[QTreeWidgetItem] = []
        self._folded: set[Hashable] = set()
        self._unfolded: set[Hashable] = set()
        self._lines: Sequence[TableRow] = ()
        self._edited: tuple[Hashable, int] | None = None
        self.tree = tree = _Tree(is_halved=not widths)
        self.editor = FieldEditor(workspace, tree.viewport())
        self.mistake = paragraph()
        self.mistake.setStyleSheet(f"color: {theme.error}; padding: 2px 6px;")
        self.mistake.hide()
        tree.setHeaderLabels([*titles, *(("", "") if switches else ())])
        header = tree.header()
        header.setStretchLastSection(False)
        header.setMinimumSectionSize(_SWITCH_WIDTH)
        header.setSectionResizeMode(0, QHeaderView.ResizeMode.Fixed)
        for index, width in enumerate((*widths, *[_SWITCH_WIDTH] * 2 * switches), 1):
            header.resizeSection(index, width)
            tree.headerItem().setTextAlignment(index, Qt.AlignmentFlag.AlignRight)
        self.place_label = ElidedLabel()
        self.place_label.setStyleSheet(f"color: {theme.muted}")
        self.open_button = icon_button("file-code-outline", tr("Open in the editor"), self._open)
        self.plot_button = icon_button("chart-bell-curve", tr("Plot over the run"), self._plot)
        self.edit_button = icon_button("pencil-outline", tr("Try another value (Enter)"), self._edit_current)
        self.copy_button = icon_button("content-copy", tr("Copy the trial as JSON"), self._copy)
        self.revert_button = icon_button("backup-restore", tr("Back to the file's value"), self._revert)
        self._buttons = (
            self.edit_button,
            self.copy_button,
            self.revert_button,
            self.open_button,
            self.plot_button,
        )
        footer = row(self.place_label, *self._buttons, stretch=0)
        footer.setSpacing(0)
        footer.setContentsMargins(6, 0, 0, 0)
        self.setLayout(layout := column(tree, self.mistake, footer, stretch=0))
        layout.setSpacing(0)

        tree.currentItemChanged.connect(self._on_current)
        tree.edit_wanted.connect(self._edit_current)
        tree.released.connect(self._show_lines_soon)
        tree.verticalScrollBar().valueChanged.connect(self._place_editor)
        self.editor.judged.connect(self._show_mistake)
        self.editor.ended.connect(self._on_edited)
        workspace.loaded.opened.connect(lambda: self.editor.end())
        tree.itemClicked.connect(self._on_click)
        tree.itemDoubleClicked.connect(self._on_double_click)
        tree.itemCollapsed.connect(lambda item: self._fold(tree.lines[item], True))
        tree.itemExpanded.connect(lambda item: self._fold(tree.lines[item], False))
        tree.customContextMenuRequested.connect(self._show_menu)
        self._show_place()

    @property
    def current(self) -> TableRow | None:
        item = self.tree.currentItem()
        return None if item is None else self.tree.lines.get(item)

    def show_lines(self, lines: Sequence[TableRow]) -> None:
        """Items stay while the lines' keys do, and with them the selection and the scroll position."""
        self._lines, flat = lines, list(self._flattened(lines))
        shape = [(depth, line.key) for depth, line in flat]
        places = [line.tried and line.tried.path for _, line in flat]
        # A cell that is being clicked or changed must not move, nor come to stand for another key.
        is_in_use = self._edited or self.tree.is_pressed
        if is_in_use and (shape != self._shape or places != self._places):
            return
        self._places = places
        if shape != self._shape:
            self._shape = list(shape)
            with QSignalBlocker(self.tree):
                self._rebuild(flat)
        for item, (_, line) in zip(self._items, flat, strict=True):
            self.tree.lines[item] = line
            self._fill(item, line)
        self._show_place()

    def reveal(self, keys: Sequence[Hashable], inside: Sequence[Hashable] = ()) -> None:
        """Unfolds these lines, each inside the one before, and then `inside`. Goes to the last of `keys`."""
        if self._edited or (self.current and self.current.key in keys[-1:] and self.tree.hasFocus()):
            return  # The user is there already.
        self._unfolded.update(keys, inside)
        self._folded.difference_update(keys, inside)
        self._shape = []
        self.show_lines(self._lines)
        items = {line.key: item for item, line in self.tree.lines.items()}
        if shown := [items[key] for key in keys if key in items]:
            with QSignalBlocker(self.tree):
                self.tree.setCurrentItem(shown[-1])
            self.tree.scrollToItem(shown[-1], QTreeWidget.ScrollHint.PositionAtCenter)
            self._show_place()

    def edit(self, item: QTreeWidgetItem, index: int) -> bool:
        """Opens the editor on a cell, if that can be changed."""
        line = self.tree.lines[item]
        if (own := line.fields.get(index)) is None:
            return False
        self._edited = line.key, index
        self._place_editor()
        self.editor.begin(own)
        return True

    def _flattened(self, lines: Iterable[TableRow], depth: int = 0) -> Iterator[tuple[int, TableRow]]:
        for line in lines:
            yield depth, line
            below = line.more() if line.more and line.key in self._unfolded else line.children
            yield from self._flattened(below, depth + 1)

    def _fold(self, line: TableRow, is_folded: bool) -> None:
        (self._folded.add if is_folded else self._folded.discard)(line.key)
        if line.more:
            (self._unfolded.discard if is_folded else self._unfolded.add)(line.key)
            self._show_lines_soon()

    def _rebuild(self, flat: Sequence[tuple[int, TableRow]]) -> None:
        tree, current = self.tree, self.current
        scrolled, was = tree.verticalScrollBar().value(), tree.visualRect(tree.currentIndex())
        tree.lines.clear()
        tree.clear()
        self._items, parents = [], [tree.invisibleRootItem()]
        for depth, line in flat:
            item = QTreeWidgetItem(parents[depth])
            parents[depth + 1 :] = [item]
            tree.lines[item] = line
            self._items.append(item)
            item.setFirstColumnSpanned(len(line.cells) == 1)
            if line.more:
                item.setChildIndicatorPolicy(QTreeWidgetItem.ChildIndicatorPolicy.ShowIndicator)
            item.setExpanded(line.key in self._unfolded if line.more else line.key not in self._folded)
            font = tree.font()
            font.setBold(line.is_bold)
            for index in range(len(line.cells)):
                item.setFont(index, font)
                if index and not tree.is_halved:
                    item.setTextAlignment(index, Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter)
            if current is not None and line.key == current.key:
                tree.setCurrentItem(item)
        tree.doItemsLayout()
        tree.verticalScrollBar().setValue(scrolled)
        # A new trial is listed above the row in which it was made, which must not leave the view.
        if (now := tree.visualRect(tree.currentIndex())).isValid() and was.intersects(tree.viewport().rect()):
            tree.verticalScrollBar().setValue(scrolled + (now.top() - was.top()) // now.height())

    def _fill(self, item: QTreeWidgetItem, line: TableRow) -> None:
        is_tried = bool(self._trials_of(line))
        for index, text in enumerate(line.cells):
            item.setText(index, f"{text} •" if is_tried and not index else text)
            if index and len(text) > _SURE_TO_FIT and not self.tree.is_halved:
                self._widen(index, QFontMetrics(item.font(index)).horizontalAdvance(text) + _CELL_MARGINS)
            colour = theme.note if line.fields.get(index) else line.colour or theme.text
            item.setForeground(index, QColor(theme.violet if is_tried and not line.trial else colour))
        if self._mute_column is not None and line.node is not None:
            mixer = self._workspace.inspection.mixer
            for index, (letter, chosen) in enumerate(zip(("M", "S"), mixer, strict=True), self._mute_column):
                item.setText(index, letter)
                item.setTextAlignment(index, Qt.AlignmentFlag.AlignCenter)
                item.setForeground(index, QColor(theme.warning if line.node in chosen else theme.muted))
                item.setBackground(index, QColor(theme.line if line.node in chosen else "transparent"))

    def _widen(self, index: int, width: int) -> None:
        """A number that is cut short says nothing. Columns never shrink back, so they do not shake."""
        if self.tree.columnWidth(index) < width <= _WIDEST_NUMBER:
            self.tree.setColumnWidth(index, width)

    def _show_place(self) -> None:
        line = self.current
        place = line.place() if line else None
        self.place_label.setText(f"{place.file.name}:{place.locate()[0]}" if place else "")
        self.open_button.setEnabled(place is not None)
        self.plot_button.setEnabled(bool(line and line.plot))
        self.plot_button.setVisible(not self.tree.is_halved)
        self.edit_button.setVisible(bool(line and any(line.fields.values())))
        trials = self._trials_of(line)
        self.copy_button.setVisible(bool(trials) and line is not None and line.trial is None)
        self.revert_button.setVisible(bool(trials))

    def _trials_of(self, line: TableRow | None) -> list[Trial]:
        if line is None or line.tried is None:
            return [line.trial] if line and line.trial else []
        return self._workspace.trials.at(line.tried)

    def _on_current(self) -> None:
        self._show_place()
        if line := self.current:
            self.activated.emit(line)

    def _edit_current(self) -> None:
        if (item := self.tree.currentItem()) is not None:
            any(self.edit(item, index) for index in self.tree.lines[item].fields)

    def _place_editor(self) -> None:
        """A number keeps to its column. An expression takes the whole width."""
        tree, (key, index) = self.tree, self._edited or (None, 0)
        for item, line in (it for it in tree.lines.items() if it[1].key == key and self._edited):
            cell, own = tree.visualRect(tree.indexFromItem(item, index)), line.fields.get(index)
            is_long = self.fontMetrics().horizontalAdvance(line.cells[index]) > cell.width() - _CELL_MARGINS
            is_wide = index == 0 or (is_long and own and not isinstance(own.value, float))
            right = tree.viewport().width() - 1 if is_wide else cell.right()
            left = 0 if is_wide else min(cell.left(), right - _NARROWEST_EDITOR)
            self.editor.setGeometry(QRect(QPoint(left, cell.top() - 2), QPoint(right, cell.bottom() + 2)))

    def _show_mistake(self, text: str) -> None:
        self.mistake.setText(text)
        self.mistake.setVisible(bool(text))

    def _on_edited(self, onward: int) -> None:
        """The row stays for the next cell's edit. In play a fresh one might stand for another key."""
        (key, index), self._edited = self._edited or (None, 0), None
        for item, line in [it for it in self.tree.lines.items() if it[1].key == key]:
            if (own := line.fields.get(index)) and own.value != self.editor.value:
                fields = {**line.fields, index: own._replace(value=self.editor.value)}
                self.tree.lines[item] = replace(line, fields=fields)
                item.setText(index, text_of(self.editor.value))
            if onward:
                self.edit(item, index + onward)
        self._show_lines_soon()

    def _show_lines_soon(self) -> None:
        """Qt may still hold an item, as for a click that is on its way."""
        QTimer.singleShot(0, self, lambda: self.show_lines(self._lines))

    def _copy(self) -> None:
        self._workspace.trials.copy(self._trials_of(self.current))

    def _revert(self) -> None:
        self.editor.end()
        self._workspace.trials.remove(self._trials_of(self.current))

    def _switch_at(self, item: QTreeWidgetItem, index: int) -> Callable[[], None] | None:
        node, inspection = self.tree.lines[item].node, self._workspace.inspection
        if node is None or self._mute_column is None or index < self._mute_column:
            return None
        toggle = inspection.toggle_muted if index == self._mute_column else inspection.toggle_soloed
        return lambda: toggle(node)

    def _on_click(self, item: QTreeWidgetItem, index: int) -> None:
        if switch := self._switch_at(item, index):
            switch()
        elif len(self.tree.lines[item].cells) > 1:
            self.edit(item, index)

    def _on_double_click(self, item: QTreeWidgetItem, index: int) -> None:
        line = self.tree.lines[item]
        if line.more:
            item.setExpanded(not item.isExpanded())
        elif not self.edit(item, 0 if len(line.cells) == 1 else index):
            (self._switch_at(item, index) or self._open)()

    def _open(self) -> None:
        if place := self.current and self.current.place():
            self._workspace.source_wanted.emit(place)

    def _plot(self) -> None:
        if self.current and self.current.plot:
            self._workspace.plot_wanted.emit(self.current.plot)

    def _show_menu(self, at: QPoint) -> None:
        if (line := self.current) is None:
            return
        menu, inspection = QMenu(self), self._workspace.inspection
        menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        for button in filter(QWidget.isVisible, self._buttons):
            menu.addAction(action(menu, button.accessibleName(), button.click))
            menu.actions()[-1].setEnabled(button.isEnabled())
        if (node := line.node) is not None and self._mute_column is not None:
            muted, soloed = (node in chosen for chosen in inspection.mixer)
            menu.addAction(action(menu, tr("Mute"), lambda _: inspection.toggle_muted(node), checked=muted))
            menu.addAction(action(menu, tr("Solo"), lambda _: inspection.toggle_soloed(node), checked=soloed))
        menu.popup(self.tree.viewport().mapToGlobal(at))


class _Tree(QTreeWidget):
    edit_wanted = Signal()
    released = Signal()

    def __init__(self, is_halved: bool) -> None:
        super().__init__()
        self.is_halved, self._was_pressed = is_halved, False
        self.lines: dict[QTreeWidgetItem, TableRow] = {}
        self.setIndentation(11)
        self.setUniformRowHeights(True)
        self.setExpandsOnDoubleClick(False)
        self.setStyleSheet("QTreeView::item { padding: 0 1px; }")
        self.setContextMenuPolicy(Qt.ContextMenuPolicy.CustomContextMenu)
        self.header().sectionResized.connect(self._fit_names)

    @property
    def is_pressed(self) -> bool:
        return self._was_pressed and QGuiApplication.mouseButtons() == Qt.MouseButton.LeftButton

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self._was_pressed = True
        super().mousePressEvent(event)

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        self._was_pressed = False
        super().mouseReleaseEvent(event)
        self.released.emit()

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self._fit_names()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter, Qt.Key.Key_F2):
            self.edit_wanted.emit()
        else:
            super().keyPressEvent(event)

    def _fit_names(self) -> None:
        """They take the room that is left. Where that is too little to read them, the table scrolls."""
        header = self.header()
        if self.is_halved:
            header.resizeSection(1, self.viewport().width() // 2)
        left = self.viewport().width() - header.length() + header.sectionSize(0)
        header.resizeSection(0, max(left, header.sectionSizeHint(0), _NARROWEST_NAMES))

    def viewportEvent(self, event: QEvent) -> bool:
        """A tooltip is made when it is asked for, since finding a line means parsing its file."""
        if event.type() != QEvent.Type.ToolTip or not isinstance(event, QHelpEvent):
            return super().viewportEvent(event)
        if (item := self.itemAt(event.pos())) is not None:
            line, from_end = self.lines[item], self.columnCount() - self.columnAt(event.pos().x())
            if line.node is not None and from_end <= 2 and not self.is_halved:
                text = tooltip(tr("Mute") if from_end == 2 else tr("Solo"))
            else:
                place = line.place()
                where = f"{place.file.path}:{place.locate()[0]}" if place else ""
                text = tooltip(line.cells[0], *line.notes(), where)
            QToolTip.showText(event.globalPos(), text, self)
        return True
