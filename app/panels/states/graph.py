"""The cards of the controllers, in rows that fill the panel's width."""

from collections.abc import Sequence
from typing import NamedTuple

from PySide6.QtCore import QEvent, QPoint, QPointF, QRectF, Qt, Signal
from PySide6.QtGui import (
    QContextMenuEvent,
    QKeyEvent,
    QMouseEvent,
    QPainter,
    QResizeEvent,
    QTransform,
    QWheelEvent,
)
from PySide6.QtWidgets import QApplication, QGraphicsItem, QGraphicsScene, QGraphicsView

from ....engine.analysis.explain import ControllerUse
from ....engine.analysis.search import StateTarget
from ...text import tooltip, tr
from ..naming import title_of
from .diagram import Diagram
from .items import FoldedRow, StateBox

_GAP = 6.0
_SMALLEST_FIT = 0.7
"""Rather than shrink its text further, the graph scrolls."""


class _Press(NamedTuple):
    at: QPoint
    diagram: Diagram | None
    item: QGraphicsItem | None
    place: QPointF
    """Where the item stood."""


class GraphView(QGraphicsView):
    """The view arranges the diagrams. A drag moves a state or pans, and Ctrl with the wheel zooms."""

    chosen = Signal(object)
    """Carries a `StateTarget`, or None for a click on the background."""
    activated = Signal(object)
    entered = Signal(object, object)
    """The user wants to see a `ControllerUse` alone, or, with one of its states, what that plays."""
    unfolded = Signal(object)
    """The user wants the card of a `ControllerUse` that is folded."""
    pointer_left = Signal()
    menu_wanted = Signal(object, object, QPoint)
    """The `ControllerUse`, and the `StateTarget` or None, under that point of the screen."""

    def __init__(self) -> None:
        self._scene = QGraphicsScene()
        super().__init__(self._scene)
        self._scene.setItemIndexMethod(QGraphicsScene.ItemIndexMethod.NoIndex)
        self.diagrams: list[Diagram] = []
        self.folded: dict[FoldedRow, ControllerUse] = {}
        self._rows: list[FoldedRow] = []
        """Those of `folded`, after their heading."""
        self.choice: StateTarget | None = None
        self._zoom = 1.0
        self._press: _Press | None = None
        self._has_dragged = False
        self.setAccessibleName(tr("State graph"))
        self.setRenderHint(QPainter.RenderHint.Antialiasing)
        self.setDragMode(QGraphicsView.DragMode.ScrollHandDrag)
        self.setAlignment(Qt.AlignmentFlag.AlignTop | Qt.AlignmentFlag.AlignLeft)
        self.setTransformationAnchor(QGraphicsView.ViewportAnchor.AnchorUnderMouse)
        self.setMinimumSize(120, 80)

    def show_diagrams(
        self, diagrams: list[Diagram], folded: Sequence[ControllerUse], keeps_place: bool = False
    ) -> None:
        bar = self.verticalScrollBar()
        place, self._press = bar.value(), None
        for old in (*self.diagrams, *self._rows):
            self._scene.removeItem(old)
        advice, font = tr("Click to unfold it."), self.font()
        self.diagrams = diagrams
        self.folded = {
            FoldedRow(title_of(it), tooltip(it.node.controller.id, advice), font): it for it in folded
        }
        about = tooltip(tr("These have one state, or have played nothing so far."))
        heading = FoldedRow(f"{tr('Idle controllers')} ({len(folded)})", about, font, is_heading=True)
        self._rows = [heading, *self.folded] if folded else []
        for item in (*diagrams, *self._rows):
            self._scene.addItem(item)
        self._arrange()
        bar.setValue(place if keeps_place else bar.minimum())

    def choose(self, target: StateTarget | None) -> None:
        self.choice = target
        for diagram in self.diagrams:
            diagram.choose(target)

    def reveal(self, target: StateTarget | None) -> None:
        for diagram in self.diagrams:
            if item := diagram.item_of(target):
                # The rest of its controller too, as far as there is room: the active state is in it.
                self.ensureVisible(diagram.sceneBoundingRect(), 0, 0)
                self.ensureVisible(item, 6, 6)
                if target and target.left is not None:
                    self.ensureVisible(diagram.boxes[target.left], 6, 6)

    def reveal_card(self, machine: ControllerUse) -> None:
        """Of one that is larger than the view, the current state."""
        for diagram in (it for it in self.diagrams if it.machine.node is machine.node):
            self.ensureVisible(diagram.sceneBoundingRect(), 0, 0)
            self.ensureVisible(next((it for it in diagram.boxes if it.lit.is_current), diagram.title), 6, 6)

    def leaveEvent(self, event: QEvent) -> None:
        super().leaveEvent(event)
        self.pointer_left.emit()

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if event.button() is Qt.MouseButton.LeftButton:
            diagram, item = self._under(at := event.position().toPoint())
            self._press = _Press(at, diagram, item, item.pos() if item else QPointF())
            self._has_dragged = False
            if isinstance(item, StateBox):
                return
        super().mousePressEvent(event)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if press := self._press:
            way = event.position() - QPointF(press.at)
            self._has_dragged |= way.manhattanLength() >= QApplication.startDragDistance()
            if self._has_dragged and press.diagram and isinstance(press.item, StateBox):
                press.diagram.move(press.item, press.place + way / (self._zoom * press.diagram.scale()))
                return
        super().mouseMoveEvent(event)

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        super().mouseReleaseEvent(event)
        press, self._press = self._press, None
        if press is None:
            return
        at, diagram, item, place = press
        if self._has_dragged:
            if diagram and isinstance(item, StateBox):
                diagram.drop(item, place)
                self._arrange()
        elif isinstance(item, FoldedRow):
            if item in self.folded:
                self.unfolded.emit(self.folded[item])
        elif diagram and item is diagram.title:
            self.entered.emit(diagram.machine, None)
        elif (
            diagram
            and isinstance(item, StateBox)
            and item.door.contains(item.mapFromScene(self.mapToScene(at)))
        ):
            self.entered.emit(diagram.machine, diagram.boxes.index(item))
        else:
            self.chosen.emit(diagram.target_of(item) if diagram and item else None)

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        self._press = None
        diagram, item = self._under(event.position().toPoint())
        # After a first click that drilled in, something else lies under the pointer.
        if diagram and item and (target := diagram.target_of(item)) and target == self.choice:
            self.activated.emit(target)

    def contextMenuEvent(self, event: QContextMenuEvent) -> None:
        diagram, item = self._under(event.pos())
        if self.choice and event.reason() == QContextMenuEvent.Reason.Keyboard:
            self.menu_wanted.emit(self.choice.machine, self.choice, event.globalPos())
        elif diagram:
            self.menu_wanted.emit(
                diagram.machine, diagram.target_of(item) if item else None, event.globalPos()
            )

    def keyPressEvent(self, event: QKeyEvent) -> None:
        states = [StateTarget(it.machine, state) for it in self.diagrams for state in range(len(it.boxes))]
        if states and event.key() in (Qt.Key.Key_Up, Qt.Key.Key_Down):
            step = 1 if event.key() == Qt.Key.Key_Down else -1
            place = states.index(self.choice) + step if self.choice and self.choice in states else 0
            self.chosen.emit(states[place % len(states)])
            self.reveal(self.choice)
        elif self.choice and event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            self.activated.emit(self.choice)
        elif self.choice and event.key() == Qt.Key.Key_Escape:
            self.chosen.emit(None)
        else:
            super().keyPressEvent(event)

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self._arrange()

    def wheelEvent(self, event: QWheelEvent) -> None:
        if event.modifiers() & Qt.KeyboardModifier.ControlModifier:
            self._zoom = min(max(self._zoom * 1.15 ** (event.angleDelta().y() / 120), 0.2), 4.0)
            self._arrange()
        else:
            super().wheelEvent(event)

    def _under(self, point: QPoint) -> tuple[Diagram | None, QGraphicsItem | None]:
        for item in self.items(point)[:1]:
            if isinstance(item, FoldedRow):
                return None, item
            for diagram in self.diagrams:
                if item is diagram or diagram.isAncestorOf(item):
                    return diagram, None if item is diagram else item
        return None, None

    def _arrange(self) -> None:
        # Room for the scroll bar is always left, or its coming and going would arrange for ever.
        room = max(self.width() - self.verticalScrollBar().sizeHint().width() - 2 * _GAP, 1.0)
        scale, x, y, row_height = self._zoom, 0.0, 0.0, 0.0
        for diagram in self.diagrams:
            # Each card shrinks by itself, so that a wide one neither shrinks nor moves the others.
            diagram.setScale(min(max(room / diagram.rect().width(), _SMALLEST_FIT), 1.0))
            card = QRectF(diagram.rect().topLeft() * diagram.scale(), diagram.rect().size() * diagram.scale())
            if x and x + card.width() > room / scale:
                x, y, row_height = 0.0, y + row_height + _GAP, 0.0
            diagram.setPos(QPointF(x, y) - card.topLeft())
            x, row_height = x + card.width() + _GAP, max(row_height, card.height())
        y += row_height + _GAP * bool(self.diagrams)
        for row in self._rows:
            row.set_width(room / scale)
            row.setPos(0, y)
            y += row.boundingRect().height()
        self.setSceneRect(self._scene.itemsBoundingRect().adjusted(-_GAP / 2, -_GAP, 0, _GAP))
        self.setTransform(QTransform.fromScale(scale, scale))
