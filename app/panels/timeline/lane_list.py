"""Where the lanes lie, which are selected, and how they are painted: as rows, or as curves."""

import functools
from collections.abc import Collection, Hashable, Iterator, Sequence

import numpy as np
from PySide6.QtCore import QLineF, QPointF, QRectF, QSize
from PySide6.QtGui import QColor, QPainter, QPixmap

from ....engine.runtime.inputs import KeyPlace
from ...text import tr
from ...theme import icon, theme
from .drawing import Area, PlottedCurve, draw_line, draw_marks, draw_text, limits, round_values, tinted
from .lanes import Lane
from .lanes.lane import KeyLane, number

REMOVER = 18
_NUMBER, _LEGEND, _CURVE_MARGIN = 84, 22, 7


class LaneList:
    """This list stacks the lanes, knows which are selected, and paints them as rows or as curves."""

    def __init__(self) -> None:
        self.lanes: Sequence[Lane] = ()
        self.selected: set[Hashable] = set()
        """The keys of lanes."""
        self.shows_curves = False
        self.is_complete = False
        """The part of the run that is in view has been played, so no more lanes will come."""
        self.scrolled = 0
        self.area = Area(QRectF(), 0.0, 1.0)
        """Right of the titles, below the axis."""
        self._curves: list[PlottedCurve] = []

    @property
    def header(self) -> float:
        """Pixels for the titles."""
        return self.area.rect.left()

    @property
    def height(self) -> int:
        return sum(lane.height for lane in self.lanes)

    def rows(self) -> Iterator[tuple[Lane, QRectF]]:
        """The lanes in view, each with its room right of the titles."""
        rect = self.area.rect
        top = rect.top() - self.scrolled
        for lane in self.lanes:
            if rect.top() - lane.height < top < rect.bottom():
                yield lane, QRectF(rect.left(), top, rect.width(), lane.height)
            top += lane.height

    def lane_at(self, point: QPointF) -> Lane | None:
        """In the curve view, only its title stands for a lane."""
        if point.y() < self.area.rect.top() or (self.shows_curves and point.x() >= self.header):
            return None
        return next((lane for lane, rect in self.rows() if rect.top() <= point.y() < rect.bottom()), None)

    def curved_lanes(self) -> list[Lane]:
        """The selected ones, or else the plots, or else the first channel, or else any that has a curve."""
        lanes = self.lanes
        return (
            [it for it in lanes if it.key in self.selected]
            or [it for it in lanes if it.is_plot]
            or [it for it in lanes if it.probes][:1]
            or [it for it in lanes if it.curves()][:1]
        )

    def paint(self, painter: QPainter, keys: Collection[KeyPlace], grid: Sequence[float]) -> None:
        """All that stays as it is while the playhead moves. `grid` holds times."""
        rect = self.area.rect
        header = QRectF(0, rect.top(), self.header, rect.height())
        painter.fillRect(header, QColor(theme.window))
        painter.setClipRect(header.united(rect))
        lit = {lane.key for lane in self.curved_lanes()} if self.shows_curves else self.selected
        for lane, row in self.rows():
            self._paint_title(painter, lane, row, lane.key in lit)
        painter.setClipRect(rect)
        for x in self.area.x(grid).round().tolist():
            painter.fillRect(QRectF(x, rect.top(), 1, rect.height()), tinted(theme.line, 70))
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        if self.shows_curves:
            self._paint_curves(painter)
            return
        if self.is_complete and not self.lanes:
            words = tr("No animation plays here. Pick another subject, or one of its animations.")
            draw_text(painter, rect.adjusted(24, 0, 0, 0), words, theme.muted)
        for lane, row in self.rows():
            lane.paint(painter, self.area._replace(rect=row))
            if isinstance(lane, KeyLane) and (times := [it.time for it in keys if it.name == lane.name]):
                draw_marks(painter, self.area.x(times), row.center().y(), theme.accent, size=6.5)

    def paint_readings(self, painter: QPainter, time: float) -> None:
        """Beside each title, the lane's value."""
        for lane, row in self.rows():
            right = self.header - (REMOVER if lane.remove else 6)
            room = QRectF(right - self._reading_width, row.top(), self._reading_width, row.height())
            if lane.height > Lane.height:
                room = QRectF(24, row.top() + Lane.height, self.header - 30, Lane.height)
            draw_text(painter, room, lane.reading(time), theme.muted, right=True)

    def legend(self, time: float) -> list[tuple[str, str]]:
        """The value of each curve, and its colour."""
        return [(f"{it.name} = {number(it.at(time)) or '—'}", it.colour) for it in self._curves]

    def paint_legend(self, painter: QPainter, time: float, under_cursor: bool) -> None:
        rect = self.area.rect
        if under_cursor:
            painter.fillRect(
                QRectF(round(float(self.area.x(time))), rect.top(), 1, rect.height()), QColor(theme.muted)
            )
        entries = [(tr("{time:.3f} s", time=time), theme.text), *self.legend(time)]
        # Room is kept for the longest number, so that the entries stand still.
        metrics, left = painter.fontMetrics(), rect.left() + 16
        widths = [
            metrics.horizontalAdvance(text) + _NUMBER for text in ("", *(it.name for it in self._curves))
        ]
        squeeze = min((rect.right() - left) / sum(widths), 1.0)
        for (text, colour), width in zip(entries, widths, strict=True):
            draw_text(
                painter, QRectF(left, rect.top(), width * squeeze - 4, _LEGEND - 5), text, colour, middle=True
            )
            left += width * squeeze

    @property
    def _reading_width(self) -> float:
        return self.header * 0.3

    def _paint_title(self, painter: QPainter, lane: Lane, row: QRectF, is_lit: bool) -> None:
        whole = QRectF(0, row.top(), self.header if self.shows_curves else row.right(), row.height())
        if lane.toggle:
            painter.fillRect(whole, QColor(theme.raised))
        if is_lit:
            painter.fillRect(whole, tinted(theme.selected, 35))
            painter.fillRect(QRectF(0, row.top(), self.header, row.height()), tinted(theme.selected, 90))
        painter.fillRect(QRectF(0, row.bottom() - 1, whole.width(), 1), tinted(theme.line, 70))
        ratio = painter.device().devicePixelRatioF()
        painter.drawPixmap(QPointF(5, row.top() + 3), _picture(lane.icon, lane.colour, ratio))
        room = self.header - 28 - (REMOVER if lane.remove else 0)
        if lane.height == Lane.height and type(lane).reading is not Lane.reading:
            room -= self._reading_width
        draw_text(painter, QRectF(24, row.top(), room, Lane.height), lane.title, theme.text, middle=True)
        if lane.remove:
            painter.drawPixmap(
                QPointF(self.header - REMOVER + 2, row.top() + 3), _picture("close", theme.muted, ratio)
            )

    def _paint_curves(self, painter: QPainter) -> None:
        rect = self.area.rect.adjusted(0, _LEGEND, 0, 0)
        area = self.area._replace(rect=rect)
        self._curves = _told_apart([curve for lane in self.curved_lanes() for curve in lane.curves()])
        if not self._curves:
            draw_text(
                painter, rect.adjusted(20, 0, 0, 0), tr("Select a channel, clip, input or plot."), theme.muted
            )
            return
        low, high = limits(*(curve.within(area) for curve in self._curves))
        for value in round_values(low, high, max(rect.height() / 24, 2)):
            y = round(float(area.y(value, low, high, _CURVE_MARGIN))) + 0.5
            painter.setPen(tinted(theme.line, 110 if value else 255))
            painter.drawLine(QLineF(rect.left(), y, rect.right(), y))
            draw_text(painter, QRectF(rect.left() + 16, y - 13, 80, 13), number(value), theme.muted)
        for curve in self._curves:
            ys = area.y(curve.values, low, high, _CURVE_MARGIN)
            draw_line(painter, area.x(curve.times), ys, curve.colour)
            marked = np.asarray(curve.marked, float)
            draw_marks(painter, area.x(marked), np.interp(marked, curve.times, ys), curve.colour, size=3.5)


def _told_apart(curves: list[PlottedCurve]) -> list[PlottedCurve]:
    """A colour that is taken gives way to one that is not."""
    taken: list[str] = []
    for curve in curves:
        taken.append(next((it for it in (curve.colour, *theme.curves) if it not in taken), curve.colour))
    return [curve._replace(colour=colour) for curve, colour in zip(curves, taken, strict=True)]


@functools.cache
def _picture(name: str, colour: str, ratio: float) -> QPixmap:
    return icon(name, colour).pixmap(QSize(14, 14), ratio)
