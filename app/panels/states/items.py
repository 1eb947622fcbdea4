"""The shapes of the state graph."""

import math
from collections.abc import Sequence
from itertools import pairwise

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

from ....engine.model.controller import State
from ...text import tooltip, tr
from ...theme import ACCENT, BASE, LINE, MUTED, RAISED, TEXT

BOX_HEIGHT = 26.0

_WIDEST_BOX = 170.0
_LANE = 4.0
"""Half the gap between two arrows that join the same states."""
_HEAD = 7.0


def box_width(name: str, font: QFont) -> float:
    return min(max(QFontMetricsF(font).horizontalAdvance(name) + 22, 54.0), _WIDEST_BOX)


class StateBox(QGraphicsItem):
    """Centred on its position. The initial state has a double border."""

    def __init__(self, state: State, is_initial: bool, font: QFont, parent: QGraphicsItem) -> None:
        super().__init__(parent)
        self.state, self._is_initial, self._font = state, is_initial, font
        self.share = 0.0
        """How much of the pose it gives: 1 when it is active, less in a blend."""
        self.is_current = False
        width = box_width(state.name, font)
        self.box = QRectF(-width / 2, -BOX_HEIGHT / 2, width, BOX_HEIGHT)
        plays = ", ".join(play.name for play in state.plays)
        self.setToolTip(
            tooltip(
                state.name,
                tr("The initial state") if is_initial else "",
                tr("Plays {names}", names=plays) if plays else tr("Plays nothing"),
                tr("Blends out over {seconds:g} s", seconds=state.fade.xs[-1]) if state.fade else "",
            )
        )
        self.setZValue(1)

    def light(self, share: float, is_current: bool) -> None:
        if (share, is_current) != (self.share, self.is_current):
            self.share, self.is_current = share, is_current
            self.update()

    def boundingRect(self) -> QRectF:
        return self.box.adjusted(-4, -4, 4, 4)

    def paint(
        self, painter: QPainter, option: QStyleOptionGraphicsItem, widget: QWidget | None = None
    ) -> None:
        share = min(max(self.share, 0.0), 1.0)
        outline = QColor(ACCENT if self.is_current else LINE)
        painter.setPen(QPen(outline, 1))
        if self._is_initial:
            painter.drawRoundedRect(self.box.adjusted(-3, -3, 3, 3), 8, 8)
        painter.setBrush(QColor(RAISED))
        painter.drawRoundedRect(self.box, 5, 5)
        glow = QColor(ACCENT)
        glow.setAlphaF(share)
        painter.setBrush(glow)
        painter.drawRoundedRect(self.box, 5, 5)

        font = QFont(self._font)
        font.setBold(self.is_current)
        painter.setFont(font)
        painter.setPen(QColor(BASE if share > 0.5 else TEXT))
        name = QFontMetricsF(self._font).elidedText(
            self.state.name, Qt.TextElideMode.ElideMiddle, self.box.width() - 20
        )
        painter.drawText(self.boundingRect(), Qt.AlignmentFlag.AlignCenter, name)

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
    """All the transitions from one state to another. Its tooltip gives their conditions."""

    def __init__(
        self, start: StateBox, end: StateBox, bends: Sequence[QPointF], conditions: Sequence[str]
    ) -> None:
        super().__init__(start.parentItem())
        points = _self_loop(start) if start is end else _route(start, end, bends)
        path = QPainterPath(points[0])
        for bend, following in pairwise(points[1:]):
            path.quadTo(bend, (bend + following) / 2 if following is not points[-1] else following)
        path.lineTo(points[-1])
        self._head = _arrowhead(points[-2], points[-1])
        self.setPath(path)
        self.setToolTip(tooltip(f"{start.state.name} → {end.state.name}", *conditions))
        self.setAcceptHoverEvents(True)
        self._is_lit: bool | None = None
        self.light(False)

    def light(self, is_lit: bool) -> None:
        if is_lit != self._is_lit:
            self._is_lit = is_lit
            self.setPen(QPen(QColor(ACCENT) if is_lit else QColor(MUTED).darker(135), 1.6 if is_lit else 1.1))
            self.setZValue(0.5 if is_lit else 0)

    def boundingRect(self) -> QRectF:
        return self.path().boundingRect().adjusted(-_HEAD, -_HEAD, _HEAD, _HEAD)

    def shape(self) -> QPainterPath:
        stroker = QPainterPathStroker()
        stroker.setWidth(2 * _LANE)
        return stroker.createStroke(self.path())

    def paint(
        self, painter: QPainter, option: QStyleOptionGraphicsItem, widget: QWidget | None = None
    ) -> None:
        colour = QColor(TEXT) if self.isUnderMouse() else self.pen().color()
        painter.strokePath(self.path(), QPen(colour, self.pen().widthF()))
        painter.setPen(Qt.PenStyle.NoPen)
        painter.setBrush(colour)
        painter.drawPolygon(self._head)


def _route(start: StateBox, end: StateBox, bends: Sequence[QPointF]) -> list[QPointF]:
    """Shifted to its right, so that the arrow back runs beside it."""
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
