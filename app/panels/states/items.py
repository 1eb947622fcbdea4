"""The shapes of the state graph."""

import math
from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

from PySide6.QtCore import QLineF, QPointF, QRectF, Qt
from PySide6.QtGui import (
    QColor,
    QFont,
    QFontMetricsF,
    QPainter,
    QPainterPath,
    QPainterPathStroker,
    QPen,
    QPolygonF,
)
from PySide6.QtWidgets import QGraphicsItem, QGraphicsPathItem, QStyleOptionGraphicsItem, QWidget

from ....engine.model import State
from ...text import tooltip, tr
from ...theme import theme

BOX_HEIGHT = 26.0

_WIDEST_BOX = 170.0
_LANE = 4.0
"""Half the gap between two arrows that join the same states."""
_HEAD = 7.0
_DOOR = 16.0


def box_width(name: str, font: QFont, nests: bool) -> float:
    return min(max(QFontMetricsF(font).horizontalAdvance(name) + 22, 54.0), _WIDEST_BOX) + _DOOR * nests


class StateHighlight(NamedTuple):
    """A highlight is how a state's box is lit at the playhead."""

    share: float = 0.0
    """How much of the pose it gives: 1 when it is active, less in a blend."""
    is_current: bool = False
    progress: float | None = None
    """Through its longest clip, from 0 to 1."""
    is_forced: bool = False


class StateBox(QGraphicsItem):
    """A box draws one state, centred on its position. The initial state has a double border."""

    def __init__(
        self, state: State, is_initial: bool, nests: bool, font: QFont, parent: QGraphicsItem
    ) -> None:
        super().__init__(parent)
        self.state, self._is_initial, self._font = state, is_initial, font
        self.lit = StateHighlight()
        self.is_chosen = self.is_found = self.pauses = False
        width = box_width(state.name, font, nests)
        self.box = QRectF(-width / 2, -BOX_HEIGHT / 2, width, BOX_HEIGHT)
        self.door = self.box.adjusted(width - _DOOR * nests, 0, 0, 0)
        """What to click to see the controllers that it plays. Empty without any."""
        plays = ", ".join(play.name for play in state.plays)
        self.setToolTip(
            tooltip(
                state.name,
                tr("The initial state") if is_initial else "",
                tr("Plays {names}", names=plays) if plays else tr("Plays nothing"),
                tr("Blends out over {seconds:g} s", seconds=state.fade.xs[-1]) if state.fade else "",
                tr("Click to ask why. Double-click to go there."),
            )
        )
        self.setCursor(Qt.CursorShape.PointingHandCursor)
        self.setZValue(1)

    @property
    def share(self) -> float:
        return self.lit.share

    def light(self, lit: StateHighlight) -> None:
        if lit != self.lit:
            self.lit = lit
            self.update()

    def boundingRect(self) -> QRectF:
        return self.box.adjusted(-5, -7, 5, 5)

    def paint(
        self, painter: QPainter, option: QStyleOptionGraphicsItem, widget: QWidget | None = None
    ) -> None:
        share = min(max(self.share, 0.0), 1.0)
        colour = QColor(theme.violet if self.lit.is_forced else theme.accent)
        outline = QPen(colour if self.lit.is_current else QColor(theme.line), 1)
        if self._is_initial or self.is_chosen or self.is_found:
            ring = QPen(QColor(theme.pinned if self.is_chosen else theme.green), 2)
            painter.setPen(ring if self.is_chosen or self.is_found else outline)
            painter.drawRoundedRect(self.box.adjusted(-3, -3, 3, 3), 8, 8)
        painter.setPen(outline)
        painter.setBrush(QColor(theme.raised))
        painter.drawRoundedRect(self.box, 5, 5)
        colour.setAlphaF(share if share == 1 else share * 0.6)
        painter.setBrush(colour)
        painter.drawRoundedRect(self.box, 5, 5)
        ink = QColor(theme.base if share == 1 else theme.text)
        self._paint_name(painter, ink)
        if self.lit.progress is not None:
            bar = QRectF(self.box.left() + 5, self.box.bottom() - 4.5, self.box.width() - 10, 2)
            painter.fillRect(bar, QColor(0, 0, 0, 50))
            painter.fillRect(bar.adjusted(0, 0, bar.width() * (self.lit.progress - 1), 0), ink)
        if self.lit.is_forced or 0 < share < 1:
            self._paint_tag(painter, tr("forced") if self.lit.is_forced else f"{share:.0%}")
        if self.pauses:
            painter.setPen(QPen(QColor(theme.base), 1))
            painter.setBrush(QColor(theme.error))
            painter.drawEllipse(self.box.topLeft() + QPointF(1, 1), 4.5, 4.5)

    def _paint_name(self, painter: QPainter, ink: QColor) -> None:
        font = QFont(self._font)
        font.setBold(self.lit.is_current)
        painter.setFont(font)
        painter.setPen(QPen(ink, 1.3))
        room = self.box.adjusted(0, 0, -self.door.width(), 0)
        name = QFontMetricsF(font).elidedText(self.state.name, Qt.TextElideMode.ElideMiddle, room.width() - 2)
        painter.drawText(room, Qt.AlignmentFlag.AlignCenter, name)
        if not self.door.isEmpty():
            painter.drawPolyline([self.door.center() + QPointF(*at) for at in ((-3, -4), (1, 0), (-3, 4))])

    def _paint_tag(self, painter: QPainter, text: str) -> None:
        font = QFont(self._font)
        font.setPixelSize(9)
        width = QFontMetricsF(font).horizontalAdvance(text) + 6
        tag = QRectF(self.box.right() + 3 - width, self.box.top() - 6.5, width, 11)
        painter.setPen(QPen(QColor(theme.line), 1))
        painter.setBrush(QColor(theme.base))
        painter.drawRoundedRect(tag, 3, 3)
        painter.setFont(font)
        painter.setPen(QColor(theme.text))
        painter.drawText(tag, Qt.AlignmentFlag.AlignCenter, text)

    def edge_towards(self, start: QPointF, end: QPointF) -> QPointF:
        """Where a line from `start`, inside the box, to `end` leaves it."""
        box = self.box.translated(self.pos()).adjusted(-4, -4, 4, 4)
        step = end - start
        limits = (
            ((box.right() if step.x() > 0 else box.left()) - start.x()) / step.x() if step.x() else math.inf,
            ((box.bottom() if step.y() > 0 else box.top()) - start.y()) / step.y() if step.y() else math.inf,
        )
        return start + step * min(*limits, 1.0)


