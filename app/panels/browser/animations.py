"""A subject's clips and controllers. A row plays one alone, and its button plays a clip over the entity."""

from dataclasses import replace
from typing import Any

from PySide6.QtCore import QModelIndex, QPersistentModelIndex, QPoint, QRect, QSignalBlocker, QSize, Qt
from PySide6.QtGui import QColor, QHelpEvent, QKeyEvent, QMouseEvent, QPainter
from PySide6.QtWidgets import (
    QAbstractItemView,
    QListWidget,
    QListWidgetItem,
    QStyle,
    QStyledItemDelegate,
    QStyleOptionViewItem,
    QToolTip,
)

from ....engine.project import Subject
from ....engine.runtime import play_command
from ....engine.scene import SUBJECT, ActorSpec
from ...text import searchable, tooltip, tr
from ...theme import icon, theme
from ...workspace import Workspace
from ...workspace.inspection import AnimationRef
from ..widgets import EmptyHint
from .animation_rows import AnimationRow, AnimationSummary, animation_rows, summary_of
from .captions import shortened

_Index = QModelIndex | QPersistentModelIndex
_BUTTON, _ICON, _GAP = 24, 14, 4


class AnimationList(QListWidget):
    """This lists the subject's clips, its controllers, and the add-on's other clips that fit its bones."""

    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self._workspace, self._search = workspace, ""
        self._listed: tuple[object, ...] = ()
        self.rows: dict[int, AnimationRow] = {}
        """By their place in the list. The first row, which plays the whole subject, is not among them."""
        self.marked: set[int] = set()
        """The rows of what is selected in any panel, and of the clips that have to do with it."""
        self.keeps_base_pose = False
        """For the rows that are picked from now on."""
        self._headings: dict[int, tuple[str, range]] = {}
        self._summaries: dict[int, AnimationSummary] = {}
        self.setAccessibleName(tr("Animations"))
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setIconSize(QSize(_ICON, _ICON))
        self.setUniformItemSizes(True)
        self.setItemDelegate(_AnimationPainter(self))
        EmptyHint(self, tr("No animation to list. Clear the search, or pick a subject."))
        self.currentRowChanged.connect(self._play_alone)

    def show_subject(self, subject: Subject | None) -> None:
        stage = self._workspace.stage
        project, preview = stage.project, stage.preview and stage.preview.of_actor(SUBJECT)
        groups = animation_rows(project, subject, preview) if project and subject and preview else {}
        listed = (subject.kind, subject.id, groups) if subject else ()
        self._summaries.clear()  # A save may have changed a length.
        with QSignalBlocker(self):
            if listed != self._listed:
                self._listed, self.rows, self._headings = listed, {}, {}
                self.clear()
                if subject:
                    self._list(subject.kind, groups)
            playing = stage.subject and stage.subject.animation
            places = (at for at, it in self.rows.items() if playing and playing.lower() in it.spellings)
            self.setCurrentRow(next(places, -1) if playing else 0)
        self._mark()

    def filter(self, search: str) -> None:
        self._search, words = search, searchable(search).split()
        for heading, (title, places) in self._headings.items():
            texts = {at: searchable(" ".join(self.rows[at].spellings)) for at in places}
            found = {at for at, text in texts.items() if all(it in text for it in words)}
            for at in places:
                self.setRowHidden(at, at not in found)
            self.item(heading).setText(f"{title} ({len(found)})")
            self.setRowHidden(heading, not found)

    def choose_best_match(self) -> None:
        if shown := [at for at in self.rows if not self.isRowHidden(at)]:
            typed = searchable(self._search).strip()
            names = {at: self.rows[at].title.lower() for at in shown}
            self.setCurrentRow(min(shown, key=lambda at: (typed not in names[at], len(names[at]))))
            self.setFocus()

    def reveal(self) -> QListWidgetItem | None:
        """Marks what is selected, and returns the row to bring into view. Nothing plays because of it."""
        self._mark()
        latest = self._workspace.inspection.latest
        if not isinstance(latest, AnimationRef):
            return self.item(min((at for at in self.marked if not self.isRowHidden(at)), default=-1))
        same = [at for at, it in self.rows.items() if it.id.lower() == latest.id.lower()]
        return self.item(min(same, key=lambda at: self.rows[at].short_name != latest.name, default=-1))

    def summary_in(self, place: int) -> AnimationSummary:
        """Made when the row is first drawn, since it builds the clip."""
        if place not in self._summaries:
            stage = self._workspace.stage
            assert stage.project and stage.subject
            subject = stage.project.subject(stage.subject.subject, stage.subject.kind)
            self._summaries[place] = summary_of(stage.project, subject, self.rows[place])
        return self._summaries[place]

    def button_of(self, item: QListWidgetItem) -> QRect:
        return _button_in(self.visualItemRect(item))

    def actor_at(self, point: QPoint) -> ActorSpec | None:
        """The subject in the clip of that row. None on a row's button, and on a heading."""
        place, subject = self.indexAt(point).row(), self._workspace.stage.subject
        if subject is None or (place != 0 and place not in self.rows) or self._is_on_button(point):
            return None
        return replace(subject, **self._playing(self.rows.get(place)))

    def mousePressEvent(self, event: QMouseEvent) -> None:
        at = event.position().toPoint()
        if event.button() == Qt.MouseButton.LeftButton and self._is_on_button(at):
            self._play_over(self.rows[self.indexAt(at).row()])
        else:
            super().mousePressEvent(event)

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        self.mousePressEvent(event)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        """A hand that slips after pressing a button must not pick the row."""
        if event.position().x() < self.viewport().width() - 2 * _BUTTON:
            super().mouseMoveEvent(event)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        row = self.rows.get(self.currentRow())
        if event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter) and row and row.plays_over:
            self._play_over(row)
        else:
            super().keyPressEvent(event)

    def _is_on_button(self, point: QPoint) -> bool:
        row = self.rows.get((index := self.indexAt(point)).row())
        return row is not None and row.plays_over and _button_in(self.visualRect(index)).contains(point)

    def _list(self, kind: str, groups: dict[str, list[AnimationRow]]) -> None:
        whole = {
            "entity": tr("Whole entity"),
            "attachable": tr("Whole entity"),
            "particle": tr("Whole effect"),
        }
        picture = icon("play-box-multiple" if kind in whole else "home-outline")
        QListWidgetItem(picture, whole.get(kind, tr("At rest")), self)
        for title, rows in groups.items():
            heading = QListWidgetItem(self)
            heading.setFlags(Qt.ItemFlag.NoItemFlags)
            heading.setForeground(self.palette().placeholderText())
            places = range(self.count(), self.count() + len(rows))
            self._headings[places.start - 1] = title, places
            self.rows |= zip(places, rows, strict=True)
            self.addItems([it.title for it in rows])
        self.filter(self._search)

    def _mark(self) -> None:
        inspection = self._workspace.inspection
        chosen = {node.clip.id.lower() for node in inspection.related_clips()}
        if isinstance(inspection.latest, AnimationRef) and not inspection.latest.is_on_server:
            chosen.add(inspection.latest.id.lower())
        self.marked = {at for at, it in self.rows.items() if it.id.lower() in chosen}
        self.viewport().update()

    def _playing(self, row: AnimationRow | None) -> dict[str, Any]:
        """The fields of an actor that plays a row. A model has no base pose."""
        subject = self._workspace.stage.subject
        has_base = bool(row and subject and subject.kind != "model")
        return {"animation": row and row.name, "base_pose": has_base and self.keeps_base_pose}

    def _play_alone(self, place: int) -> None:
        workspace, row = self._workspace, self.rows.get(place)
        if place >= 0 and workspace.stage.subject:
            workspace.show(workspace.inputs.edits.current.changed(**self._playing(row)))
            if row:
                workspace.inspection.select(AnimationRef(row.short_name, row.id))

    def _play_over(self, row: AnimationRow) -> None:
        self._workspace.inputs.fire(play_command(row.id), SUBJECT)


