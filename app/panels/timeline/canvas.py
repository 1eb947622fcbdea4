"""The time axis, the lanes under it, the playhead and the loop's range. `Ruler` adds the mouse and keys."""

from collections.abc import Sequence

from PySide6.QtCore import QPointF, QRect, QRectF, Qt, Signal
from PySide6.QtGui import QColor, QPainter, QPaintEvent, QPixmap, QPolygonF, QResizeEvent
from PySide6.QtWidgets import QAbstractScrollArea, QFrame, QScrollBar

from ...text import tr
from ...theme import theme
from ...workspace import Workspace
from .drawing import Area, round_values, tinted
from .key_editing import KeyEditing
from .lanes import Lane
from .sheet import HEADER, Sheet

OPEN_ENDED_SPAN = 10.0
SHORTEST_SPAN, LONGEST_SPAN = 0.1, 600.0
_SIDE_MARGIN = 0.015
_AXIS_HEIGHT, _TICK_LENGTH, _LEAST_TICK_GAP = 22, 4, 56
_MARKER = 6
"""Half the width of the playhead's."""


class Canvas(QAbstractScrollArea):
    """All lanes are one picture, so a moving playhead repaints next to nothing."""

    span_changed = Signal()

    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self.playhead = workspace.playhead
        self.sheet, self.editing = Sheet(), KeyEditing(workspace)
        self.scroll_bar = QScrollBar()
        self.scroll_bar.setSingleStep(Lane.height)
        self.cursor_time: float | None = None
        self._picture: QPixmap | None = None
        self.setAccessibleName(tr("Timeline"))
        self.setMinimumHeight(76)
        small = self.font()
        small.setPointSizeF(max(small.pointSizeF() * 0.9, 8.0))
        self._font = small
        self.span = 0.0, OPEN_ENDED_SPAN
        self._line = QRect()
        """Where the playhead was last shown."""
        self.setFrameShape(QFrame.Shape.NoFrame)
        self.viewport().setMouseTracking(True)
        self.viewport().setAttribute(Qt.WidgetAttribute.WA_OpaquePaintEvent)
        self.scroll_bar.valueChanged.connect(self.redraw)
        self.show_span(0.0, OPEN_ENDED_SPAN)

    def position_of(self, time: float, title: str | None = None) -> QPointF:
        """Where a time is in the widget: on the lane with that title, or else on the axis."""
        ys = [row.center().y() for lane, row in self.sheet.rows() if lane.title == title]
        return QPointF(
            float(self.sheet.area.x(time)), self.sheet.area.rect.top() / 2 if title is None else ys[0]
        )

    def time_at(self, x: float) -> float:
        rect, start, end = self.sheet.area
        return start + (x - rect.left()) / max(rect.width(), 1.0) * (end - start)

    def show_span(self, start: float, end: float) -> None:
        seconds = min(max(end - start, SHORTEST_SPAN), LONGEST_SPAN)
        self._set_span(start - seconds * _SIDE_MARGIN, start + seconds * (1 + _SIDE_MARGIN))

    def zoom(self, factor: float, pivot: float) -> None:
        start, end = self.span
        factor = min(max(factor, SHORTEST_SPAN / (end - start)), LONGEST_SPAN / (end - start))
        self._show_from(pivot - (pivot - start) * factor, (end - start) * factor)

    def slide(self, seconds: float) -> None:
        start, end = self.span
        self._show_from(start + seconds, end - start)

    def show_lanes(self, lanes: Sequence[Lane]) -> None:
        self.sheet.lanes = lanes
        self.redraw()

    def show_loop(self) -> None:
        self.viewport().update()

    def show_playhead(self) -> None:
        """Turns the page when the playhead leaves it."""
        time, (start, end) = self.playhead.time, self.span
        if not start <= time <= end:
            self.slide(time - start - (end - start) * (0.2 if self.playhead.playing else 0.5))
        before, self._line = self._line, self._around_playhead()
        for rect in (before, self._line) if before != self._line else ():
            self.viewport().update(rect)
        self.viewport().update(self._titles)
        self._update_legend()

    def show_cursor(self, time: float | None) -> None:
        self.cursor_time = time
        self._update_legend()

    def redraw(self) -> None:
        sheet, bar = self.sheet, self.scroll_bar
        rect = QRectF(
            HEADER, _AXIS_HEIGHT, max(self.width() - HEADER, 1), max(self.height() - _AXIS_HEIGHT, 1)
        )
        bar.setPageStep(int(rect.height()))
        bar.setMaximum(max(sheet.height - int(rect.height()), 0))
        bar.setEnabled(bar.maximum() > 0)
        sheet.area, sheet.scrolled, self._picture = Area(rect, *self.span), bar.value(), None
        self._line = self._around_playhead()
        self.viewport().update()

    def resizeEvent(self, event: QResizeEvent) -> None:
        self.redraw()

    def paintEvent(self, event: QPaintEvent) -> None:
        if self._picture is None or self._picture.devicePixelRatio() != self.devicePixelRatioF():
            self._picture = self._still_picture()
        sheet, time = self.sheet, self.cursor_time
        with QPainter(self.viewport()) as painter:
            painter.setFont(self._font)
            painter.drawPixmap(0, 0, self._picture)
            painter.setClipRect(self._titles)
            sheet.paint_readings(painter, self.playhead.time)
            painter.setClipRect(sheet.area.rect)
            self._paint_loop(painter)
            self._paint_playhead(painter)
            if sheet.shows_curves:
                sheet.paint_legend(painter, self.playhead.time if time is None else time, time is not None)

    @property
    def _titles(self) -> QRect:
        return QRect(0, _AXIS_HEIGHT, HEADER, self.height())

    def _around_playhead(self) -> QRect:
        return QRect(self._column(self.playhead.time) - _MARKER - 1, 0, 2 * _MARKER + 2, self.height())

    def _column(self, time: float) -> int:
        return round(float(self.sheet.area.x(time)))

    def _update_legend(self) -> None:
        if self.sheet.shows_curves:
            self.viewport().update()

    def _show_from(self, start: float, seconds: float) -> None:
        start = max(start, -seconds * _SIDE_MARGIN)
        self._set_span(start, start + seconds)

    def _set_span(self, start: float, end: float) -> None:
        is_new, self.span = (start, end) != self.span, (start, end)
        if is_new:
            self.redraw()
            self.span_changed.emit()

    def _still_picture(self) -> QPixmap:
        ratio = self.devicePixelRatioF()
        picture = QPixmap(self.size() * ratio)
        picture.setDevicePixelRatio(ratio)
        picture.fill(QColor(theme.base))
        ticks = round_values(*self.span, max(self.sheet.area.rect.width() / _LEAST_TICK_GAP, 2))
        with QPainter(picture) as painter:
            painter.setFont(self._font)
            self._paint_axis(painter, ticks)
            self.sheet.paint(painter, self.editing.selected, ticks)
        return picture

    def _paint_axis(self, painter: QPainter, ticks: Sequence[float]) -> None:
        line, top = QColor(theme.line), _AXIS_HEIGHT - _TICK_LENGTH
        painter.fillRect(HEADER, _AXIS_HEIGHT - 1, self.width(), 1, line)
        painter.setPen(QColor(theme.muted))
        for time in ticks:
            x, text = self._column(time), f"{round(time, 6):.10g}"
            painter.fillRect(x, top, 1, _TICK_LENGTH, line)
            if x + painter.fontMetrics().horizontalAdvance(text) / 2 <= self.width():
                room = QRect(x - _LEAST_TICK_GAP, 0, 2 * _LEAST_TICK_GAP, top)
                painter.drawText(room, Qt.AlignmentFlag.AlignCenter, text)

    def _paint_loop(self, painter: QPainter) -> None:
        if self.playhead.looping:
            left, right = map(self._column, self.playhead.loop_range)
            painter.fillRect(left, 0, right - left, self.height(), tinted(theme.selected, 22))
            for x in (left, right):
                painter.fillRect(x - 1, 0, 2, self.height(), QColor(theme.selected))

    def _paint_playhead(self, painter: QPainter) -> None:
        x, top, colour = self._column(self.playhead.time), _AXIS_HEIGHT, QColor(theme.accent)
        painter.fillRect(x - 1, 0, 2, self.height(), colour)
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.setPen(Qt.PenStyle.NoPen)
        painter.setBrush(colour)
        corners = QPointF(x - _MARKER, top), QPointF(x + _MARKER, top), QPointF(x, top + _MARKER + 1)
        painter.drawConvexPolygon(QPolygonF(corners))