class Arrow(QGraphicsPathItem):
    """An arrow stands for all transitions from one state to another, with their conditions as its tooltip."""

    def __init__(
        self, start: StateBox, end: StateBox, bends: Sequence[QPointF], conditions: Sequence[str]
    ) -> None:
        super().__init__(start.parentItem())
        self._ends = start, end
        self._head = QPolygonF()
        self.is_chosen = self.is_found = self._is_lit = False
        self.route(bends)
        self.setToolTip(tooltip(f"{start.state.name} → {end.state.name}", *conditions))
        self.setAcceptHoverEvents(True)
        self.setCursor(Qt.CursorShape.PointingHandCursor)

    def route(self, bends: Sequence[QPointF]) -> None:
        start, end = self._ends
        points = _self_loop(start) if start is end else _route(start, end, bends)
        path = QPainterPath(points[0])
        for bend, following in pairwise(points[1:]):
            path.quadTo(bend, (bend + following) / 2 if following is not points[-1] else following)
        path.lineTo(points[-1])
        self._head = _arrowhead(points[-2], points[-1])
        self.setPath(path)

    def light(self, is_lit: bool) -> None:
        if is_lit != self._is_lit:
            self._is_lit = is_lit
            self.setZValue(0.5 if is_lit else 0)
            self.update()

    def boundingRect(self) -> QRectF:
        return self.path().boundingRect().adjusted(-_HEAD, -_HEAD, _HEAD, _HEAD)

    def shape(self) -> QPainterPath:
        stroker = QPainterPathStroker()
        stroker.setWidth(2 * _LANE)
        return stroker.createStroke(self.path())

    def paint(
        self, painter: QPainter, option: QStyleOptionGraphicsItem, widget: QWidget | None = None
    ) -> None:
        plain = QColor(theme.text) if self.isUnderMouse() else QColor(theme.muted)
        marks = (self.is_chosen, theme.pinned), (self._is_lit, theme.accent), (self.is_found, theme.green)
        colour = next((QColor(ink) for is_on, ink in marks if is_on), plain)
        painter.strokePath(self.path(), QPen(colour, 1.1 if colour is plain else 1.8))
        painter.setPen(Qt.PenStyle.NoPen)
        painter.setBrush(colour)
        painter.drawPolygon(self._head)


