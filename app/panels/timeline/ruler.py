"""The time axis with its marks, the playhead and the loop's range."""

from collections.abc import Sequence
from typing import Any

import pyqtgraph
from PySide6.QtCore import QPointF, Qt
from PySide6.QtGui import QColor, QMouseEvent, QWheelEvent

from ....engine.runtime.tick import STEPS_PER_SECOND
from ...text import tr
from ...theme import ACCENT, BASE, LINE, MUTED, SELECTED
from ...workspace.playhead import Playhead
from .marks import MarkRow

pg: Any = pyqtgraph

OPEN_ENDED_SPAN = 10.0
_SHORTEST_SPAN, _LONGEST_SPAN = 0.1, 7200.0
_SIDE_MARGIN = 0.015
_GRIP_PIXELS = 6


class Ruler(pg.PlotWidget):
    """Left-drag scrubs (with Ctrl, between frames too), right-drag pans, and Ctrl with the wheel zooms."""

    def __init__(self, playhead: Playhead) -> None:
        super().__init__(background=BASE, enableMenu=False)
        self._playhead = playhead
        self._rows: Sequence[MarkRow] = ()
        self._grabbed = QPointF()
        self._held_end: int | None = None
        self.setAccessibleName(tr("Timeline"))
        self.setMinimumHeight(76)
        self.setContextMenuPolicy(Qt.ContextMenuPolicy.PreventContextMenu)

        plot = self.getPlotItem()
        self._box = plot.getViewBox()
        plot.hideButtons()
        plot.hideAxis("bottom")
        plot.showAxis("top")
        self._box.disableAutoRange()
        self._box.invertY(True)
        for side in ("top", "left"):
            plot.getAxis(side).setPen(LINE)
            plot.getAxis(side).setTextPen(MUTED)
        plot.getAxis("left").setStyle(tickLength=0)
        plot.getAxis("top").setStyle(maxTickLevel=1, tickLength=-5)

        tint = QColor(SELECTED)
        tint.setAlpha(45)
        self._loop = pg.LinearRegionItem(brush=tint, pen=pg.mkPen(SELECTED, width=2), movable=False)
        self._marks = pg.ScatterPlotItem(pen=None, size=9)
        self._line = pg.InfiniteLine(pen=pg.mkPen(ACCENT, width=2))
        self._line.addMarker("^", 0.0, 11)
        for item in (self._loop, self._marks, self._line):
            plot.addItem(item)
        self.show_span(0.0, OPEN_ENDED_SPAN)

    @property
    def span(self) -> tuple[float, float]:
        start, end = self._box.viewRange()[0]
        return start, end

    def position_of(self, time: float) -> QPointF:
        """Where a time is in the widget, on the first row."""
        return QPointF(self.mapFromScene(self._box.mapViewToScene(QPointF(time, 0))))

    def show_span(self, start: float, end: float) -> None:
        self._box.setXRange(start, end, padding=_SIDE_MARGIN)

    def show_marks(self, rows: Sequence[MarkRow]) -> None:
        if rows == self._rows:
            return
        if [row.title for row in rows] != [row.title for row in self._rows]:
            self.getPlotItem().getAxis("left").setTicks(
                [[(place, row.title) for place, row in enumerate(rows)]]
            )
            self._box.setYRange(-0.6, len(rows) - 0.4, padding=0)
        self._rows = rows
        self._marks.clear()
        self.viewport().update()  # clearing does not repaint
        for place, row in enumerate(rows):
            if row.times:
                self._marks.addPoints(
                    x=row.times, y=[place] * len(row.times), brush=row.colour, symbol=row.symbol
                )

    def show_loop(self) -> None:
        self._loop.setVisible(self._playhead.looping)
        self._loop.setRegion(self._playhead.loop_range)

    def show_playhead(self) -> None:
        """Turns the page when the playhead leaves it."""
        time, (start, end) = self._playhead.time, self.span
        self._line.setPos(time)
        if not start <= time <= end:
            self._slide(time - start - (end - start) * (0.2 if self._playhead.playing else 0.5))

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self._grabbed = event.position()
        if event.button() == Qt.MouseButton.LeftButton:
            self._held_end = self._loop_end_at(event.position())
            if self._held_end is None:
                self._playhead.set_playing(False)
                self._playhead.seek(self._time_at(event))

    mouseDoubleClickEvent = mousePressEvent

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        moved, self._grabbed = event.position() - self._grabbed, event.position()
        if event.buttons() & (Qt.MouseButton.RightButton | Qt.MouseButton.MiddleButton):
            self._slide(-moved.x() * self._box.viewPixelSize()[0])
        elif not event.buttons() & Qt.MouseButton.LeftButton:
            on_end = self._loop_end_at(event.position()) is not None
            self.viewport().setCursor(Qt.CursorShape.SizeHorCursor if on_end else Qt.CursorShape.ArrowCursor)
        elif self._held_end is None:
            self._playhead.seek(self._time_at(event))
        else:
            ends = list(self._playhead.loop_range)
            ends[self._held_end] = self._time_at(event)
            self._playhead.set_loop_range(min(ends[0], ends[1] - 1 / STEPS_PER_SECOND), ends[1])

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        self._held_end = None

    def wheelEvent(self, event: QWheelEvent) -> None:
        notches = (event.angleDelta().y() or event.angleDelta().x()) / 120
        start, end = self.span
        if event.modifiers() & Qt.KeyboardModifier.ControlModifier:
            factor = min(max(0.8**notches, _SHORTEST_SPAN / (end - start)), _LONGEST_SPAN / (end - start))
            pivot = self._box.mapSceneToView(self.mapToScene(event.position().toPoint())).x()
            self._box.setXRange(pivot - (pivot - start) * factor, pivot + (end - pivot) * factor, padding=0)
            notches = 0
        self._slide(-notches * (end - start) / 10)

    def _slide(self, seconds: float) -> None:
        start, end = self.span
        seconds = max(seconds, -start - (end - start) * _SIDE_MARGIN)
        self._box.setXRange(start + seconds, end + seconds, padding=0)

    def _time_at(self, event: QMouseEvent) -> float:
        start, end = self.span
        time = self._box.mapSceneToView(self.mapToScene(event.position().toPoint())).x()
        if not event.modifiers() & Qt.KeyboardModifier.ControlModifier:
            time = round(time * STEPS_PER_SECOND) / STEPS_PER_SECOND
        return min(max(time, start, 0.0), end)

    def _loop_end_at(self, position: QPointF) -> int | None:
        """Its ends are gripped below the axis, so that the axis itself always scrubs."""
        below_axis = position.y() > self._box.sceneBoundingRect().top()
        for end in (1, 0) if self._playhead.looping and below_axis else ():
            if abs(self.position_of(self._playhead.loop_range[end]).x() - position.x()) <= _GRIP_PIXELS:
                return end
        return None