class _AnimationPainter(QStyledItemDelegate):
    def __init__(self, view: AnimationList) -> None:
        super().__init__(view)
        self._view, self._play = view, icon("play-circle-outline", theme.pinned)
        self._labels: tuple[object, dict[str, str]] = None, {}

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: _Index) -> None:
        view, place, cell = self._view, index.row(), option.rect
        if (row := view.rows.get(place)) is None:
            super().paint(painter, option, index)
            return
        summary, is_selected = view.summary_in(place), bool(option.state & QStyle.StateFlag.State_Selected)
        painter.save()
        if is_selected or place in view.marked:
            painter.fillRect(cell, QColor(theme.selected if is_selected else theme.raised))
        if place in view.marked:
            painter.fillRect(cell.left(), cell.top(), 3, cell.height(), QColor(theme.accent))
        if row.plays_over:
            mode = self._play.Mode.Selected if is_selected else self._play.Mode.Normal
            self._play.paint(painter, _button_in(cell).adjusted(4, 0, -4, 0), mode=mode)
        words = cell.adjusted(3 * _GAP, 0, -_BUTTON if row.plays_over else -_GAP, 0)
        painter.setPen(
            colour := "white" if is_selected else theme.error if summary.is_missing else theme.muted
        )
        if summary.icon:
            icon(summary.icon, colour).paint(painter, words.adjusted(words.width() - _ICON, 0, 0, 0))
            words.adjust(0, 0, -_ICON - _GAP, 0)
        painter.drawText(words, Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter, summary.brief)
        painter.setPen("white" if is_selected else theme.text)
        fits = option.fontMetrics.horizontalAdvance(f"{row.title} {summary.brief}") <= words.width()
        title = row.title if fits else self._label(row.title, cell.width())
        painter.drawText(words, Qt.AlignmentFlag.AlignVCenter, title)
        painter.restore()

    def helpEvent(
        self, event: QHelpEvent, view: QAbstractItemView, option: QStyleOptionViewItem, index: _Index
    ) -> bool:
        if (row := self._view.rows.get(index.row())) is None:
            return super().helpEvent(event, view, option, index)
        advice = tr("The button at the right, or Enter, plays it over the running entity.")
        lines = row.title, row.id, *self._view.summary_in(index.row()).sentences, advice * row.plays_over
        QToolTip.showText(event.globalPos(), tooltip(*dict.fromkeys(lines)), view)
        return True

    def _label(self, title: str, width: int) -> str:
        view, metrics = self._view, self._view.fontMetrics()
        if self._labels[0] != (width, view.rows):
            room = (
                width
                - _BUTTON
                - _ICON
                - 5 * _GAP
                - metrics.horizontalAdvance(tr("{seconds:.2f} s", seconds=10))
            )
            self._labels = (
                (width, view.rows),
                shortened((it.title for it in view.rows.values()), metrics, room),
            )
        return self._labels[1][title]


def _button_in(row: QRect) -> QRect:
    return row.adjusted(row.width() - _BUTTON, 0, 0, 0)