class FoldedRow(QGraphicsItem):
    """This line stands for a controller whose card is folded, or heads those lines."""

    def __init__(self, title: str, tip: str, font: QFont, is_heading: bool = False) -> None:
        super().__init__()
        self.title, self._font, self._is_heading = title, font, is_heading
        self.state: str | None = None
        """The name of the current one, while it is playing."""
        self._rect = QRectF(0, 0, 0, QFontMetricsF(font).height() + 6)
        self.setToolTip(tip)
        self.setAcceptHoverEvents(not is_heading)
        if not is_heading:
            self.setCursor(Qt.CursorShape.PointingHandCursor)

    def set_width(self, width: float) -> None:
        self.prepareGeometryChange()
        self._rect.setWidth(width)

    def show_state(self, state: str | None) -> None:
        if state != self.state:
            self.state = state
            self.update()

    def boundingRect(self) -> QRectF:
        return QRectF(self._rect)

    def paint(
        self, painter: QPainter, option: QStyleOptionGraphicsItem, widget: QWidget | None = None
    ) -> None:
        is_raised = self._is_heading or self.isUnderMouse()
        painter.fillRect(
            self._rect.adjusted(0, 0, 0, -1), QColor(theme.raised if is_raised else theme.window)
        )
        painter.setFont(self._font)
        metrics, room = QFontMetricsF(self._font), self._rect.adjusted(6, 0, -6, 0)
        state = metrics.elidedText(self.state or "", Qt.TextElideMode.ElideMiddle, room.width() / 3)
        painter.setPen(QColor(theme.muted))
        painter.drawText(room, Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter, state)
        width = room.width() - metrics.horizontalAdvance(state) - 8
        painter.setPen(QColor(theme.text if self.state or self._is_heading else theme.muted))
        title = metrics.elidedText(self.title, Qt.TextElideMode.ElideMiddle, width)
        painter.drawText(room, Qt.AlignmentFlag.AlignVCenter, title)


def _route(start: StateBox, end: StateBox, bends: Sequence[QPointF]) -> list[QPointF]:
    """Shifted to its right, so that the arrow back runs beside it."""
    if start.pos() == end.pos():
        return _self_loop(start)
    normal = QLineF(start.pos(), end.pos()).normalVector().unitVector()
    shift = QPointF(normal.dx(), normal.dy()) * _LANE
    points = [point + shift for point in (start.pos(), *bends, end.pos())]
    return [start.edge_towards(points[0], points[1]), *points[1:-1], end.edge_towards(points[-1], points[-2])]


def _self_loop(box: StateBox) -> list[QPointF]:
    side = box.pos() + QPointF(box.box.right() + 3, 0)
    return [side + QPointF(x, y) for x, y in ((0, -6), (14, -12), (14, 12), (0, 6))]


def _arrowhead(start: QPointF, tip: QPointF) -> QPolygonF:
    back = QLineF(tip, start)
    wings = (QLineF.fromPolar(_HEAD, back.angle() + turn).p2() + tip for turn in (-24, 24))
    return QPolygonF([tip, *wings])
