"""The subjects under the headings of their kinds, as rows or as tiles."""

import bisect
import functools
import html
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from PySide6.QtCore import (
    QModelIndex,
    QPersistentModelIndex,
    QPoint,
    QRect,
    QSignalBlocker,
    QSize,
    Qt,
    Signal,
)
from PySide6.QtGui import QColor, QFont, QFontMetrics, QIcon, QPainter, QPixmap, QResizeEvent
from PySide6.QtWidgets import (
    QListView,
    QListWidget,
    QListWidgetItem,
    QStyle,
    QStyledItemDelegate,
    QStyleOptionViewItem,
)

from ....engine.scene import ActorSpec
from ...text import searchable, tooltip, tr
from ...theme import icon, theme
from ...thumbnails.supply import Who
from ..widgets import EmptyHint
from .captions import Caption, bare, row_captions, tile_captions

_TILE_PICTURE, _ROW_PICTURE, _KIND_PICTURE = 48, 30, 18
_PICTURE_FILE = Qt.ItemDataRole.UserRole + 1
_PICTURES_KEPT = 300
"""More than a wide panel shows. The others are read again when they are scrolled to."""
_NARROWEST_TILE, _TILE_LETTERS = 66, 10
_GAP = 3
_Align = Qt.AlignmentFlag


class ListedSubject(NamedTuple):
    """This is what the browser shows of a subject."""

    kind: str
    id: str
    name: str
    """In the user's language. It is empty where the packs give none."""
    english_name: str
    file: str


class SubjectGroup(NamedTuple):
    """A group is a heading and the subjects under it."""

    title: str
    icon: str
    subjects: tuple[ListedSubject, ...]


class _Section(NamedTuple):
    group: SubjectGroup
    heading: QListWidgetItem
    rows: range
    captions: list[Caption]
    """They are made when one of them is first drawn at this width."""


