"""One controller: a titled card with its states and arrows."""

from collections import defaultdict

from PySide6.QtCore import QPointF, Qt
from PySide6.QtGui import QColor, QFont, QFontMetricsF, QPen
from PySide6.QtWidgets import QGraphicsRectItem, QGraphicsSimpleTextItem

from ....engine.runtime.layers import ControllerLayer
from ....engine.runtime.nodes import ControllerNode
from ...text import tooltip
from ...theme import MUTED, WINDOW
from .items import BOX_HEIGHT, Arrow, StateBox, box_width
from .layout import Edge, Place, lay_out

_PADDING = 8.0
_GAP_ACROSS = 22.0
_ROW_HEIGHT = BOX_HEIGHT + 30
_LONGEST_TITLE = 220


class Diagram(QGraphicsRectItem):
    def __init__(self, node: ControllerNode, font: QFont) -> None:
        super().__init__()
        self.node = node
        controller = node.controller
        conditions: defaultdict[Edge, list[str]] = defaultdict(list)
        for start, state in enumerate(controller.states):
            for priority, transition in enumerate(state.transitions, 1):
                conditions[start, transition.target].append(f"{priority}. {transition.condition.text}")

        layout = lay_out(len(controller.states), controller.initial, conditions)
        column_width = max(box_width(state.name, font) for state in controller.states) + _GAP_ACROSS

        def point(place: Place) -> QPointF:
            return QPointF(place[0] * column_width, place[1] * _ROW_HEIGHT)

        self.boxes = [
            StateBox(it, at == controller.initial, font, self) for at, it in enumerate(controller.states)
        ]
        for box, place in zip(self.boxes, layout.places, strict=True):
            box.setPos(point(place))
        self.arrows = {
            (a, b): Arrow(
                self.boxes[a], self.boxes[b], [point(at) for at in layout.bends.get((a, b), ())], texts
            )
            for (a, b), texts in conditions.items()
        }
        self._add_title(font)
        self.setRect(self.childrenBoundingRect().adjusted(-_PADDING, -_PADDING, _PADDING, _PADDING))
        self.setPen(QPen(Qt.PenStyle.NoPen))
        self.setBrush(QColor(WINDOW))

    @property
    def current(self) -> str | None:
        """The name of the state that is lit."""
        return next((box.state.name for box in self.boxes if box.is_current), None)

    def light(self, layer: ControllerLayer | None) -> None:
        """`layer` is None while the controller is not playing."""
        shares: defaultdict[int, float] = defaultdict(float)
        for branch in layer.branches if layer else ():
            shares[branch.state] += branch.share
        current = layer.branches[-1].state if layer else None
        taken = (layer.branches[-2].state, current) if layer and len(layer.branches) > 1 else None
        for state, box in enumerate(self.boxes):
            box.light(shares.get(state, 0.0), state == current)
        for edge, arrow in self.arrows.items():
            arrow.light(edge == taken)
        self.setOpacity(1.0 if layer else 0.55)

    def _add_title(self, font: QFont) -> None:
        body = self.childrenBoundingRect()
        name = QFontMetricsF(font).elidedText(self.node.name, Qt.TextElideMode.ElideMiddle, _LONGEST_TITLE)
        title = QGraphicsSimpleTextItem(name, self)
        title.setFont(font)
        title.setBrush(QColor(MUTED))
        title.setToolTip(tooltip(self.node.controller.id, self.node.controller.source.file.path))
        title.setPos(
            body.center().x() - title.boundingRect().width() / 2,
            body.top() - title.boundingRect().height() - 4,
        )
