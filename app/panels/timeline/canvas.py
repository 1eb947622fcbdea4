"""The time axis, the lanes under it, the playhead and the loop's range. `Ruler` adds the mouse and keys."""

import math
from collections.abc import Callable, Hashable, Sequence
from typing import Any

import pyqtgraph
from PySide6.QtCore import QPointF, QRectF, Qt, Signal
from PySide6.QtGui import QColor, QPainter, QPixmap
from PySide6.QtWidgets import QGraphicsItem, QScrollBar

from ...text import tr
from ...theme import theme
from ...workspace import Workspace
from .drawing import Area, tinted
from .key_editing import KeyEditing
from .lane_list import LaneList
from .lanes import Lane

pg: Any = pyqtgraph

OPEN_ENDED_SPAN = 10.0
SHORTEST_SPAN, LONGEST_SPAN = 0.1, 600.0
_SIDE_MARGIN = 0.015
_NARROWEST_HEADER, _WIDEST_HEADER = 150, 340


class _Layer(QGraphicsItem):
    """A rectangle of the view that a function paints."""

    def __init__(self, paint: Callable[[QPainter], None], depth: float) -> None:
        super().__init__()
        self._paint, self._rect = paint, QRectF()
        self.setZValue(depth)

    def place(self, rect: QRectF) -> None:
        if rect != self._rect:
            self.prepareGeometryChange()
            self._rect = rect
        self.update()

    def boundingRect(self) -> QRectF:
        return self._rect

    def paint(self, painter: QPainter, option: object, widget: object = None) -> None:
        painter.setClipRect(self._rect, Qt.ClipOperation.IntersectClip)
        self._paint(painter)