class SubjectList(QListWidget):
    """This shows each subject with its picture, its name and its identifier."""

    view_changed = Signal()
    """Other subjects may have come into view."""

    def __init__(self) -> None:
        super().__init__()
        self.groups: Sequence[SubjectGroup] = ()
        self.is_grid = False
        self.counts: list[int] = []
        """For each group, how many the search has found."""
        self._sections: list[_Section] = []
        self._subjects: dict[int, ListedSubject] = {}
        self._words: dict[int, str] = {}
        self._rows: dict[Who, int] = {}
        self._found: list[int] = []
        self._search, self._cell = "", QSize()
        self.setAccessibleName(tr("Subjects"))
        self.setFlow(QListView.Flow.LeftToRight)
        self.setWrapping(True)
        self.setResizeMode(QListView.ResizeMode.Adjust)
        self.setVerticalScrollMode(QListView.ScrollMode.ScrollPerPixel)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setItemDelegate(_SubjectPainter(self))
        EmptyHint(self, tr("No subject to list. Clear the search, or open a pack."))
        self.verticalScrollBar().valueChanged.connect(self.view_changed)

    def show_groups(self, groups: Sequence[SubjectGroup]) -> None:
        """The same again leave it as it is."""
        if groups == self.groups:
            return
        self.groups, self._sections, self._subjects, self._found = groups, [], {}, []
        with QSignalBlocker(self):
            self.clear()
            for group in groups:
                (heading := QListWidgetItem(self)).setFlags(Qt.ItemFlag.NoItemFlags)
                rows = range(self.count(), self.count() + len(group.subjects))
                self._sections.append(_Section(group, heading, rows, []))
                self._subjects |= zip(rows, group.subjects, strict=True)
                for subject in group.subjects:
                    QListWidgetItem(subject.name or subject.id, self).setToolTip(_tooltip(subject))
        subjects = self._subjects.items()
        self._rows = {(it.kind, it.id): row for row, it in subjects}
        self._words = {row: searchable(f"{it.name}\n{it.english_name}\n{it.id}") for row, it in subjects}
        self._found, self._cell = list(self._subjects), QSize()
        self._fit()
        self.filter(self._search)

    def show_as_grid(self, is_grid: bool) -> None:
        self.is_grid = is_grid
        self._fit()
        self.scrollTo(self.currentIndex())

    def filter(self, search: str) -> None:
        """Every word must be in the name, the English name or the identifier."""
        before, words = set(self._found), searchable(search).split()
        self._found = [row for row, text in self._words.items() if all(it in text for it in words)]
        found = set(self._found)
        for row in before ^ found:
            self.setRowHidden(row, row in before)
        self.counts = [len(found.intersection(it.rows)) for it in self._sections]
        for section, count in zip(self._sections, self.counts, strict=True):
            section.heading.setText(f"{section.group.title} ({count})")
            section.heading.setHidden(not count)
        if search != self._search:
            self._search = search
            self.scrollToTop() if words else self.scrollTo(self.currentIndex())
        self.view_changed.emit()

    def choose_best_match(self) -> None:
        """What was typed in full, or else of the first kind the shortest: `pig`, not `piglin`."""
        typed = searchable(self._search).strip()

        def distance(row: int) -> tuple[bool, int, int]:
            it = self._subjects[row]
            is_whole = typed in map(searchable, filter(None, (it.name, it.id, bare(it.id))))
            return not is_whole, self._place_of(row), len(it.id)

        if self._found:
            self.setCurrentRow(min(self._found, key=distance))
            self.setFocus()

    def mark(self, who: Who | None) -> None:
        """Makes it the current one, without picking it."""
        with QSignalBlocker(self):
            self.setCurrentRow(self._rows.get(who, -1) if who else -1)
        self.view_changed.emit()

    def subject_in(self, row: int) -> ListedSubject | None:
        return self._subjects.get(row)

    def item_of(self, who: Who) -> QListWidgetItem | None:
        return self.item(self._rows.get(who, -1))

    def actor_at(self, point: QPoint) -> ActorSpec | None:
        subject = self.subject_in(self.indexAt(point).row())
        return subject and ActorSpec(subject.id, subject.kind)

    def in_view(self, screens: int = 1) -> list[ListedSubject]:
        """From the top of the view, as far down as it shows, or as scrolling by so many screens would."""
        return [self._subjects[row] for row in self._rows_in_view(screens)]

    def group_in_view(self) -> int | None:
        """The place of the one at the top."""
        return next(map(self._place_of, self._rows_in_view(1)), None)

    def scroll_to_group(self, place: int) -> None:
        self.scrollToItem(self._sections[place].heading, QListView.ScrollHint.PositionAtTop)

    def height_for(self, groups: int) -> int:
        """What so many of the first groups need, to be seen without scrolling."""
        columns = self._room() // self._cell.width()
        lines = sum(-(-len(it.subjects) // columns) for it in self.groups[:groups])
        return lines * self._cell.height() + groups * self._heading_height()

    def show_picture(self, who: Who, file: Path) -> None:
        """The tooltip shows the file itself."""
        if item := self.item_of(who):
            item.setData(_PICTURE_FILE, str(file))
            item.setToolTip(
                f'<img src="{html.escape(str(file))}">{_tooltip(self._subjects[self._rows[who]])}'
            )

    def small_font(self) -> QFont:
        font = self.font()
        font.setPointSizeF(self.fontInfo().pointSizeF() * 0.85)
        return font

    def icon_name_in(self, row: int) -> str:
        return self._sections[self._place_of(row)].group.icon

    def caption_in(self, row: int) -> Caption:
        group, _, rows, captions = self._sections[self._place_of(row)]
        if not captions:
            named, small = [(it.name, it.id) for it in group.subjects], QFontMetrics(self.small_font())
            if self.is_grid:
                captions += tile_captions(named, small, self._cell.width() - _GAP)
            else:
                room = self._cell.width() - _ROW_PICTURE - 4 * _GAP
                captions += row_captions(named, self.fontMetrics(), small, room)
        return captions[row - rows.start]

    def resizeEvent(self, event: QResizeEvent) -> None:
        """The subject at the top stays there when the tiles wrap anew."""
        top, cell = self._rows_in_view(1)[:1], self._cell
        self._fit()
        super().resizeEvent(event)
        if top and cell != self._cell and self.verticalScrollBar().value():
            self.scrollToItem(self.item(top[0]), QListView.ScrollHint.PositionAtTop)
        self.view_changed.emit()

    def updateGeometries(self) -> None:
        """Qt would scroll by a whole row for each of the three lines of a notch of the wheel."""
        super().updateGeometries()
        self.verticalScrollBar().setSingleStep(2 * self.fontMetrics().height())

    def _rows_in_view(self, screens: int) -> list[int]:
        found, end = self._found, self.viewport().height() * screens
        first = bisect.bisect_right(found, 0, key=lambda row: self.visualItemRect(self.item(row)).bottom())
        return found[
            first : bisect.bisect_left(found, end, key=lambda row: self.visualItemRect(self.item(row)).top())
        ]

    def _place_of(self, row: int) -> int:
        return next(place for place, it in enumerate(self._sections) if row < it.rows.stop)

    def _room(self) -> int:
        """Qt wraps as if the scroll bar were always there."""
        bar = self.style().pixelMetric(QStyle.PixelMetric.PM_ScrollBarExtent)
        return max(self.maximumViewportSize().width() - bar - 2, _NARROWEST_TILE)

    def _heading_height(self) -> int:
        return self.fontMetrics().height() + 2 * _GAP

    def _fit(self) -> None:
        """Tiles share the width, and a heading or a row has it all."""
        room, metrics = self._room(), QFontMetrics(self.small_font())
        small = metrics.height()
        if self.is_grid:
            columns = max(room // max(_NARROWEST_TILE, metrics.horizontalAdvance("x" * _TILE_LETTERS)), 1)
            cell = QSize(room // columns, _TILE_PICTURE + 2 * small + 2 * _GAP)
        else:
            cell = QSize(room, max(self.fontMetrics().height() + small, _ROW_PICTURE) + 2 * _GAP)
        if cell == self._cell and all(it.heading.sizeHint().width() == room for it in self._sections):
            return
        self._cell = cell
        with QSignalBlocker(self.model()):  # The view would answer each one.
            for section in self._sections:
                section.captions.clear()
                section.heading.setSizeHint(QSize(room, self._heading_height()))
                for row in section.rows:
                    self.item(row).setSizeHint(cell)
        self.scheduleDelayedItemsLayout()
        self.view_changed.emit()


def _tooltip(subject: ListedSubject) -> str:
    return tooltip(subject.name, subject.id, subject.file)


def _small_picture(file: str, height: int) -> QIcon:
    picture = QPixmap(file)
    smooth = Qt.TransformationMode.SmoothTransformation
    return QIcon() if picture.isNull() else QIcon(picture.scaledToHeight(height, smooth))


class _SubjectPainter(QStyledItemDelegate):
    def __init__(self, view: SubjectList) -> None:
        super().__init__(view)
        self._view = view
        self._icons: dict[str, QIcon] = {}
        self._thumbnail = functools.lru_cache(_PICTURES_KEPT)(_small_picture)

    def paint(
        self, painter: QPainter, option: QStyleOptionViewItem, index: QModelIndex | QPersistentModelIndex
    ) -> None:
        view, row, cell = self._view, index.row(), option.rect
        painter.save()
        if view.subject_in(row) is None:
            painter.setPen(theme.muted)
            painter.drawText(cell.adjusted(_GAP, 0, 0, 0), _Align.AlignVCenter, index.data())
        else:
            is_selected = bool(option.state & QStyle.StateFlag.State_Selected)
            if is_selected:
                painter.fillRect(cell, QColor(theme.selected))
            self._paint_subject(painter, cell, row, is_selected)
        painter.restore()

    def _paint_subject(self, painter: QPainter, cell: QRect, row: int, is_selected: bool) -> None:
        view, small, caption = self._view, self._view.small_font(), self._view.caption_in(row)
        if view.is_grid:
            picture = QRect(cell.left(), cell.top() + _GAP, cell.width(), _TILE_PICTURE)
            words, side = cell.adjusted(0, _TILE_PICTURE + _GAP, 0, -_GAP), _Align.AlignHCenter
        else:
            picture = QRect(cell.left() + _GAP, cell.top(), _ROW_PICTURE, cell.height())
            words, side = cell.adjusted(_ROW_PICTURE + 3 * _GAP, _GAP + 1, 0, -_GAP - 1), _Align.AlignLeft
        backing = picture.adjusted(2, 0, -2, 0) if view.is_grid else picture.adjusted(0, 2, 0, -2)
        painter.fillRect(backing, QColor(theme.line))  # A black mob, or a white one, would not show.
        file, height = view.item(row).data(_PICTURE_FILE), round(_TILE_PICTURE * view.devicePixelRatioF())
        if (thumbnail := self._thumbnail(file, height) if file else QIcon()).isNull():
            name = view.icon_name_in(row)
            thumbnail = self._icons[name] = self._icons.get(name) or icon(name, theme.muted)
            picture = QStyle.alignedRect(
                view.layoutDirection(), _Align.AlignCenter, QSize(_KIND_PICTURE, _KIND_PICTURE), picture
            )
        thumbnail.paint(painter, picture)
        painter.setPen("white" if is_selected else theme.text)
        painter.setFont(small if view.is_grid else view.font())
        painter.drawText(words, side | _Align.AlignTop, caption.first)
        if caption.is_identifier and not is_selected:
            painter.setPen(theme.muted)
        painter.setFont(small)
        painter.drawText(words, side | _Align.AlignBottom, caption.second)
