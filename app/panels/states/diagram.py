"""One controller: a titled card with its states and arrows."""

from collections import defaultdict
from collections.abc import Iterable

from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QFont, QFontMetricsF, QPen
from PySide6.QtWidgets import QGraphicsItem, QGraphicsRectItem, QGraphicsSimpleTextItem

from ....engine.analysis.explain import ControllerUse
from ....engine.analysis.search import StateTarget
from ....engine.runtime.client import Branch, ClipLayer, ControllerLayer, ControllerNode
from ...text import tooltip, tr
from ...theme import theme
from ..naming import title_of
from .items import BOX_HEIGHT, Arrow, StateBox, StateHighlight, box_width
from .layout import Edge, StoredPlacings

_PADDING = 6.0
_GAP_ACROSS = 22.0
_ROW_HEIGHT = BOX_HEIGHT + 30
_LONGEST_TITLE = 260


def nested_in(node: ControllerNode, state: int) -> list[ControllerNode]:
    return [slot.node for slot in node.slots[state] if isinstance(slot.node, ControllerNode)]


class Diagram(QGraphicsRectItem):
    """A diagram is the card that draws one controller's states and transitions."""

    def __init__(self, machine: ControllerUse, places: StoredPlacings, font: QFont) -> None:
        super().__init__()
        self.machine, self.node, self._places = machine, machine.node, places
        controller = self.node.controller
        conditions: defaultdict[Edge, list[str]] = defaultdict(list)
        for start, state in enumerate(controller.states):
            for priority, transition in enumerate(state.transitions, 1):
                conditions[start, transition.target].append(f"{priority}. {transition.condition.text}")

        self.boxes = [
            StateBox(state, at == controller.initial, bool(nested_in(self.node, at)), font, self)
            for at, state in enumerate(controller.states)
        ]
        column = max(box_width(box.state.name, font, not box.door.isEmpty()) for box in self.boxes)
        self._plan = places.plan(controller, list(conditions), column + _GAP_ACROSS, _ROW_HEIGHT)
        self._dragged = places.dragged(controller)
        for box in self.boxes:
            box.setPos(*self._dragged.get(box.state.name, self._plan.places[box.state.name]))
        self.arrows = {
            (a, b): Arrow(self.boxes[a], self.boxes[b], self._bends((a, b)), texts)
            for (a, b), texts in conditions.items()
        }
        longest = max(_LONGEST_TITLE, self.childrenBoundingRect().width())
        name = QFontMetricsF(font).elidedText(title_of(machine), Qt.TextElideMode.ElideMiddle, longest)
        self.title = QGraphicsSimpleTextItem(name, self)
        self.title.setFont(font)
        self.title.setBrush(QColor(theme.muted))
        self.title.setCursor(Qt.CursorShape.PointingHandCursor)
        self.title.setToolTip(
            tooltip(controller.id, controller.source.file.path, tr("Click to see it alone."))
        )
        self._fit()
        self.setPen(QPen(Qt.PenStyle.NoPen))
        self.setBrush(QColor(theme.window))

    @property
    def current(self) -> str | None:
        """The name of the state that is lit."""
        return next((box.state.name for box in self.boxes if box.lit.is_current), None)

    def target_of(self, item: QGraphicsItem) -> StateTarget | None:
        if isinstance(item, StateBox):
            return StateTarget(self.machine, self.boxes.index(item))
        return next(
            (StateTarget(self.machine, b, a) for (a, b), it in self.arrows.items() if it is item), None
        )

    def item_of(self, target: StateTarget | None) -> StateBox | Arrow | None:
        if target is None or target.machine.node is not self.node:
            return None
        return self.boxes[target.state] if target.left is None else self.arrows[target.left, target.state]

    def choose(self, target: StateTarget | None) -> None:
        chosen = self.item_of(target)
        for item in (*self.boxes, *self.arrows.values()):
            item.is_chosen = item is chosen
            item.update()

    def mark_found(self, targets: Iterable[StateTarget]) -> None:
        found = [self.item_of(it) for it in targets]
        for item in (*self.boxes, *self.arrows.values()):
            item.is_found = item in found
            item.update()

    def light(self, layer: ControllerLayer | None, is_forced: bool) -> None:
        """`layer` is None while the controller is not playing."""
        lights: dict[int, StateHighlight] = {}
        for branch in layer.branches if layer else ():
            is_current = layer is not None and branch is layer.branches[-1]
            share = branch.share + lights.get(branch.state, StateHighlight()).share
            lights[branch.state] = StateHighlight(
                share, is_current, _progress(branch), is_forced and is_current
            )
        for state, box in enumerate(self.boxes):
            box.light(lights.get(state, StateHighlight()))
        taken = tuple(branch.state for branch in layer.branches[-2:]) if layer else ()
        for edge, arrow in self.arrows.items():
            arrow.light(edge == taken)
        self.setOpacity(1.0 if layer else 0.65)

    def move(self, box: StateBox, to: QPointF) -> None:
        box.setPos(to)
        for edge, arrow in self.arrows.items():
            if any(self.boxes[end] is box for end in edge):
                arrow.route(self._bends(edge))

    def drop(self, box: StateBox, came_from: QPointF) -> None:
        """A state that is dropped on another goes back."""
        room = box.sceneBoundingRect()
        if any(other is not box and other.sceneBoundingRect().intersects(room) for other in self.boxes):
            self.move(box, came_from)
        else:
            self._dragged[box.state.name] = box.x(), box.y()
            self._places.remember(self.node.controller, self._dragged)
            self._fit()

    def _bends(self, edge: Edge) -> list[QPointF]:
        """The planned detour is no use once an end has been moved."""
        start, end = ends = [self.boxes[at] for at in edge]
        if any(box.pos() != QPointF(*self._plan.places[box.state.name]) for box in ends):
            return []
        return [QPointF(*at) for at in self._plan.bends.get((start.state.name, end.state.name), ())]

    def _fit(self) -> None:
        body = QRectF()
        for item in (*self.boxes, *self.arrows.values()):
            body |= item.mapRectToParent(item.boundingRect())
        size = self.title.boundingRect()
        self.title.setPos(body.left() + 4, body.top() - size.height() - 1)
        self.setRect(self.childrenBoundingRect().adjusted(-_PADDING, -_PADDING, _PADDING, _PADDING))


def _progress(branch: Branch) -> float | None:
    clips = [it for it in branch.layers if isinstance(it, ClipLayer) and it.node.clip.length > 0]
    longest = max(clips, key=lambda it: it.node.clip.length, default=None)
    return None if longest is None else min(max(longest.time / longest.node.clip.length, 0.0), 1.0)