class Canvas(pg.PlotWidget):
    """The canvas paints all lanes as one picture, so a moving playhead repaints next to nothing."""

    span_changed = Signal()

    def __init__(self, workspace: Workspace) -> None:
        super().__init__(background=theme.base, enableMenu=False)
        self.playhead = workspace.playhead
        self.sheet, self.editing = LaneList(), KeyEditing(workspace)
        self.scroll_bar = QScrollBar()
        self.scroll_bar.setSingleStep(Lane.height)
        self.cursor_time: float | None = None
        self._picture: QPixmap | None = None
        self.setAccessibleName(tr("Timeline"))
        self.setMinimumHeight(62)
        small = self.font()
        small.setPointSizeF(max(small.pointSizeF() * 0.9, 8.0))
        self._font = small

        plot = self.getPlotItem()
        self._box = plot.getViewBox()
        plot.hideButtons()
        plot.hideAxis("bottom")
        plot.hideAxis("left")
        plot.showAxis("top")
        self._box.disableAutoRange()
        self._box.invertY(True)
        self._axis = axis = plot.getAxis("top")
        axis.setPen(theme.line)
        axis.setTextPen(theme.muted)
        axis.setHeight(22)
        axis.setStyle(maxTickLevel=1, tickLength=-4, tickFont=small)

        self._loop = pg.LinearRegionItem(
            brush=tinted(theme.selected, 22), pen=pg.mkPen(theme.selected, width=2), movable=False
        )
        self._line = pg.InfiniteLine(pen=pg.mkPen(theme.accent, width=2))
        self._line.addMarker("^", 0.0, 11)
        plot.addItem(self._loop)
        plot.addItem(self._line)
        self._lanes = _Layer(self._paint_lanes, -1)
        self._readings, self._legend = _Layer(self._paint_readings, 1), _Layer(self._paint_legend, 1)
        for layer in (self._lanes, self._readings, self._legend):
            self.scene().addItem(layer)

        self._box.geometryChanged.connect(self.redraw)
        self._box.sigXRangeChanged.connect(self._on_span)
        self.scroll_bar.valueChanged.connect(self.redraw)
        self.show_span(0.0, OPEN_ENDED_SPAN)

    @property
    def span(self) -> tuple[float, float]:
        start, end = self._box.viewRange()[0]
        return start, end

    def fit_header(self, width: int) -> None:
        """The titles get a third of it."""
        header = min(max(width // 3, _NARROWEST_HEADER), _WIDEST_HEADER)
        self.getPlotItem().layout.setContentsMargins(header, 0, 0, 0)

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
        self._box.setXRange(
            start, start + min(max(end - start, SHORTEST_SPAN), LONGEST_SPAN), padding=_SIDE_MARGIN
        )

    def zoom(self, factor: float, pivot: float) -> None:
        start, end = self.span
        factor = min(max(factor, SHORTEST_SPAN / (end - start)), LONGEST_SPAN / (end - start))
        self._show_from(pivot - (pivot - start) * factor, (end - start) * factor)

    def slide(self, seconds: float) -> None:
        start, end = self.span
        self._show_from(start + seconds, end - start)

    def show_lanes(self, lanes: Sequence[Lane]) -> None:
        """A selected lane that was in view stays so, wherever it has moved."""
        sheet = self.sheet
        watched = next((it.key for it, _ in sheet.rows() if it.key in sheet.selected), None)
        has_moved = [it.key for it in lanes] != [it.key for it in sheet.lanes]
        sheet.lanes = lanes
        self.redraw()
        if has_moved and watched is not None:
            self.reveal(watched)

    def reveal(self, key: Hashable) -> None:
        """Scroll as little as brings that lane into view."""
        top = 0
        for lane in self.sheet.lanes:
            if lane.key == key:
                least = (
                    math.ceil((top + lane.height - self.sheet.area.rect.height()) / Lane.height) * Lane.height
                )
                self.scroll_bar.setValue(round(min(max(self.scroll_bar.value(), least), top)))
            top += lane.height
        self.redraw()

    def show_loop(self) -> None:
        self._loop.setVisible(self.playhead.looping)
        self._loop.setRegion(self.playhead.loop_range)

    def show_playhead(self) -> None:
        """Turns the page when the playhead leaves it."""
        time, (start, end) = self.playhead.time, self.span
        self._line.setPos(time)
        if not start <= time <= end:
            self.slide(time - start - (end - start) * (0.2 if self.playhead.playing else 0.5))
        self._readings.update()
        self._legend.update()

    def show_cursor(self, time: float | None) -> None:
        self.cursor_time = time
        self._legend.update()

    def redraw(self) -> None:
        rect, sheet, bar = self._box.mapRectToScene(self._box.rect()), self.sheet, self.scroll_bar
        bar.setPageStep(int(rect.height()))
        bar.setMaximum(max(sheet.height - int(rect.height()), 0))
        bar.setEnabled(bar.maximum() > 0)
        sheet.area, sheet.scrolled, self._picture = Area(rect, *self.span), bar.value(), None
        self._lanes.place(QRectF(0, 0, rect.right(), rect.bottom()))
        self._readings.place(QRectF(0, rect.top(), sheet.header, rect.height()))
        self._legend.place(rect)
        self._legend.setVisible(sheet.shows_curves)

    def _show_from(self, start: float, seconds: float) -> None:
        start = max(start, -seconds * _SIDE_MARGIN)
        self._box.setXRange(start, start + seconds, padding=0)

    def _on_span(self) -> None:
        self.redraw()
        self.span_changed.emit()

    def _paint_lanes(self, painter: QPainter) -> None:
        if self._picture is None:
            ratio = self.devicePixelRatioF()
            self._picture = picture = QPixmap((self._lanes.boundingRect().size() * ratio).toSize())
            picture.setDevicePixelRatio(ratio)
            picture.fill(QColor(theme.base))
            levels = self._axis.tickValues(*self.span, max(self.sheet.area.rect.width(), 1.0))
            with QPainter(picture) as own:
                own.setFont(self._font)
                self.sheet.paint(own, self.editing.selected, [it for _, times in levels[:2] for it in times])
        painter.drawPixmap(0, 0, self._picture)

    def _paint_readings(self, painter: QPainter) -> None:
        painter.setFont(self._font)
        self.sheet.paint_readings(painter, self.playhead.time)

    def _paint_legend(self, painter: QPainter) -> None:
        painter.setFont(self._font)
        time = self.cursor_time
        self.sheet.paint_legend(painter, self.playhead.time if time is None else time, time is not None)
